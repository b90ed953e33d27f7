"""Fits graph-tool's models, on one thread and without weights. It is slow, so each answer is kept under $PEERS_DIR.

graph-tool has an environment of its own, in which this file also runs as a program.
"""

import hashlib
import json
import os
import subprocess
import sys
import time
from pathlib import Path


def run(*arguments: str | Path, given: bytes = b"") -> bytes:
    """Runs this file in graph-tool's environment, which it installs on first use."""
    home = Path(os.environ["PEERS_DIR"]) / "graph-tool"
    if not (home / "bin/python").exists():
        subprocess.run(["micromamba", "create", "-y", "-q", "-p", home, "-c", "conda-forge", "graph-tool-base=2.98"], check=True)
    return subprocess.check_output([home / "bin/python", "-W", "ignore", __file__, *arguments], input=given)


def fit(model: str, path: Path) -> dict:
    """The "labels" and processor "seconds" of the model "planted", "blocks" or "directed-blocks" on an edge list."""
    kept = Path(os.environ["PEERS_DIR"]) / "graph-tool-answers" / f"{hashlib.sha256(path.read_bytes()).hexdigest()[:16]}.{model}.json"
    if not kept.exists():
        answer = run("fit", model, path)
        kept.parent.mkdir(exist_ok=True)
        kept.write_bytes(answer)
    return json.loads(kept.read_text())


def lengths(model: str, path: Path, partitions: list[list[int]]) -> list[float]:
    """The description length of each list of labels, in nats."""
    return json.loads(run("lengths", model, path, given=json.dumps(partitions).encode()))


def main(job: str, model: str, path: str) -> None:
    import graph_tool.all as gt
    import numpy as np

    gt.openmp_set_num_threads(1)
    gt.seed_rng(1)
    np.random.seed(1)
    graph = gt.Graph(np.loadtxt(path, ndmin=2)[:, :2].astype(np.int64), directed=model == "directed-blocks")
    kind = gt.PPBlockState if model == "planted" else gt.BlockState
    if job == "lengths":
        partitions = (np.unique(labels, return_inverse=True)[1] for labels in json.load(sys.stdin))
        print(json.dumps([kind(graph, b=graph.new_vp("int", vals=labels)).entropy() for labels in partitions]))
        return
    start = time.process_time()
    state = gt.minimize_blockmodel_dl(graph, state=kind)
    print(json.dumps({"seconds": time.process_time() - start, "labels": state.get_blocks().a.tolist()}))


if __name__ == "__main__":
    main(*sys.argv[1:])
