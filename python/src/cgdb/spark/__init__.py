"""Louvain and Leiden on a Spark frame of edges.

    labels = cgdb.spark.cluster(edges, "leiden")

The cgdb command does all the clustering. One process beside the driver plans the rounds, and another works each
partition of each round (tasks.py). This package gives Spark their messages to shuffle and keep, unread (rounds.py).
loopback.py starts a cluster on this machine.
"""

import json
import logging
import os
from collections.abc import Callable
from contextlib import closing, suppress
from typing import Any, NamedTuple

from pyspark.sql import DataFrame, functions, types

from .. import errors, process, tagged
from .rounds import Rounds

__all__ = ["Progress", "cluster"]

_log = logging.getLogger(__name__)
_FIND: Any = object()


class Progress(NamedTuple):
    """What the rounds up to this one do. Level counts contractions, and the size is that of the level, or 0 until it is known."""

    round: int
    stage: str
    level: int
    nodes: int
    edges: int

    def __str__(self) -> str:
        size = f", {self.nodes:,} nodes and {self.edges:,} edges" if self.nodes else ""
        return f"round {self.round}: {self.stage}, level {self.level}{size}"


def cluster(edges: DataFrame, algorithm: str = "leiden", *, source: str = "src", target: str = "dst", weight: str | None = _FIND,
            progress: Callable[[Progress], object] | None = None, binary: str | os.PathLike[str] = process.BINARY, **options: Any) -> DataFrame:
    """Gives a frame of id and community, with a row for each node. Edges have no direction.

    The weight is the column of that name, if there is one; None ignores it. binary is the cgdb command for the executors,
    if their platform is not the driver's. The options are resolution, objective, randomSeed, finishEdges and partitions.
    """
    if not isinstance(edges, DataFrame) or not hasattr(edges.sparkSession, "sparkContext"):
        raise errors.ArgumentError("the edges must be a frame of a classic Spark session, and not of Spark Connect or another library")
    if weight is _FIND:
        weight = next((name for name in edges.columns if name.lower() == "weight"), None)
    request = {"algorithm": str(algorithm), "options": tagged.encode(options), "cores": edges.sparkSession.sparkContext.defaultParallelism}
    names = {"source": source, "target": target, "weight": weight or ""}
    with process.start("spark-driver") as planner, closing(Rounds(_select(edges, source, target, weight), names, os.fspath(binary))) as rounds:
        job = _ask(planner, request)
        while "done" not in job:
            state = Progress(**job["progress"])
            _log.info("%s", state)
            if progress:
                progress(state)
            job = _ask(planner, rounds.run(job, f"cgdb {algorithm}, {state}"))
        return rounds.labels()


def _ask(planner: process.Child, question: object) -> dict[str, Any]:
    with suppress(BrokenPipeError):
        planner.input.write(json.dumps(question).encode() + b"\n")
        planner.input.flush()
    line = planner.output.readline()
    if not line:
        raise errors.ConnectionLost(f"{process.BINARY} stopped while it planned the rounds")
    reply: dict[str, Any] = json.loads(line)
    if "error" in reply:
        raise errors.from_reply(reply["error"])
    return reply


def _select(edges: DataFrame, source: str, target: str, weight: str | None) -> DataFrame:
    """Gives the ends, both as long or both as string, and perhaps the weight, as long, double or string."""
    names = {"source": source, "target": target} | ({"weight": weight} if weight else {})
    fields = {role: _field(edges, role, name) for role, name in names.items()}
    for role in "source", "target":
        if not isinstance(kind := fields[role].dataType, types.IntegralType | types.StringType):
            raise errors.InputError(f"the {role} column {fields[role].name} has the type {kind.simpleString()}, but ids must be integers or text",
                                    "cast it to long or string")
    ids = "long" if all(isinstance(fields[role].dataType, types.IntegralType) for role in ("source", "target")) else "string"
    casts = {"source": ids, "target": ids}
    if weight:
        kind = fields["weight"].dataType
        casts["weight"] = "long" if isinstance(kind, types.IntegralType) else "double" if isinstance(kind, types.NumericType) else "string"
    return edges.select(*(functions.col("`" + fields[role].name.replace("`", "``") + "`").cast(cast).alias(role) for role, cast in casts.items()))


def _field(edges: DataFrame, role: str, name: str) -> types.StructField:
    """Finds a column as Spark does, in any letter case."""
    fields = edges.schema.fields
    found = [field for field in fields if field.name == name] or [field for field in fields if field.name.lower() == name.lower()]
    if not found:
        raise errors.InputError(f"there is no column named {name}", f"the columns are {', '.join(edges.columns)}; choose one with {role}=")
    return found[0]
