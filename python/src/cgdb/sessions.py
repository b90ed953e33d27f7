"""The connections of one Database: one for each thread and each watch, and one that keeps the database held."""

import os
import threading
import weakref
from typing import Any

from . import errors, process
from .connection import Connection

_GONE = (OSError, errors.ConnectionLost)


class Sessions:
    def __init__(self, folder: str | None, limits: dict[str, Any]) -> None:
        self.closed = False
        self._limits = limits
        self._reset()
        self._hold(folder, *(["--existing"] if limits["readOnly"] and folder else []))
        _all.add(self)

    def _reset(self) -> None:
        self._lock = threading.RLock()
        self._threads = threading.local()
        self._connections: weakref.WeakSet[Connection] = weakref.WeakSet()

    def _hold(self, folder: str | None, *flags: str) -> None:
        memory = self._limits["memory"]  # becomes the budget of a process that has to be started
        with process.hold(folder, *flags, *([f"--memory={memory}"] if memory > 0 else [])) as self.address:
            self._anchor = Connection(self.address.socket, self._limits)

    def own(self) -> Connection:
        """The calling thread's connection. One that has ended is replaced, unless a transaction ended with it."""
        connection: Connection | None = getattr(self._threads, "connection", None)
        if connection is not None:
            connection.notice_hang_up()
        if connection is None or connection.closed and (self.closed or not connection.in_transaction):
            connection = self._threads.connection = self.open()
        return connection

    def open(self) -> Connection:
        with self._lock:
            if self.closed:
                raise errors.TransactionError("the database is closed")
            try:
                connection = self._connect()
            except _GONE:
                try:
                    connection = self._stand_in()
                except _GONE:  # the stand-in gave way at once, so the holder is back
                    connection = self._stand_in()
            self._connections.add(connection)
            return connection

    def _connect(self) -> Connection:
        if self._anchor.closed:
            self._anchor = Connection(self.address.socket, self._limits)
        return Connection(self.address.socket, self._limits)

    def _stand_in(self) -> Connection:
        """Finds the next holder, or starts one that gives way to it."""
        self._anchor.close()
        self._hold(self.address.folder, "--stand-in")
        return self._connect()

    def close(self) -> None:
        with self._lock:
            self.closed = True
            for connection in [*self._connections, self._anchor]:
                connection.close()


_all: weakref.WeakSet[Sessions] = weakref.WeakSet()


def _after_fork() -> None:
    for sessions in _all:
        sessions._reset()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
