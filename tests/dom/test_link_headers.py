import pytest

from logosdb.dom.link_headers import says_nofollow


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (["none"], True),
        (["LogosDB: noindex, nofollow"], True),
        (["otherbot: noindex", "nofollow"], True),
        (["max-snippet: 20, nofollow"], True),
        (["unavailable_after: Wed, 03 Dec 2025 13:09:53 GMT, nofollow"], True),
        (["otherbot: noindex, nofollow"], False),
        (["max-image-preview: none"], False),
        (["noindex, follow"], False),
    ],
)
def test_whom_x_robots_tag_speaks_to(values, expected):
    assert says_nofollow(tuple(("x-robots-tag", value) for value in values)) is expected
