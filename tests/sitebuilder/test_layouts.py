"""Figure 2 of the hypertext paper: one page with sections, or a leader with a page for each."""

import pytest

import logosdb
from logosdb.store.graph.segments import SiteContent, write_content
from tests.sitebuilder.round_trip import hierarchy, parsed

TOPICS = '<h2 id="part">Topics</h2><ul><li>Graphs<li>Trees</ul>'
DATES = '<h2 id="when">Dates</h2><p>Send it by May, on these <a href="{}#part">topics</a>.</p>'
HOME = '<h1>Conference</h1><p>Read <a href="cfp.html">Call</a> and <a href="venue.html">Venue</a>.'
VENUE = '<h1 id="part">Venue</h1><p>A castle. Mind <a href="{}#when">the dates</a>.</p>'
LIST = {
    "index.html": HOME,
    "cfp.html": "<h1>Call</h1><p>Please take part.</p>" + TOPICS + DATES.format(""),
    "venue.html": VENUE.format("cfp.html"),
}
COMPOUND = {
    "index.html": HOME,
    "cfp.html": '<h1>Call</h1><a href="c/topics.html">Topics</a> <a href="c/dates.html">Dates</a>',
    "c/topics.html": TOPICS,
    "c/dates.html": DATES.format("topics.html"),
    "venue.html": VENUE.format("c/dates.html"),
}


def categorise(site, categories):
    rows = site._context.read(site.name, lambda finder: finder).pages
    content = SiteContent(categories={row.id: categories.get(row.path, []) for row in rows})
    with site._context.store.writing(site.name):
        write_content(
            site._context.store,
            site._context.store.run,
            site._context.site(site.name).id,
            site.name,
            content,
        )


def headings(file):
    return [(node.tag, node.text()) for node in parsed(file).css("main :is(h1, h2, h3)")]


def follow(file, text):
    """The file that the link with this text leads to, and the text at its fragment."""
    (link,) = (node for node in parsed(file).css("main a") if node.text() == text)
    path, _, fragment = link.attributes["href"].partition("#")
    target = (file.parent / path).resolve() if path else file
    (place,) = parsed(target).css(f'[id="{fragment}"]')
    return target.name, place.text().strip()


def test_a_site_becomes_one_page_with_sections(db, make_site, tmp_path):
    summary = db.ingest(make_site(COMPOUND)).build(tmp_path / "out", layout="sections")
    assert summary["written"] == ["index.html", "logosdb.css"]
    file = tmp_path / "out/index.html"
    assert headings(file) == [
        *[("h1", "Conference"), ("h2", "Call"), ("h3", "Topics"), ("h3", "Dates"), ("h2", "Venue")]
    ]
    assert follow(file, "topics") == ("index.html", "Topics")  # the venue has that id too
    assert follow(file, "the dates") == ("index.html", "Dates")
    assert follow(file, "Venue")[1].startswith("VenueA castle")


@pytest.mark.parametrize(
    "options", [{"layout": "leader"}, {"category_layouts": {"call": "leader"}}]
)
def test_a_list_becomes_a_leader_with_a_page_for_each(db, make_site, tmp_path, options):
    site, out = db.ingest(make_site(LIST)), tmp_path / "out"
    categorise(site, {"cfp.html": ["call"]})
    site.build(out, **options)
    assert hierarchy(db.ingest(out, kernel="logical")) == [
        *[("index.html", 0), ("cfp.html", 1), ("cfp/topics.html", 2), ("cfp/dates.html", 2)],
        ("venue.html", 1),
    ]
    assert parsed(out / "cfp.html").css_first("main").text().strip() == "CallPlease take part."
    assert parsed(out / "cfp/topics.html").css_first("main").text().strip() == "TopicsGraphsTrees"
    assert follow(out / "cfp/dates.html", "topics") == ("topics.html", "Topics")
    assert follow(out / "venue.html", "the dates") == ("dates.html", "Dates")


def test_a_category_takes_in_the_pages_below_it(db, make_site, tmp_path):
    site, out = db.ingest(make_site(COMPOUND)), tmp_path / "out"
    categorise(site, {"index.html": ["call"], "cfp.html": ["call"]})
    site.build(out)
    summary = site.build(out, category_layouts={"call": "sections"})
    assert (summary["pages"], summary["removed"]) == (3, ["c/dates.html", "c/topics.html"])
    assert headings(out / "cfp.html") == [("h1", "Call"), ("h2", "Topics"), ("h2", "Dates")]
    assert follow(out / "venue.html", "the dates") == ("cfp.html", "Dates")


def test_siblings_of_a_category_are_joined(db, make_site, tmp_path):
    site, out = db.ingest(make_site(COMPOUND)), tmp_path / "out"
    categorise(site, {"c/topics.html": ["for-authors"], "c/dates.html": ["for-authors"]})
    assert site.build(out, category_layouts={"for-authors": "sections"})["pages"] == 4
    assert headings(out / "c/topics.html") == [
        *[("h1", "For authors"), ("h2", "Topics"), ("h2", "Dates")]
    ]
    assert follow(out / "venue.html", "the dates") == ("topics.html", "Dates")


def test_a_category_is_spared_the_sites_layout(cli, db, make_site, tmp_path):
    categorise(db.ingest(make_site(COMPOUND)), {"venue.html": ["venue"]})
    layouts = ("--layout", "sections", "--layout", "venue=pages", "--layout", "vneue=leader")
    result = cli("build", "site", "-o", tmp_path / "out", *layouts)
    assert "No page has the category 'vneue'. The site has: venue." in result.stderr
    assert sorted(f.name for f in (tmp_path / "out").rglob("*.html")) == [
        "index.html",
        "venue.html",
    ]


def test_wrong_layouts_are_refused(cli, db, make_site, tmp_path):
    site, out = db.ingest(make_site(LIST)), tmp_path / "out"
    assert "CATEGORY=LAYOUT" in cli("build", "site", "-o", out, "--layout", "list", code=2).stderr
    assert "classify" in cli("build", "site", "-o", out, "--layout", "a=leader", code=1).stderr
    with pytest.raises(logosdb.LogosError, match="no layout 'list'"):
        site.build(out, layout="list")
    assert not out.exists()
