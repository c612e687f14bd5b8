"""What the parts of the benchmark share."""

import json
from dataclasses import dataclass
from pathlib import Path

from measuring import LOGOSDB, Result, measure


@dataclass
class Bench:
    work: Path
    runs: int
    manual: Path
    large_manual: Path
    scrapy: str | None
    earlier: Path | None
    latency: float
    pages: int
    wrapper_sites: list[Path]
    rendered_site: Path | None

    def logosdb(self, *arguments: object, db: str = "logos.db") -> Result:
        # `audit` ends with 3 where it has findings.
        return measure([*LOGOSDB, *arguments, "--db", db], self.work, fine=(0, 3))

    def ingest(self, *arguments: object, db: str = "logos.db") -> Result:
        return self.logosdb("ingest", *arguments, "--format", "json", db=db)

    def ingest_anew(self, *arguments: object, db: str = "logos.db") -> Result:
        (self.work / db).unlink(missing_ok=True)
        return self.ingest(*arguments, db=db)


def links_of(ingest: Result) -> int:
    return sum(sum(site["links"].values()) for site in json.loads(ingest.output)["sites"])
