import subprocess
import sys

import pytest

import logosdb
from tests.support import ROOT

PROGRAM = """
import resource, sys, logosdb, psutil
db = logosdb.open(sys.argv[1])
db.query("RETURN 1")
room = psutil.Process().memory_info().vms + 2**30
resource.setrlimit(resource.RLIMIT_AS, (room, room))
try:
    db.query(sys.argv[2], write="SET" in sys.argv[2])
except logosdb.LogosError as error:
    print(error, db.query("MATCH (p:Page) RETURN count(p) AS n"))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux limits the address space")
@pytest.mark.parametrize("end", ["RETURN length(p) LIMIT 1", "SET b.far = length(p)"])
def test_a_query_that_outgrows_memory_ends_with_a_message(tmp_path, end):
    with logosdb.open(tmp_path / "a.db") as db:
        db.ingest(ROOT / "examples/hotels")
    query = f"MATCH p = (a:Page)-[:LINKS_TO*]->(b:Page) WHERE a.path = 'index.html' {end}"
    command = [sys.executable, "-c", PROGRAM, tmp_path / "a.db", query]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert "before it filled the memory" in printed
    assert "[{'n': 11}]" in printed
