"""Writing Cypher as text, where parameters cannot serve."""


def quoted(name: str) -> str:
    """A label or relationship type that stays a name, whatever it holds."""
    return "`" + name.replace("`", "``") + "`"


def string(text: str) -> str:
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'"
