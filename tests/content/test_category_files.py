"""Files of labels and of descriptions, however they were saved."""

import pytest

from logosdb import LogosError
from logosdb.content.categories.files import read_descriptions, read_labels
from logosdb.content.categories.trainer import descriptions_for

CLEAN = "site,path,labels\ns,a.html,café|venue\ns,b.html,venue\ns,c.html,\ns,d.html,café\n"


@pytest.fixture
def saved(tmp_path):
    def save(content):
        (tmp_path / "f.csv").write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / "f.csv"

    return save


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        "My labels;;\n;;\n" + CLEAN.replace(",", ";") + ";;\n",
        CLEAN.replace("site,path,labels", "Site, Page, Categories"),
        CLEAN.replace("café|venue", "cafe\u0301 | venue|").replace("l,venue", "l,Venue"),
        CLEAN.replace("café|venue", '"café, venue"'),
        CLEAN.replace("c.html,", "c.html"),
        "```csv\n" + CLEAN.replace("l,venue", "l,venue\0") + "```\n",
    ],
)
def test_labels_however_saved(saved, content):
    assert [row[1:] for row in read_labels(saved(content))] == [
        ("s", "a.html", ["café", "venue"]),
        ("s", "b.html", ["venue"]),
        ("s", "c.html", []),
        ("s", "d.html", ["café"]),
    ]


@pytest.mark.parametrize(
    ("read", "content", "message"),
    [
        (read_labels, "", "begins with site,path,labels"),
        (read_labels, "site,path,labels\ns,a.html,\n", "No category"),
        (read_labels, "site,path,labels\ns,,x\n", "No page is named in line 2"),
        (read_labels, "site,path,labels\ns,a.html,x,y\n", "Line 2 .* 'y'"),
        (read_labels, b"PK\x03\x04", "workbook"),
        (read_labels, "path,labels\n" + "".join(f"a,{n}\n" for n in range(201)), "limit is 200"),
        (read_descriptions, "fees: what it costs", "begins with category,description"),
        (read_descriptions, "category,description\nfees,cost\nfees,price\n", "second time"),
        (read_descriptions, "category,description\n,cost\n", "needs a name"),
        (read_descriptions, "category,description\n1,?\n", "no words"),
    ],
)
def test_bad_files_are_explained(saved, read, content, message):
    with pytest.raises(LogosError, match=message):
        read(saved(content))


def test_built_in_descriptions_serve_only_labels_of_their_kind():
    built_in = read_descriptions(None)
    assert len(built_in) == 13
    found = descriptions_for(["Call for Papers", "venue", "photos"], None)
    assert list(found.values()) == [built_in["call-for-papers"], built_in["venue"], ""]
    assert not any(descriptions_for(["program", "sauna", "pool"], None).values())


@pytest.mark.parametrize("cell", ["prices, contact", "prices;contact,", "prices\ncontact"])
def test_labels_that_never_stand_alone_are_parted(saved, cell):
    (row,) = read_labels(saved(f'path,labels\na.html,"{cell}"\n'))
    assert row.labels == ["contact", "prices"]


def test_a_name_can_hold_a_comma(saved):
    alone = 'path,labels\na.html,"food, drink"\n'
    assert read_labels(saved(alone), ["Food, drink"])[0].labels == ["food, drink"]
    assert read_labels(saved(alone + 'b.html,"food, drink|x"'))[0].labels == ["food, drink"]
    assert read_labels([{"path": "a", "labels": ["food, drink"]}])[0].labels == ["food, drink"]
