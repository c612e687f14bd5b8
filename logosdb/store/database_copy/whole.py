"""A copy from end to end. It follows the declared kinds of node, and names none of them."""

from contextlib import suppress
from pathlib import Path

from logosdb.errors import LogosError, StoreError, warn
from logosdb.progress import Progress
from logosdb.store.batches import ROWS, batches
from logosdb.store.copies.deletion import delete_abandoned
from logosdb.store.database_copy.own_nodes import users_nodes
from logosdb.store.database_copy.reader import KINDS, count_all, read_nodes, read_relationships
from logosdb.store.database_copy.values import Converter
from logosdb.store.database_copy.writer import Writer
from logosdb.store.engine import Engine, Row
from logosdb.store.store import ChangedError, Store
from logosdb.store.unfinished_copy import LOCK, MARK, clear_unfinished_copy
from logosdb_schema.graph import constraints
from logosdb_schema.rows import CopySummary


def copy_database(source: Store, target: Store, progress: Progress) -> CopySummary:
    engine = target.engine
    with source.reading([]):
        pass  # a source that cannot be read is told of before the target is touched
    target.exists()
    convert = Converter(source.engine, engine)
    writer = Writer(engine, convert)
    _refuse_if_taken(target)
    if _is_private_file(source.engine):
        engine.keep_private()
    if not engine.commits_at_end:
        _constrain(engine)  # the lock needs its own
    with engine.writing(LOCK, create=True):
        clear_unfinished_copy(engine)
        _refuse_if_taken(target)
        _begin(engine)
        try:
            with source.reading():
                before = _state(source.engine)
                users = users_nodes(source.engine)
                total = sum(before[1]) - users.left.total() - users.relationships_left
                summary = _transfer(source.engine, engine, writer, users.keys, total, progress)
                if _state(source.engine) != before:
                    raise ChangedError(
                        f"{source.engine.location} was changed during the copy, so nothing was"
                        " kept. Run the command again when no one writes to it."
                    )
            _finish(engine, writer, before[0])
        except LogosError:
            with suppress(LogosError):  # or else the next writer does it
                clear_unfinished_copy(engine)
            raise
        delete_abandoned(target)  # what killed writers had left in the source
    if users.left:
        warn(users.warning())
    left = total - sum(summary["nodes"].values()) - summary["relationships"]
    if left:
        warn(f"{left:,} item(s) that misuse logosdb's private labels or nodes were not copied.")
    for message in convert.warnings():
        warn(message)
    return summary


def _is_private_file(engine: Engine) -> bool:
    """Whether some users may not read it."""
    return not engine.shared_with_others and not (
        Path(engine.location).expanduser().stat().st_mode & 0o004
    )


def _refuse_if_taken(target: Store) -> None:
    engine = target.engine
    if not target.exists():
        return
    if engine.shared_with_others:
        labels = [kind.private_label() for kind in KINDS if kind]
        is_taken = any(engine.run(f"MATCH (n:{label}) RETURN 1 LIMIT 1") for label in labels)
    else:
        is_taken = bool(count_all(engine)[0])
    if is_taken:
        raise StoreError(
            f"{engine.location} already holds a logosdb database, and was left as it is."
            " Name a new file, or a Neo4j that has no sites, wrappers or models."
        )


def _constrain(engine: Engine) -> None:
    for constraint in constraints():
        engine.run(constraint)


def _begin(engine: Engine) -> None:
    if engine.commits_at_end:
        _constrain(engine)
        return
    with engine.transaction() as run:
        run("MATCH (m:LogosMeta) DETACH DELETE m")
        run(f"CREATE (:{MARK})")


def _finish(engine: Engine, writer: Writer, meta: Row) -> None:
    with engine.transaction() as run:
        writer.reveal(run)
        run(
            "MERGE (m:LogosMeta {id: 0}) SET m.format = $format, m.next_id = $next_id",
            **meta,
        )
        if not engine.commits_at_end:
            run(f"MATCH (m:{MARK}) DELETE m")


def _state(engine: Engine) -> tuple[Row, tuple[int, int]]:
    """Changes with nearly any write, and not only with a site's replacement."""
    (meta,) = engine.run(
        "MATCH (m:LogosMeta {id: 0}) RETURN m.format AS format, m.next_id AS next_id"
    )
    return meta, count_all(engine)


def _transfer(
    source: Engine, target: Engine, writer: Writer, users: list[str], total: int, progress: Progress
) -> CopySummary:
    summary = CopySummary(source=source.location, target=target.location, nodes={}, relationships=0)
    counts, done = summary["nodes"], 0
    for kind in KINDS:
        label = kind.__name__ if kind else "other"
        for nodes in read_nodes(source, kind, users):
            writer.add_nodes(kind, nodes)
            counts[label] = counts.get(label, 0) + len(nodes)
            progress("Copying", done := done + len(nodes), total)
    for kind in KINDS:
        for relationships in batches(read_relationships(source, kind, users), ROWS * 2):
            writer.add_relationships(kind, relationships)
            summary["relationships"] += len(relationships)
            progress("Copying", done := done + len(relationships), total)
    return summary
