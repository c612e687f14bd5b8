"""What a source held besides its pages, counted by reason."""

from logosdb_schema.rows import Skipped, SourceSummary


class Skips:
    EXAMPLES = 5

    def __init__(self) -> None:
        self.counts: dict[str, int] = {}
        self.examples: dict[str, list[str]] = {}
        """The first few names for each reason."""

    def add(self, reason: str, name: str) -> None:
        self.counts[reason] = self.counts.get(reason, 0) + 1
        if self.counts[reason] <= self.EXAMPLES:
            self.examples.setdefault(reason, []).append(name)

    def summary(self, source: str, unit: str, seen: int, pages: int) -> SourceSummary:
        skipped = [
            Skipped(reason=reason, count=count, examples=self.examples.get(reason, []))
            for reason, count in sorted(self.counts.items(), key=lambda item: (-item[1], item[0]))
        ]
        return SourceSummary(source=source, unit=unit, seen=seen, pages=pages, skipped=skipped)
