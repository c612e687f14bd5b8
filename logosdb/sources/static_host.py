"""How a host of static files serves a folder: below which path, and with which redirects."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from urllib.parse import unquote

from logosdb.sources.documents import RedirectRule
from logosdb.sources.mirror import File

REDIRECTS_FILE = "_redirects"

_MOST_RULES = 10_000
_PLACEHOLDER = re.compile(r"(:[A-Za-z]\w*|/?\*$)")
_STATUS = re.compile(r"(\d{3})(!?)")
_ADDRESS = re.compile(rb"""\s(?:href|src)=["']?(?![a-z]+:|//|[#"'])([^"'\s>#?]+)""", re.IGNORECASE)
_SAMPLE_PAGES, _SAMPLE_BYTES = 20, 200_000
_DEEPEST_PREFIX = 4
_MANY_TARGETS = 10


def read_rules(files: Sequence[File], origin: str) -> list[RedirectRule]:
    """Those with a condition, such as a country or a query, do not hold for every visitor."""
    file = next((each for each in files if each.path == REDIRECTS_FILE), None)
    text = file.head(2**22).decode("utf-8-sig", "replace") if file else ""
    rules = []
    for line in text.splitlines()[:_MOST_RULES]:
        source, target, status, *conditions = [*line.partition(" #")[0].split(), "", "", ""]
        source, code = source.removeprefix(origin), _STATUS.fullmatch(status or "301")
        is_path = target.startswith(("/", "http://", "https://"))
        if source.startswith("/") and is_path and code and not any(conditions):
            rules.append(RedirectRule(_pattern(source), target, int(code[1]), bool(code[2])))
    return rules


def _pattern(source: str) -> re.Pattern[str]:
    pieces, names = [], set()
    for piece in _PLACEHOLDER.split(unquote(source).removesuffix("/")):
        if piece in ("*", "/*"):
            pieces.append("(?:/(?P<splat>.*))?" if piece == "/*" else "(?P<splat>.*)")
        elif _PLACEHOLDER.fullmatch(piece):
            is_new = piece not in names and piece != ":splat" and piece.isascii()
            pieces.append(f"(?P<{piece[1:]}>[^/]++)" if is_new else "[^/]++")
            names.add(piece)
        else:
            pieces.append(re.escape(piece))
    return re.compile("".join(pieces) + "/?")


def sub_path(files: Sequence[File]) -> str:
    """`repo/`, for a folder whose pages name their files as `/repo/a.html`; else nothing."""
    paths = {file.path for file in files}

    def exists(path: str) -> bool:
        return not paths.isdisjoint(
            (path, f"{path}.html", f"{path.rstrip('/')}/index.html".lstrip("/"))
        )

    addresses = Counter(_sampled_addresses(files))
    absolute = [address[1:] for address in addresses if address.startswith("/")]
    prefixes: Counter[str] = Counter()
    for address in (each for each in absolute if not exists(unquote(each))):
        steps = address.split("/")
        for depth in range(1, min(len(steps), _DEEPEST_PREFIX + 1)):
            if exists(unquote("/".join(steps[depth:]))):
                prefixes["/".join(steps[:depth]) + "/"] += 1
    for prefix, count in prefixes.most_common(1):
        uses = sum(addresses[each] for each in addresses if each.startswith("/" + prefix))
        # A few links to `/old/a.html` among relative ones are broken, and must stay so.
        is_usual = count >= _MANY_TARGETS or (count > 1 and uses * 2 > addresses.total())
        if is_usual and count * 2 > len(absolute):
            return prefix
    return ""


def _sampled_addresses(files: Sequence[File]) -> Iterator[str]:
    """Of the pages at the top, where a build has its 404.html, which cannot be relative."""
    pages = sorted((it for it in files if it.is_page), key=lambda it: (it.path.count("/"), it.path))
    for page in pages[:_SAMPLE_PAGES]:
        for address in _ADDRESS.findall(page.head(_SAMPLE_BYTES)):
            yield address.decode(errors="replace")
