"""A small site with one of everything."""

import gzip

from tests.sources.crawl.server import Reply, page, plain, redirect


def varied_site():
    home = page(
        *("index.html", "zipped", "latin", "hop", "away", "loop", "gone", "film.mp4", "logo.html"),
        *("barred", "empty", "a?utm_source=mail", "/outside"),
        text="Home",
    )
    return {
        "/robots.txt": plain("User-agent: *\nDisallow: /d/barred"),
        "/sitemap.xml": plain("<urlset><url><loc>/d/orphan</loc></url></urlset>"),
        "/start": redirect("/d/"),
        "/old/": redirect("/d/", 301),
        "/d/": home,
        "/d/index.html": home,
        "/d/zipped": Reply(
            gzip.compress(page("a", text="Zipped").body.encode()),
            headers={"Content-Encoding": "gzip", "X-Name": "café"},
        ),
        "/d/latin": Reply([b"<title>Caf\xe9</title>"], content_type="text/html; charset=latin1"),
        "/d/hop": redirect("hop2", 301),
        "/d/hop2": redirect("/d/end#part"),
        "/d/end": Reply("<h1 id=part>End</h1><a href=./>Home</a>"),
        "/d/away": redirect("/outside"),
        "/d/loop": redirect("loop"),
        "/d/film.mp4": Reply(bytes(9000), content_type="video/mp4"),
        "/d/logo.html": Reply(b"\x89PNG\r\n\x1a\n" + bytes(9000)),
        "/d/empty": Reply(b""),
        "/d/a?utm_source=mail": page(text="A"),
        "/d/a": page(text="A"),
        "/d/orphan": page("./", text="Orphan"),
    }
