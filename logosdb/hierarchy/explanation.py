"""How a page came to its place in the kernel, and why a URL is no page."""

from collections.abc import Iterable
from difflib import get_close_matches
from itertools import pairwise
from urllib.parse import unquote

from logosdb.store.engine import Row, Run
from logosdb.store.graph.links import read_urls
from logosdb.store.graph.pages import PageFinder, StoredPage
from logosdb.store.graph.sites import as_text
from logosdb.urls import Scope, UrlKeys, is_web, resolve, without_fragment
from logosdb_schema.evidence import EVIDENCE
from logosdb_schema.explanations import Click, Explanation, Reason
from logosdb_schema.rows import LinkRow

_WHY_NO_PAGE = {
    "nonweb": "It is no http or https URL",
    "broken": "It is known to be missing",
    "outside": "It is outside the site's scope, {scope}",
    "resource": "It exists, but is no HTML page that could be read",
    "unvisited": "It was not captured, so nothing is known of it",
    "redirect": "It redirects",
    "unknown": "No page of that name was loaded, and no link leads to it",
}
_MOST_REDIRECTS = 30
_LONGEST_NAME = 200
_LINK = (
    " WHERE l.first IS NOT NULL RETURN a.url AS source, b.url AS target, l.type AS type,"
    " l.order AS order, l.tag AS tag, l.text AS text, l.fragment AS fragment, a.id AS id"
)
_HREFS = (
    "UNWIND $rows AS r MATCH (p:LogosPage {id: r[0]}) MATCH (p)-[:HAS_ANCHOR]->(a:LogosAnchor)"
    " WHERE r[1] <= a.order AND a.order <= r[2] RETURN r[0] AS id, a.order AS order, a.href AS href"
)
_STEPS = (
    "UNWIND $steps AS s MATCH (a:LogosPage {id: s[0]}) MATCH (a)-[l:LINKS_TO]->(b:LogosPage)"
    " WHERE b.id = s[1] AND (l.first OR l.type = 'kernel')"
    " RETURN s[1] AS id, l.text AS text, l.type = 'kernel' AS is_kernel ORDER BY is_kernel"
)


