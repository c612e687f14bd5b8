"""Pages that have another address, and the redirects for them."""

import csv
import random
import tarfile

import pytest

import logosdb
from logosdb.diff.redirects import Redirect, redirect_map
from tests.audit.sites import edited, layout, shop
from tests.diff.test_changes import NEW, OLD, REDESIGN, brief

TOPICS = ("login", "backup", "deploy", "logging")


def prose(seed, length=60):
    return " ".join(random.Random(seed).choices([f"word{n}" for n in range(40)], k=length))


def manual(folder="guides", label="Guides", text=prose, topics=TOPICS, **template):
    listed = "".join(f'<li><a href="{topic}.html">{topic}</a>' for topic in topics)
    back = f'<p>Back to <a href="/{folder}/">{label}</a></p>'
    files = {
        "index.html": layout("Welcome", f"<p>{prose(1)}</p>{back}", **template),
        "about.html": layout("Our story", f"<p>{prose(2)}</p>", **template),
        "kettle.html": layout("Kettle", f"<p>{prose(3)}</p>", **template),
        f"{folder}/index.html": layout(label, f"<p>{prose(4)}</p><ul>{listed}</ul>", **template),
    }
    for topic in topics:
        files[f"{folder}/{topic}.html"] = layout(topic, f"<p>{text(topic)}</p>{back}", **template)
    return files


MOVED = [
    ("renamed", f"howto/{name}.html", f"{OLD}guides/{name}.html", f"{NEW}howto/{name}.html")
    for name in sorted([*TOPICS, "index"])
]


@pytest.fixture
def diff(tmp_path, make_site):
    def run(old, new):
        with logosdb.open(tmp_path / "logos.db") as db:
            return db.ingest(make_site(old, "old")).diff(db.ingest(make_site(new, "new")))

    return run


def kinds(changes, *wanted):
    return [row for row in brief(changes) if row[0] in wanted]


def test_a_renamed_section_and_its_map(cli, make_site):
    cli("ingest", make_site(manual(), "old"), make_site(manual("howto", "How-to"), "new"))
    assert brief(cli.json("diff", "old", "new")) == MOVED
    lines = cli("diff", "old", "new", "--redirects", "netlify").stdout.splitlines()
    assert len(lines) == 6
    assert {"/guides/ /howto/ 301", "/guides/index.html /howto/ 301"} < set(lines)
    cli("diff", "old", "new", "--redirects", "iis", code=2)
    cli("diff", "old", "new", "--redirects", "csv", "--format", "json", code=2)


def test_a_new_design_and_an_edit_at_the_same_time(diff):
    new = edited(manual("howto", **REDESIGN), "howto/login.html", "</h1>", "</h1><p>New!</p>")
    assert brief(diff(manual(), new)) == [
        *MOVED,
        ("changed", "howto/login.html", None, "New!"),
        ("template", "index.html", None, "/kettle.html"),
        ("moved", "kettle.html", None, "index.html"),
    ]


def test_pages_with_the_same_text_are_told_by_their_place(diff):
    def same(folder):
        topics = [f"t{n}" for n in range(12)]
        files = manual(folder, text=lambda _: "Soon", topics=topics)
        return files | {f"{folder}/{t}.html": layout("Draft", "<p>Soon</p>") for t in topics}

    rows = brief(diff(same("guides"), same("howto")))
    assert len(rows) == 13
    assert all(old.replace(f"{OLD}guides", f"{NEW}howto") == new for *_, old, new in rows)


def test_a_tie_is_unsure_and_in_no_map(diff):
    text = layout("Terms", f"<p>{prose(9)}</p>")
    changes = diff(manual() | {"a.html": text}, manual() | {"b.html": text, "c.html": text})
    assert [row[:2] for row in brief(changes)] == [
        *[("added", "b.html"), ("added", "c.html"), ("removed", "a.html")],
        *[("unsure", "b.html"), ("unsure", "c.html")],
    ]
    assert changes.to_redirects("nginx") == ""


def test_the_next_product_is_not_the_last_one_renamed(diff):
    def products(*names):
        return {
            p: t.replace("years.", f"years. {prose(5)}")
            for p, t in shop(dict.fromkeys(names, 9)).items()
        }

    changes = diff(products("cup", "pot", "jug", "tin"), products("cup", "pot", "jug", "mug"))
    assert kinds(changes, "renamed") == []


def test_text_without_spaces_under_a_new_name_and_heading(diff):
    text = "".join(map(chr, random.Random(1).choices(range(0x4E00, 0x4F00), k=300)))
    old, new = layout("甲", f"<p>{text}</p>"), layout("乙", f"<p>{text}新</p>")
    assert kinds(diff(manual() | {"a.html": old}, manual() | {"x/b.html": new}), "renamed") == [
        ("renamed", "x/b.html", f"{OLD}a.html", f"{NEW}x/b.html")
    ]


