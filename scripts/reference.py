"""Writes the pages of the manual that come from the code: `make docs`."""

import enum
import inspect
import typing
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

import typer

import logosdb
from logosdb_cli.main import app
from logosdb_schema.base import Declared, Node
from logosdb_schema.graph import NODES, RELATIONSHIPS

DOCS = Path(__file__).parents[1] / "docs"

_REFERENCE = """\
# Reference

Every [command](#commands) and every method of [the library](#the-library). `make docs` writes this
page from the code. [Usage](usage.md) has what they share: output formats, exit codes and errors.
"""
_GRAPH = """\
# The graph

The labels, relationships and properties that Cypher can use. `make docs` writes this page from
`schema/`. Labels that begin with `Logos`, and properties that are not listed here, are private.
"""


def pages() -> dict[str, str]:
    return {
        "reference.md": "\n".join([_REFERENCE, *_commands(), *_library()]),
        "graph.md": "\n".join([_GRAPH, *_nodes(), *_relationships()]),
    }


def _table(head: list[str], rows: list[list[str]]) -> Iterator[str]:
    if rows:
        lines = [head, ["---"] * len(head), *rows]
        cells = ([cell.replace("|", "\\|") for cell in line] for line in lines)
        yield "".join(f"| {' | '.join(line)} |\n" for line in cells)


def _commands() -> Iterator[str]:
    group: Any = typer.main.get_command(app)
    commands = list(group.commands.values())
    yield "## Commands\n"
    yield from _table(
        ["to", "commands"],
        [
            [panel.lower(), ", ".join(f"[`{c.name}`](#{c.name})" for c in members)]
            for panel, members in groupby(commands, lambda command: command.rich_help_panel)
        ],
    )
    uses = Counter(p.help for command in commands for p in command.params)
    shared = {p.help: p for c in commands for p in c.params if uses[p.help] > len(commands) / 3}
    yield "Each takes `--help`. Many take these, which are then only named:\n"
    yield from _flags(shared.values())
    for command in commands:
        shown = [p for p in command.params if not p.hidden and p.help not in shared]
        arguments = [_usage(p) for p in shown if not _is_flag(p)]
        yield f"### `{command.name}`\n"
        yield f"`{' '.join(['logosdb', command.name, *arguments])}`: {command.help}\n"
        yield from _flags(shown)
        if also := [f"`{p.opts[0]}`" for p in command.params if p.help in shared]:
            yield f"Also {', '.join(also)}.\n"


def _flags(parameters: Iterable[Any]) -> Iterator[str]:
    return _table(["parameter", "meaning"], [[f"`{_usage(p)}`", _meaning(p)] for p in parameters])


def _is_flag(parameter: Any) -> bool:
    return bool(parameter.opts[0].startswith("-"))


def _usage(parameter: Any) -> str:
    value = parameter.metavar or _choices(parameter.type_descriptor.annotation)
    value = value or parameter.name.upper()
    if not _is_flag(parameter):
        value += "..." * (parameter.nargs == -1)
        return value if parameter.required else f"[{value}]"
    names = ", ".join(parameter.opts + parameter.secondary_opts)
    return names if parameter.is_flag else f"{names} {value}"


def _choices(annotation: Any) -> str:
    if typing.get_origin(annotation) is typing.Literal:
        return "|".join(typing.get_args(annotation))
    if isinstance(annotation, enum.EnumMeta):
        return "|".join(member.value for member in annotation)  # type: ignore[var-annotated]
    return "|".join(filter(None, map(_choices, typing.get_args(annotation))))


def _meaning(parameter: Any) -> str:
    sentences = [parameter.help or ""]
    if _is_flag(parameter) and not parameter.is_flag:
        if parameter.default not in (None, (), []) and "Default" not in sentences[0]:
            sentences.append(f"Default: {parameter.default}.")
        if parameter.multiple and "epeat" not in sentences[0]:
            sentences.append("Repeatable.")
    if parameter.envvar and parameter.envvar not in sentences[0]:
        sentences.append(f"Or set `{parameter.envvar}`.")
    return " ".join(sentences).strip()


def _library() -> Iterator[str]:
    yield "## The library\n"
    yield _call("logosdb", logosdb.open) + "\n"
    for kind in (logosdb.Database, logosdb.Site, logosdb.Wrapper, logosdb.Extraction):
        yield f"### `{kind.__name__}`\n\n{inspect.getdoc(kind)}\n"
        public = (m for name, m in vars(kind).items() if name[0] != "_" and inspect.isfunction(m))
        yield "".join(_call(kind.__name__, method) + "\n" for method in public)


def _call(owner: str, function: Callable[..., Any]) -> str:
    parameters = inspect.signature(function).parameters.values()
    bare = inspect.Signature(
        [p.replace(annotation=p.empty) for p in parameters if p.name != "self"]
    )
    text = " ".join((inspect.getdoc(function) or "").split())
    return f"- **`{owner}.{function.__name__}{bare}`**\\\n  {text}"


def _nodes() -> Iterator[str]:
    yield "## Nodes\n"
    for node in NODES:
        if node.public:
            yield from _declared(f"(:{node.__name__})", node)


def _relationships() -> Iterator[str]:
    yield "## Relationships\n"
    for kind in RELATIONSHIPS:
        if all(node.public for node in kind.ends):
            yield from _declared(f"({_any(kind.starts)})-[:{kind.name}]->({_any(kind.ends)})", kind)


def _any(nodes: tuple[type[Node], ...]) -> str:
    return ":" + "|".join(node.__name__ for node in nodes)


def _declared(pattern: str, model: type[Declared]) -> Iterator[str]:
    yield f"### `{pattern}`\n\n{inspect.getdoc(model)}\n"
    fields = model.model_fields.items()
    rows = [[f"`{name}`", str(field.description)] for name, field in fields if not field.exclude]
    yield from _table(["property", "meaning"], rows)


if __name__ == "__main__":
    for name, text in pages().items():
        (DOCS / name).write_text(text, "utf-8")
