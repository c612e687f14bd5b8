"""`logosdb text`: rows, documents and folders."""

import json

import pytest

MENU = '<nav><a href="/index.html">Home</a> <a href="/zoo/index.html">Zoo</a></nav>'
PAGES = {
    "index.html": ("Home", '<meta name=description content="All otters.">Hi. <a href=b.html>B</a>'),
    "zoo/index.html": ("Zoo", 'See <a href="sea otter.html#food">its food</a>.'),
    "zoo/sea otter.html": ("Sea", "It swims.<h2 id=food>Food</h2><p>Urchins."),
    "b.html": ("B", "Bees."),
    "a-lost.html": ("Lost", "Nobody links here."),
}


@pytest.fixture
def source(cli, make_site):
    pages = {
        path: f"<title>{title}</title>{MENU}<h1>{title}</h1><p>{body}"
        for path, (title, body) in PAGES.items()
    }
    folder = make_site(pages)
    cli("ingest", folder, "--base-url", "https://example.org/", "--dom", "none")
    return folder


def test_rows_and_documents(cli, source):
    rows = cli.json("text")
    assert [row["title"] for row in rows] == ["Home", "Zoo", "Sea", "B", "Lost"]
    assert rows[2] == {
        "site": "site",
        "url": "https://example.org/zoo/sea%20otter.html",
        "path": "zoo/sea otter.html",
        "title": "Sea",
        "trail": ["Home", "Zoo"],
        "text": "# Sea\n\nIt swims.\n\n## Food\n\nUrchins.",
    }
    assert cli("text", "b.html", "--plain").stdout == "B\n\nBees.\n"
    assert cli("text").stdout.count("<!-- https://example.org/") == 5
    lines = cli("text", "--under", "zoo/", "--chunks", 500).stdout.splitlines()
    *others, last = map(json.loads, lines)
    assert [row["title"] for row in others] == ["Zoo", "Sea"]
    assert (last["url"], last["headings"]) == (rows[2]["url"] + "#food", ["Sea", "Food"])
    assert "no page 'c.html'" in cli("text", "c.html", code=1).stderr
    assert "not both" in cli("text", "b.html", "--under", "zoo/", code=1).stderr
    assert "Add -o" in cli("text", "--llms-txt", code=2).stderr


def test_a_folder_of_linked_files(cli, source, tmp_path):
    out = tmp_path / "out"
    cli("text", "-o", f"{out}/", "--llms-txt")
    assert "[its food](sea%20otter.md#food)" in (out / "zoo/index.md").read_text()
    assert '<a id="food"></a>' in (out / "zoo/sea otter.md").read_text()
    assert (out / "llms.txt").read_text() == (
        "# Home\n\n> All otters.\n\n## Pages\n\n- [Home](index.md)\n- [B](b.md)\n\n"
        "## Zoo\n\n- [Zoo](zoo/index.md)\n- [Sea](zoo/sea%20otter.md)\n\n"
        "## Optional\n\n- [Lost](a-lost.md)\n"
    )
    full = (out / "llms-full.txt").read_text()
    assert "# B\n\nSource: <https://example.org/b.html>\n\nBees.\n" in full
    assert "(https://example.org/zoo/sea%20otter.html#food)" in full
    assert cli.json("text", "-o", out, "--llms-txt")["unchanged"] == 7

    (out / "b.md").write_text("mine")
    refusal = cli("text", "-o", out, code=1).stderr
    assert "edited" in refusal and "--force" not in refusal
    assert (out / "b.md").read_text() == "mine"
    cli("text", "-o", source, code=1)
    assert not list(source.rglob("*.md"))


def test_file_names_are_safe_everywhere(db, make_site, tmp_path):
    names = ["con.html", "a.html", "a.htm", "llms.html"]
    site = db.ingest(make_site({name: f"<p>In {name}" for name in ["index.html", *names]}))
    written = site.write_text(tmp_path / "out", names, plain=True)["written"]
    texts = {(tmp_path / "out" / name).read_text() for name in written}
    assert texts == {f"In {name}\n" for name in names}
    assert not {"con.txt", "llms.txt"} & set(written)
