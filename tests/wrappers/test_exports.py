"""A wrapper, its XPath and its XSLT say the same."""

import json
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from logosdb.dom.encodings import decode, encoding_of
from logosdb.dom.tree import Source
from logosdb.errors import LogosWarning
from logosdb.wrappers.conditions import MEANINGS
from logosdb.wrappers.default.descriptions import describe
from logosdb.wrappers.examples import examples_from
from logosdb.wrappers.induction import induce
from logosdb.wrappers.nodes import TEXT
from logosdb.wrappers.pages import Page
from logosdb.wrappers.wrapper import Wrapper, wrapper_from_json
from logosdb_schema import wrapper_rules
from logosdb_schema.wrapper_format import Definition
from logosdb_schema.wrapper_rules import Condition, Edge, FieldRules, Reading, RecordRule, Rule
from tests.wrappers import detail_sites, hard_sites, list_sites, random_pages
from tests.wrappers.comparison import (
    lxml_selection,
    own_records,
    own_selection,
    parsed,
    xslt_records,
)
from tests.wrappers.scenario import BASE, learned, page_of

SITES = detail_sites.SITES | list_sites.SITES

IN_BROWSER = """([xpaths, html]) => {
    const doc = html ? new DOMParser().parseFromString(html, 'text/html') : document;
    const all = (xpath, from) => {
        const found = doc.evaluate(xpath, from, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
        return Array.from({length: found.snapshotLength}, (_, n) => found.snapshotItem(n));
    };
    const place = node => {
        const steps = [];
        for (node = node.ownerElement || node; node.parentElement; node = node.parentElement) {
            const counted = [...node.parentElement.childNodes].filter(n => n.nodeType < 4);
            steps.unshift(counted.indexOf(node));
        }
        return steps;
    };
    return all(xpaths.record, doc).map(record => [place(record), Object.fromEntries(
        Object.entries(xpaths.fields).map(([key, f]) => [key, all(f.xpath, record).map(place)]))]);
}"""


@pytest.mark.parametrize("name", SITES)
@pytest.mark.long
def test_learned_wrappers_say_the_same_in_every_form(name, browser_page):
    site = SITES[name]()
    wrapper = wrapper_from_json(learned(site.pages, site.examples, many=site.many).to_json(), "it")
    xpaths, stylesheet = wrapper.to_xpath(), wrapper.to_xslt()
    given_by_xslt = 0
    for number, (path, html) in enumerate(site.pages.items()):
        page = page_of(path, html)
        if number == 1:
            browser_page.set_content(html)
        in_browser = browser_page.evaluate(IN_BROWSER, [xpaths, None if number == 1 else html])
        assert in_browser == own_selection(wrapper, page)
        records = xslt_records(stylesheet, page.xhtml())
        assert records == own_records(wrapper, page)
        given_by_xslt += len(records)
    assert given_by_xslt == len(site.records)


@pytest.mark.parametrize("name", hard_sites.SITES)
@pytest.mark.long
def test_a_stylesheet_gives_the_records_or_says_what_it_cannot(name):
    site = hard_sites.SITES[name]()
    wrapper = wrapper_from_json(learned(site.pages, site.examples, many=site.many).to_json(), "it")
    if name in hard_sites.BEYOND_XSLT:
        gaps = "cannot parse JSON|cannot convert|rowspan|only a srcset"
        with pytest.warns(LogosWarning, match=gaps) as told:
            stylesheet = wrapper.to_xslt()
        assert f"<!-- {told[0].message}"[:40] in stylesheet
        return
    stylesheet, xpaths = wrapper.to_xslt(), wrapper.to_xpath()
    for path, html in site.pages.items():
        page = page_of(path, html)
        assert xslt_records(stylesheet, page.xhtml()) == own_records(wrapper, page)
        assert lxml_selection(xpaths, parsed(page.xhtml())) == own_selection(wrapper, page)


@pytest.mark.long
def test_real_pages_give_the_same_in_every_form(shared, browser_page):
    folders = sorted(path.parent for path in (shared / "data/wrappers").glob("*/*/examples.jsonl"))
    assert folders
    for folder in folders:
        lines = (folder / "examples.jsonl").read_text("utf-8").strip().split("\n")
        rows = [json.loads(line) for line in lines]
        bodies = {path.name: path.read_bytes() for path in sorted((folder / "pages").iterdir())[:8]}
        sources = {name: Source(body, encoding_of(body)) for name, body in bodies.items()}
        pages = {name: Page(BASE + name, source) for name, source in sources.items()}
        own = {name: pages.pop(name) for name in {row["page"] for row in rows}}
        wrapper = Wrapper(induce("w", "s", examples_from(rows), own, pages.values()))
        name, page = pages.popitem()
        html = decode(sources[name].body, sources[name].encoding)
        expected = own_selection(wrapper, page)
        assert expected, folder.name
        assert browser_page.evaluate(IN_BROWSER, [wrapper.to_xpath(), html]) == expected, (
            folder.name
        )
        assert xslt_records(wrapper.to_xslt(), page.xhtml()) == own_records(wrapper, page), (
            folder.name
        )


