"""The HTML report, in a browser."""

from hypothesis import given
from hypothesis import strategies as st

from logosdb.audit.hierarchy_picture import ERROR, WIDTH, hierarchy_picture
from logosdb.store.graph.pages import StoredPage
from tests.audit.sites import layout, shop, with_link
from tests.support import Cli

MARKUP = '<img src=x onerror="alert(1)">'


def test_the_report_shows_findings_and_pictures_as_text(cli, make_site, tmp_path, browser_page):
    title = MARKUP.replace("<", "&lt;")
    files = with_link(shop(), "tray.html", "gone.html")
    files = with_link(files, "whisk.html", "javascript://[<script>")
    files |= {"a.html": layout(title, "One"), "b.html": layout(title, "Two")}
    cli("ingest", make_site(files), "--site", "<b>tea", "--base-url", "https://tea.example/")
    cli("audit", "-o", tmp_path / "report.html")
    browser_page.goto((tmp_path / "report.html").as_uri())
    find = browser_page.locator

    assert find("h1").inner_text() == "<b>tea"
    assert "2 errors and 3 warnings" in find(".verdict").inner_text()
    assert "gone.html" in find("#broken-link").inner_text()
    assert MARKUP in find("#duplicate-title").inner_text()
    assert find(".tree .state2 text").all_text_contents() == ["Whisk", "Tray"]
    assert find(".levels .type-kernel title").all_text_contents() == ["kernel: 7"]
    assert find("script, img, link, [src]").count() == 0
    assert find("a[href]:not([href^='#'], [href^='https://tea.example/'])").count() == 0


def test_a_report_of_several_sites_leads_to_each(make_site, tmp_path, browser_page):
    cli = Cli(tmp_path / "logos.db")
    worse = with_link(shop(), "tray.html", "gone.html")
    cli("ingest", make_site({"index.html": ""}, "clean"), make_site(worse, "worse"))
    assert "No faults found" in cli("audit", "--site", "clean", "--format", "html").stdout
    assert "rendered, broken links," in cli("audit", "--check", "deep", "--format", "html").stdout
    cli("audit", "-o", tmp_path / "report.html")
    browser_page.goto((tmp_path / "report.html").as_uri())
    assert browser_page.locator(".sites a").all_inner_texts() == ["worse", "clean"]
    browser_page.locator(".sites a").first.click()
    assert browser_page.get_by_text("gone.html").is_visible()


@given(st.lists(st.integers(0, 7), max_size=150))
def test_the_hierarchys_picture_accounts_for_every_page(climbs):
    pages, line = [], []
    for number, climb in enumerate([0, *climbs]):
        del line[max(1, len(line) - climb) :]
        level, parent = len(line), line[-1] if line else None
        pages.append(StoredPage(number, "", f"{number}", None, level, level, False, number, parent))
        line.append(number)
    picture = hierarchy_picture(pages, {len(climbs): ERROR})
    assert len({(box.x, box.y) for box in picture.boxes}) == len(picture.boxes)
    assert max(box.x for box in picture.boxes) + picture.box_width <= WIDTH
    assert picture.height <= 800
    assert [box.state for box in picture.boxes].count(ERROR) == 1
    assert len(pages) == sum(
        int(box.label.split()[0]) if box.page is None else 1 if box.is_open else box.size
        for box in picture.boxes
    )
