"""Time `Site.text` beside trafilatura, both writing Markdown on one core.

    python benchmarks/text.py FOLDER [--pages N]

Ours includes reading the pages from the database and learning the template. trafilatura gets
them from memory.
"""

import argparse
import os
import tempfile
import time
import warnings
from pathlib import Path

import trafilatura

import logosdb


def seconds(work):
    began = time.process_time()
    work()
    return time.process_time() - began


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--pages", type=int, help="only about so many, from all over the site")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", logosdb.LogosWarning)
    with tempfile.TemporaryDirectory() as name, logosdb.open(Path(name, "text.db")) as db:
        site = db.ingest(arguments.folder, dom="none", kernel="bfs")
        os.environ["LOGOSDB_WORKERS"] = "1"
        paths = [page["path"] for page in site.pages()]
        paths = paths[:: max(1, len(paths) // (arguments.pages or len(paths)))]
        bodies = list(map(site.served, paths))
        options = {"output_format": "markdown", "include_links": True, "include_images": True}
        site.text(paths[:1])  # neither is charged for its imports
        trafilatura.extract(bodies[0], **options)
        ours = seconds(lambda: site.text(paths))
        theirs = seconds(lambda: [trafilatura.extract(body, **options) for body in bodies])
    print(f"{len(paths):,} pages, in seconds of processor time")
    print(f"logosdb {ours:.2f}, trafilatura {theirs:.2f}: {theirs / ours:.1f} times as fast")


if __name__ == "__main__":
    main()
