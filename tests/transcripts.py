"""The docs' `console` blocks: commands after `$ `, each followed by what it prints.

`python -m tests.transcripts docs/audit.md` runs a page's commands and writes their output into it.
"""

import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from contextlib import chdir
from pathlib import Path

from tests.support import ROOT, Cli

_BLOCK = re.compile(r"(?<=```console\n).*?(?=^```)", re.DOTALL | re.MULTILINE)
# A command goes on past the end of a line inside double quotes, or after a backslash.
_COMMAND = re.compile(r'^\$ ((?:"[^"]*"|\\\n|[^"\n])*)\n', re.MULTILINE)
_EXIT = re.compile(r"# exits (\d+)$")


def replayed(page, cli, folder):
    """The text of `page`, with what its commands print when run in `folder`, beside examples/."""
    shutil.copytree(ROOT / "examples", folder / "examples")
    with chdir(folder):
        return _BLOCK.sub(lambda block: _replayed_block(block[0], cli), page)


def _replayed_block(block, cli):
    return "".join(f"$ {command}\n{_output(command, cli)}" for command in _COMMAND.findall(block))


def _output(command, cli):
    program, *arguments = shlex.split(command.replace("\\\n", ""), comments=True)
    if program != "logosdb":
        return subprocess.check_output(command, shell=True, text=True)
    code = _EXIT.search(command)
    return cli(*arguments, code=int(code[1]) if code else 0).output


if __name__ == "__main__":
    for path in map(Path, sys.argv[1:]):
        with tempfile.TemporaryDirectory() as name:
            text = replayed(path.read_text("utf-8"), Cli(Path(name, "logos.db")), Path(name))
        path.write_text(text, "utf-8")
