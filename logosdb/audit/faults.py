"""A fault, and how links that share one become one finding."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from logosdb.dom.tree import Element, Source
from logosdb.store.engine import Run
from logosdb.store.graph.checked_links import Wording, read_wordings
from logosdb.store.graph.link_survey import FaultyLink
from logosdb.store.graph.pages import StoredPage, read_sources
from logosdb.template.template import Template
from logosdb_schema.findings import Check

MANY_PAGES = 3

WrittenLink = tuple[FaultyLink, Wording]


@dataclass(slots=True)
class Fault:
    check: Check
    pages: list[StoredPage]
    target: str | None
    count: int
    detail: str
    href: str | None = None
    """What its links say, where all say the same."""
    targets: list[str] = field(default_factory=list)
    """Where they end. There are several only where a template repeats a relative `href`."""
    links: list[WrittenLink] = field(default_factory=list)
    written: dict[StoredPage, str] = field(default_factory=dict)
    """The address as each page has it."""
    stylesheet: str | None = None
    """Where the address stands, if not in the page."""


def nearest_first(pages: Iterable[StoredPage]) -> list[StoredPage]:
    return sorted(pages, key=lambda page: (page.depth is None, page.depth or 0, page.path))


def link_faults(
    run: Run, links: list[FaultyLink], template: Callable[[], Template | None]
) -> Iterator[Fault]:
    """One for each target, or for each `href` that a template sends to many targets."""
    orders = defaultdict(list)
    for link in links:
        if link.href is None:
            orders[link.page.id].append(link.order)
    wordings = read_wordings(run, orders)

    def wording(link: FaultyLink) -> Wording:
        return wordings.get((link.page.id, link.order), Wording(link.href or "", ""))

    alike = defaultdict(list)
    for link in links:
        alike[link.check, wording(link)].append(link)
    groups = defaultdict(list)
    for (check, written), same in alike.items():
        wanders = len({link.target for link in same}) > 1
        is_one = wanders and _is_templates(run, written.href, same, template)
        for link in same:
            groups[check, written.href.strip() if is_one else link.target].append((link, written))
    return (fault_of(group, target) for (_, target), group in groups.items())


def fault_of(links: list[WrittenLink], target: str | None) -> Fault:
    pages = nearest_first({link.page.id: link.page for link, _ in links}.values())
    on_first_page = (each for each in links if each[0].page is pages[0])
    first, (_, text) = min(on_first_page, key=lambda each: abs(each[0].order))
    hrefs = {written.href.strip() for _, written in links}
    targets = sorted({link.target for link, _ in links})
    detail = first.detail + (f", at {len(targets):,} addresses" if len(targets) > 1 else "")
    detail += f"; link text “{text[:80]}{'…' * (len(text) > 80)}”" if text else ""
    href = hrefs.pop() if len(hrefs) == 1 else None
    last_first = sorted(links, key=lambda each: -abs(each[0].order))
    addresses = {link.page: written.href for link, written in last_first}
    fault = Fault(first.check, pages, target, len(links), detail, href, targets, links, addresses)
    fault.stylesheet = first.stylesheet
    return fault


def _is_templates(
    run: Run, href: str, links: list[FaultyLink], template: Callable[[], Template | None]
) -> bool:
    """`slides.pdf` in the text of several talks is several faults; in their footer it is one."""
    is_shared = href.startswith("#") or links[0].is_shared
    if is_shared and len({link.page.id for link in links}) >= MANY_PAGES:
        return True
    if (learned := template()) is None:
        return False
    ((_, source),) = read_sources(run, [links[0].page])
    return href.strip() in template_hrefs(learned, source)


def template_hrefs(template: Template, source: Source) -> Counter[str]:
    """How often the template's part of a page has each address."""
    return Counter(
        address.strip()
        for top in template.split(source).regions
        if isinstance(top, Element)
        for node in top.walk()
        if isinstance(node, Element)
        and (address := node.attributes.get("href") or node.attributes.get("src"))
    )
