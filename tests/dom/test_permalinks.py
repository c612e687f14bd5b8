"""The sign beside a heading that links to it."""

import pytest

import logosdb
from logosdb.dom.permalinks import is_sign, without_sign

SIGNS = ["¶", "§", "#", "🔗", "⚓", "⚓\ufe0f", "\u200b", "\uf0c1"]


@pytest.mark.parametrize("sign", SIGNS)
@pytest.mark.parametrize("form", ["{words}{sign}", " {words} {sign}\n", "{sign} {words}"])
@pytest.mark.parametrize("words", ["Fees", "In C#", "Step 2", "料金"])
def test_a_heading_loses_its_sign(sign, form, words):
    assert is_sign(f" {sign}\n")
    assert without_sign(form.format(words=words, sign=sign)) == words


@pytest.mark.parametrize(
    "words", ["C#", "Using F#", "#include", "#1 in town", "§ 12", "§§ 3-5", ""]
)
def test_a_sign_among_the_words_stays(words):
    assert not is_sign(words)
    assert without_sign(words) == words


@pytest.mark.parametrize("sign", ["", "¶", "#", "🔗"])
def test_all_commands_give_a_heading_the_same_words(tmp_path, sign):
    (tmp_path / "guide").mkdir()
    (tmp_path / "guide/index.html").write_text(
        f"<meta charset=utf-8><h1 id=c>Types in C#<a href=#c>{sign}</a></h1><p>Integers wrap."
        "<table><tr><th>Type<th>Bits<tr><td>int<td>32<tr><td>long<td>64</table>",
        encoding="utf-8",
    )
    with logosdb.open(tmp_path / "logos.db") as db:
        site = db.ingest(tmp_path / "guide")
        [hit], [segment], [table] = site.search("integers"), site.segments(), site.tables()
        [chunk] = site.text(chunks=500)
    assert hit["heading"] == segment["heading"] == table["caption"] == "Types in C#"
    assert chunk["text"].startswith("# Types in C#\n")
    assert hit["snippet"].startswith("Integers wrap.")
