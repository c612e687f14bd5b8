"""What only a server brings: several writers, routing, and connections that break."""

import itertools
import logging
import re
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

import logosdb
from logosdb import LogosError
from logosdb.store.copies import replacement
from logosdb.store.neo4j.locks import Locks
from logosdb.store.store import Store
from tests.faults import trials
from tests.faults.relay import Relay
from tests.faults.scene import LARGE, Scene
from tests.support import ROOT, neo4j_driver, neo4j_session

pytestmark = pytest.mark.filterwarnings("ignore:Neo4j is not available")


@pytest.mark.long
def test_four_workers_start_on_a_server_with_no_constraints(neo4j_url, tmp_path):
    with neo4j_session(neo4j_url) as session:
        for name in session.run("SHOW CONSTRAINTS YIELD name").value():
            if name.startswith("logos_"):
                session.run(f"DROP CONSTRAINT {name}").consume()
    assert trials.workers(neo4j_url.replace("bolt:", "neo4j:"), tmp_path, sites_each=2)["right"]


def test_with_routing_reads_go_as_reads(neo4j_url, caplog):
    with logosdb.open(neo4j_url.replace("bolt:", "neo4j:")) as db:
        site = db.ingest(ROOT / "examples/hotels")
        with caplog.at_level(logging.DEBUG, "neo4j"):
            assert db.query("MATCH (p:Page) RETURN count(p) AS n") == [{"n": len(site.pages())}]
            assert list(site.links()) and db.stats() and db.sites()
    messages = [message for message in caplog.messages if re.search("C: (BEGIN|RUN)", message)]
    starts = [message for message in messages if not message.endswith(" {}")]
    assert len(starts) > 10
    assert [message for message in starts if "'mode': 'r'" not in message] == []


@pytest.mark.parametrize("moment", ["before", "after"])
@pytest.mark.long
def test_an_ingest_outlasts_a_break_at_each_commit(neo4j_url, tmp_path, moment):
    server_scene = Scene(neo4j_url, tmp_path, LARGE)
    moments = itertools.cycle([None, moment] if moment == "before" else [moment])
    with (
        closing(Relay(server_scene.location, moments.__next__)) as relay,
        logosdb.open(relay.url) as db,
    ):
        server_scene.replace(db, 0)
    assert relay.cuts > 10
    assert server_scene.check() == "new"
    server_scene.check_no_litter()


@pytest.mark.parametrize("stage", ["Storing links", "Storing DOM subgraphs"])
def test_a_writer_that_lost_its_lock_publishes_nothing(server_scene, stage):
    def lose_the_lock(now, done, total):
        if now == stage and done == total:
            relay.cut()
            with logosdb.open(server_scene.location) as other:
                server_scene.replace(other, 1)  # deletes the first writer's hidden copy

    with (
        closing(Relay(server_scene.location)) as relay,
        logosdb.open(relay.url, progress=lose_the_lock) as db,
        pytest.raises(LogosError, match="another process took over the site"),
    ):
        server_scene.replace(db, 0)
    assert server_scene.check() == "old"
    server_scene.check_no_litter()


def test_a_users_write_whose_answer_was_lost_is_not_made_twice(server_scene):
    moments = iter([None, "after"])  # the first commit only notes that a user writes
    with (
        closing(Relay(server_scene.location, lambda: next(moments, None))) as relay,
        logosdb.open(relay.url) as db,
    ):
        with pytest.raises(LogosError, match="either whole or not at all"):
            db.query("CREATE (:Counted)", write=True)
        relay.cut()
        with neo4j_session(server_scene.location) as session:
            assert session.run("MATCH (n:Counted) RETURN count(n)").value() == [1]


def test_a_users_write_that_waits_for_a_switch_reaches_the_new_copy(server_scene, monkeypatch):
    def write():
        with logosdb.open(server_scene.location) as db:
            db.query("MATCH (p:Page {site: 's', path: '2.html'}) SET p.late = 1", write=True)

    def attach(*arguments, attach=replacement.attach, **options):
        if user.ident is None:  # a switch that meets a conflict is tried again
            user.start()
        blocked = "SHOW TRANSACTIONS YIELD status WHERE status STARTS WITH 'Blocked' RETURN 1"
        with neo4j_session(server_scene.location) as session:
            while user.is_alive() and not session.run(blocked).value():
                time.sleep(0.05)
        return attach(*arguments, **options)

    user = threading.Thread(target=write)
    monkeypatch.setattr(replacement, "attach", attach)
    with logosdb.open(server_scene.location) as db:
        server_scene.replace(db, 0)
        user.join()
        assert db.query("MATCH (p:Page) WHERE p.late = 1 RETURN p.title") == [{"p.title": "v0"}]


def test_readers_wait_for_a_slow_commit_and_not_for_a_dead_writer(server_scene):
    writer = Store(server_scene.location)
    reader = threading.Thread(target=server_scene.check)
    with closing(writer.engine), writer.writing("s"):
        writer.run("MATCH (s:LogosSwitch) SET s.since = 0")
        reader.start()
        reader.join(2)
        assert reader.is_alive()
    reader.join(60)
    assert not reader.is_alive()


def test_a_commit_in_flight_is_waited_for_and_keeps_its_receipt(neo4j_url):
    def waiting():
        query = "SHOW TRANSACTIONS YIELD status WHERE status STARTS WITH 'Blocked' RETURN status"
        return watcher.run(query).values()

    with (
        neo4j_driver(neo4j_url) as driver,
        driver.session() as session,
        driver.session() as watcher,
        ThreadPoolExecutor(1) as thread,
        (locks := Locks(driver.session, neo4j_url)).holding(7, patience=5),
    ):
        with session.begin_transaction() as transaction:
            locks.fence(transaction, locks.signatures(), receipt=42)
            asked = thread.submit(locks.has_committed, locks.signatures(), 42)
            while not waiting():
                assert not asked.done()
        assert asked.result()
        assert locks.has_committed(locks.signatures(), 42)
        assert not locks.has_committed(locks.signatures(), 43)
