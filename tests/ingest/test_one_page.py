"""A document is one page, and a folder is read as its host serves it."""

import pytest

from tests.support import page


def ends(site):
    return {
        link["href"]: (link["type"], link["target"].partition(".localhost/")[2])
        for link in site.links(source="index.html")
    }


def paths(site):
    return [row["path"] for row in site.pages()]


def canonical(href, body):
    return f'<title>Mug</title><link rel="canonical" href="{href}">{body}'


def test_a_url_with_another_pages_content_and_canonical_is_its_alias(db, make_site):
    files = {
        "index.html": page("a.html", "b.html#x", "mug.html", "more.html"),
        "a.html": canonical("b.html", "<p id=x>A mug<script>token = 1</script>"),
        "b.html": canonical("/mug.html", "<p id=x>A mug<script>token = 2</script>"),
        "mug.html": canonical("/mug.html", "<p id=x>A mug"),
        "more.html": canonical("/mug.html", "<p>Page 2 of the reviews"),
    }
    site = db.ingest(make_site(files))
    assert paths(site) == ["index.html", "more.html", "mug.html"]
    assert [target for _, target in ends(site).values()] == ["mug.html"] * 3 + ["more.html"]
    assert site.audit(checks=["broken-link", "missing-fragment"]) == []


def test_two_pages_that_name_each_other_are_one(db, make_site):
    twins = {"a.html": canonical("b.html", "<p>Same"), "b.html": canonical("a.html", "<p>Same")}
    assert len(paths(db.ingest(make_site({"index.html": page("a.html", "b.html")} | twins)))) == 2


REDIRECTS = """\
# Moved in May
/old            /new.html#top
/older          /old             302
/blog/*         /news/:splat     301
/u/:name/home   /news/:name.html
/kept.html      /new.html
/forced.html    /new.html        301!
/app/*          /new.html        200
/round          /about           301
/about          /round           301
/away           https://example.net/
/german         /new.html        302  Language=de
/*              /404.html        404
"""


@pytest.mark.parametrize("text", [REDIRECTS, "\ufeff" + REDIRECTS.replace("\n", "\r\n")])
def test_a_folders_redirects_hold(db, make_site, text):
    expected = {
        "old/": "new.html",
        "older": "new.html",
        "blog/a.html": "news/a.html",
        "u/a/home": "news/a.html",
        "kept.html": "kept.html",
        "forced.html": "new.html",
        "app/settings": "new.html",
    }
    broken = ["blog/none.html", "round", "german", "nothing"]
    files = dict.fromkeys(["new.html", "news/a.html", "kept.html", "forced.html", "404.html"], "")
    files |= {"index.html": page(*expected, *broken, "away"), "_redirects": text}
    site = db.ingest(make_site(files))
    found = ends(site)
    assert {href: found[href][1] for href in expected} == expected
    assert [found[href][0] for href in [*broken, "away"]] == ["broken"] * 4 + ["outside"]
    assert [url.rpartition("/")[2] for url in site.explain("older")["redirects"]] == [
        "old",
        "new.html",
    ]


def test_a_folder_has_any_index_file(db, make_site):
    files = {"index.html": page("contact/", "form"), "contact/index.php": page(title="Contact")}
    files["form/index.php"] = "<?php echo 1; ?>"
    assert ends(db.ingest(make_site(files))) == {
        "contact/": ("kernel", "contact/index.php"),
        "form": ("resource", "form"),
    }


def test_a_build_for_a_sub_path_is_recognised(db, make_site):
    menu = page("/my/repo/", "/my/repo/guide/", "/my/repo/faq", "/my/repo/gone.html", "/elsewhere")
    site = db.ingest(make_site(dict.fromkeys(["index.html", "guide/index.html", "faq.html"], menu)))
    assert [kind for kind, _ in ends(site).values()] == [
        "inside",
        "kernel",
        "kernel",
        "broken",
        "outside",
    ]
    assert site.tree()[0]["url"] == "http://site.localhost/my/repo/index.html"


def test_a_few_links_to_an_old_folder_stay_broken(db, make_site):
    files = dict.fromkeys(["a.html", "b.html"], page("index.html", "a.html", "b.html"))
    site = db.ingest(make_site(files | {"index.html": page("/old/a.html", "/old/b.html")}))
    assert site.stats()["links"]["broken"] == 2


def test_a_folder_takes_exclude_and_remembers_it(db, make_site):
    folder = make_site({"index.html": page("a.html", "old/b.html"), "a.html": "", "old/b.html": ""})
    db.ingest(folder)
    for options in ({"exclude": "^/old/"}, {}):
        site = db.ingest(folder, **options)
        assert (paths(site), ends(site)["old/b.html"][0]) == (["a.html", "index.html"], "unvisited")
