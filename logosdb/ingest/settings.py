"""The options that a site was ingested with, which the next ingest of it uses again."""

import json
import shlex
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any

from logosdb.errors import SourceError
from logosdb.sources.options import OPTIONS, CrawlOptions, SourceKind, SourceOptions, flag_of
from logosdb.store.engine import Run
from logosdb.store.graph.details import read_details, set_details
from logosdb.store.graph.pages import read_pages
from logosdb.store.graph.sites import StoredSite, read_sites, site_with_id
from logosdb.store.store import Store
from logosdb.urls import Scope, folder_of, host_of, is_web, resolve, without_secrets
from logosdb_schema.hypertext import Site
from logosdb_schema.rows import Origin

Options = dict[str, Any]

_NAMES = [name for name, option in OPTIONS.items() if option.is_remembered]
_CHOOSE_A_SITE = ("site", "at", "every")


def names_to_forget(names: Sequence[str]) -> frozenset[str]:
    """Each is a keyword, a flag without its dashes, or `all`."""
    known = {spelling: name for name in _NAMES for spelling in (name, flag_of(name)[2:])}
    if unknown := [name for name in names if name not in known and name != "all"]:
        choices = ", ".join(flag_of(name)[2:] for name in _NAMES)
        raise SourceError(f"--forget takes all, or one of {choices}; not {unknown[0]!r}.")
    return frozenset(_NAMES if "all" in names else (known[name] for name in names))


def read_record(run: Run, site: StoredSite) -> Options:
    """Empty for a site that format 1 stored."""
    found = read_details(run, Site, [site.id], ["ingest_record"])[site.id]
    record: Options = json.loads(found.get("ingest_record", "{}"))
    return record


def read_origin(run: Run, site: StoredSite) -> Origin:
    record = read_record(run, site)
    return Origin(
        kind=record.get("kind"),
        sources=record.get("files") or [record.get("origin") or without_secrets(site.source)],
        options=record.get("chosen_by", {"site": site.name}),
    )


