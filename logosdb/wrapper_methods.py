"""The methods of a database and of a site that concern wrappers."""

from logosdb.handles import DatabaseHandle, SiteHandle


class DatabaseWrappers(DatabaseHandle):
    pass


class SiteWrappers(SiteHandle):
    pass
