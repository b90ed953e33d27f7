"""One timed job on a pandas frame, for suites/python.py: frames.py JOB GRAPH DATABASE. It prints its figures as JSON."""

import json
import sys
import time
from collections.abc import Callable

import cgdb
import graspologic_native
import igraph
import pandas as pd

CAP = 10
LABELS = "MATCH (n) RETURN n.id AS id, n.community AS community"


def store(frame: pd.DataFrame, path: str) -> dict:
    start = time.perf_counter()
    with cgdb.connect(path) as db:
        db.import_edges(frame)
        db.query("CALL leiden.write('community')")
        labels = db.query(LABELS).df()
    return {"seconds": time.perf_counter() - start, "nodes": len(labels)}


def look_up(frame: pd.DataFrame, path: str) -> dict:
    ids = frame.source.sample(5000, replace=True, random_state=1).tolist()
    with cgdb.connect(path) as db:
        start = time.perf_counter()
        for node in ids:
            [_] = db.query("MATCH (n:Node {id: $id}) RETURN n.community", {"id": node})
        return {"seconds": (time.perf_counter() - start) / len(ids)}


def igraph_leiden(frame: pd.DataFrame) -> dict:
    graph = igraph.Graph.DataFrame(frame, directed=False)
    return dict(enumerate(graph.community_leiden("modularity", weights="weight" if "weight" in frame else None).membership))


def graspologic_leiden(frame: pd.DataFrame) -> dict:
    weights = frame.weight.astype(float).tolist() if "weight" in frame else [1.0] * len(frame)
    edges = list(zip(map(str, frame.source.tolist()), map(str, frame.target.tolist()), weights))
    rows = graspologic_native.hierarchical_leiden(edges, max_cluster_size=CAP, seed=1)
    return {int(row.node): row.cluster for row in rows if row.is_final_cluster}


CLUSTERERS: dict[str, Callable[[pd.DataFrame], dict]] = {
    "cgdb": lambda frame: cgdb.cluster(frame, "leiden"),
    "igraph": igraph_leiden,
    "cgdb-capped": lambda frame: cgdb.cluster(frame, "leiden", maxCommunitySize=CAP),
    "graspologic-native": graspologic_leiden,
}


def cluster(frame: pd.DataFrame, name: str) -> dict:
    start = time.perf_counter()
    labels = CLUSTERERS[name](frame)
    seconds = time.perf_counter() - start
    membership, _ = pd.factorize(pd.Series(labels).sort_index())
    modularity = igraph.Graph.DataFrame(frame, directed=False).modularity(membership.tolist(), "weight" if "weight" in frame else None)
    return {"seconds": seconds, "modularity": modularity, "largest": int(pd.Series(membership).value_counts().max())}


def main() -> None:
    job, graph, path = sys.argv[1:]
    frame = pd.read_csv(graph, sep=" ", header=None, engine="pyarrow")
    frame.columns = ["source", "target", "weight"][: frame.shape[1]]
    jobs = {"store": store, "look-up": look_up}
    print(json.dumps(jobs[job](frame, path) if job in jobs else cluster(frame, job)))


if __name__ == "__main__":
    main()
