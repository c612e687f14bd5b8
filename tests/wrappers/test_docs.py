"""The commands in the wrappers' docs run, and give what the docs show."""

import re
import shlex

from lxml import etree

from tests.support import ROOT
from tests.transcripts import replayed


def blocks(name, language):
    text = (ROOT / "docs" / name).read_text("utf-8")
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def run(cli, block):
    for command in re.split(r"^logosdb ", block, flags=re.MULTILINE)[1:]:
        cli(*shlex.split(command))


def test_the_stylesheet_gives_the_records_shown(cli, tmp_path, monkeypatch):
    replayed((ROOT / "docs/wrappers.md").read_text("utf-8"), cli, tmp_path)
    monkeypatch.chdir(tmp_path)
    assert (tmp_path / "hotels.csv").read_text().count(" EUR") == 6

    run(cli, *(block for block in blocks("wrappers.md", "sh") if "--as xslt" in block))
    names = {}
    exec(*blocks("wrappers.md", "python"), names)
    shown = etree.XML(*blocks("wrappers.md", "xml"), etree.XMLParser(remove_blank_text=True))
    assert etree.tostring(names["records"]) == etree.tostring(shown)
