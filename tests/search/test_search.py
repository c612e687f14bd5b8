import json
import stat

import pytest
from hypothesis import given
from hypothesis import strategies as st

import logosdb
from logosdb.errors import NotFoundError

MENU = (
    "<nav><ul><li><a href=index.html>Home</a><li><a href=guide.html>Guide</a><ul>"
    "<li><a href=install.html>Install</a><li><a href=files.html>Files</a></ul>"
    "<li><a href=news.html>News</a></ul></nav>"
)


def page(title, content, lang="en"):
    return (
        f"<html lang={lang}><meta charset=utf-8><title>{title} - Acme</title>{MENU}"
        f"<main><h1>{title}</h1>{content}</main><footer>Imprint of the walrus company</footer>"
    )


SITE = {
    "index.html": page("Welcome", "<p>A server for everyone, also on a path to join the OS."),
    "guide.html": page("Guide", "<p>The server. See <a href=files.html#quota>disk limits</a>."),
    "install.html": page(
        "Install",
        "<p>Run the server.<section id=linux><h2>Packages <a href=#linux>¶</a></h2>"
        "<p>Installing signed packages in a café, for C++.</section>",
    ),
    "files.html": page(
        "Files",
        "<p>The server can read a pg file.<dl><dt id=join><code>os.path.<b>join</b></code>"
        "<dd>Joins paths.<dt id=read>pg_read_file<dd>Gives its bytes.</dl><p>An afterword."
        "<h2><a name=quota></a>Quota</h2><p>How much may be kept.",
    ),
    "news.html": page("News", "<p>Packages are now signed, as is every other thing. <b>Go</b>od."),
}


@pytest.fixture
def site(db, make_site):
    return db.ingest(make_site(SITE), base_url="https://a.example/")


def found(site, query, **options):
    return [hit["url"].rpartition("/")[2] for hit in site.search(query, **options)]


def test_a_hit_is_a_section(site):
    hits = site.search("installed package café", explain=True)
    (hit,) = hits
    assert sum(hit.pop("parts").values()) == pytest.approx(hit.pop("score"), abs=0.01)
    assert hit == {
        "site": "site",
        "url": "https://a.example/install.html#linux",
        "path": "install.html",
        "title": "Install - Acme",
        "heading": "Packages",
        "trail": ["Welcome - Acme", "Guide - Acme"],
        "snippet": "Installing signed packages in a café, for C++.",
    }
    assert [hit["snippet"][a:b] for a, b in hits.marks[0]] == ["Installing", "packages", "café"]


def test_queries(site):
    expected = {
        "packages": ["install.html#linux", "news.html"],
        '"signed packages"': ["install.html#linux"],
        "packages -cafe": ["news.html"],
        'packages -"now signed"': ["install.html#linux"],
        "afterwo*": ["files.html"],
        "installin* signed": ["install.html#linux"],
        "c++": ["install.html#linux"],
        "os.path.join": ["files.html#join"],
        "pg_read_file": ["files.html#read"],
        "afterword": ["files.html"],
        "good": ["news.html"],
        "disk limits": ["files.html#quota", "guide.html"],
        "walrus": [],
        "acme": [],
        "home": [],
        '" * - ( AND': [],
    }
    assert {query: found(site, query) for query in expected} == expected


def test_languages(db, make_site):
    site = db.ingest(
        make_site(
            {
                "index.html": page("Start", "<p>Die Häuser der Straße", "de"),
                "fr.html": page("Écurie", "<p>Des chevaux élégants", "fr-CA"),
                "zh.html": page("Zh", "<p>这是全文搜索引擎的说明", "zh"),
                "ja.html": page("Ja", "<p>東京都のﾃﾞｰﾀベース猫", "ja"),
                "ru.html": page("Ru", "<p>Новые книги", "ru"),
            }
        )
    )
    expected = {"haus strasse": "index", "cheval elegant": "fr", "搜索": "zh", "搜索说明": "zh"}
    expected |= {"データベース": "ja", "京": "ja", "猫": "ja", "новая книга": "ru"}
    assert {it: found(site, it) for it in expected} == {
        query: [f"{name}.html"] for query, name in expected.items()
    }