def test_every_test_has_a_meaning():
    assert {*MEANINGS, "record"} == set(wrapper_rules.Test.__args__)


_READINGS = [
    *[Reading()] * 4,
    Reading(attribute="href", absolute=True),
    Reading(attribute="class"),
    Reading(line=2),
    Reading(visible=True),
    Reading(attribute="src", lazy=("data-src",), absolute=True),
    Reading(without=("b",)),
    Reading(since=(Edge(tag="b"),), until=(Edge(tag="span", last=True), Edge(tag="a"))),
    Reading(since=(Edge(tag="b", label="Price", last=True),), until=(Edge(tag="b", colon=True),)),
    Reading(line=1, until=(Edge(tag="span", class_name="a"),)),
    Reading(after=(":",), before="2"),
    Reading(after_last=" "),
    Reading(before_last=" "),
    Reading(after=("'s \"",)),
]
_INSIDE = [
    Condition(0, "children", number=2),
    Condition(0, "descendant", "b"),
    Condition(0, "headline", "Price", "b"),
    Condition(0, "descendant_class", "a"),
]


def random_rule(random, root, *, side="inside", many=False, read=True):
    """Some of what is true of a random node, and the denial of something true of another."""
    nodes = list(root.walk())[3:]
    node = random.choice(nodes)
    origin = random.choice(node.line) if read and side == "inside" else root
    facts = sorted(describe(node, origin, origin if side in ("inside", "above") else None))
    conditions = random.sample(facts, min(len(facts), random.randint(0, 2)))
    if random.random() < 0.3 and node is not origin:
        others = [c for c in describe(random.choice(nodes), root, root) if not c.level] + _INSIDE
        conditions.append(random.choice(others)._replace(negated=random.random() < 0.7))
    every = (many or not read) and side != "above" and random.random() < 0.8
    reading = random.choice([*_READINGS, *[Reading(split=",")] * many]) if read else Reading()
    return Rule(
        target="text" if node.tag == TEXT else "element",
        conditions=tuple(conditions),
        side=side,
        every=every,
        visible=random.random() < 0.3,
        siblings=random.choice([1, 3]) if every else 1,
        reading=reading,
    )


def random_wrapper(random, root):
    def field(name, many):
        allowed = ["above"] if random.random() < 0.2 else ["inside", "inside", "after", "before"]
        sides = random.choices(allowed, k=random.randint(1, 3))
        return FieldRules(
            name=name,
            many=many,
            rules=[random_rule(random, root, side=s, many=many) for s in sides],
        )

    def some(most):
        return [random_rule(random, root, read=False) for _ in range(random.randint(0, most))]

    landmarks = some(2)
    record = RecordRule(
        rules=some(2), landmarks=landmarks, needed=min(len(landmarks), random.randint(0, 1))
    )
    fields = [field("one {x}", False), field("several", True)]
    return Wrapper(
        Definition(
            logosdb_wrapper=1,
            name="w",
            method="default",
            many=True,
            site="s",
            record=record,
            fields=fields,
        )
    )


@settings(max_examples=150)
@given(random_pages.pages, st.integers(0, 2**32))
def test_random_rules_say_the_same_in_every_form(browser_page, html, seed):
    random = Random(seed)
    page = page_of("a.html", html)
    wrapper = random_wrapper(random, page.root)
    expected, xpaths = own_selection(wrapper, page), wrapper.to_xpath()
    assert own_selection(wrapper, Page(page.url, Source(html.encode(), "utf-8").tree())) == expected
    assert browser_page.evaluate(IN_BROWSER, [xpaths, html]) == expected
    assert lxml_selection(xpaths, parsed(page.xhtml())) == expected
    assert xslt_records(wrapper.to_xslt(), page.xhtml()) == own_records(wrapper, page)


@pytest.mark.long
def test_xhtml_is_well_formed_whatever_the_page_holds():
    html = (
        '<p xmlns="a" xml:lang="en" @click="x" _click="y" 1="&quot;\n'
        '">a\x0c\x1b<!-- -->b &lt;<fb:like>'
    )
    (paragraph,) = parsed(page_of("a.html", html).xhtml()).xpath("/html/body/p")
    assert paragraph.xpath("text()") == ["a \ufffd", "b <"]
    assert dict(paragraph.attrib) == {
        "_xmlns": "a",
        "xml_lang": "en",
        "_click_": "x",
        "_click": "y",
        "_1": '"\n',
    }
    assert paragraph[-1].tag == "fb_like"
