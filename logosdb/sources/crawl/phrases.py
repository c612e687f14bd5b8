"""Phrases that several messages share."""

from logosdb.sources.options import CrawlOptions


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def duration(seconds: float) -> str:
    for unit, length in (("day", 86_400), ("hour", 3_600), ("minute", 60)):
        if seconds >= 2 * length:
            return counted(int(seconds // length), unit)
    return counted(int(seconds), "second")


def same_command(crawl: CrawlOptions) -> str:
    return "the same command (without --fresh)" if crawl.fresh else "the same command"
