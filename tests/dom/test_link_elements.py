import pytest

from logosdb.dom.link_elements import base_url
from logosdb.dom.tree import build_tree, parse_html

URL = "https://example.org/a/b.html"


@pytest.mark.parametrize(
    ("html", "base"),
    [
        ("<p>none", URL),
        ("<base target=_top><base href=/c/><base href=/d/>", "https://example.org/c/"),
        ("<svg><base href=/c/></svg><base href=/d/>", "https://example.org/d/"),
        ("<base href=javascript:void(0)><base href=/d/>", URL),
        ("<base href><base href=/d/>", URL),
    ],
)
def test_the_base_is_the_first_of_html_in_either_kind_of_tree(html, base):
    root = parse_html(html)
    assert base_url(root, URL) == base_url(build_tree(root), URL) == base
