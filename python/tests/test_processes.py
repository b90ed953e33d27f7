"""Sharing, Ctrl-C, kills and forks."""

import os
import random
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

import pandas as pd
import pytest

import cgdb
from cgdb.process import BINARY

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the tests read /proc")

ENDLESS = "UNWIND range(1, 100000) AS a UNWIND range(1, 100000) AS b WITH sum(a % b) AS total CREATE ({total: total})"


def holders(path):
    """The ids of the processes that were started for this test's database."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            words = (process / "cmdline").read_bytes().split(b"\0")
            if b"serve" in words and bytes(path) in words:
                found.append(int(process.name))
    return found


def eventually(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@contextmanager
def client(path, code):
    """Another Python in a terminal of its own, which has run some code and waits for its input to end."""
    script = f"import cgdb, os, sys\ndb = cgdb.connect({str(path)!r})\n{code}\nprint(flush=True)\nsys.stdin.read()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([sys.executable, "-c", script], start_new_session=True, **pipes) as process:
        assert process.stdout.readline()
        yield process


@contextmanager
def interrupted(after):
    previous = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_REAL, after)
            yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)


@pytest.fixture
def path(tmp_path):
    yield tmp_path / "a.db"
    eventually(lambda: not holders(tmp_path / "a.db"))


@pytest.mark.parametrize("ending", [None, signal.SIGINT, signal.SIGKILL])
def test_the_first_client_may_end_first(path, ending):
    with client(path, "db.query('CREATE ()'); db.transaction().query('CREATE ()')") as first, cgdb.connect(path) as db:
        assert holders(path)
        if ending:
            os.killpg(first.pid, ending)
        first.communicate()
        db.query("CREATE ()")
        assert db.schema().nodes == 2


def test_the_second_client_may_end_first(path):
    with cgdb.connect(path) as db:
        with client(path, "db.query('CREATE ()')"):
            assert db.schema().nodes == 1
        db.query("CREATE ()")


def test_the_holder_ends_with_a_client_that_is_killed_in_a_statement(path):
    with client(path, f"print(flush=True); db.query({ENDLESS!r})") as only:
        time.sleep(0.1)
        only.kill()
    eventually(lambda: not holders(path))


def test_a_database_that_is_forgotten_closes(path):
    assert cgdb.connect(path).query("RETURN 1").value() == 1
    eventually(lambda: not holders(path))


def test_ctrl_c_stops_the_statement_and_keeps_the_transaction(fresh):
    with fresh.transaction() as tx:
        tx.query("CREATE ()")
        with interrupted(after=0.2):
            tx.query(ENDLESS)
        tx.query("CREATE ()")
    assert fresh.schema().nodes == 2


def test_ctrl_c_works_under_a_handler_that_restarts_reads(path):
    code = f"""import signal
signal.siginterrupt(signal.SIGINT, False)  # as Polars has it
print(flush=True)
try:
    db.query({ENDLESS!r})
except KeyboardInterrupt:
    raise SystemExit(db.query("RETURN 7").value())"""
    with client(path, code) as only:
        time.sleep(0.3)
        only.send_signal(signal.SIGINT)
        assert only.wait(30) == 7


def test_a_signals_handler_may_close_the_database(path):
    code = f"import signal\nsignal.signal(signal.SIGTERM, lambda *_: db.close())\nprint(flush=True)\ndb.query({ENDLESS!r})"
    with client(path, code) as only:
        time.sleep(0.1)
        only.terminate()
        assert only.wait(30) == 1


def test_ctrl_c_at_any_moment_leaves_right_answers(fresh):
    rows, moments = pd.DataFrame({"i": range(100_000)}), random.Random(1)
    for turn in range(40):
        with interrupted(after=moments.uniform(0.0001, 0.05)):
            while True:
                assert len(fresh.query("UNWIND $rows AS row RETURN row.i", rows=rows[: 100_000 if turn % 2 else 1])) > 0
        assert fresh.query("RETURN $turn", turn=turn).value() == turn


def test_a_lost_transaction_commits_nothing_and_the_database_goes_on(path):
    with cgdb.connect(path) as db:
        db.query("CREATE ()")
        with pytest.raises(cgdb.TransactionError), db.transaction():
            db.query("CREATE ()")
            [holder] = holders(path)
            os.kill(holder, signal.SIGKILL)
            with pytest.raises(cgdb.ConnectionLost):
                db.query("CREATE ()")
            with pytest.raises(cgdb.TransactionError, match="rolled back"):
                db.query("CREATE ()")
        assert db.schema().nodes == 1


def test_a_client_takes_over_from_a_server_that_stops(path):
    with subprocess.Popen([BINARY, "serve", path], stderr=subprocess.PIPE) as server:
        server.stderr.readline()
        db = cgdb.connect(path)
        db.query("CREATE ()")
        db.query("CALL components.write('c', {live: true})")
        watch = db.watch("c")
        server.terminate()
    with db:
        db.query("CREATE ()")
        assert next(watch).kind == "birth"


def test_forked_children_have_sessions_of_their_own(path):
    code = """
for i in range(3):
    if os.fork() == 0:
        if all(db.query('RETURN $v', v=[i, j]).value() == [i, j] for j in range(200)):
            db.query('CREATE ()')
        sys.exit()
assert all(db.query('RETURN $j', j=j).value() == j for j in range(200))
for _ in range(3):
    os.wait()
assert db.schema().nodes == 3
if os.fork() == 0:
    sys.stdin.read()
    sys.exit()"""
    with client(path, code) as parent:
        parent.kill()
        eventually(lambda: not holders(path))  # though an idle child lives on


@pytest.mark.parametrize("watching", [False, True])
def test_a_server_can_start_again_while_a_client_stands_in(path, watching):
    @contextmanager
    def serving():
        with subprocess.Popen([BINARY, "serve", path], stderr=subprocess.PIPE) as server:
            try:
                assert b"sharing" in server.stderr.readline()
                yield server.pid
            finally:
                server.terminate()

    with serving():
        db = cgdb.connect(path)
        db.query("CREATE ()")
        db.query("CALL components.write('c', {live: true})")
        watch = db.watch("c")
    with ThreadPoolExecutor() as pool, db:
        births = pool.submit(lambda: [next(watch).kind for _ in range(4 * watching)])
        for _ in range(2):
            db.query("CREATE ()")
            with serving() as pid:
                db.query("CREATE ()")
                eventually(lambda: holders(path) == [pid])
        assert db.schema().nodes == 5
        assert births.result(30) == ["birth"] * 4 * watching


def test_a_path_may_be_too_long_for_a_sockets_address(tmp_path):
    with cgdb.connect(tmp_path / ("long" * 40) / "a.db") as db, db.transaction() as tx, ThreadPoolExecutor() as pool:
        tx.query("CREATE ()")
        assert pool.submit(db.schema).result().nodes == 0
