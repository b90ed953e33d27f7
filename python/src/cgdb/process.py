"""Runs the cgdb command that the wheel holds."""

import json
import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any, NamedTuple

from . import errors

BINARY = os.path.join(os.path.dirname(__file__), "bin", "cgdb.exe" if sys.platform == "win32" else "cgdb")


class Child(NamedTuple):
    input: IO[bytes]
    output: IO[bytes]


@contextmanager
def start(*arguments: str) -> Iterator[Child]:
    """Starts a command that ends with its input, out of reach of the terminal's Ctrl-C."""
    apart: dict[str, Any] = {"start_new_session": True}
    if sys.platform == "win32":
        apart = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW}
    child = subprocess.Popen([BINARY, *arguments], stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, **apart)
    assert child.stdin and child.stdout
    try:
        yield Child(child.stdin, child.stdout)
    finally:
        with suppress(OSError):
            child.stdin.close()
        child.stdout.close()
        threading.Thread(target=child.wait, name="cgdb reaper", daemon=True).start()  # a holder may serve others for long


class Address(NamedTuple):
    folder: str
    socket: str


@contextmanager
def hold(folder: str | None, *flags: str) -> Iterator[Address]:
    """Has some process hold a database, or a temporary one. It stays for this block, and then while it has clients."""
    with start("serve", "--on-demand", *flags, *([folder] if folder else [])) as child:
        line = child.output.readline()
        if not line:
            raise errors.ConnectionLost(f"{BINARY} stopped before it opened the database")
        reply = json.loads(line)
        if "error" in reply:
            raise errors.from_reply(reply["error"])
        yield Address(reply["dir"], reply["socket"])


def main() -> None:
    """Is the cgdb command that pip installs."""
    if sys.platform == "win32":  # where exec does not wait
        sys.exit(subprocess.call([BINARY, *sys.argv[1:]]))
    os.execv(BINARY, ["cgdb", *sys.argv[1:]])
