import shutil
import subprocess
from dataclasses import dataclass
from urllib.parse import urlsplit

import pytest

from logosdb.progress import no_progress
from logosdb.sources.crawl import read_crawl
from logosdb.sources.documents import Kind, Reading
from logosdb.sources.options import CrawlOptions, SourceOptions
from tests.sources.crawl.server import Server
from tests.support import missing


@pytest.fixture
def serve():
    servers = []

    def start(routes=None, fallback=None, certificate=None):
        servers.append(server := Server(routes or {}, certificate))
        server.fallback = fallback or server.fallback
        return server

    yield start
    for server in servers:
        server.stop()


@pytest.fixture(scope="session")
def certificate(tmp_path_factory):
    """A self-signed certificate for 127.0.0.1, with its key."""
    if not shutil.which("openssl"):
        missing("openssl is not installed")
    folder = tmp_path_factory.mktemp("tls")
    command = (
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 "
        "-subj /CN=test -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out cert.pem"
    )
    subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)
    both = folder / "both.pem"
    both.write_bytes((folder / "cert.pem").read_bytes() + (folder / "key.pem").read_bytes())
    return both


@dataclass
class Crawled:
    """A reading, with its documents and bodies by path and query."""

    reading: Reading

    def __post_init__(self):
        (self.site,) = self.reading.sites
        self.documents = {_target(each.url): each for each in self.site.documents}
        pages = [each for each in self.site.documents if each.kind is Kind.PAGE]
        self.bodies = {_target(each.url): each.read() for each in pages}
        self.pages = set(self.bodies)
        self.warnings = "\n".join(self.reading.warnings)
        self.unvisited = {
            target: each.reason
            for target, each in self.documents.items()
            if each.kind is Kind.UNVISITED
        }


def _target(url):
    parts = urlsplit(url)
    return url.removeprefix(f"{parts.scheme}://{parts.netloc}")


@pytest.fixture
def state(tmp_path):
    return tmp_path / "not" / "yet" / "there"


@pytest.fixture
def crawl(state):
    """Crawl with no delay, and tell the reading that it has been stored."""

    def run(url, options=None, progress=no_progress, **settings):
        settings = CrawlOptions(**{"delay": 0, **settings})
        with read_crawl(url, options or SourceOptions(), settings, state, progress) as reading:
            crawled = Crawled(reading)
            if reading.finish:
                reading.finish()
        return crawled

    return run
