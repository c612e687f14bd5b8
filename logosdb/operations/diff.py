"""Finding what changed between two versions of a site."""

from logosdb.diff.changes import Version, compare
from logosdb.operations.context import Context
from logosdb_schema.changes import Change


def diff(context: Context, name: str, new_context: Context, new_name: str) -> list[Change]:
    def read() -> list[Change]:
        with new_context.store.reading([new_name]):
            before = Version(context.run, context.site(name), context.progress)
            after = Version(new_context.run, new_context.site(new_name), context.progress)
            return compare(before, after, context.progress)

    return context.store.read(read, [name])
