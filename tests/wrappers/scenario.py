"""Small made-up sites with known records, and learning on them."""

from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

import logosdb
from logosdb.dom.tree import Source
from logosdb.wrappers.pages import Page
from tests.support import write_files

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


@contextmanager
def stored(pages):
    """The site of {path: text or bytes}, in a database of its own."""
    with TemporaryDirectory() as top, logosdb.open(Path(top, "test.db")) as db:
        yield db.ingest(write_files(Path(top, "site"), pages), dom="none")


def learned(pages, examples, **options):
    with stored(pages) as site:
        return site.learn("w", examples, **options)


def extracted(pages, examples, **options):
    """The records of all pages, by the wrapper that the examples teach."""
    with stored(pages) as site:
        wrapper = site.learn("w", examples, **options)
        paths = {row["url"]: row["path"] for row in site.pages()}
        return [
            {"page": paths[row["page"]], **{name: row[name] for name in wrapper.fields}}
            for row in site.extract(wrapper, sorted(pages))
        ]