class Explainer:
    def __init__(self, run: Run, finder: PageFinder) -> None:
        self._run = run
        self._finder = finder
        self._pages = {page.id: page for page in finder.pages}

    def explain(self, name: str) -> Explanation:
        if page := self._finder.get(name):
            return self._page(page)
        url = without_fragment(resolve(as_text(name), self._finder.site.scope) or as_text(name))
        key = UrlKeys()
        known = read_urls(self._run, self._finder.site.id)
        found = [other for other in known if other.url == url] or [
            other for other in known if is_web(other.url) and key(other.url) == key(url)
        ]
        return self._stored_url(found[0].id) if found else self._unknown_url(url)

    def _blank(self, url: str, state: str, reason: str | None) -> Explanation:
        return Explanation(
            site=self._finder.site.name,
            url=url,
            state=state,
            reason=reason,
            redirects=[],
            path=None,
            title=None,
            depth=None,
            level=None,
            parent=None,
            kernel=self._finder.site.kernel,
            click_path=[],
            ancestors=[],
            headings=[],
            evidence=[],
            links_in=[],
            links_out=[],
        )

    def _page(self, page: StoredPage) -> Explanation:
        links_in = self._links("(b:LogosPage {id: $id}) MATCH (b)<-[l:LINKS_TO]-(a)", page.id)
        links_in = [link for link in links_in if link["source"] != page.url]
        ancestors = [ancestor.url for ancestor in self._ancestors(page)]
        reason = None
        if page.depth is None:
            reason = "Only pages that the root does not reach link" if links_in else "No page links"
            reason += " to it."
        elif not ancestors:
            reason = "It is the root."
        return self._blank(page.url, "page", reason) | {
            "path": page.path,
            "title": page.title,
            "depth": page.depth,
            "level": page.level,
            "parent": ancestors[-1] if ancestors else None,
            "click_path": self._click_path(page),
            "ancestors": ancestors,
            "headings": page.headings or [],
            "evidence": self._evidence(page),
            "links_in": links_in,
            "links_out": self._links(
                "(a:LogosPage {id: $id}) MATCH (a)-[l:LINKS_TO]->(b)", page.id
            ),
        }

    def _ancestors(self, page: StoredPage) -> list[StoredPage]:
        above: list[StoredPage] = []
        while page.parent_id is not None and len(above) < len(self._pages):
            page = self._pages[page.parent_id]
            above.append(page)
        return above[::-1]

    def _click_path(self, page: StoredPage) -> list[Click]:
        """One of the shortest, and along the kernel where that is as short."""
        if page.depth is None:
            return []
        way = [page]
        for depth in reversed(range(page.depth)):
            if (before := self._before(way[-1], depth)) is None:
                return []  # a user has deleted a page on the way
            way.append(before)
        way.reverse()
        steps = [[before.id, after.id] for before, after in pairwise(way)]
        texts = {row["id"]: row["text"] for row in self._run(_STEPS, steps=steps)}
        return [Click(url=step.url, path=step.path, text=texts.get(step.id)) for step in way]

    def _before(self, page: StoredPage, depth: int) -> StoredPage | None:
        if page.parent_id is not None and self._pages[page.parent_id].depth == depth:
            return self._pages[page.parent_id]
        rows = self._run(
            "MATCH (b:LogosPage {id: $id}) MATCH (b)<-[l:LINKS_TO]-(a:LogosPage)"
            " WHERE l.first AND a.depth = $depth RETURN a.id AS id ORDER BY a.kernel_pre LIMIT 1",
            id=page.id,
            depth=depth,
        )
        return self._pages[rows[0]["id"]] if rows else None

    def _evidence(self, page: StoredPage) -> list[Reason]:
        if page.parent_id is None:
            return []
        if self._finder.site.kernel == "bfs":
            return [Reason(evidence="nearest", meaning=EVIDENCE["nearest"].sentence)]
        rows = self._run(
            "MATCH (b:LogosPage {id: $id}) MATCH (b)<-[k:PARENT_OF]-(:LogosPage)"
            " WHERE k.order IS NOT NULL RETURN k.evidence AS evidence",
            id=page.id,
        )
        kinds = rows[0]["evidence"]
        if kinds is None:
            return [Reason(evidence="given", meaning="The file that was loaded names the parent.")]
        known = filter(EVIDENCE.__contains__, kinds)  # a GXL file may name others
        return [Reason(evidence=kind, meaning=EVIDENCE[kind].sentence) for kind in known] or [
            Reason(evidence="link", meaning="No other page that links to it fits better.")
        ]

    def _links(self, pattern: str, node_id: int) -> list[LinkRow]:
        return self._link_rows(self._run(f"MATCH {pattern}{_LINK}", id=node_id))

    def _link_rows(self, found: Iterable[Row]) -> list[LinkRow]:
        rows = sorted(found, key=lambda row: (self._pages[row["id"]].path, row["order"]))
        orders: dict[int, list[int]] = {}
        for row in rows:
            orders.setdefault(row["id"], []).append(row["order"])
        anchors = self._run(_HREFS, rows=[[p, own[0], own[-1]] for p, own in orders.items()])
        hrefs = {(anchor["id"], anchor["order"]): anchor["href"] for anchor in anchors}
        return [
            LinkRow(
                site=self._finder.site.name,
                source=row["source"],
                target=row["target"],
                type=row["type"],
                order=row["order"],
                tag=row["tag"],
                text=row["text"],
                href=hrefs.get((row["id"], row["order"]), ""),
                fragment=row["fragment"],
            )
            for row in rows
        ]

    def _why(self, state: str, detail: str | None = None) -> str:
        sentence = _WHY_NO_PAGE[state].format(scope=self._finder.site.scope)
        return f"{sentence} ({detail})." if detail else f"{sentence}."

    def _stored_url(self, url_id: int) -> Explanation:
        (row,) = self._run(
            "MATCH (u:LogosUrl {id: $id})"
            " RETURN u.url AS url, u.state AS state, u.reason AS reason, u.http_status AS status",
            id=url_id,
        )
        detail = row["reason"] or (row["status"] and f"HTTP {row['status']}")
        links = self._links("(b:LogosUrl {id: $id}) MATCH (b)<-[l:LINKS_TO]-(a)", url_id)
        redirects, end = self._redirects(url_id)
        if end:
            pattern = f"MATCH (b:{end[0]} {{id: $id}}) MATCH (b)<-[l:LINKS_TO]-(a)"
            through = f"{pattern} WHERE l.via = $url WITH a, l, b{_LINK}"
            links += self._link_rows(self._run(through, id=end[1], url=row["url"]))
        why = self._why(row["state"], detail)
        return self._blank(row["url"], row["state"], why) | {
            "redirects": redirects,
            "links_in": links,
        }

    def _redirects(self, url_id: int) -> tuple[list[str], tuple[str, int] | None]:
        """The URLs of the chain, and the label and id of its end, where it has one."""
        chain: dict[int, str] = {}
        last = url_id
        while len(chain) < _MOST_REDIRECTS and (
            rows := self._run(
                "MATCH (u:LogosUrl {id: $id}) MATCH (u)-[:REDIRECTS_TO]->(t)"
                " RETURN t.id AS id, t.url AS url",
                id=last,
            )
        ):
            if (last := rows[0]["id"]) in chain:
                break
            chain[last] = rows[0]["url"]
        label = "LogosPage" if last in self._pages else "LogosUrl"
        return list(chain.values()), (label, last) if last != url_id else None

    def _unknown_url(self, url: str) -> Explanation:
        if is_web(url) and url not in Scope(self._finder.site.scope):
            return self._blank(url, "outside", self._why("outside"))
        name = unquote(url.removeprefix(self._finder.site.scope))[:_LONGEST_NAME]
        paths = [page.path for page in self._finder.pages if len(page.path) <= _LONGEST_NAME]
        hint = "".join(f" Did you mean {path!r}?" for path in get_close_matches(name, paths, n=1))
        return self._blank(url, "unknown", self._why("unknown") + hint)
