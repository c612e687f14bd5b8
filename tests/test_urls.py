import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from logosdb.urls import Scope, UrlKeys, resolve


def test_the_url_standards_cases(shared):
    entries = json.loads((shared / "data/url/urltestdata.json").read_text("utf-8"))
    cases = [entry for entry in entries if isinstance(entry, dict)]
    assert len(cases) > 800
    assert [c for c in cases if resolve(c["input"], c["base"]) != c.get("href")] == []


def test_a_query_is_encoded_as_its_page_is_and_a_path_never():
    url = resolve("é.html?q=é€ж#é", "http://example.org/", "cp1252")
    assert url == "http://example.org/%C3%A9.html?q=%E9%80%26%231078%3B#%C3%A9"


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("http://www.example.org/a", "https://example.org/a#top"),
        ("https://example.org/news/;jsessionid=AB12?lang=fr", "https://example.org/news/?lang=fr"),
        ("https://example.org/a?utm_source=mail", "https://example.org/a"),
        ("https://example.org/a?x=1&PHPSESSID=9&y=2", "https://example.org/a?x=1&y=2"),
        ("https://example.org/a?sid=" + "0f" * 16, "https://example.org/a"),
        ("https://example.org/%7euser/%c3%a9", "https://example.org/~user/%C3%A9"),
    ],
)
def test_urls_that_are_one_page(one, other):
    assert UrlKeys()(one) == UrlKeys()(other)


@pytest.mark.parametrize(
    "other", ["a?page=2", "a?sid=17", "a?session_id=3", "a/", "A", "a;v=2", "a%2F"]
)
def test_urls_that_are_two_pages(other):
    assert UrlKeys()(f"https://example.org/{other}") != UrlKeys()("https://example.org/a")


def test_the_user_can_change_which_parameters_count():
    key = UrlKeys(ignore=["ref*"], keep=["utm_term"])
    url = "https://example.org/?referrer=1&utm_term=a&utm_source=b"
    assert key(url) == "https://example.org/?utm_term=a"


def test_a_scope_is_a_prefix_on_one_host():
    scope = Scope("https://example.org/team/")
    assert scope.remainder("http://www.example.org/team/a?b=1") == "a?b=1"
    assert "https://example.org/teams/" not in scope
    assert "https://example.org:8080/team/" not in scope
    assert "https://example.org@example.net/team/" not in scope


@given(st.text(alphabet="ab/?&=;%2Fé #.", max_size=20))
def test_a_key_is_its_own_key(rest):
    key = UrlKeys()(resolve("https://example.org/" + rest.replace("%", "%25")))
    assert UrlKeys()(key) == key
