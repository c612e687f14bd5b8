import pytest

from logosdb import LogosError, LogosWarning
from logosdb.sources.url_list import is_url_list, read_url_list
from tests.sources.crawl.server import Reply, page

SITE = {"/d/": page("a/1"), "/d/a/1": page("2"), "/d/a/2": page(), "/d/b/alone": page()}


def paths(db):
    return [row["path"] for row in db.site().pages()]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_the_urls_of_one_host_are_one_site(serve, db, tmp_path, encoding):
    url, file = serve(SITE).url, tmp_path / "urls.txt"
    file.write_text(f'url\r\n# mine\r\n\r\n"{url}d/b/alone"\r\n {url}d/a/1 \r\n', encoding)
    db.ingest(file, delay=0, dom="none")
    assert paths(db) == ["a/1", "a/2", "b/alone"]


def test_with_no_depth_only_the_listed_pages_are_fetched(serve, db, tmp_path):
    server, file = serve(SITE), tmp_path / "urls.txt"
    file.write_text("\n".join(server.url + path for path in ("d/gone/x", "d/b/alone", "d/a/1")))
    with pytest.warns(LogosWarning):
        db.ingest(file, delay=0, max_depth=0)
        assert paths(db) == ["a/1", "b/alone"]
    assert "/d/a/2" not in server.targets


def test_a_dead_site_costs_only_itself(serve, db, tmp_path):
    good, bad, file = serve(SITE), serve({}), tmp_path / "urls.txt"
    file.write_text(f"{bad.url.replace('127.0.0.1', 'localhost')}\n{good.url}d/\n")
    with pytest.warns(LogosWarning, match="left out.*localhost.*404"):
        db.ingest(file, delay=0)
    assert paths(db) == ["/", "a/1", "a/2"]


def test_a_line_that_is_no_url_is_named_before_any_request(serve, db, tmp_path):
    server, file = serve(SITE), tmp_path / "urls.txt"
    file.write_text(f"{server.url}d/\nexample.org\n")
    with pytest.raises(LogosError, match=r"Line 2 of .* is no URL"):
        db.ingest(file)
    assert server.targets == []


@pytest.mark.parametrize(
    "text",
    [
        "url\nhttps://a.example/x,y\nhttps://b.example/\n",
        "# name, url\nhttps://a.example/x,y\nhttps://b.example/\n",
        'URL,name\n"https://a.example/x,y",Ann\n,Cy\nhttps://b.example/,Bo\n',
        "Our sites;\n\nName;Website\nAnn B;https://a.example/x,y\nBo;https://b.example/\n",
        '"https://a.example/x,y",Ann\nhttps://b.example/,Bo\n',
        "Ann B\thttps://a.example/x,y\nCy\t\nBo, Jr.\thttps://b.example/\n",
        "home;name\nhttps://a.example/x,y;Ann\nhttps://b.example/;Bo\n",
    ],
)
def test_a_table_gives_its_column_of_urls(tmp_path, text):
    (file := tmp_path / "sites.csv").write_text(text)
    assert is_url_list(file)
    assert read_url_list(file) == [["https://a.example/x,y"], ["https://b.example/"]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [("https://a.example/;https://b.example/\n", "several columns"), ("url,name\n", "has no URL")],
)
def test_a_table_without_such_a_column_is_refused(tmp_path, text, cause):
    (file := tmp_path / "sites.csv").write_text(text)
    with pytest.raises(LogosError, match=cause):
        read_url_list(file)


def test_commas_in_a_plain_list_are_part_of_its_urls(tmp_path):
    (file := tmp_path / "urls.txt").write_text("https://a.example/x,y\nhttps://b.example/1,2\n")
    assert read_url_list(file) == [["https://a.example/x,y"], ["https://b.example/1,2"]]


def test_a_canonical_twin_gives_no_second_page(serve, db):
    twins = dict.fromkeys(["/p", "/p?ref=list"], Reply('<link rel="canonical" href="/p"><p>A mug'))
    db.ingest(serve({"/": page("p?ref=list", "p"), **twins}).url, delay=0)
    assert paths(db) == ["/", "p"]
