"""What pages load is in the graph, apart from links."""

import pytest

from logosdb.dom.loads import loads_of
from logosdb.dom.tree import parse_html

SITE = {
    "index.html": '<link rel="stylesheet" href="css/site.css?v=2"><script src="gone.js"></script>'
    '<img src="a.png"><img src="./a.png#x"><img src="https://cdn.example/b.png">'
    '<a href="a.png">a</a>',
    "css/site.css": '@import "more.css"; body { background: url(../a.png), url("gone.png") }',
    "css/more.css": "@import url(site.css?v=2); @font-face { src: url(f.woff2) format('woff2') }",
    "css/f.woff2": b"font",
    "a.png": b"12345",
}
LOADED = [
    ("link", "css/site.css?v=2", None, "resource", len(SITE["css/site.css"])),
    ("script", "gone.js", None, "broken", None),
    ("img", "a.png", None, "resource", 5),
    ("img", "https://cdn.example/b.png", None, "outside", None),
    ("style", "more.css", "site.css?v=2", "resource", len(SITE["css/more.css"])),
    ("style", "gone.png", "site.css?v=2", "broken", None),
    ("style", "f.woff2", "more.css", "resource", 4),
]


def loaded(db):
    rows = db.query(
        "MATCH (:Page)-[l:LOADS]->(u:Url)"
        " RETURN l.tag, l.href, last(split(l.via, '/')), u.state, u.size ORDER BY l.order"
    )
    return [tuple(row.values()) for row in rows]


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        (
            '<img srcset="a,1.png 1x,b.png 2x, c.png, d.png 100w" src=" ">',
            "a,1.png b.png c.png d.png",
        ),
        ('<picture><source srcset="a.webp"><img src="a.png"></picture>', "a.webp a.png"),
        (
            '<video poster="p.jpg"><source src="v.mp4"><track src="t.vtt"></video>',
            "p.jpg v.mp4 t.vtt",
        ),
        ('<link rel="Shortcut ICON" href="i.ico"><link rel="next" href="n.html">', "i.ico"),
        ('<link rel="preconnect" href="https://a.example"><img src="data:image/png,x">', ""),
        ('<svg><use href="#own"/><use xlink:href="s.svg#i"/></svg>', "s.svg#i"),
        (
            "<p style=\"background: URL('b.png')\"><input src=no.png><input type=image src=y>",
            "b.png y",
        ),
        (
            '<style>/*url(n)*/ @namespace url(n); a { content: "url(n)"; x: url(\\61) }</style>',
            "a",
        ),
        ("<style>a { b: image-set('a.png' 1x, 'b.png' type('image/png')) }</style>", "a.png b.png"),
    ],
)
def test_what_markup_loads(markup, expected):
    assert [load.href for load in loads_of(parse_html(markup))] == expected.split()


def test_a_folder_knows_each_file_and_its_size(db, make_site, tmp_path):
    site = db.ingest(make_site(SITE))
    assert (loaded(db), len(list(site.links()))) == (LOADED, 1)
    db.query("MATCH ()-[l:LOADS {href: 'a.png'}]->() SET l.code = 1", write=True)
    db.ingest(make_site(SITE)).export(tmp_path / "site.gxl")
    db.ingest(tmp_path / "site.gxl", replace=True)
    assert loaded(db) == LOADED
    assert db.query("MATCH ()-[l:LOADS]->() WHERE l.code = 1 RETURN l.href") == [
        {"l.href": "a.png"}
    ]
