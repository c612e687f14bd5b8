"""Does a disguised site find its original? `compare` beside a tree edit distance.

    python benchmarks/compare.py FOLDER

FOLDER holds sites. Each with 8 pages or more loses a fifth of its leaves, has its files renamed and
its text scrambled, and is then compared with all originals. A tie of n counts as 1/n.
"""

import argparse
import posixpath
import random
import re
import string
import tempfile
import warnings
from collections import defaultdict
from pathlib import Path
from urllib.parse import unquote, urlsplit

import lxml.html
from apted import APTED
from apted.helpers import Tree

import logosdb

LEAST_PAGES = 8
# Whether links to lost pages go with them, and whether a word is scrambled alike everywhere.
DISGUISES = {
    "links removed, words alike": (True, True),
    "links left broken, words alike": (False, True),
    "links removed, each word anew": (True, False),
    "links left broken, each word anew": (False, False),
}


def disguise(site, folder, chance, unlinks, is_alike):
    pages = site.pages()
    parents = {page["parent"] for page in pages}
    leaves = [page for page in pages if page["level"] and not {page["url"], page["path"]} & parents]
    lost = {page["path"] for page in chance.sample(leaves, round(len(leaves) / 5))}
    names = {page["path"]: f"{chance.getrandbits(40):x}.html" for page in pages}
    names |= {page["path"]: "index.html" for page in pages if page["level"] == 0}
    words = {}

    def scrambled(found):
        if not is_alike or found[0] not in words:
            words[found[0]] = "".join(chance.choices(string.ascii_lowercase, k=len(found[0])))
        return words[found[0]]

    folder.mkdir()
    for path in (path for path in names if path not in lost):
        root = lxml.html.document_fromstring(site.served(path))
        for element in list(root.iter("*")):
            if element.tag not in ("script", "style"):
                element.text = re.sub(r"[^\s]+", scrambled, element.text or "")
            element.tail = re.sub(r"[^\s]+", scrambled, element.tail or "")
            if relink(element, path, names) in lost and unlinks:
                element.drop_tree()
        (folder / names[path]).write_bytes(lxml.html.tostring(root))


def relink(element, path, names):
    """Gives a link to a page its new name, and returns the old."""
    attribute = {"meta": "content", "frame": "src", "iframe": "src"}.get(element.tag, "href")
    if not (value := element.get(attribute)):
        return None
    start, href = re.fullmatch(r"(?is)(\s*\d+\s*;\s*url=)?(.*)", value).groups("")
    url = urlsplit(href.strip())
    if url.scheme or url.netloc or not url.path or (element.tag == "meta" and not start):
        return None
    target = posixpath.normpath(posixpath.join("/", posixpath.dirname(path), unquote(url.path)))[1:]
    target = target if target in names else posixpath.join(target, "index.html")
    if target in names:
        element.set(attribute, start + names[target] + f"#{url.fragment}" * bool(url.fragment))
    return target


def kernel_tree(site):
    """Unlabelled, as no words may be compared."""
    nodes = defaultdict(lambda: Tree(""))
    rows = site.tree()
    for page in rows:
        nodes[page["url"]] = nodes[page["path"]]
        nodes[page["parent"]].children.append(nodes[page["path"]])
    return nodes[rows[0]["path"]], len(rows)


def edit_distance(one, other):
    return APTED(one[0], other[0]).compute_edit_distance() / (one[1] + other[1])


def found_first(distances, original):
    nearest = [name for name in distances if distances[name] == min(distances.values())]
    return (original in nearest) / len(nearest)


def scores(db, originals, copies):
    """The share of `copies` that find their originals, by `compare` and by the edit distance."""
    ours = defaultdict(dict)
    for row in db.compare([*originals, *copies]):
        ours[row["a"]][row["b"]] = ours[row["b"]][row["a"]] = row["distance"]
    trees = {name: kernel_tree(db.site(name)) for name in [*originals, *copies]}
    for distance in (lambda a, b: ours[a][b], lambda a, b: edit_distance(trees[a], trees[b])):
        yield sum(
            found_first({name: distance(copy, name) for name in originals}, original)
            for copy, original in copies.items()
        ) / len(copies)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", logosdb.LogosWarning)
    chance = random.Random(arguments.seed)
    with tempfile.TemporaryDirectory() as name, logosdb.open(Path(name, "sites.db")) as db:
        db.ingest(*sorted(arguments.folder.iterdir()), dom="none")
        sizes = {row["site"]: row["pages"] for row in db.sites()}
        large = [site for site in sizes if sizes[site] >= LEAST_PAGES]
        print(f"{len(large)} of {len(sizes)} sites{'':22}compare  edit distance")
        for number, (title, settings) in enumerate(DISGUISES.items()):
            copies = {f"copy-{number}-{place}": site for place, site in enumerate(large)}
            for copy, site in copies.items():
                disguise(db.site(site), Path(name, copy), chance, *settings)
            db.ingest(*(Path(name, copy) for copy in copies), dom="none")
            print(f"{title:34}", *(f"{s:8.1%}" for s in scores(db, sizes, copies)), flush=True)


if __name__ == "__main__":
    main()
