"""Finding what changed between two versions of a site."""

from logosdb.diff.changes import Changes, compare
from logosdb.diff.version import Version
from logosdb.operations.context import Context


def diff(context: Context, name: str, new_context: Context, new_name: str) -> Changes:
    def read() -> Changes:
        with new_context.store.reading([new_name]):
            before = Version(context.run, context.site(name), context.progress)
            after = Version(new_context.run, new_context.site(new_name), context.progress)
            return compare(before, after, context.progress)

    return context.store.read(read, [name])
