"""Opening, transactions, files, pictures and watches."""

import doctest
import re
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from pathlib import Path

import networkx as nx
import pytest

import cgdb
from cgdb.process import BINARY

ENDLESS = "UNWIND range(1, 100000) AS a UNWIND range(1, 100000) AS b RETURN sum(a % b)"


def test_data_lasts_and_read_only_refuses_writes(tmp_path):
    path = tmp_path / "-é a.db"
    with pytest.raises(cgdb.Error):
        cgdb.connect(path, read_only=True)
    assert not path.exists()
    with cgdb.connect(path) as db:
        db.query("CREATE (:A)")
    with pytest.raises(cgdb.TransactionError, match="closed"):
        db.query("RETURN 1")
    with cgdb.connect(path.rename(tmp_path / "moved.db"), read_only=True) as db:
        assert db.schema() == cgdb.Schema(nodes=1, labels=["A"])
        db.check()
        with pytest.raises(cgdb.ReadOnlyError):
            db.query("CREATE ()")


def test_a_folder_of_other_files_is_refused(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(cgdb.FormatError):
        cgdb.connect(tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]


def test_limits():
    with cgdb.connect(timeout=0.05) as db, pytest.raises(cgdb.LimitExceeded):
        db.query(ENDLESS)
    with cgdb.connect(memory=1 << 20) as db, pytest.raises(cgdb.LimitExceeded):
        db.query("UNWIND range(1, 1000000) AS i RETURN size(collect(toString(i)))")


def test_a_transaction_commits_or_rolls_back_whole(fresh, triangles):
    with pytest.raises(ZeroDivisionError), fresh.transaction() as tx:
        tx.import_edges(triangles)
        fresh.query("CREATE ()")
        with pytest.raises(cgdb.TransactionError, match="already open"):
            fresh.transaction()
        with ThreadPoolExecutor(1) as other:
            assert (tx.schema().nodes, other.submit(fresh.schema).result().nodes) == (7, 0)
        raise ZeroDivisionError
    with fresh.transaction() as tx:
        tx.query("CREATE ()")
    with pytest.raises(cgdb.TransactionError, match="ended"):
        tx.query("CREATE ()")
    with fresh.transaction(read_only=True) as tx, pytest.raises(cgdb.ReadOnlyError):
        tx.query("CREATE ()")
    assert fresh.schema().nodes == 1


def test_threads_get_their_own_answers(fresh):
    fresh.query("CREATE (:Counter {n: 0})")

    def work(i):
        with fresh.transaction() as tx:
            tx.query("MATCH (c) SET c.n = $n + 1", n=tx.query("MATCH (c) RETURN c.n").value())
        return fresh.query("RETURN $i", i=i).value()

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(work, range(100))) == list(range(100))
    assert fresh.query("MATCH (c) RETURN c.n").value() == 100


def test_close_stops_another_threads_statement(fresh):
    threading.Timer(0.1, fresh.close).start()
    with pytest.raises(cgdb.Error):
        fresh.query(ENDLESS)


def test_load_reads_only_the_folder_that_was_given(tmp_path, fresh):
    (tmp_path / "in").mkdir()
    for name in ("in/a.csv", "secret.csv"):
        (tmp_path / name).write_text("n\n1\n2\n")
    load = "LOAD FROM $path AS row RETURN sum(row.n)"
    with pytest.raises(cgdb.InputError, match="files="):
        fresh.query(load, path=str(tmp_path / "in/a.csv"))
    with cgdb.connect(fresh.path, files=tmp_path / "in") as db:
        assert db.query(load, path="a.csv").value() == 3
        for path in ("../secret.csv", str(tmp_path / "secret.csv")):
            with pytest.raises(cgdb.InputError, match="outside"):
                db.query(load, path=path)


def test_exports_and_pictures_take_a_view(tmp_path, fresh):
    fresh.query("UNWIND range(1, 5) AS i CREATE (:A {id: i})-[:PAID {at: localdatetime({year: 2024, month: i}), amount: i}]->(:B {id: -i})")
    window = {"property": "at", "from": datetime(2024, 2, 1), "to": datetime(2024, 5, 1)}  # noqa: DTZ001
    view = {"relationship_types": "PAID", "window": window, "weight": "amount", "min_weight": 2.5}
    assert fresh.export(tmp_path / "part.graphml", **view).relationships == 2
    assert "10 nodes · 2 edges" in fresh.draw(format="svg", **view)._repr_svg_()
    with pytest.raises(cgdb.ArgumentError, match="no 'form'"):
        fresh.export(tmp_path / "part.graphml", window={"property": "at", "form": 1})


