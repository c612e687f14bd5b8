"""What one page's markup becomes. A Markdown parser judges what a reader would see."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from logosdb.dom.tree import Source, parse_html
from logosdb.template.learner import template_of
from logosdb.text.pages import Job, page_chunks, page_text

TEMPLATE = template_of([])
READER = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def job(html):
    return Job("https://example.org/docs/a.html", Source(html.encode(), "utf-8"))


def markdown(html, plain=False):
    return page_text(TEMPLATE, plain, job(html))


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ('<h2 id=a>Use<a href="#a">¶</a></h2>', "## Use"),
        ('<h2><a href="#a">C#</a></h2>', "## C#"),
        ('<a href="#add">+</a>', "[+](https://example.org/docs/a.html#add)"),
        ("<ol start=3><li>a<ul><li>b</ul></ol>", "3. a\n   - b"),
        (
            "<table><tr><th>a<th>b<tr><td>1|2<td>3</table>",
            "| a | b |\n| --- | --- |\n| 1\\|2 | 3 |",
        ),
        ("<table><tr><td><h1>A</h1><p>b<p>c<td>d</table>", "# A\n\nb\n\nc\n\nd"),
        (
            "<div class=highlight-python><button>Copy</button><pre><b class=linenos>1</b>if a:\n"
            "    <a href=b>b</a>(*c) &lt; 1</pre></div>",
            "```python\nif a:\n    b(*c) < 1\n```",
        ),
        ("<pre><code class=language-sh><div>a</div><div> b</div>", "```sh\na\n b\n```"),
        ("<h3><button>Why otters?</button></h3><div hidden>So.</div>", "### Why otters?\n\nSo."),
        ('<img src="../a (1).png" alt=Map>', "![Map](https://example.org/a%20%281%29.png)"),
        ('<base href="/x/"><a href=b>b</a>', "[b](https://example.org/x/b)"),
        ('<a href="javascript:go()">Go</a> <img src="data:image/png,0" alt=dot>', "Go dot"),
        ("pg_read_file, a-b (c) = 10<sup>2</sup>", "pg_read_file, a-b (c) = 10^2"),
        ("<code>a<b>*</b>_b</code>", "`a*_b`"),
        ("a\x1b[2J", "a\\[2J"),
        ("<blockquote>" * 1_500 + "deep", "deep"),
        ("<frameset><frame src=a></frameset>", ""),
    ],
    ids=lambda value: value[:30],
)
def test_markup(html, expected):
    assert markdown(html).lstrip("> ") == expected


def test_plain_text_has_no_markup():
    html = "<h1>A</h1><p><b>b</b> <a href=c>c*</a><img src=d alt=d><pre>e\n  f</pre>"
    assert markdown(html, plain=True) == "A\n\nb c*\n\ne\n  f"


@settings(max_examples=200, derandomize=True)
@given(st.lists(st.sampled_from([*"*_`[]()!#-+.|\\~=1a \n", "&lt;", "&gt;", "&amp;", "lt;", "b"])))
def test_text_stays_text(signs):
    html = f"<p>{''.join(signs)}</p>"
    shown = parse_html(READER.render(markdown(html)))
    assert shown.text().split() == parse_html(html).text().split()
    assert {node.tag for node in shown.css("body *")} <= {"p"}


def test_chunks_are_sections():
    html = "<h1>A</h1><section id=b><h2>B</h2><p>one</section><h3 id=c>C</h3>two<h2>D</h2>three"
    assert page_chunks(TEMPLATE, False, 100, job(html)) == [
        ("b", ["A", "B"], "# A\n\n## B\n\none"),
        ("c", ["A", "B", "C"], "### C\n\ntwo"),
        (None, ["A", "D"], "## D\n\nthree"),
    ]


@pytest.mark.parametrize("plain", [False, True])
@pytest.mark.parametrize("most", [1, 7, 60])
def test_chunks_keep_to_their_size_and_lose_nothing(most, plain):
    html = f"x<h1>A</h1><p>{'Otters swim. ' * 9}<pre>{'a = 1' * 30}</pre><h2>水獺</h2><h2>End</h2>"
    texts = [chunk.text for chunk in page_chunks(TEMPLATE, plain, most, job(html))]
    assert max(map(len, texts)) <= most
    assert "".join("".join(texts).split()) == "".join(markdown(html, plain).split())
