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


def fit(model: str, path: Path) -> dict:
    """The "labels" and processor "seconds" of the model "planted" or "blocks" on an edge list."""
    peers = Path(os.environ["PEERS_DIR"])
    kept = peers / "graph-tool-answers" / f"{hashlib.sha256(path.read_bytes()).hexdigest()[:16]}.{model}.json"
    if not kept.exists():
        python = peers / "graph-tool/bin/python"
        if not python.exists():
            subprocess.run(["micromamba", "create", "-y", "-q", "-p", peers / "graph-tool", "-c", "conda-forge", "graph-tool-base=2.98"], check=True)
        answer = subprocess.check_output([python, "-W", "ignore", __file__, model, path])
        kept.parent.mkdir(exist_ok=True)
        kept.write_bytes(answer)
    return json.loads(kept.read_text())


def main(model: str, path: str) -> None:
    import graph_tool.all as gt
    import numpy as np

    gt.openmp_set_num_threads(1)
    gt.seed_rng(1)
    np.random.seed(1)
    graph = gt.Graph(np.loadtxt(path, ndmin=2)[:, :2].astype(np.int64), directed=False)
    start = time.process_time()
    state = gt.minimize_blockmodel_dl(graph, state={"planted": gt.PPBlockState, "blocks": gt.BlockState}[model])
    print(json.dumps({"seconds": time.process_time() - start, "labels": state.get_blocks().a.tolist()}))


if __name__ == "__main__":
    main(*sys.argv[1:])
