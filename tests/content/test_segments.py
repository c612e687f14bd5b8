"""Cutting pages into segments."""

from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from logosdb.content.segments.cuts import cut_page
from logosdb.dom.tree import Source, Text
from logosdb.template.template import PageParts

PROSE = "The house stands by the river, and has room for forty people and for their bicycles too."


def parts_of(html):
    return PageParts(Source(html.encode(), "utf-8").tree(), {})


def segments(html):
    return [cut.segment for cut in cut_page(parts_of(html))]


def headings(html):
    return [segment.heading for segment in segments(html)]


def test_a_segment_has_its_heading_text_and_blocks():
    first, second, third = segments(
        "<p>Hello <i>there</i>.</p><h2>Fees<a href=#f>¶</a></h2><p>Pay:</p>"
        "<table><tr><td>Early<td>10<tr><td>Late<td>20</table><img src=a.png><script>x</script>"
        "<h2>Form</h2><pre>a\n b</pre><blockquote>Said.</blockquote><input name=a><ul><li>x<li>y"
    )
    assert (first.heading, first.text, first.blocks) == (None, "Hello there.", ["paragraph"])
    assert (second.heading, second.text) == ("Fees", "Fees¶\nPay:\nEarly 10\nLate 20")
    assert second.blocks == ["heading", "paragraph", "table", "image"]
    assert third.text == "Form\na\n b\nSaid.\nx\ny"
    assert third.blocks == ["heading", "code", "quote", "form", "list"]


@pytest.mark.parametrize(
    "section",
    [
        "<h3>{}</h3><p>{}",
        "<b>{}</b><br>{}<br><br>",
        "<p><strong>{}:</strong> {} It is open all year.</p>",
        "<p><font size=+2>{}</font><p>{}",
        '<div style="font-weight: 700">{}</div><div>{}</div>',
        "<div class=section-title>{}</div>{}",
        "<p>{}<ul><li>{}</ul>",
        "<table><tr><td bgcolor=gray><b>{}</b><tr><td>{}</table>",
        "<h2>{}</h2><hr><p>{}",
    ],
)
@pytest.mark.parametrize("layout", ["{}", "<table><tr><td><img src=a width=1><td>{}</table>"])
def test_headings_are_found_however_they_are_written(section, layout):
    html = layout.format(section.format("Venue", PROSE) + section.format("Local Travel", PROSE))
    assert headings(html) == ["Venue", "Local Travel"]
    assert all(PROSE in segment.text for segment in segments(html))


@pytest.mark.parametrize(
    "html",
    [
        f"<p>It is <b>very</b> near. {PROSE}",
        f"<b>Ann</b><br><b>Bo</b><br><b>Cy</b><br><b>Di</b><p>{PROSE}".replace(PROSE, ""),
        "<table><tr><th>Time<th>Talk<tr><td><b>9:00</b><td><b>Opening</b><tr><td>10<td>End</table>",
        f"<p>{PROSE}<p><b>See you there</b>",
        f"<ul><li><b>First</b><br>{PROSE}<li><b>Second</b><br>{PROSE}</ul>",
    ],
)
def test_other_bold_text_is_no_heading(html):
    assert headings(html) == [None]


@pytest.mark.parametrize("rule", ["<hr>", "<p>------------</p>"])
def test_a_rule_ends_a_segment(rule):
    one, other = segments(f"<hr>one{rule}other")
    assert (one.blocks, other.text) == (["paragraph", "rule"], "other")


def test_a_further_list_begins_a_segment_under_the_same_heading():
    html = "<h1>Kit</h1><ul><li>tent<ul><li>pegs</ul></ul><p>You may also bring these.<ol><li>map"
    first, second = cut_page(parts_of(html))
    assert first.segment.text == "Kit\ntent\npegs"
    assert (second.segment.text, second.above) == ("You may also bring these.\nmap", 0)


def test_a_range_is_widened_to_whole_elements():
    parts = parts_of("<main><section><h2>A</h2><p>a</section><h2>B</h2><ul><li>b</ul></main>")
    nodes = list(parts.tree.walk())
    first, second = (cut.segment for cut in cut_page(parts))
    assert (nodes[first.first_node].tag, nodes[second.first_node].tag) == ("section", "h2")
    assert (first.last_node + 1, second.last_node) == (second.first_node, len(nodes) - 1)


@pytest.mark.parametrize(
    ("own", "blocks"),
    [
        ("<h1>Fees</h1><p>None.", [["heading", "paragraph"]]),
        ("<h1>Search</h1><input name=q>", [["heading", "form"]]),
        ("<input name=q><h1>Results</h1>", [["form"], ["heading"]]),
        ("<h1>Tour</h1><nav>Share</nav><video></video>", [["heading", "image"]]),
    ],
)
def test_the_wordless_parts_of_a_template_are_in_no_segment(own, blocks):
    tree = parts_of(
        "<input type=checkbox><div><svg></svg><nav>Home</nav></div>"
        f"<main>{own}</main><nav>Imprint</nav><hr><input name=mail><a href=#><svg></svg></a>"
    ).tree
    menus = {node: "navigation" for node in tree.walk() if getattr(node, "tag", "") == "nav"}
    assert [cut.segment.blocks for cut in cut_page(PageParts(tree, menus))] == blocks


def test_deep_and_empty_pages():
    assert headings("<div>" * 4_500 + "<h2>Deep</h2>down") == ["Deep"]
    assert segments("") == segments("<hr>") == segments("<frameset><frame src=a></frameset>") == []


_TAGS = "h1 h2 p b ul li table tr td div pre a dl dt blockquote select big".split()  # noqa: SIM905
_PIECES = [
    *(f"<{end}{tag}>" for tag in _TAGS for end in ("", "/")),
    *("<hr>", "<br>", "<img src=a>", "<input>", " ", "=========", "<!-- -->"),
    *("Word", "Dates:", "CAPITALS", PROSE * 2) * 3,
]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(_PIECES), max_size=40).map("".join))
def test_segments_cover_all_text_once_and_in_order(html):
    parts = parts_of(html)
    nodes = list(parts.tree.walk())
    found = [cut.segment for cut in cut_page(parts)]

    def squeezed(texts):
        return "".join("".join(texts).split())

    assert squeezed(segment.text for segment in found) == squeezed(parts.tree.text)
    assert all(one.last_node < other.first_node for one, other in pairwise(found))
    for segment in found:
        inside = nodes[segment.first_node : segment.last_node + 1]
        assert squeezed(n.text for n in inside if isinstance(n, Text)) == squeezed(segment.text)
