"""A live site as a source of documents."""

from logosdb.sources.crawl.source import read_crawl
from logosdb.sources.crawl.start_url import site_name, source_of

__all__ = ["read_crawl", "site_name", "source_of"]
