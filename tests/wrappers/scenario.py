"""Small made-up sites with known records, and learning on them without a database."""

from dataclasses import dataclass, field

from logosdb.dom.tree import Source
from logosdb.wrappers.examples import examples_from
from logosdb.wrappers.induction import induce
from logosdb.wrappers.pages import Page
from logosdb.wrappers.peers import likely_peers
from logosdb.wrappers.runner import runner_for
from logosdb.wrappers.wrapper import Wrapper

BASE = "http://site.localhost/"
TITLES = [
    *("Emma", "Bleak House", "The Mill on the Floss", "Kim", "Jane Eyre", "Dracula", "Ivanhoe"),
    *("North and South", "The Time Machine", "Lorna Doone", "Cranford", "Treasure Island"),
]
AUTHORS = [
    *("Jane Austen", "Charles Dickens", "George Eliot", "Rudyard Kipling", "Charlotte Brontë"),
    *("Bram Stoker", "Walter Scott", "Elizabeth Gaskell", "H. G. Wells", "R. D. Blackmore"),
    *("Mrs Gaskell", "R. L. Stevenson"),
]
PRICES = [f"${4 + 3 * n}.{(20 + 7 * n) % 100:02}" for n in range(12)]
ALL = range(12)


@dataclass
class Scenario:
    pages: dict[str, str]
    records: list[dict]
    """All that the site holds, in the order of its paths."""
    examples: list[dict] = field(default_factory=list)
    many: bool = False


def framed(body, title="Shop"):
    return (
        f"<!doctype html><html><head><title>{title}</title></head><body>"
        '<div id="top"><ul class="menu"><li><a href="/">Home</a></li><li><a href="/about">About</a>'
        f'</li></ul></div><div id="content">{body}</div>'
        f'<div id="bottom">Since 1999</div></body></html>'
    )


def detail(make, given=(0, 1, 2), others=None):
    """`make(n)` gives the body and the values of page n. `others` are pages of other templates."""
    made = {f"p{n:02}.html": make(n) for n in ALL}
    records = [{"page": path, **values} for path, (_, values) in made.items()]
    pages = {path: framed(body) for path, (body, _) in made.items()}
    pages |= {path: framed(body) for path, body in (others or {}).items()}
    return Scenario(pages, records, [records[n] for n in given])


def listing(make, around="{}", given=(0, 1, 2), join="".join, others=None):
    """Two pages of six records. `make(n)` gives the markup and the values of record n."""
    pages, records = {}, []
    for path, numbers in (("list1.html", ALL[:6]), ("list2.html", ALL[6:])):
        made = [make(n) for n in numbers]
        pages[path] = framed(around.replace("{}", join([markup for markup, _ in made])))
        records += [{"page": path, **values} for _, values in made]
    pages |= {path: framed(body) for path, body in (others or {}).items()}
    return Scenario(pages, records, [records[n] for n in given], many=True)


def page_of(path, html):
    return Page(BASE + path, Source(html.encode(), "utf-8"))


def learned(pages, examples, **options):
    own = {row["page"] for row in examples}
    trees = {path: Page(BASE + path, Source(pages[path].encode(), "utf-8").tree()) for path in own}
    others = [page_of(path, pages[path]) for path in likely_peers(list(pages), list(own))]
    return Wrapper(induce("w", "site", examples_from(examples), trees, others, **options))


def extracted(wrapper, pages):
    runner = runner_for(wrapper.definition)
    return [
        {"page": path, **record.values}
        for path in sorted(pages)
        for record in runner.records(page_of(path, pages[path]))
    ]
