"""One session with the process that holds a database. docs/internals/protocol.md describes the frames."""

import json
import os
import socket
import struct
import sys
import threading
import weakref
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, suppress
from typing import IO, Any

from . import errors, process, tagged
from .sockets import Receiver, dial

_PREFIX = struct.Struct("<cII")
_NO_FILES = {"class": "InputError", "message": "LOAD may not read files here", "hint": "give connect a folder as files="}
_spell = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode

Inputs = Mapping[str, Iterator[memoryview]]


class Reply:
    """All that the holder sent for one request."""

    __slots__ = ("columns", "end", "pieces")

    def __init__(self) -> None:
        self.columns: list[str] = []
        self.pieces: list[bytes] = []
        self.end: dict[str, Any] = {}


def _frame(kind: bytes, header: dict[str, Any]) -> bytes:
    text = _spell(header).encode()
    return _PREFIX.pack(kind, len(text), 0) + text


def _read_frame(source: IO[bytes] | Receiver) -> tuple[bytes, bytes, bytes]:
    prefix = source.read(_PREFIX.size)
    if len(prefix) == _PREFIX.size:
        kind, header_size, body_size = _PREFIX.unpack(prefix)
        header, body = source.read(header_size), source.read(body_size)
        if len(header) + len(body) == header_size + body_size:
            return kind, header, body
    raise EOFError("the other process has stopped")


def _join_frame(kind: bytes, header: bytes, body: bytes) -> bytes:
    return _PREFIX.pack(kind, len(header), len(body)) + header + body


class Connection:
    """Runs one request at a time, for any thread."""

    def __init__(self, path: str, limits: dict[str, Any]) -> None:
        self.closed = True
        self.in_transaction = False  # it stays set if the connection ends, so that no later statement commits alone
        self._in_step = True  # no frame is half sent or half read
        self._lock = threading.Lock()
        self._requester: int | None = None  # the thread that holds the lock
        self._max_message = sys.maxsize
        self._socket = dial(path)
        self._reader = Receiver(self._socket)
        self.closed = False
        _open.add(self)
        self._max_message = self.request({"op": "hello", "version": 1, **limits}).end["value"]["maxMessage"]

    def request(self, header: dict[str, Any], inputs: Inputs | None = None, files: Sequence[str] = ()) -> Reply:
        """Sends a request and takes all of its reply. files says what the holder may ask for, in lend-files' flags."""
        frame = _frame(b"Q", header)
        if len(frame) > self._max_message:
            raise errors.LimitExceeded(f"the statement and its parameters take over {self._max_message:,} bytes", "pass a frame")
        with self._lock:
            if self.closed:
                raise errors.TransactionError("the connection has ended, and any transaction on it was rolled back")
            self._in_step = False
            try:
                self._requester = threading.get_ident()
                self._socket.sendall(frame)
                reply = self._receive(inputs or {}, files)
            except BaseException as error:
                self._abandon()
                if isinstance(error, EOFError | ConnectionError):
                    raise errors.ConnectionLost("the database was closed, or the process that held it has stopped") from None
                raise
            finally:
                self._requester = None
        if "error" in reply.end:
            raise errors.from_reply(reply.end["error"])
        return reply

    def _receive(self, inputs: Inputs, files: Sequence[str]) -> Reply:
        reply = Reply()
        lender = None
        with ExitStack() as children:
            while True:
                self._wait()
                kind, header, body = _read_frame(self._reader)
                if kind in b"RO":
                    reply.pieces.append(body)
                elif kind == b"C":
                    reply.columns = tagged.decode(header.decode()).get("columns", [])
                elif kind in b"DE":
                    reply.end = self._finish(header)
                    return reply
                elif kind == b"I":
                    piece = next(inputs.get(json.loads(header)["name"], iter(())), b"")
                    self._socket.sendall(_PREFIX.pack(b"A", 0, len(piece)))
                    self._socket.sendall(piece)
                elif kind == b"F" and not files:
                    self._socket.sendall(_frame(b"E", {"error": _NO_FILES}))
                elif kind == b"F":
                    lender = lender or children.enter_context(process.start("lend-files", *files))
                    lender.input.write(_join_frame(kind, header, body))
                    lender.input.flush()
                    self._socket.sendall(_join_frame(*_read_frame(lender.output)))

    def _wait(self) -> None:
        """Waits for a frame and takes none of it, so that an interruption here leaves the stream in step."""
        self._in_step = True
        self._reader.wait()
        self._in_step = False

    def _finish(self, header: bytes) -> dict[str, Any]:
        end: dict[str, Any] = tagged.decode(header.decode()) if len(header) > len("{}") else {}
        self.in_transaction = end.get("inTransaction", False)
        return end

    def _abandon(self) -> None:
        """Stops an interrupted request. If a frame may have been cut, or the wait is interrupted too, the session ends."""
        try:
            if self._in_step:
                self._socket.sendall(_PREFIX.pack(b"X", 0, 0))
                kind = b""
                while kind not in (b"D", b"E"):
                    self._reader.wait()
                    kind, header, _ = _read_frame(self._reader)
                self._finish(header)
                return
        except (OSError, EOFError):
            pass
        except BaseException:
            self._release()
            raise
        self._leave()

    def notice_hang_up(self) -> None:
        """Closes an idle connection whose holder has gone, so that no request is lost on it."""
        if not self.closed and not self.in_transaction and self._reader.is_ready():
            self.close()

    def close(self) -> None:
        """Returns once the session is rolled back and, if it was the last, the database is closed."""
        if self.closed:
            return
        with suppress(OSError):
            self._socket.shutdown(socket.SHUT_WR)  # which stops another thread's request
        if self._requester != threading.get_ident():  # as it is in a signal's handler
            with self._lock:
                self._leave()

    def _leave(self) -> None:
        try:
            with suppress(OSError):
                self._socket.shutdown(socket.SHUT_WR)
                while self._socket.recv(1 << 16):
                    pass
        finally:
            self._release()

    def _release(self) -> None:
        self.closed = True
        self._socket.close()

    def __del__(self) -> None:
        if not self.closed:
            self._release()

    def _disown(self) -> None:
        """Lets go of the parent's socket after a fork. Another thread may have held the lock."""
        self._lock = threading.Lock()
        if not self.closed:
            self.closed = True
            os.close(self._socket.detach())


_open: weakref.WeakSet[Connection] = weakref.WeakSet()


def _after_fork() -> None:
    for connection in _open:
        connection._disown()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
