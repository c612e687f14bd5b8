"""The commands in the wrappers' docs run, and give what the docs show."""

import re
import shlex
import shutil

from lxml import etree

from tests.support import ROOT


def blocks(name, language):
    text = (ROOT / "docs" / name).read_text("utf-8")
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def run(cli, block):
    for command in re.split(r"^logosdb ", block, flags=re.MULTILINE)[1:]:
        cli(*shlex.split(command))


def test_the_recipes_run(cli, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    first_steps, recipe, exports = blocks("wrappers.md", "sh")

    run(cli, first_steps)
    assert (tmp_path / "hotels.csv").read_text().count(" EUR") == 6

    run(cli, recipe)
    assert [(tmp_path / "shop.csv").read_text()] == blocks("wrappers.md", "csv")

    run(cli, exports)
    names = {}
    exec(*blocks("wrappers.md", "python"), names)
    shown = etree.XML(*blocks("wrappers.md", "xml"), etree.XMLParser(remove_blank_text=True))
    assert etree.tostring(names["records"]) == etree.tostring(shown)
