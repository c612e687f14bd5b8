"""Ingest a folder, beside the script that one would otherwise write, and time the other commands.

    python benchmarks/ingest.py FOLDER [--neo4j] [--runs 3]

The peer reads the links with Beautiful Soup on lxml, and finds the tree with NetworkX. It stores
nothing, and has no anchors or link types. `--neo4j` starts a server of its own for the run.
"""

import argparse
import os
import secrets
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from measuring import LOGOSDB, measure

SERVER = [sys.executable, str(Path(__file__).parent.parent / "scripts/neo4j_server.py")]
PEER = """
import pathlib, sys, urllib.parse
import bs4, networkx
graph, top = networkx.MultiDiGraph(), pathlib.Path(sys.argv[1])
for file in top.rglob("*.html"):
    for link in bs4.BeautifulSoup(file.read_bytes(), "lxml").find_all("a", href=True):
        target = urllib.parse.urljoin(file.as_uri(), link["href"]).partition("#")[0]
        graph.add_edge(file.as_uri(), target, text=link.get_text())
print(len(networkx.bfs_tree(graph, (top / "index.html").as_uri())))
"""
BY_TYPE = "MATCH (:Page)-[l:LINKS_TO]->() RETURN l.type, count(*)"


@contextmanager
def neo4j(home: Path) -> Iterator[str]:
    os.environ.update(NEO4J_USERNAME="neo4j", NEO4J_PASSWORD=secrets.token_hex(), NEO4J_DATABASE="")
    url = subprocess.check_output([*SERVER, "start", "--port", "0", "--home", home], text=True)
    try:
        yield url.strip()
    finally:
        subprocess.run([*SERVER, "stop", "--home", home], check=True)


def report(name: str, runs: list[tuple[float, float]]) -> None:
    seconds, memory = map(statistics.median, zip(*runs, strict=True))
    print(f"| {name} | {seconds:.1f} | {memory:.0f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--neo4j", action="store_true")
    parser.add_argument("--runs", type=int, default=3, help="the median is shown")
    options = parser.parse_args()
    folder = str(options.folder.resolve())
    ingest = ["ingest", folder, "--site", "s", "--dom", "none"]
    steps = {
        "ingest": ingest,
        "query, links by type": ["query", BY_TYPE],
        "export": ["export", "-o", "site.gxl"],
        "ingest again": ingest,
        "drop": ["drop", "s"],
    }
    with ExitStack() as stack:
        work = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        print("| work | seconds | peak MiB |\n| --- | --- | --- |")
        peer = [sys.executable, "-c", PEER, folder]
        report("Beautiful Soup and NetworkX", [measure(peer, work) for _ in range(options.runs)])
        for engine in ("embedded", "Neo4j")[: 1 + options.neo4j]:
            db = "logos.db" if engine == "embedded" else stack.enter_context(neo4j(work / "neo4j"))
            runs = [
                {name: measure([*LOGOSDB, *step, "--db", db], work) for name, step in steps.items()}
                for _ in range(options.runs)
            ]
            for name in steps:
                report(f"{engine}: {name}", [run[name] for run in runs])


if __name__ == "__main__":
    main()
