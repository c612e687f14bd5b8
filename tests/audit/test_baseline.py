"""`audit` as a step of CI."""

import csv
import io
import json

import pytest

from tests.audit.sites import PRODUCTS, edited, layout, shop, with_link
from tests.support import Cli, page

FAULTY = {"menu": ("Home", "About", "Jobs"), "footer": '<a href="#main">Skip to content</a>'}


def faulty_shop(products=PRODUCTS):
    files = with_link(shop(products, **FAULTY), "about.html", "my café/old.html")
    copy = layout("=Lost", "<p>Nobody comes here.</p>", **FAULTY)
    return files | {"my café/lost.html": copy, "lost.html": copy}


@pytest.fixture
def embedded(tmp_path, make_site):
    cli = Cli(tmp_path / "logos.db")
    cli("ingest", make_site(faulty_shop()))
    return cli


def test_fail_on_names_the_checks_that_fail(embedded):
    embedded("audit")
    embedded("audit", "--fail-on", "deep-page,not-captured")
    for name in ("broken-link", "broken", "Broken_Links", "deep, orphans", "all"):
        assert "Failed on" in embedded("audit", "--fail-on", name, code=3).stderr
    embedded("audit", "--check", "deep-page", "--fail-on", "orphan", code=3)
    assert "'broken-link'" in embedded("audit", "--fail-on", "borken-link", code=2).stderr
    embedded("audit", "--fail-on", "", code=2)


def test_a_closed_pipe_does_not_hide_a_failure(embedded):
    process = embedded.process("audit", "--fail-on", "all")
    process.stdout.close()
    assert process.wait() == 3
    assert "Exception" not in process.stderr.read()


@pytest.mark.parametrize("suffix", ["json", "jsonl", "csv"])
def test_a_baseline_outlasts_another_name_host_and_set_of_pages(cli, make_site, tmp_path, suffix):
    baseline = tmp_path / f"known.{suffix}"
    cli("ingest", make_site(faulty_shop()))
    cli("audit", "-o", baseline)
    cli("drop", "site")
    folder = make_site(faulty_shop({"apron": 15, "tray": 25}), "preview")
    cli("ingest", folder, "--base-url", "https://preview.example:8443/")
    result = cli("audit", "--fail-on", "all", "--baseline", baseline)
    assert result.stdout == ""
    assert result.stderr.endswith("The baseline accepts 7 findings.\nNo new findings.\n")


@pytest.mark.parametrize("suffix", ["json", "csv"])
@pytest.mark.long
def test_any_audit_is_its_own_baseline(embedded, make_site, tmp_path, suffix):
    hrefs = ["a.html#x%20", "a.html#%0A1", "#=1", " http://[ ", "http://", "a|b;c,d?e='", "%ff"]
    files = {"index.html": page(*hrefs, title="=1"), "a.html": page(title="=1")}
    files["50% #1?.html"] = page("#=1", body="<div>" * 4_000)
    files |= {f"{'long' * 50}/{number}.html": page("/gone") for number in range(700)}
    embedded("ingest", make_site(files), "--dom", "none")
    embedded("audit", "-o", tmp_path / f"known.{suffix}")
    embedded("audit", "--baseline", tmp_path / f"known.{suffix}", "--fail-on", "all")


def test_new_faults_alone_are_listed(db, make_site):
    known = db.ingest(make_site(faulty_shop())).audit()
    files = with_link(faulty_shop(), "about.html", "new.html")
    files = with_link(files, "tray.html", "#price") | {"lost2.html": files["lost.html"]}
    files = edited(files, "whisk.html", "<title>Whisk", "<title>Caddy")
    findings = db.ingest(make_site(files)).audit(baseline=known)
    assert [(f["check"], f["path"]) for f in findings] == [
        ("broken-link", "about.html"),
        ("missing-fragment", "tray.html"),
        ("orphan", "lost2.html"),
        ("duplicate-page", "lost.html"),
        ("duplicate-title", "caddy.html"),
    ]
    assert len(findings.known) == 6


@pytest.mark.parametrize("suffix", ["json", "csv"])
@pytest.mark.parametrize(
    ("path", "href"),
    [
        ("tray.html", "my café/old.html"),  # known from another page's text
        ("apron.html", "my café/old.html"),
        ("tray.html", "/jobs.html"),  # known from the menu, which this page has too
        ("apron.html", "/jobs.html"),
        ("about.html", "/jobs.html"),
    ],
)
def test_a_new_link_to_a_known_broken_target_is_new(
    embedded, make_site, tmp_path, suffix, path, href
):
    embedded("audit", "-o", baseline := tmp_path / f"known.{suffix}")
    files = faulty_shop(PRODUCTS | {"apron": 15, "mug": 7})
    del files["whisk.html"]
    files = edited(files, "index.html", '<li><a href="whisk.html">The whisk</a>', "")
    check = ("audit", "--baseline", baseline, "--fail-on", "all", "--format", "json")
    embedded("ingest", make_site(files))
    assert json.loads(embedded(*check).stdout) == []
    embedded("ingest", make_site(with_link(files, path, href)))
    (new,) = json.loads(embedded(*check, code=3).stdout)
    assert (new["check"], new["path"], new["count"]) == ("broken-link", path, 1)
    assert "“this”" in new["detail"]


@pytest.mark.parametrize(("jobs", "paths"), [("", ["tray"]), ("abcde", ["about", "tray"])])
def test_a_new_link_beside_the_menu_is_not_the_menus(db, make_site, jobs, paths):
    """A baseline cannot tell that the links in the text of `about` are the old ones."""
    posts = "".join(f'<p>We need a <a href="/jobs.html">{job}</a>.' for job in jobs)
    files = edited(faulty_shop(), "about.html", "</h1>", f"</h1>{posts}")
    known = db.ingest(make_site(files)).audit(checks="broken")
    files = edited(files, "tray.html", "</ul>", '</ul><a href="/jobs.html">Join us</a>')
    (new,) = db.ingest(make_site(files)).audit(checks="broken", baseline=known)
    assert new["pages"] == [f"http://site.localhost/{path}.html" for path in paths]
    assert new["count"] == len(jobs) + 1


