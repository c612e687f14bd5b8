"""The site under audit: what is read of it once, and what kind of page each is."""

import os
import re
from functools import cached_property
from pathlib import Path
from urllib.parse import unquote

from logosdb.dom.profile import Profile
from logosdb.dom.tree import Source
from logosdb.portable_urls import Publication, portable
from logosdb.progress import Progress
from logosdb.store.engine import Run
from logosdb.store.graph.details import read_details
from logosdb.store.graph.link_survey import Survey
from logosdb.store.graph.pages import StoredPage, read_pages, read_sources
from logosdb.store.graph.profiles import lacks_profiles, read_profiles
from logosdb.store.graph.sites import StoredSite
from logosdb.template.learner import learn_template
from logosdb.template.pieces import visible_text
from logosdb.template.template import Template
from logosdb.urls import Scope
from logosdb_schema.hypertext import Page

_STATUS = r"(?:40[0-5]|410|429|50[0-4x]|_?not[-_]?found|offline)"
_ENDING = r"(?:\.\w+|/|/index\.html?)?"
# Hosts look for these at the top of a site, or of one of its languages.
_ERROR_PATH = re.compile(rf"(?:(?:[a-z]{{2}}(?:[-_]\w+)?|errors?)/)?{_STATUS}{_ENDING}", re.I)
_ERROR_NAME = re.compile(rf"(?:^|/)(?:404|error){_ENDING}$", re.I)
_ERROR_TITLE = re.compile(r"^404\b|\bnot found\b", re.I)
_OWNERSHIP_PROOF = re.compile(r"[a-z_-]+[0-9a-f]{12,}\.html")
_PRINT = re.compile(rf"(?:^|/)_?print(?:_page)?{_ENDING}$|[?&]print\b", re.I)
_SEARCH = "input[type=search i], input[name=q], [role=search], [id*=search i], [action*=search i]"
_PLACEHOLDER = re.compile(rb"\{\{[^{}]{1,200}\}\}|\{%[^%]{1,200}%\}|<%[^%]{1,200}%>")
_FEW_WORDS = 50