def test_files_are_relative_to_the_callers_folder(tmp_path, monkeypatch, fresh, triangles):
    monkeypatch.chdir(tmp_path)
    triangles.to_csv("edges.csv", index=False)
    assert fresh.import_edges("edges.csv").relationships == 7
    assert fresh.export("graph.graphml").paths == ["graph.graphml"]
    assert set(nx.read_graphml("graph.graphml").edges()) == set(zip(triangles.source, triangles.target))
    fresh.backup(Path("saved.backup"))
    subprocess.run([BINARY, "restore", "saved.backup", "copy.db"], check=True)
    with cgdb.connect("copy.db") as copy:
        assert copy.schema() == fresh.schema()
    with pytest.raises(cgdb.InputError, match="absent.csv"):
        fresh.import_edges(["edges.csv", "absent.csv"])


def test_pictures(tmp_path, db, triangles):
    db.import_edges(triangles)
    db.query("CALL leiden.write('community')")
    frame = db.draw(title='"><script>alert(1)</script>')._repr_html_()
    assert frame.startswith("<iframe sandbox") and "<script" not in frame and frame.count('"') == 6
    assert "<svg" in db.draw(format="svg", by="community", community=0)._repr_svg_()
    db.draw(tmp_path / "a.png", width=300)
    assert (tmp_path / "a.png").read_bytes() == db.draw(format="png", width=300)._repr_png_()


def test_a_watch_starts_when_it_is_made_and_ends_when_closed(fresh, triangles):
    fresh.import_edges(triangles)
    fresh.query("CALL components.write('ring', {live: true})")
    with fresh.watch("ring") as watch:
        fresh.query("MATCH (a {id: 'a'}) CREATE (a)-[:EDGE]->(:Node {id: date('2024-01-02')})")
        event = next(watch)
        assert (event.kind, event.size, event.last, event.joined[0].id.day) == ("grow", 7, True, 2)
        assert next(fresh.watch("ring", since=1)) == event
        threading.Timer(0.1, watch.close).start()
        assert list(watch) == []
    with pytest.raises(cgdb.Error, match="rnig"):
        fresh.watch("rnig")


def test_the_readme(monkeypatch, capsys):
    monkeypatch.chdir(Path(__file__).parents[2])
    [example] = re.findall(r"(?s)```python\n(.*?)```", Path("README.md").read_text())
    exec(example, {})  # noqa: S102
    assert "[77 rows x 2 columns]" in capsys.readouterr().out


def test_the_guide(tmp_path, monkeypatch):
    guide = Path(__file__).parents[2] / "docs/python.md"
    monkeypatch.chdir(tmp_path)
    examples = doctest.DocTestParser().get_doctest(re.sub(r"(?m)^```.*", "", guide.read_text()), {}, guide.name, str(guide), 0)
    failed, tried = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE).run(examples)
    assert failed == 0 and tried > 20


def test_a_watch_since_0_gives_every_event(fresh):
    fresh.query("CREATE ()")
    fresh.query("CALL components.write('c', {live: true})")
    fresh.query("CREATE ()")
    watch = fresh.watch("c", since=0)
    fresh.query("CREATE ()")
    assert next(watch).version == 2


def test_an_event_from_the_first_release_has_no_time():
    assert cgdb.events._event({"Version": 2, "Kind": "birth"}).time is None


def test_the_recipe_for_graphrag(fresh):
    import networkx as nx
    import pandas as pd

    [code] = re.findall(r"(?s)```python\n(.*?)```", (Path(__file__).parents[2] / "docs/recipes.md").read_text())
    exec(code, recipe := {})  # noqa: S102
    links = nx.to_pandas_edgelist(nx.les_miserables_graph())
    later = (links.source == "Woman2") | (links.target == "Woman2")
    for batch in links[~later], links[later]:
        titles = sorted({*batch.source, *batch.target})
        recipe["add"](fresh, pd.DataFrame({"id": [f"uuid-{title}" for title in titles], "title": titles}), batch)
        table = recipe["communities"](fresh).set_index("community")
        assert table.index.is_unique
        members = {community: str(sorted(ids)) for community, ids in table.entity_ids.items()}
        assert list(table.stale) == list(table.summary != pd.Series(members))
        assert all(set(row.entity_ids) < set(table.entity_ids[row.parent]) for row in table.itertuples() if row.level > 0)
        assert sum(table["size"][table.parent == -1]) == fresh.query("MATCH (n) RETURN count(*)").value()
        recipe["store"](fresh, {community: members[community] for community in table.index[table.stale]})
    assert 0 < sum(table.stale) < len(table) / 2