def test_a_new_page_may_repeat_a_link_that_the_template_words_for_each_page(db, make_site):
    def site(products):
        files = shop(products).items()
        link = '<li><a href="ask.html">Ask about {}</a></ul>'
        return make_site({p: text.replace("</ul>", link.format(p), 1) for p, text in files})

    known = db.ingest(site(PRODUCTS)).audit(checks="broken")
    assert db.ingest(site(PRODUCTS | {"mug": 7})).audit(checks="broken", baseline=known) == []


def test_a_pages_only_link_to_a_known_target_stays_known(db, make_site):
    files = with_link(with_link(shop(), "tray.html", "gone.html"), "whisk.html", "gone.html")
    known = db.ingest(make_site(files)).audit(checks="broken")
    site = db.ingest(make_site(with_link(files, "tray.html", "gone.html")))
    (new,) = site.audit(checks="broken", baseline=known)
    assert new["pages"] == ["http://site.localhost/tray.html"]


def test_two_index_files_of_one_folder_hide_no_new_link(db, make_site):
    files = faulty_shop()
    files["index.htm"] = files["index.html"]
    known = db.ingest(make_site(files)).audit(checks="broken")
    site = db.ingest(make_site(with_link(files, "tray.html", "jobs.html")))
    assert [f["path"] for f in site.audit(checks="broken", baseline=known)] == ["tray.html"]


def test_a_new_page_may_repeat_a_link_that_is_all_the_template_there_is(db, make_site):
    def site(*names):
        files = {f"{name}.html": '<a href="gone.html">Imprint</a>' for name in names}
        return make_site(files | {"index.html": page(*files)})

    known = db.ingest(site("a", "b")).audit(checks="broken")
    assert db.ingest(site("a", "b", "c")).audit(checks="broken", baseline=known) == []


def test_a_site_without_content_tells_new_links_by_their_texts(db, make_site, tmp_path):
    known = db.ingest(make_site(faulty_shop())).audit(checks="broken")
    files = with_link(faulty_shop(PRODUCTS | {"mug": 7}), "tray.html", "my café/old.html")
    db.ingest(make_site(edited(files, "tray.html", ">this<", ">that<"))).export(tmp_path / "s.gxl")
    bare = db.ingest(tmp_path / "s.gxl", replace=True)
    assert [f["path"] for f in bare.audit(checks="broken", baseline=known)] == ["tray.html"]


def test_an_audit_of_no_site_says_so(embedded):
    embedded("drop", "site")
    assert "nothing was checked" in embedded("audit", "--fail-on", "all").stderr


def test_an_id_that_the_template_loses_is_new(db, make_site):
    without = shop(footer=FAULTY["footer"])
    files = {path: text.replace("<h1>", '<h1 id="main">') for path, text in without.items()}
    known = db.ingest(make_site(files | {"tray.html": without["tray.html"]})).audit()
    assert [f["target"] for f in known] == ["http://site.localhost/tray.html#main"]
    assert [f["count"] for f in db.ingest(make_site(without)).audit(baseline=known)] == [8]


def test_one_sites_faults_do_not_excuse_anothers(db, make_site):
    known = db.ingest(make_site(faulty_shop(), "one")).audit()
    db.ingest(make_site(faulty_shop(), "two"))
    assert [f["site"] for f in db.audit(baseline=known)] == ["two"] * len(known)


def test_a_baseline_may_be_written_by_hand(db, make_site):
    site = db.ingest(make_site(faulty_shop()))
    rows = [
        {"check": "broken-link", "target": "jobs.html"},
        {"check": "broken-link", "target": "my café/old.html"},
        {"check": "orphan", "page": "lost.html"},
    ]
    assert [f["path"] for f in site.audit(baseline=rows).known] == [
        *("index.html", "about.html", "lost.html")
    ]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_baseline_saved_by_a_spreadsheet(embedded, tmp_path, encoding):
    rows = list(csv.reader(io.StringIO(embedded("audit", "--format", "csv").stdout)))
    with (tmp_path / "known.csv").open("w", encoding=encoding, newline="") as stream:
        header = [name.title() for name in rows[0]]
        csv.writer(stream, delimiter=";").writerows([["Known"], header, [""] * 8, *rows[1:]])
    embedded("audit", "--fail-on", "all", "--baseline", tmp_path / "known.csv")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (None, "No such file or directory. Write a baseline"),
        ('[{"check": "orphan", ', "Line 1 of"),
        ("[1]", "is not an object"),
        ('{"check": "spelling", "page": "a"}', "There is no check 'spelling'"),
        ('{"url": "a"}', "must name one check"),
        ("site  check  page  target", "neither JSON nor CSV"),
        pytest.param("[" * 100_000, "nests too deep", id="deep"),
    ],
)
def test_a_bad_baseline_is_an_error(embedded, tmp_path, text, message):
    if text:
        (tmp_path / "known").write_text(text)
    assert message in embedded("audit", "--baseline", tmp_path / "known", code=1).stderr


def test_an_empty_baseline_accepts_nothing_and_is_not_overwritten(embedded, tmp_path):
    (known := tmp_path / "known.jsonl").touch()
    embedded("audit", "--baseline", known, "--fail-on", "broken", code=3)
    embedded("audit", "--baseline", known, "-o", known, code=2)
    assert known.read_text() == ""
