"""The jobs that show a page: as it was stored, or as its text; and the files that it loads."""

from markdown_it import MarkdownIt

import logosdb
from logosdb.dom.tree import Source
from logosdb.dom.xhtml import to_xhtml
from logosdb.urls import resolve
from logosdb.web.inert_markup import inert_html
from logosdb.web.page_addresses import Addresses, addresses_of
from logosdb.web.stylesheets import decoded, relocated

FILE_POLICY = "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'; sandbox"
"""A drawing can hold scripts, which would run if it were opened by itself."""

_READER = """<style>
body { max-width: 44em; margin: 0 auto; padding: 8px 20px 40px; color: #1e1f29;
  font: 17px/1.6 Charter, Georgia, serif; overflow-wrap: break-word }
h1, h2, h3, h4, th { font-family: system-ui, sans-serif; line-height: 1.25 }
code { font-size: 0.85em } pre { padding: 10px 14px; overflow: auto; background: #f4f3ee }
table { display: block; overflow: auto; border-collapse: collapse; font-size: 0.9em }
th, td { padding: 4px 10px; border: 1px solid #deddd6; text-align: left }
blockquote { margin-left: 0; padding-left: 16px; border-left: 3px solid #deddd6 }
img { max-width: 100% }
</style>"""


def stored_page(site: str, path: str, sought: str | None, db: logosdb.Database) -> str:
    return inert_html(db.site(site).xhtml(path), addresses_of(db, site, path), sought)


def markdown(site: str, path: str, db: logosdb.Database) -> str:
    return db.site(site).text([path])[0]["text"]


def text_page(site: str, path: str, sought: str | None, db: logosdb.Database) -> str:
    text = markdown(site, path, db) or "*This page has no text of its own.*"
    html = MarkdownIt("js-default").render(text).replace("&lt;br&gt;", "<br>")  # in tables
    addresses = addresses_of(db, site, path)
    # The text's addresses are absolute.
    for known in (addresses.links, addresses.files):
        known |= {resolve(href, addresses.base) or href: it for href, it in known.items()}
    return inert_html(
        to_xhtml(Source((_READER + html).encode(), "UTF-8").tree()), addresses, sought
    )


def file(site: str, url: str, version: str, db: logosdb.Database) -> tuple[str, bytes]:
    media_type, body = db.site(site).file(url)
    if media_type == "text/css":
        body = relocated(decoded(body), Addresses(site, version, url).file).encode(errors="replace")
    return media_type, body
