#!/usr/bin/env python3
"""Start or stop a Neo4j server on loopback, without Docker. It needs Java and Maven.

    NEO4J_PASSWORD=... scripts/neo4j_server.py start [--port 7687] [--home FOLDER] [--release X]
    scripts/neo4j_server.py stop [--home FOLDER]

`start` prints the server's URL; `--port 0` takes a free one. Neo4j is under the GPL, so it is
fetched by Maven on first use, and is no part of logosdb. Release 5.26 takes Java 17 or 21, and
those of 2026 take Java 21 or 25.
"""

import argparse
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

RELEASE = "5.26.30"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "logosdb"
START_SECONDS = 180
STOP_SECONDS = 120

POM = """<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>logosdb</groupId><artifactId>neo4j-server</artifactId><version>1</version>
  <dependencies><dependency>
    <groupId>org.neo4j</groupId><artifactId>neo4j</artifactId><version>{release}</version>
    <!-- For importing Parquet files. Maven Central lacks the version that some releases name. -->
    <exclusions><exclusion>
      <groupId>blue.strategic.parquet</groupId><artifactId>parquet-floor</artifactId>
    </exclusion></exclusions>
  </dependency></dependencies>
</project>
"""
# One port, on loopback, and nothing that calls out.
SETTINGS = """server.default_listen_address=127.0.0.1
server.bolt.enabled=true
server.bolt.listen_address=127.0.0.1:{port}
server.bolt.advertised_address=127.0.0.1:{port}
server.http.enabled=false
server.https.enabled=false
dbms.usage_report.enabled=false
db.tx_log.rotation.size={log_size}
db.tx_log.rotation.retention_policy=1 files
"""


def fetch_jars(release: str) -> str:
    """The class path, fetched if this is the first time."""
    jars = CACHE / f"neo4j-{release}"
    if not jars.is_dir():
        need("mvn")
        print(f"Fetching Neo4j {release} (about 125 MB) ...", file=sys.stderr)
        CACHE.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=CACHE) as folder:
            Path(folder, "pom.xml").write_text(POM.format(release=release))
            goal = ["mvn", "-q", "-B", "dependency:copy-dependencies", "-DoutputDirectory=lib"]
            subprocess.run(goal, cwd=folder, check=True, stdout=sys.stderr)
            Path(folder, "lib").rename(jars)
    return str(jars / "*")


def need(program: str) -> None:
    if not shutil.which(program):
        sys.exit(f"{program} is not on the PATH. Install it, or use `docker compose up`.")


def free_port(wanted: int) -> int:
    with socket.socket() as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind(("127.0.0.1", wanted))
        except OSError as error:
            sys.exit(f"Cannot use port {wanted}: {error.strerror}. Choose another with --port.")
        return int(probe.getsockname()[1])


def running_server(home: Path) -> int | None:
    """The process id that `start` noted, if that process is still this server."""
    try:
        process_id = int((home / "pid").read_text())
    except (OSError, ValueError):
        return None
    listing = ["ps", "-ww", "-o", "args=", "-p", str(process_id)]
    command = subprocess.run(listing, capture_output=True, text=True).stdout
    return process_id if f"--home-dir={home} " in command else None


def start(home: Path, port: int, heap: str, log_size: str, release: str) -> None:
    password = os.environ.get("NEO4J_PASSWORD", "")
    if len(password) < 8:
        sys.exit("Set NEO4J_PASSWORD to a password of at least 8 characters.")
    if running_server(home):
        sys.exit(f"A server is already running in {home}.")
    need("java")
    port = free_port(port)
    java = ["java", f"-Xmx{heap}", "-cp", fetch_jars(release)]
    (home / "conf").mkdir(parents=True, exist_ok=True)
    settings, entry = SETTINGS.format(port=port, log_size=log_size), "CommunityEntryPoint"
    if not release.startswith("5."):  # the language is the one that Neo4j's own packages set
        settings, entry = f"{settings}db.query.default_language=CYPHER_25\n", "Neo4jCommunity"
    (home / "conf" / "neo4j.conf").write_text(settings)
    environment = os.environ | {"NEO4J_HOME": str(home), "NEO4J_CONF": str(home / "conf")}
    if not (home / "data" / "databases").exists():
        tool = [*java, "org.neo4j.cli.AdminTool", "dbms", "set-initial-password", "--", password]
        if subprocess.run(tool, env=environment, stdout=subprocess.DEVNULL).returncode:
            sys.exit("Neo4j did not take the password.")
    java += [
        f"--add-opens=java.base/{p}=ALL-UNNAMED" for p in ("java.nio", "java.io", "sun.nio.ch")
    ]
    java += [f"org.neo4j.server.{entry}", f"--home-dir={home}"]
    java += [f"--config-dir={home / 'conf'}", "--console-mode"]
    log = home / "console.log"
    with log.open("w") as stream:
        server = subprocess.Popen(
            java,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=stream,
            stderr=stream,
            start_new_session=True,
        )
    (home / "pid").write_text(str(server.pid))
    deadline = time.monotonic() + START_SECONDS
    while "Started." not in log.read_text():
        if server.poll() is not None or time.monotonic() > deadline:
            server.kill()
            sys.exit(f"Neo4j did not start:\n{log.read_text()[-2000:]}")
        time.sleep(0.2)
    print(f"bolt://127.0.0.1:{port}")


def stop(home: Path) -> None:
    if process_id := running_server(home):
        os.kill(process_id, signal.SIGTERM)
        deadline = time.monotonic() + STOP_SECONDS
        while running_server(home):
            if time.monotonic() > deadline:  # on a full disk it never ends by itself
                with suppress(ProcessLookupError):
                    os.kill(process_id, signal.SIGKILL)
            time.sleep(0.2)
    (home / "pid").unlink(missing_ok=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("action", choices=["start", "stop"])
    parser.add_argument("--home", type=Path, default=Path(".neo4j"), help="where its data lives")
    parser.add_argument("--port", type=int, default=7687)
    parser.add_argument("--heap", default="2g", help="Java's memory (default: 2g)")
    parser.add_argument("--log-size", default="64m", help="of a transaction log (default: 64m)")
    parser.add_argument("--release", default=RELEASE, help=f"of Neo4j (default: {RELEASE})")
    arguments = parser.parse_args()
    if arguments.action == "start":
        home = arguments.home.resolve()
        start(home, arguments.port, arguments.heap, arguments.log_size, arguments.release)
    else:
        stop(arguments.home.resolve())


if __name__ == "__main__":
    main()
