"""Menus as today's generators write them, and lists of several pages."""

import json
import tarfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from logosdb.dom.links import parse_page
from logosdb.hierarchy.logical.signs import Job, read_signs
from logosdb.template.learner import template_of

TREE = {"a": {"a1": {}, "x": {}}, "b": {"b1": {"b2": {}}}, "c": {}}
NAMES = ["index", "a", "a1", "x", "b", "b1", "b2", "c"]
PARENTS = {"a": "index", "a1": "a", "x": "a", "b": "index", "b1": "b", "b2": "b1", "c": "index"}
TITLES = dict(zip(NAMES, "Home Apples Pears Plums Beans Peas Lentils Corn".split(), strict=True))  # noqa: SIM905


def link(name):
    return f'<a href="{name}.html">{TITLES[name]}</a>'


def lists(tree, head=link):
    items = (
        f"<li>{head(name) + lists(below, head) if below else link(name)}</li>"
        for name, below in tree.items()
    )
    return f"<ul>{''.join(items)}</ul>"


def boxes(tree):
    return "".join(
        f'<section class="entry"><div class="line">{link(name)}</div>'
        + f'<div class="entries">{boxes(below)}</div>' * bool(below)
        + "</section>"
        for name, below in tree.items()
    )


def manual(menu, names=NAMES):
    return {
        f"{name}.html": f"<title>{TITLES[name]}</title><nav>{menu}</nav><main>"
        f"<h1>{TITLES[name]}</h1><p>What there is to say of {name}.</main>"
        for name in names
    }


def parents(site):
    short = lambda url: url.rpartition("/")[2].removesuffix(".html")  # noqa: E731
    return {short(row["url"]): short(row["parent"]) for row in site.tree()[1:]}


def test_a_menu_in_a_frame_is_each_pages_menu(db, make_site, tmp_path):
    files = manual('<iframe src="toc.html"></iframe>') | {"toc.html": lists(TREE)}
    site = db.ingest(make_site(files))
    assert list(parents(site).items()) == [*PARENTS.items(), ("toc", "index")]
    assert site.explain("b2.html")["evidence"][0]["evidence"] == "framed-menu"
    before = site.tree()
    site.export(first := tmp_path / "site.gxl")
    assert db.ingest(first, replace=True).tree() == before
    site.export(second := tmp_path / "again.gxl")
    assert first.read_bytes() == second.read_bytes()


def test_an_advertisement_in_a_frame_is_no_menu(db, make_site):
    files = manual(lists(TREE)) | {"ad.html": lists({"c": {"a1": {}}, "b2": {}})}
    files["x.html"] += '<iframe src="ad.html"></iframe>'
    assert parents(db.ingest(make_site(files))) == PARENTS | {"ad": "x"}


def test_a_menu_needs_no_lists(db, make_site):
    assert parents(db.ingest(make_site(manual(boxes(TREE))))) == PARENTS


@pytest.mark.parametrize(
    "head",
    [
        "<label><span>{title}</span></label>",
        '<a href="#" class="dropdown-toggle">{title}</a>',
        '<a href="{first}.html">{title}</a>',
    ],
)
def test_a_heading_without_a_page_is_kept_and_shown(db, cli, make_site, head):
    firsts = {"a": "a1", "b": "b2", "b1": "b2"}
    menu = lists(TREE, lambda name: head.format(title=TITLES[name], first=firsts[name]))
    site = db.ingest(make_site(manual(menu, ["index", "a1", "x", "b2", "c"])))
    assert cli("tree").stdout.splitlines() == [
        "index.html  Home",
        "├── [Apples]",
        "│   ├── a1.html  Pears",
        "│   └── x.html  Plums",
        "├── [Beans]",
        "│   └── [Peas]",
        "│       └── b2.html  Lentils",
        "└── c.html  Corn",
    ]
    assert "index.html › [Beans] › [Peas] › b2.html" in cli("explain", "b2.html").stdout
    site.derive()
    stored = db.query("MATCH ()-[k:PARENT_OF]->(:Page {path: 'b2.html'}) RETURN k.headings AS it")
    assert stored == [{"it": ["Beans", "Peas"]}]


PIECES = "<nav> </nav> <ul> </ul> <li> <dl> <dt> <dd> <p> text <!--c--> </a> </div> <svg>".split()  # noqa: SIM905
PIECES += ['<div class="a">', '<div class="b">', "<li class=title>", '<a href="#">', "<iframe src>"]
PIECES += ['<a href="x">Next', '<a href="y">link</a>', '<iframe src="x"></iframe>']


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=25))
def test_any_markup_gives_each_link_a_region(pieces):
    page = parse_page(f"<nav>{''.join(pieces)}".encode(), "http://a.localhost/")
    targets = {order: 2 + order % 3 for order in range(len(page.links))}
    signs = read_signs(template_of([page.source]), Job(1, "", page.source, targets))
    assert len(signs.regions) == len(page.links)


def series(paths):
    files = {"index.html": f'<h1>Home</h1><a href="/{paths[0]}">News</a>'}
    for number, path in enumerate(paths):
        later = [f'<a href="/{each}">Next</a>' for each in paths[number + 1 : number + 2]]
        files[path] = (
            f'<ul><li><a href="/story{number}x.html">Story {number}</a></ul>{"".join(later)}'
        )
        files[f"story{number}x.html"] = f"<p>Story {number}"
    return files


@pytest.mark.parametrize(
    ("first", "further"),
    [
        ("news/index.html", "news/page/{}/index.html"),
        ("news/index.html", "news/{}/index.html"),
        ("news.html", "news-{}.html"),
        ("news/page1.html", "news/page{}.html"),
    ],
)
def test_further_pages_of_a_list_stand_below_its_first(db, make_site, first, further):
    paths = [first, *map(further.format, range(2, 12))]
    tree = db.ingest(make_site(series(paths))).tree()
    assert [row["path"] for row in tree if row["level"] == 2] == ["story0x.html", *paths[1:]]
    assert max(row["level"] for row in tree) == 3


@pytest.mark.parametrize("first", ["chapter-1.html", "chapter.html"])
def test_numbered_chapters_are_no_list(db, make_site, first):
    paths = [first, *(f"chapter-{number}.html" for number in range(2, 5))]
    files = series(paths)
    files["index.html"] = "".join(f'<li><a href="{path}">Chapter</a>' for path in paths)
    tree = db.ingest(make_site(files)).tree()
    assert [row["path"] for row in tree if row["level"] == 1] == paths


def test_a_stored_site_keeps_its_kernel(db, make_site):
    folder = make_site(manual(lists(TREE)))
    for options, kernel in (({}, "logical"), ({"kernel": "bfs"}, "bfs"), ({}, "bfs")):
        db.ingest(folder, **options)
        assert db.sites()[0]["kernel"] == kernel


@pytest.fixture(scope="module")
def generators(shared, tmp_path_factory):
    folder = tmp_path_factory.mktemp("generators")
    with tarfile.open(shared / "data/generators/sites.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return folder


@pytest.mark.parametrize(
    "name", ["mkdocs", "mkdocs-plain", "sphinx", "mdbook", "shop-v1", "shop-v3"]
)
def test_the_generators_sites_have_their_authors_parents(db, generators, name):
    truth = json.loads((generators / f"{name}.truth.json").read_text())
    pages = db.ingest(generators / name, dom="none").pages()
    paths = {page["url"]: page["path"] for page in pages}
    found = {page["path"]: paths.get(page["parent"]) for page in pages}
    assert {path: found[path] for path in truth} == truth
