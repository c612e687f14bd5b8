"""A live site as a source of documents."""

from logosdb.ingest.crawl.naming import site_name, source_of
from logosdb.ingest.crawl.reading import read_crawl

__all__ = ["read_crawl", "site_name", "source_of"]
