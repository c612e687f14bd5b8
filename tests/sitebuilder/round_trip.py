"""What a site has lost between being stored, and being built and ingested again."""

from collections import defaultdict
from urllib.parse import unquote

from selectolax.lexbor import LexborHTMLParser

from logosdb.dom.tree import Element
from logosdb.store.graph.pages import read_pages, read_sources
from logosdb.template.learner import learn_template

_KEPT_SCHEMES = ("http:", "https:", "mailto:", "ftp:", "tel:")


def parsed(file):
    return LexborHTMLParser(file.read_text("utf-8"))


def own_content(site):
    """By path: the own words, the addresses in the own content, and all names of fragments."""
    with site._context.store.reading():
        run = site._context.store.run
        pages = read_pages(run, site._context.site(site.name).id)
        template = learn_template(run, pages)
        return {
            page.path: (
                template.own_text(source).split(),
                {
                    node.attributes.get("href") or node.attributes.get("src")
                    for node in template.split(source).own_nodes()
                    if isinstance(node, Element)
                },
                fragments(source.parse()),
            )
            for page, source in read_sources(run, pages)
        }


def fragments(root):
    names = {node.attributes["name"] for node in root.css("a[name]")}
    return (names | {node.id for node in root.css("[id]")}) - {None, ""}


def hierarchy(site):
    """Paths with their levels, in pre-order: equal for equal trees with equal orders."""
    return [(row["path"], row["level"]) for row in site.tree()]


def lost_text(old, folder):
    """The pages whose own text is not in their built file's `main`, in its order."""
    lost = []
    for path, (words, _, _) in own_content(old).items():
        shown = iter("".join(parsed(folder / path).css_first("main").text().split()))
        if not all(character in shown for character in "".join(words)):
            lost.append(path)
    return lost


def _links(site):
    """By the source's path: each link, with its target as a path where that is a page."""
    paths = {row["url"]: row["path"] for row in site.pages()}
    links = defaultdict(list)
    for link in site.links():
        links[paths[link["source"]]].append((link, paths.get(link["target"], link["target"])))
    return links


def broken_links(old, new):
    """Links that worked and no longer do, and new links that are broken. Both share a base URL."""
    before, after, was, now = _links(old), _links(new), own_content(old), own_content(new)
    faults = []
    for path, links in before.items():
        kept = {(target, link["fragment"]) for link, target in after[path]}
        working = {target for link, target in after[path] if link["type"] != "broken"}
        for link, target in links:
            fragment = link["fragment"]
            if target not in was:
                works = link["type"] != "broken" and target.startswith(_KEPT_SCHEMES)
                is_fine = not works or target in working
            else:
                exists = fragment in was[target][2]
                # The new menu stands for the old template's links; empty self-links show nothing.
                is_own = link["href"] in was[path][1] and (link["text"] or target != path)
                is_fine = (not exists or fragment in now[target][2]) and (
                    not is_own or ((target, fragment) in kept if exists else target in working)
                )
            if not is_fine:
                faults.append((path, link["href"]))
    for path, links in after.items():
        dangled = {unquote(target) for link, target in before[path] if link["type"] == "broken"}
        faults += [
            (path, f"new: {link['href']}")
            for link, target in links
            if link["type"] == "broken"
            and unquote(target) not in dangled
            and link["href"] not in was[path][1]  # a missing video, which has become a link
        ]
    return faults