@dataclass
class Settings:
    """The options for one source."""

    kind: SourceKind
    origin: str
    """The source in normal form. A mirror's sites each have a part of it as their own."""
    given: Options
    forgotten: Collection[str]
    reused: Options = field(default_factory=dict)
    former_base_url: str | None = None
    """Of a folder with no record: it holds unless the folder proves to be a mirror."""
    files: list[str] = field(default_factory=list)
    """Of archives, since `origin` names only the first few."""

    @property
    def options(self) -> Options:
        return self.reused | self.given

    def of_source(self) -> SourceOptions:
        return SourceOptions(**self._among(SourceOptions), former_base_url=self.former_base_url)

    def of_crawl(self) -> CrawlOptions:
        return CrawlOptions(**self._among(CrawlOptions))

    def _among(self, group: type[SourceOptions | CrawlOptions]) -> Options:
        options = self.options
        return {it.name: options[it.name] for it in fields(group) if it.name in options}

    def _remembers(self, name: str) -> bool:
        return name in _NAMES and self.kind in OPTIONS[name].kinds

    def recall(self, store: Store, default_name: str | None) -> None:
        """Take up what bears on how the source is read."""
        sites = self._sites(store.run, default_name) if store.exists() else []
        if not sites:
            return
        first, *others = (self._options_of(store.run, site, default_name) for site in sites)
        shared = {k: v for k, v in first.items() if all(other.get(k) == v for other in others)}
        base_url = shared.get("base_url")
        if "scope" in shared and not self._fits(shared["scope"], base_url):
            below = Scope(base_url).remainder(shared["scope"]) if base_url else None
            del shared["scope"]
            if below and "base_url" in self.given:
                shared["scope"] = self.given["base_url"].removesuffix("/") + "/" + below
        self.reused = self._usable(shared)
        if not read_record(store.run, sites[0]):
            self.former_base_url = self.reused.pop("base_url", None)

    def for_site(self, run: Run, old: StoredSite | None) -> "Settings":
        """With the root, the kernel and `dom` of one stored site. `derive` may have set them."""
        reused = {k: v for k, v in self.reused.items() if k not in ("root", "kernel", "dom")}
        record = read_record(run, old) if old else {}
        if old and (record.get("kind") == self.kind or without_secrets(old.source) == self.origin):
            own = {k: v for k, v in record.get("options", {}).items() if k in ("kernel", "dom")}
            usual = "bfs" if self.kind == "gxl" else "logical"
            if "kernel" in own or old.kernel != record.get("kernel", usual):
                own["kernel"] = old.kernel
            if "root" in record.get("options", {}) or old.root != record.get("root"):
                own["root"] = old.root
                if self.kind == "folder":  # its URL changes with --base-url
                    own["root"] = _root_path(run, old) or old.root
            reused |= self._usable(own)
        return replace(self, reused=reused, former_base_url=None)

    def write(self, run: Run, site_id: int, *, is_whole: bool) -> None:
        """Once the site has its kernel, so that a later change by `derive` shows."""
        site = site_with_id(run, site_id)
        options = {
            name: value
            for name, value in self.options.items()
            if self._remembers(name) and value is not False and value not in ("auto", [])
        }
        # A limit that cuts a crawl short is for one run: the next goes on from there.
        if options.get("max_pages", 0) <= CrawlOptions().max_pages:
            options.pop("max_pages", None)
        record = {"kind": self.kind, "origin": self.origin, "options": options}
        record |= {"root": site.root, "kernel": site.kernel, "files": self.files}
        record["chosen_by"] = {k: v for k, v in self.options.items() if k in _CHOOSE_A_SITE}
        set_details(
            run, Site, {site_id: {"ingest_record": json.dumps(record | {"whole": is_whole})}}
        )

    def notes(self) -> list[str]:
        flags = [
            flag_of(name) + ("" if each is True else f" {shlex.quote(str(each))}")
            for name, value in self.reused.items()
            for each in (value if isinstance(value, list) else [value])
        ]
        return [f"Reused from before: {' '.join(flags)} (--forget drops one)."] if flags else []

    def _usable(self, options: Mapping[str, Any]) -> Options:
        return {
            name: value
            for name, value in options.items()
            if self._remembers(name) and name not in (*self.given, *self.forgotten)
        }

    def _fits(self, scope: str, base_url: str | None) -> bool:
        if self.kind == "crawl":
            return host_of(scope) == host_of(self.origin)
        is_moved = self.given.get("base_url", base_url) != base_url
        return not (is_moved or (base_url and "base_url" in self.forgotten))

    def _sites(self, run: Run, default_name: str | None) -> list[StoredSite]:
        """The stored sites that this source is about to replace."""
        records = {site: read_record(run, site) for site in read_sites(run)}
        own = [
            site
            for site, record in records.items()
            if self.origin in (without_secrets(site.source), record.get("origin"))
            and self._is_chosen(site)
        ]
        name = self.given.get("site", default_name)
        if named := [site for site in own if site.name == name]:
            return named
        if own and "site" not in self.given and "site" not in self.forgotten:
            unnamed = [site for site in own if "site" not in records[site].get("options", {})]
            return own if len(own) == 1 else unnamed
        # The source has moved, which takes --replace.
        return [
            s for s, record in records.items() if (s.name, record.get("kind")) == (name, self.kind)
        ]

    def _is_chosen(self, site: StoredSite) -> bool:
        """A URL as --scope or --root picks one host of an archive or a mirror."""
        url = resolve(self.given.get("scope") or self.given.get("root") or "")
        if url is None or not is_web(url) or "base_url" in self.given:
            return True
        return host_of(url) == host_of(site.scope)

    def _options_of(self, run: Run, site: StoredSite, default_name: str | None) -> Options:
        if record := read_record(run, site):
            return dict(record["options"])
        options: Options = {} if site.name == default_name else {"site": site.name}
        usual_scope = None
        if self.kind == "folder" and (path := _root_path(run, site)):
            usual_scope = options["base_url"] = site.root.rsplit("/", path.count("/") + 1)[0] + "/"
        elif self.kind == "crawl":
            # A scope that does not hold the start URL came of a redirect, which may change.
            usual_scope = folder_of(self.origin) if self.origin in Scope(site.scope) else site.scope
        if usual_scope is None or Scope(site.scope).remainder(usual_scope) != "":
            options["scope"] = site.scope
        return options


def _root_path(run: Run, site: StoredSite) -> str | None:
    return next((page.path for page in read_pages(run, site.id) if page.url == site.root), None)