def test_a_stub_tells_where_a_rewritten_page_went(diff):
    stub = '<meta http-equiv="refresh" content="0; url=b.html">'
    old = manual() | {"a.html": layout("One", prose(7))}
    new = manual() | {"a.html": stub, "b.html": layout("Two", prose(8))}
    assert [row[:2] for row in brief(diff(old, new))] == [
        ("renamed", "b.html"),
        ("changed", "b.html"),
    ]


def test_only_a_link_that_the_move_broke_is_newly_broken(diff):
    def version(folder):
        files = edited(manual(folder), f"{folder}/login.html", "</h1>", '</h1><a href="no">No</a>')
        return edited(files, "about.html", "</h1>", '</h1><a href="/guides/login.html">Log in</a>')

    stale = ("broken", "about.html", f"{OLD}guides/login.html", f"{NEW}guides/login.html")
    assert brief(diff(version("guides"), version("howto"))) == [*MOVED, stale]


def test_a_menu_item_with_new_words_is_one_row(diff):
    new = {path: text.replace(">About<", ">Who we are<") for path, text in shop().items()}
    assert brief(diff(shop(), new)) == [("template", "index.html", "About", "Who we are")]


def test_a_folder_is_published_where_the_other_site_is(db, make_site):
    def relative(files):
        return {path: text.replace('href="/', 'href="/docs/') for path, text in files.items()}

    old = db.ingest(make_site(relative(manual()), "old"), base_url="https://example.org/docs/")
    changes = old.diff(db.ingest(make_site(manual("howto"), "new")))
    assert "/docs/guides/ /docs/howto/ 301\n" in changes.to_redirects("netlify")


ODD = [Redirect("/a%20b;$x*%22%0A/:c", "/$host;%20'{x}:d*"), Redirect("/p.php?id=1", "/one/")]
TARGET = "/%24host%3B%20%27%7Bx%7D%3Ad%2A"
PATTERN = r"^/a\x20b\x3b\x24x\x2a\x22\x0a/\x3ac$"


@pytest.mark.parametrize(
    ("format", "lines"),
    [
        ("netlify", ["/p.php id=1 /one/ 301!", f"/a%20b%3B%24x%2A%22%0A/%3Ac {TARGET} 301"]),
        (
            "nginx",
            [
                r'if ($request_uri ~ "^/p\.php\x3fid=1$") { return 301 "/one/"; }',
                f'location ~ "{PATTERN}" {{ return 301 "{TARGET}$is_args$args"; }}',
            ],
        ),
        (
            "apache",
            [
                "RewriteEngine On",
                r"RewriteCond %{REQUEST_URI} ^/p\.php$",
                "RewriteCond %{QUERY_STRING} ^id=1$",
                "RewriteRule ^ /one/ [R=301,NE,L,QSD]",
                f"RewriteCond %{{REQUEST_URI}} {PATTERN}",
                r"RewriteRule ^ /\%24host\%3B\%20\%27\%7Bx\%7D\%3Ad\%2A [R=301,NE,L]",
            ],
        ),
    ],
)
def test_paths_stay_text(format, lines):
    assert redirect_map(ODD, format).splitlines() == lines


def test_a_route_is_only_in_csv():
    redirects = [Redirect("/#/a,b", "/a/")]
    with pytest.warns(logosdb.LogosWarning, match="never sees"):
        assert redirect_map(redirects, "nginx") == ""
    rows = csv.reader(redirect_map(redirects, "csv").splitlines())
    assert list(rows) == [["old", "new"], ["/#/a,b", "/a/"]]
    with pytest.raises(logosdb.LogosError, match="no format 'iis'"):
        redirect_map([], "iis")


@pytest.mark.long
def test_a_real_generators_section_is_renamed(shared, tmp_path):
    names = ("mkdocs", "sphinx", "mkdocs-renamed")
    with tarfile.open(shared / "data/generators/sites.tar.xz") as archive:
        wanted = [it for it in archive if it.name.removeprefix("./").split("/")[0] in names]
        archive.extractall(tmp_path, wanted, filter="data")
    with logosdb.open(tmp_path / "logos.db") as db:
        mkdocs, sphinx, new = (db.ingest(tmp_path / name) for name in names)
        assert [row["change"] for row in mkdocs.diff(new)] == ["renamed"] * 11
        rows = csv.DictReader(sphinx.diff(new).to_redirects("csv").splitlines())
    found = {row["old"]: row["new"] for row in rows if row["old"].endswith(".html")}
    assert len(found) == 27
    for old, now in found.items():
        expected = old.replace("guides", "howto").replace("/index.html", ".html")
        assert now == expected.replace(".html", "/")
