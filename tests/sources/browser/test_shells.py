import pytest
from hypothesis import given
from hypothesis import strategies as st

from logosdb.errors import SourceError
from logosdb.sources.browser.shells import is_shell
from logosdb.urls import UrlKeys, route_of, split_route

SCRIPT = "<script src=app.js></script>"
MENU = "<nav><a href=a.html>A</a><a href=b.html>B</a></nav>"


@pytest.mark.parametrize(
    "html",
    [
        "<div id=root></div><noscript>" + "Turn it on. " * 200 + "</noscript>",
        "<p>Loading…",
        f"<nav></nav><h1>Menu by script</h1><p>{'Words. ' * 400}",
        f"<div id=sidebar></div><h1>Menu by script</h1><p>{'Words. ' * 400}",
        f"<script src=js/menu.js></script><h1>Menu by script</h1><p>{'Words. ' * 400}",
        f"{MENU}<main></main><footer>{'Small print. ' * 40}</footer>",
        f"{MENU}<div id=app><p>Please wait</p></div>",
        f"{MENU}<my-app></my-app>",
        "<h1>Shop</h1><ul id=products></ul>",
        f"<a href='#!/a'>A</a><a href='#!/b'>B</a><p>{'Welcome. ' * 300}",
        f"<div id=app></div><script>const rows = `{'<p><a href=x>x</a></p>' * 500}`</script>",
    ],
)
def test_shells(html):
    assert is_shell(f"{html}{SCRIPT}".encode())


@pytest.mark.parametrize(
    "html",
    [
        "<div id=root></div>",
        f"<nav></nav><iframe src=toc.html></iframe><h1>Framed</h1>{SCRIPT}",
        f"<div id=menu-shade></div><nav>{'<a href=a>a</a>' * 3}</nav><h1>Whole</h1>{SCRIPT}",
        '<p>Short.<script type="application/ld+json">{}</script>',
        f"<p>{'Plenty to read. ' * 9}{SCRIPT}",
        f"<a href=a>a</a>{SCRIPT}",
        f"<h1>Thanks</h1>{SCRIPT}",
        f"<img src=photo.jpg>{SCRIPT}",
        f"{MENU}<h1>Search</h1><div id=search-results></div>{SCRIPT}",
        f"<div id=app><h1>Built on the server</h1>{MENU}</div>{SCRIPT}",
        f"<meta http-equiv=refresh content='0; url=new.html'>{SCRIPT}",
        f"<a href='#!'>Menu</a><a href='#!more'>More</a><p>{'Words. ' * 30}{SCRIPT}",
    ],
)
def test_ordinary_pages(html):
    assert not is_shell(html.encode())


def test_no_page_of_the_manuals_is_a_shell(manuals):
    pages = [page for folder in manuals.values() for page in folder.rglob("*.html")]
    assert len(pages) > 1000
    assert [page for page in pages if is_shell(page.read_bytes())] == []


@pytest.mark.parametrize(
    ("fragment", "route", "inner"),
    [
        ("#/a?b=1#c", "#/a?b=1", "c"),
        ("#!/a", "#!/a", None),
        ("#!a", "#!a", None),
        ("#/", "", None),
        ("#!/#c", "", "c"),
        ("#c", "", "c"),
    ],
)
def test_routes_in_urls(fragment, route, inner):
    assert split_route(f"https://a.example/{fragment}") == (f"https://a.example/{route}", inner)


@given(st.text("#!/?=a", max_size=8))
def test_a_key_keeps_the_route_and_no_other_fragment(fragment):
    url, keys = f"https://a.example/#{fragment}", UrlKeys()
    assert keys(url) == keys(split_route(url)[0]) == "https://a.example/" + route_of(url)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"render": "yes"}, "auto, always or never"),
        ({"wait_for": "p["}, "CSS selector"),
        ({"wait_for": "p", "render": "never"}, "--render never"),
    ],
)
def test_bad_options(db, make_site, options, message):
    with pytest.raises(SourceError, match=message):
        db.ingest(make_site({"index.html": "<p>x"}), **options)
