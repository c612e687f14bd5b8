"""What is stored of a rendered page, and when it is taken."""

import json

import pytest

from logosdb.errors import LogosWarning, SourceError
from tests.sources.browser.apps import links, paths, router, shell, targets, text, unrendered
from tests.sources.crawl.server import Reply, files_in, in_turn, plain

pytestmark = pytest.mark.filterwarnings("ignore:The site .* is incomplete")

ROUTES = {"": links("#/a", "#/b"), "/a": "<h1>Alpha</h1>", "/b": "<h1>Beta</h1>"}
APP = shell(router(ROUTES, "location.hash.slice(1)"))


def test_shadow_roots_are_flattened(db, make_site):
    component = """customElements.define("x-card", class extends HTMLElement {
        connectedCallback() {
            this.attachShadow({mode: "open"}).innerHTML = `<style>p {}</style>
                <a href=b.html>Café</a>
                <slot name=top></slot><p>middle</p><slot></slot><slot name=unused> spare</slot>`;
        }
    });
    app.innerHTML = "<x-card>last<b slot=top>first</b></x-card>";"""
    html = "<meta charset=latin1><noscript>Turn it on</noscript>" + shell(component)
    site = db.ingest(make_site({"index.html": html.encode("latin-1"), "b.html": "<p>B"}))
    assert text(site, "index.html") == "App Café first middle last spare"
    assert targets(db, "index.html") == {"b.html": "b.html"}
    assert site.served("index.html") == html.encode("latin-1")
    assert site.served("b.html") == b"<p>B"
    assert db.query("MATCH (p:Page) WHERE p.rendered RETURN p.path AS p") == [{"p": "index.html"}]


def test_late_and_lazy_content(db, serve):
    lazy = """let n = 0;
        const end = document.body.appendChild(document.createElement("hr"));
        const more = async () => {
            const item = await (await fetch(`/item/${n++}`)).text();
            app.insertAdjacentHTML("beforeend", `<p style="height: 3000px">${item}</p>`);
        };
        new IntersectionObserver(([it]) => it.isIntersecting && n < 4 && more()).observe(end);"""
    pages = {
        "/": links("late", "slow", "lazy", "clock", "away"),
        "/late": shell("app.innerHTML = '<h1>Soon</h1>'; setTimeout(() => app.append('!'), 900)"),
        "/slow": shell("fetch('/data').then((it) => it.text()).then((it) => app.append(it))"),
        "/lazy": shell(lazy),
        "/clock": shell("setInterval(() => app.textContent = `Time ${Date.now()}`, 20)"),
        "/away": shell("location.href = '/only-by-script'"),
        "/only-by-script": "<p>Here",
    }
    routes = {path: Reply(html) for path, html in pages.items()}
    server = serve(routes | {"/data": plain("arrived", delay=1)}, lambda it: plain(it.target[-1]))
    site = db.ingest(server.url, delay=0)
    assert (text(site, "late"), text(site, "slow")) == ("App Soon !", "App arrived")
    assert text(site, "lazy") == "App 0 1 2 3"
    assert text(site, "clock").startswith("App Time")
    assert ("only-by-script" in paths(site), unrendered(site)) == (True, {})


def test_always_and_wait_for(db, make_site):
    late = "setTimeout(() => document.body.insertAdjacentHTML('beforeend', '<b>9 EUR</b>'), 3000)"
    folder = make_site({"index.html": shell(late, "<h1>Kettle</h1>")})
    assert text(db.ingest(folder), "index.html") == "App Kettle"
    site = db.ingest(folder, render="always", wait_for="b")
    assert text(site, "index.html") == "App Kettle 9 EUR"


def test_without_a_browser_the_site_is_incomplete(cli, make_site, no_browser):
    no_browser()
    result = cli("ingest", make_site({"index.html": APP}), "--format", "json")
    assert "playwright install chromium" in result.output
    assert json.loads(result.stdout)["sites"][0]["complete"] is False
    assert "not-rendered" in cli("audit", "--fail-on", "broken", code=3).output


def test_ordinary_sites_and_never_need_no_browser(db, make_site, no_browser):
    no_browser()
    plain_site = make_site({"index.html": shell("track()", links("#/a", "index.html"))}, "plain")
    for site in (db.ingest(plain_site), db.ingest(make_site({"index.html": APP}), render="never")):
        assert (site.summary["sites"][0]["complete"], paths(site)) == (True, {"index.html"})


@pytest.mark.parametrize("crawled", [False, True])
def test_shells_do_not_replace_rendered_pages(db, make_site, serve, no_browser, crawled):
    others = {f"{number}.html": f"<p>Page {number}" for number in range(5)}
    folder = make_site({"index.html": links("app/", *others), "app/index.html": APP, **others})
    source = serve({}, files_in(folder)).url if crawled else folder
    before = paths(db.ingest(source, **({"delay": 0} if crawled else {})))
    no_browser()
    with pytest.warns(LogosWarning):
        site = db.ingest(source)
    assert (paths(site), text(site, "app/#/a")) == (before, "App Alpha")
    assert site.served("app/#/a") == APP.encode()
    assert (site.stats()["reached"], site.summary["sites"][0]["stale"]) == (9, 3)


def test_a_site_that_is_all_rendered_is_kept_whole(db, make_site, no_browser):
    site = db.ingest(folder := make_site({"index.html": APP}))
    no_browser()
    with pytest.raises(SourceError, match="3 of the 3 pages") as raised:
        db.ingest(folder)
    assert "playwright install chromium" in raised.value.__notes__[0]
    assert text(site, "#/b") == "App Beta"


def test_a_shell_that_has_not_changed_is_rendered_anew(db, serve):
    html = shell("fetch('/data').then((it) => it.text()).then((it) => app.append(it))")

    def revalidated(request):
        is_known = request.headers["If-None-Match"] == '"1"'
        return Reply("" if is_known else html, 304 if is_known else 200, {"ETag": '"1"'})

    server = serve({"/": revalidated, "/data": in_turn(plain("Old"), plain("New"))})
    assert text(db.ingest(server.url, delay=0), "/") == "App Old"
    site = db.ingest(server.url)
    assert (text(site, "/"), site.served("/")) == ("App New", html.encode())


@pytest.mark.parametrize(
    ("place", "script"),
    [
        ("<nav></nav><script src=site.js></script>", "document.querySelector('nav').innerHTML = "),
        ("<script src=menu.js></script>", "document.write"),
    ],
)
def test_a_menu_that_a_script_supplies_gives_the_tree(db, make_site, place, script):
    def item(name, below=""):
        return f"<li><a href={name}.html>{name}</a>{below and f'<ul>{below}</ul>'}"

    menu = item("index") + item("a", item("a1") + item("a2")) + item("b", item("b1"))
    names = ("index", "a", "a1", "a2", "b", "b1")
    files = {f"{it}.html": f"<body>{place}<h1>{it}</h1><p>{f'About {it}. ' * 200}" for it in names}
    db.ingest(make_site(files | dict.fromkeys(("site.js", "menu.js"), f"{script}(`<ul>{menu}`)")))
    rows = db.query("MATCH (a:Page)-[:PARENT_OF]->(b:Page) RETURN b.path, a.path")
    assert {child[:-5]: parent[:-5] for child, parent in map(dict.values, rows)} == {
        **{"a": "index", "a1": "a", "a2": "a"},
        **{"b": "index", "b1": "b"},
    }
