import shutil
import socket

import pytest

from tests.sources.crawl.conftest import serve  # noqa: F401
from tests.support import missing


@pytest.fixture(autouse=True)
def _chromium(monkeypatch):
    monkeypatch.delenv("LOGOSDB_BROWSER", raising=False)
    if not (shutil.which("chromium") or shutil.which("chromium-browser")):
        missing("no Chromium")


@pytest.fixture(autouse=True)
def names(monkeypatch):
    """Stands in for the DNS: by host name, the addresses that it gives in turn."""
    known, look_up = {"127.0.0.1": ["127.0.0.1"], "localhost": ["127.0.0.1"]}, socket.getaddrinfo

    def answer(host, *arguments, **keywords):
        addresses = known.get(host, [None])
        if address := addresses.pop(0) if len(addresses) > 1 else addresses[0]:
            return look_up(address, *arguments, **keywords)
        raise socket.gaierror(socket.EAI_NONAME, "not known")

    monkeypatch.setattr(socket, "getaddrinfo", answer)
    return known


@pytest.fixture
def no_browser(monkeypatch, tmp_path):
    """Call it, and from then on no browser starts."""
    return lambda: monkeypatch.setenv("LOGOSDB_BROWSER", str(tmp_path / "absent"))
