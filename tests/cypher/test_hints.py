"""What a result tells beside its rows."""

import pytest

import logosdb
from tests.support import page


def test_a_misspelt_property_is_told_unless_a_user_has_set_it(db, make_site):
    db.ingest(make_site({"index.html": page("#a")}))
    with pytest.warns(logosdb.LogosWarning) as caught:
        db.query("MATCH (p:Page)-[l:LINKS_TO]->() WHERE l.Type = 'up' RETURN p.titel")
    assert [str(each.message) for each in caught] == [
        "No LINKS_TO has the property 'Type'. Did you mean 'type'?",
        "No Page has the property 'titel'. Did you mean 'title'?",
    ]
    db.query("MATCH (p:Page) SET p.titel = 'Mine'", write=True)
    result = db.query(
        "MATCH way = (p:Page)-[l:LINKS_TO]->()"
        " RETURN p.titel, p, l, way, {type: 'a', properties: 1} AS map"
    )
    assert result.kinds() == [{"p": "node", "l": "relationship", "way": "path"}]


def test_a_write_changes_the_version(db, make_site):
    db.ingest(make_site({"index.html": page()}))
    before = db.version()
    with logosdb.open(db.location()) as other:
        other.sites()
        assert db.version() == before
        other.query("MATCH (p:Page) SET p.seen = true", write=True)
    assert db.version() != before
