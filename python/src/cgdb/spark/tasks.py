"""What runs on the executors. It travels with each task, so they need pyarrow and not this package."""

import json
import subprocess
import sys
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import chain
from typing import IO, Any
from zipimport import zipimporter

import pyarrow as pa
from pyspark import SparkFiles

# A message is an address and a body. The address is a partition, or one of these.
Message = tuple[int, bytes]
KEPT, DRIVER = -1, -2


def run(binary: str, order: dict[str, Any], batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    """Passes batches through the cgdb command, unless there are none."""
    batches = iter(batches)
    if (first := next(batches, None)) is None:
        return
    pipe = subprocess.PIPE
    with subprocess.Popen([SparkFiles.get(binary), "spark-task"], stdin=pipe, stdout=pipe, stderr=pipe) as child, ThreadPoolExecutor(2) as threads:
        assert child.stdin and child.stdout and child.stderr
        feeding = threads.submit(_feed, child.stdin, order, first.schema, chain([first], batches))
        complaint = threads.submit(child.stderr.read)
        try:
            if child.stdout.peek():  # type: ignore[attr-defined]  # it is buffered
                yield from pa.ipc.open_stream(child.stdout)
        except BaseException:
            child.kill()
            raise
        feeding.result()
        if child.wait() != 0:
            raise RuntimeError(f"cgdb ended with status {child.returncode}: {complaint.result().decode(errors='replace')}")
    _forget_archives()


def _forget_archives() -> None:
    """Before each task, Spark has every cached importer read its archive again, which takes longer than a small round."""
    for path, importer in list(sys.path_importer_cache.items()):
        if isinstance(importer, zipimporter):
            del sys.path_importer_cache[path]


def _feed(pipe: IO[bytes], order: dict[str, Any], schema: pa.Schema, batches: Iterable[pa.RecordBatch]) -> None:
    with suppress(BrokenPipeError), pipe:  # the command stops reading at a bad edge, or says why it failed
        pipe.write(json.dumps(order).encode() + b"\n")
        with pa.ipc.new_stream(pipe, schema) as stream:
            for batch in batches:
                stream.write_batch(batch)


def work(binary: str, round: dict[str, Any], shard: int, messages: Iterable[Message]) -> Iterator[Message]:
    for batch in run(binary, {"round": round, "shard": shard}, _batches(body for to, body in messages if to != DRIVER)):
        yield from zip(batch["to"].to_pylist(), batch["body"].to_pylist())


def _batches(bodies: Iterable[bytes]) -> Iterator[pa.RecordBatch]:
    """Gives at least one, since a shard with nothing to read may still have something to say."""
    batch_bytes = 1 << 20
    held, size = [], 0
    for body in bodies:
        held.append(body)
        size += len(body)
        if size >= batch_bytes:
            yield pa.record_batch({"body": pa.array(held, pa.binary())})
            held, size = [], 0
    yield pa.record_batch({"body": pa.array(held, pa.binary())})


def unpack(rows: Iterable[Any]) -> Iterator[Message]:
    return ((row.to, bytes(row.body)) for row in rows)


def is_kept(message: Message) -> bool:
    return message[0] == KEPT


def mail(messages: Iterable[Message]) -> Iterator[Message]:
    return (message for message in messages if not is_kept(message))


def partition_of(to: int) -> int:
    """Reports travel with the mail of the first partition."""
    return max(to, 0)


def reports(messages: Iterable[Message]) -> Iterator[bytes]:
    return (body for to, body in messages if to == DRIVER)
