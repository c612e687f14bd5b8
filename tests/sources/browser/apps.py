"""Small sites that scripts build, and what a stored site says of them."""

import json

from lxml import etree

from tests.sources.crawl.server import Reply


def shell(script, body="<div id=app></div>"):
    return f"<!doctype html><title>App</title>{body}<script>{script}</script>"


def router(pages, route="location.pathname"):
    """A script that shows `pages[route]`, whose value is HTML."""
    return f"""
        const show = () => {{
            app.innerHTML = {json.dumps(pages)}[{route}] ?? `<h1>Not found: ${{{route}}}</h1>`;
        }};
        addEventListener("popstate", show);
        show();
    """


def links(*hrefs):
    return "".join(f'<a href="{href}">link</a>' for href in hrefs)


def script(text):
    return Reply(text, content_type="text/javascript")


def paths(site):
    return {page["path"] for page in site.pages()}


def text(site, page):
    """Its markup, without the scripts that would hold the same words."""
    tree = etree.fromstring(site.xhtml(page).encode())
    return " ".join(" ".join(tree.xpath("//text()[not(parent::*[name()='script'])]")).split())


def targets(db, page):
    """By `href`, the path of the page that a link ends at, or else its type."""
    rows = db.query(
        "MATCH (p:Page {path: $page})-[l:LINKS_TO]->(t) MATCH (p)-[:HAS_ANCHOR]->(a:Anchor)"
        " WHERE a.order = l.order RETURN a.href AS href, coalesce(t.path, l.type) AS target",
        {"page": page},
    )
    return {row["href"]: row["target"] for row in rows}


def unrendered(site):
    return {each["path"]: each["detail"] for each in site.audit(checks="not-rendered")}