def test_advice(site):
    hits = site.search("sigend packges")
    assert (hits, hits.suggestion) == ([], "signed packages")
    hits = site.search("quota café")
    assert (len(hits), hits.is_partial, hits.suggestion) == (2, True, None)
    assert site.search("walrsu").suggestion is None
    start = site.search("server").start
    assert (start["path"], start["hits"]) == ("guide.html", 3)


def test_filters(db, site, make_site):
    assert {*found(site, "server", under="guide.html")} == {
        "guide.html",
        "install.html",
        "files.html",
    }
    assert found(site, "server", under="/files.html") == ["files.html"]
    db.ingest(make_site(SITE, "other"))
    assert [hit["site"] for hit in db.search("server", per_site=1)] == ["other", "site"]
    assert [hit["site"] for hit in db.search("server", "other", limit=2)] == ["other"] * 2
    db.query("MATCH (p:Page {path: 'news.html'}) SET p.categories = ['news']", write=True)
    assert found(site, "packages", category="news") == ["news.html"]
    for options in ({"sites": "none"}, {"category": "none"}, {"sites": "site", "under": "none"}):
        with pytest.raises(NotFoundError, match="'none'"):
            db.search("server", **options)


def test_the_index_follows_other_processes(db, site, location, make_site):
    assert found(site, "afterword") == ["files.html"]
    with logosdb.open(location) as other:
        other.query("MATCH (p:Page {path: 'news.html'}) SET p.title = 'Gossip'", write=True)
        assert found(site, "gossip") == ["news.html"]
        other.ingest(make_site(SITE | {"files.html": page("Files", "<p>A foreword.")}))
        assert (found(site, "afterword"), found(site, "foreword")) == ([], ["files.html"])
        other.drop("site")
    assert db.search("server") == []


def test_the_index_is_private_and_can_be_lost(make_site, tmp_path):
    index, path = tmp_path / "a.db.search", tmp_path / "a.db"
    with logosdb.open(path) as db:
        site = db.ingest(make_site(SITE))
        before, hits = path.read_bytes(), site.search("afterword")
        assert (stat.S_IMODE(index.stat().st_mode), path.read_bytes()) == (0o600, before)
        for damage in (index.unlink, lambda: index.write_bytes(b"no index" * 99)):
            damage()
            assert site.search("afterword") == hits
        assert b"afterword" in index.read_bytes()
        db.drop("site")
        assert b"afterword" not in index.read_bytes()
        db.ingest(make_site(SITE | {"news.html": page("News", "<p>Other.")})).search("x")
        path.write_bytes(before)  # a backup is put back
        assert found(site, '"now signed"') == ["news.html"]


def test_a_long_section_is_found_where_the_words_are(db, make_site):
    filler = "Much is said here. " * 400
    site = db.ingest(make_site({"index.html": f"<h1 id=a>A</h1><p>{filler}A needle. {filler}"}))
    (hit,) = site.search("needle")
    assert (hit["heading"], "A needle." in hit["snippet"]) == ("A", True)
    assert len(hit["snippet"]) < 210


@pytest.fixture(scope="module")
def indexed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("search")
    for name, html in SITE.items():
        (folder / name).write_text(html, "utf-8")
    with logosdb.open(folder.with_suffix(".db")) as db:
        yield db.ingest(folder)


@given(st.lists(st.sampled_from([*'"-*( ):^+#\0\ud800', "server", "NOT", "猫"]) | st.text()))
def test_any_text_is_a_query(indexed, pieces):
    scores = [hit["score"] for hit in indexed.search("".join(pieces))]
    assert scores == sorted(scores, reverse=True)


def test_the_command(cli, make_site):
    cli("ingest", make_site(SITE | {"a.html": page("Odd \x1b[2J", "<p>Packages \x1b[2J")}))
    rows = cli("search", "packages", "-odd", "-now", "--format", "jsonl").stdout.splitlines()
    assert [json.loads(row)["path"] for row in rows] == ["install.html"]
    shown = cli("search", "packages", "--explain").stdout
    assert "1. Packages · Install - Acme\n   in Guide - Acme\n" in shown
    assert ("heading" in shown, "\x1b" in shown) == (True, False)
    assert "Did you mean: server" in cli("search", "sever").stderr
