"""Own content is all that a page says beside the template, and nothing else."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from logosdb.dom.tree import Source, Text
from logosdb.template.learner import template_of

TOPICS = ["Program", "Venue", "Travel", "Sponsors", "Committees", "Registration"]


def menu(current, between=" | "):
    return between.join(t if t == current else f'<a href="{t}.html">{t}</a>' for t in TOPICS)


LAYOUTS = {
    "declared": lambda topic, own, n: (
        f"<header><h1>Otter Days</h1><nav>{menu(topic)}</nav></header><main>{own}</main>"
        "<aside><h3>Dates</h3>Papers are due on 3 May</aside><footer>© Otter Society</footer>"
    ),
    "tables": lambda topic, own, n: (
        f"<table><tr><td colspan=2><img src=logo.gif><font size=6>Otter Days</font><tr>"
        f"<td><font>{menu(topic, '<br>')}</font><td>{own}</table>"
        f"<hr><i>Last modified: {['May', 'June'][n % 2]} {n + 1}, 2004</i>"
    ),
    "flat": lambda topic, own, n: (
        f"<center>Otter Days</center>{menu(topic)}<hr>{own}<hr>| {menu(topic)} |<br>"
        f"<b>Last update:</b> {n + 10} March 2004"
    ),
    "pager": lambda topic, own, n: (
        f"<div><a href=p>Prev</a> <a href=i>Top</a> <a href=n>Next</a> <b>{TOPICS[n - 1]}</b></div>"
        f"<div>{own}</div>"
    ),
}


def sources(layout, contents):
    return [
        Source(f"<title>{topic}</title><body>{layout(topic, own, n)}".encode(), "utf-8")
        for n, (topic, own) in enumerate(zip(TOPICS, contents, strict=False))
    ]


def own_texts(layout, contents):
    pages = sources(layout, contents)
    template = template_of(pages, TOPICS)
    texts = list(map(template.own_text, pages))
    for source, text in zip(pages, texts, strict=True):
        nodes = template.split(source).own_nodes()
        assert " ".join(n.text for n in nodes if isinstance(n, Text)).split() == text.split()
    return [text.strip("| ") for text in texts]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_template_goes_and_the_content_stays(layout):
    contents = [
        f"<h2>{topic}</h2><p>About {topic}.<h3>Details</h3><p>Fee: {n}.50"
        f'<p>Also see <a href="Venue.html">Venue</a>, says page {n}.<script>code()</script>'
        for n, topic in enumerate(TOPICS)
    ]
    assert own_texts(LAYOUTS[layout], contents) == [
        f"{topic} About {topic}. Details Fee: {n}.50 Also see Venue , says page {n}."
        for n, topic in enumerate(TOPICS)
    ]


@pytest.mark.parametrize("layout", ["declared", "tables"])
def test_a_placeholder_on_many_pages_is_still_their_content(layout):
    contents = ["<p>To be announced</p>"] * 4 + ["<p>Dr. Lutra</p>", "<p>50 EUR</p>"]
    assert own_texts(LAYOUTS[layout], contents) == ["To be announced"] * 4 + ["Dr. Lutra", "50 EUR"]


def test_a_single_page_loses_only_its_declared_menu():
    (text,) = own_texts(LAYOUTS["declared"], ["<p>Hello</p>"])
    assert text == "Otter Days Hello Dates Papers are due on 3 May © Otter Society"


@pytest.mark.long
def test_a_page_nested_to_the_limit():
    deep = ["<div><font>" * 2_400 + f"Text {number}" for number in range(3)]
    assert own_texts(LAYOUTS["declared"], deep) == ["Text 0", "Text 1", "Text 2"]


@settings(max_examples=60)
@given(
    layout=st.sampled_from(sorted(LAYOUTS)),
    tags=st.lists(
        st.sampled_from(["p", "div", "h2", "li", "b", "td", "header", "aside", "div class=menu"]),
        min_size=1,
        max_size=6,
    ),
)
def test_text_that_no_other_page_has_is_never_the_template(layout, tags):
    contents = [
        "".join(f"<{tag}>word{n}x{k}</{tag.split()[0]}>" for k, tag in enumerate(tags))
        for n in range(len(TOPICS))
    ]
    for n, text in enumerate(own_texts(LAYOUTS[layout], contents)):
        assert [k for k in range(len(tags)) if f"word{n}x{k}" not in text] == []


def test_a_bar_above_the_heading_may_repeat_the_title():
    def layout(topic, own, _):
        return f"<div><div>Otter Days</div><div>{topic}</div><div>Search</div></div>{own}"

    contents = [f"<div><h1>{topic}</h1><p>Fee {n}</div>" for n, topic in enumerate(TOPICS)]
    assert own_texts(layout, contents) == [f"{topic} Fee {n}" for n, topic in enumerate(TOPICS)]


def test_a_sidebar_goes_with_its_long_table_of_contents():
    def layout(topic, own, _):
        places = "".join(f"<li><a href=#s{n}>Part {n} of all about {topic}</a>" for n in range(70))
        return f"<div><ul>{places}</ul><h3>This page</h3><a href=bugs>Report a bug</a></div>{own}"

    contents = [f"<div><h1>{topic}</h1><p>Fee {n}</div>" for n, topic in enumerate(TOPICS)]
    assert own_texts(layout, contents) == [f"{topic} Fee {n}" for n, topic in enumerate(TOPICS)]


def test_a_pager_may_name_a_page_in_pieces():
    def layout(_, own, n):
        name = TOPICS[n - 1]
        return f"{own}<div><a href=p>Prev</a><p><b>{name[:2]}</b>{name[2:]}</div>"

    assert own_texts(layout, [f"<p>Fee {n}" for n in range(6)]) == [f"Fee {n}" for n in range(6)]


def test_a_shared_last_row_and_an_empty_section_are_content():
    table = "<table><tr><th>Weight<td>{} kg<tr><th>Warranty<td>2 years</table><h2>Reviews</h2>"
    texts = own_texts(LAYOUTS["declared"], [table.format(n) for n in range(6)])
    assert texts == [f"Weight {n} kg Warranty 2 years Reviews" for n in range(6)]


@pytest.mark.parametrize("count", [1, 2])
def test_a_page_of_prose_needs_no_others(count):
    def layout(topic, own, n):
        return (
            f"<div>{menu(topic)}</div><div>{own}</div><div><h2>Fees</h2>{n} EUR</div>"
            f"<div><a href=a{n}>Older {n}</a> <a href=b{n}>Newer {n}</a></div><p>© Otters {n}"
        )

    prose = [f"Otters of kind {n} swim all day." * 9 for n in range(count)]
    texts = own_texts(layout, [f"<h1>{TOPICS[n]}</h1><p>{it}" for n, it in enumerate(prose)])
    assert texts == [f"{TOPICS[n]} {it} Fees {n} EUR" for n, it in enumerate(prose)]
