import json
import tarfile

import pytest

from logosdb.errors import LogosWarning
from tests.sources.archive.records import SITE, response
from tests.sources.browser.apps import links, paths, router, script, shell, targets, text
from tests.sources.crawl.server import Reply, files_in

pytestmark = pytest.mark.filterwarnings("ignore:The site .* is incomplete")

HISTORY = {
    "/": "<h1>Home</h1>" + links("/about", "/users/ada.l", "/typo", "/file.pdf", "/old"),
    "/about": "<h1>About us</h1>" + links("/users/ada.l#bio"),
    "/users/ada.l": "<h1 id=bio>Ada</h1>" + links("/"),
}
MOVE = "if (location.pathname == '/old') history.replaceState(null, '', '/about');"


def check_history(db, site, home):
    assert paths(site) == {home, "about", "users/ada.l"}
    assert text(site, "about") == "App About us link"
    assert targets(db, home) == {
        "/about": "about",
        "/old": "about",
        "/users/ada.l": "users/ada.l",
        "/typo": "broken",
        "/file.pdf": "broken",
    }
    assert {finding["check"] for finding in site.audit()} == {"broken-link", "duplicate-title"}


def test_history_routes_of_a_folder(db, make_site):
    html = shell(MOVE + router(HISTORY))
    site = db.ingest(make_site({"index.html": html}))
    check_history(db, site, "index.html")
    assert site.served("about") == html.encode()


@pytest.mark.parametrize("status", [200, 404])
def test_history_routes_of_a_server(db, serve, status):
    html = "<title>App</title><div id=app></div><script type=module src=/app.js></script>"
    routes = {"/": Reply(html), "/app.js": script(MOVE + router(HISTORY))}
    missing = dict.fromkeys(["/robots.txt", "/file.pdf"], Reply(status=404))
    server = serve(routes | missing, Reply(html, status))
    check_history(db, db.ingest(server.url, delay=0), "/")
    assert server.targets.count("/app.js") == 1


def test_a_shell_with_no_router_has_no_routes(db, make_site):
    html = shell(f"app.innerHTML = `<h1>Only</h1>{links('gone')}`")
    site = db.ingest(make_site({"index.html": html}))
    assert (paths(site), targets(db, "index.html")) == ({"index.html"}, {"gone": "broken"})


@pytest.mark.parametrize("crawled", [False, True])
def test_hash_routes(db, make_site, serve, crawled):
    menu = ["#!/item?id=1", "#!/item?id=2", "#!/help?id=keys", "#!/help#keys", "#!/nope", "#!/"]
    pages = {
        "/home": "<h1>Home</h1>" + links(*menu),
        "/help": "<h1 id=keys>Keys</h1>" + links("#keys"),
        "/item?id=1": "<h1>First</h1>",
        "/item?id=2": "<h1>Second</h1>",
    }
    enter = "if (location.hash.length < 4) location.hash = '!/home';"
    folder = make_site({"index.html": shell(enter + router(pages, "location.hash.slice(2)"))})
    site = db.ingest(serve({}, files_in(folder)).url, delay=0) if crawled else db.ingest(folder)
    assert paths(site) == {f"#!{route}" for route in pages}
    assert site.summary["sites"][0]["root"].endswith("/#!/home")
    ends = [*menu[:2], "#!/help", "#!/help", "broken", "#!/home"]
    assert targets(db, "#!/home") == dict(zip(menu, ends, strict=True))
    assert targets(db, "#!/help") == {"#keys": "#!/help"}
    assert site.audit(checks="missing-fragment") == []


def test_routes_count_as_pages_of_a_crawl(db, serve):
    endless = "const n = +location.hash.slice(2); app.innerHTML = `${n} <a href=#/${n + 1}>on</a>`"
    with pytest.warns(LogosWarning, match="--max-pages 3"):
        site = db.ingest(serve({"/": Reply(shell(endless))}).url, delay=0, max_pages=3)
    assert paths(site) == {"/", "#/1", "#/2"}


def test_an_archive_is_rendered_from_itself(db, tmp_path):
    load = """fetch(`/data/${location.hash.slice(2) || "home"}.json?_=${Date.now()}`)
        .then((reply) => reply.json()).then((html) => app.innerHTML = html)"""
    json_type = "Content-Type: application/json"
    (warc := tmp_path / "app.warc").write_bytes(
        response("/", b"<div id=app></div><script src=https://cdn.example/app.js></script>")
        + response("https://cdn.example/app.js", load.encode(), "Content-Type: text/javascript")
        + response("/data/home.json?_=1", json.dumps(links("#/a", "#/b")).encode(), json_type)
        + response("/data/a.json?_=2", b'"<h1>Archived</h1>"', json_type)
    )
    site = db.ingest(warc)
    assert text(site, f"{SITE}/#/a") == "Archived"
    assert targets(db, "/") == {"#/a": "#/a", "#/b": "unvisited"}


@pytest.mark.long
def test_docsify_from_a_folder_a_crawl_and_its_archive(db, shared, serve, tmp_path):
    with tarfile.open(shared / "data/generators/sites.tar.xz") as sites:
        sites.extractall(tmp_path, [it for it in sites if "docsify" in it.name], filter="data")
    (truth,) = tmp_path.rglob("docsify.truth.json")
    folder, warc = truth.with_name("docsify"), tmp_path / "docsify.warc"
    routes = {f"#/{name[:-3]}" for name in json.loads(truth.read_text()) if name != "README.md"}
    server = serve({}, files_in(folder))
    sites = [db.ingest(folder), db.ingest(server.url, delay=0, warc=warc)]
    server.requests.clear()
    sites.append(db.ingest(warc, site="archived"))
    assert (len(routes), server.requests) == (33, [])
    for site in sites:
        assert paths(site) - {"/", "index.html"} == routes
        assert site.stats()["links"] == sites[0].stats()["links"]
        assert (site.stats()["reached"], site.audit(max_depth=9)) == (34, [])


def test_a_route_keeps_nothing_of_the_one_before(db, make_site):
    menu = links(*(f"#/{number}" for number in range(8)))
    piling = """const show = () => app.append(/\\d/.test(location.hash) ? location.hash : "");
        addEventListener("popstate", show);
        show();"""
    site = db.ingest(make_site({"index.html": shell(piling, f"{menu}<div id=app></div>")}))
    assert [text(site, f"#/{number}").count("#/") for number in range(8)] == [1] * 8


def test_a_route_that_shows_only_the_menu_is_broken(db, make_site):
    pages = router({"": "<h1>Home</h1>", "/a": "<h1>A</h1>"}, "location.hash.slice(1)")
    html = shell(pages.replace("??", "?? '' ??"), links("#/a", "#/b") + "<div id=app></div>")
    db.ingest(make_site({"index.html": html}))
    assert targets(db, "index.html") == {"#/a": "#/a", "#/b": "broken"}