class Subject:
    def __init__(self, run: Run, site: StoredSite, progress: Progress) -> None:
        self.run, self.site, self.progress = run, site, progress
        self.scope = Scope(site.scope)
        self.pages = read_pages(run, site.id)
        self.profiles = read_profiles(run, self.pages)
        """By page id. A page without content has none."""
        self.profiled = [(it, self.profiles[it.id]) for it in self.pages if it.id in self.profiles]
        self.publication = Publication(
            self.scope, ((page.url, profile.canonical) for page, profile in self.profiled)
        )
        self.survey = Survey(run, site, self.pages, progress, self.publication.base)
        self._empty: dict[int, bool] = {}

    @cached_property
    def _template(self) -> Template | None:
        has_content = len(self.profiles) == len(self.pages)
        return learn_template(self.run, self.pages) if has_content else None

    def template(self) -> Template | None:
        return self._template

    def source(self, page: StoredPage) -> Source | None:
        return next(read_sources(self.run, [page]))[1] if page.id in self.profiles else None

    @cached_property
    def _by_name(self) -> dict[str, StoredPage]:
        names = {portable(page.url, self.scope): page for page in self.pages}
        loose = {name.removesuffix(".html").rstrip("/"): page for name, page in names.items()}
        return loose | names

    def page_at(self, url: str) -> StoredPage | None:
        """Also by the address that it is published at."""
        name = portable(self.publication.local(url), self.scope)
        return self._by_name.get(name) or self._by_name.get(name.rstrip("/"))

    @cached_property
    def folder(self) -> Path | None:
        """The one that it was read from, if that is still there."""
        source = Path(self.site.source)
        return source if source.is_absolute() and os.path.isdir(source) else None  # noqa: PTH112

    def file(self, path: str) -> Path | None:
        if self.folder is None or ".." in path.split("/"):
            return None
        file = self.folder / path.lstrip("/")
        return file if os.path.isfile(file) else None  # noqa: PTH113  (a name may be too long)

    def lacks_file(self, url: str) -> bool:
        """For a site that was stored without what its pages name, but for their links."""
        rest = self.scope.remainder(self.publication.local(url).partition("?")[0])
        if rest is None or self.folder is None or not self.is_stored_bare:
            return False
        return not os.path.lexists(self.folder / unquote(rest).lstrip("/"))

    @cached_property
    def is_stored_bare(self) -> bool:
        """Whether its pages were stored without their profiles and what they load."""
        return lacks_profiles(self.run, self.pages[:1])

    def listed(self) -> set[int]:
        """The pages in the sitemap."""
        details = read_details(self.run, Page, (page.id for page in self.pages), ["in_sitemap"])
        return {page_id for page_id, row in details.items() if row.get("in_sitemap")}

    @cached_property
    def error_pages(self) -> set[int]:
        """What a host shows in place of another page."""
        return {
            page.id
            for page in self.pages
            if _ERROR_PATH.fullmatch(page.path)
            or (_ERROR_NAME.search(page.path) and _ERROR_TITLE.search(page.title or ""))
        }

    @cached_property
    def not_for_readers(self) -> set[int]:
        """Error pages, templates, stubs that only redirect, and proofs of who owns the site."""
        stubs = {page.id for page, profile in self.profiled if profile.markup.redirects}
        proofs = {
            it.id for it in self.pages if _OWNERSHIP_PROOF.fullmatch(it.path) and not it.title
        }
        return (
            self.error_pages | self.stray_templates | stubs | proofs | self.survey.refreshes.keys()
        )

    @cached_property
    def stray_templates(self) -> set[int]:
        """Templates that a theme has left in the build. Nothing links to them."""
        strays = [
            page
            for page, _ in self.profiled
            if page.depth is None and not page.title and page.id not in self.survey.linked
        ]
        sources = read_sources(self.run, strays)
        return {page.id for page, source in sources if _PLACEHOLDER.search(source.body)}

    @cached_property
    def unlisted(self) -> set[int]:
        """Pages with `noindex`. Where most have it, as on a staging server, it tells nothing."""
        found = {page.id for page, profile in self.profiled if profile.is_noindex}
        return found if len(found) * 2 <= len(self.pages) else set()

    @cached_property
    def print_versions(self) -> set[int]:
        return {page.id for page in self.pages if _PRINT.search(page.path)}

    @cached_property
    def copies(self) -> set[int]:
        """Pages whose canonical URL is another page's."""
        return {
            page.id
            for page, profile in self.profiled
            if profile.canonical and "#" not in page.url
            if self.page_at(profile.canonical) not in (None, page)
        }

    @cached_property
    def indexed(self) -> list[StoredPage]:
        """The pages that a search engine is meant to list."""
        others = self.not_for_readers | self.unlisted | self.copies
        return [page for page in self.pages if page.id not in others]

    @cached_property
    def shown(self) -> list[tuple[StoredPage, Profile]]:
        """Those of `indexed` that have words, and stand in no frame."""
        return [
            (page, profile)
            for page in self.indexed
            if (profile := self.profiles.get(page.id)) and profile.word_count
            if page.id not in self.survey.in_frames and page.id not in self.survey.framed
        ]

    def is_empty(self, page: StoredPage) -> bool:
        """Whether it has no content of its own: a search form, or a heading in the template."""
        if page.id not in self._empty:
            template, source = self.template(), self.source(page)
            self._empty[page.id] = bool(template and source and _is_empty(template, source))
        return self._empty[page.id]


def _is_empty(template: Template, source: Source) -> bool:
    root = source.parse()
    if (body := root.css_first("body")) is None:
        return False
    marked = template.marked(root)
    for node, _ in marked:
        node.decompose(recursive=False)
    is_search = body.css_first(_SEARCH) is not None
    body.strip_tags(["noscript", "h1"] if marked else ["noscript"])
    if body.css_first("img, video, audio, object, embed, iframe, canvas") and not is_search:
        return False
    words = len(visible_text(body).split())
    return words == 0 or (is_search and words < _FEW_WORDS)
