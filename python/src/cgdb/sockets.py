"""Connects to a local socket, and reads it in a way that Ctrl-C can interrupt."""

import os
import select
import socket
import struct
import sys
import tempfile
from contextlib import ExitStack

from . import errors

_PIECE_BYTES = 1 << 16
_LONGEST_ADDRESS = 103


def dial(path: str) -> socket.socket:
    """A path that is too long for an address is reached through a link."""
    if len(os.fsencode(path)) <= _LONGEST_ADDRESS:
        return _connect(path)
    with tempfile.TemporaryDirectory(prefix="cgdb-", dir=None if sys.platform == "win32" else "/tmp") as temporary:
        folder, name = os.path.split(path)
        link = os.path.join(temporary, "db")
        os.symlink(folder, link, target_is_directory=True)
        return _connect(os.path.join(link, name))


def _connect(path: str) -> socket.socket:
    with ExitStack() as on_failure:
        if sys.platform == "win32":  # which has such sockets, though Python cannot spell their addresses there
            import ctypes

            unix = 1
            dialled = on_failure.enter_context(socket.socket(unix))
            address = struct.pack("H108s", unix, path.encode())
            if ctypes.windll.ws2_32.connect(ctypes.c_size_t(dialled.fileno()), address, len(address)):
                raise ConnectionRefusedError(path)
        else:
            dialled = on_failure.enter_context(socket.socket(socket.AF_UNIX))
            dialled.connect(path)
        dialled.settimeout(None)  # whatever the program's default is
        if sys.platform == "linux":
            _, user, _ = struct.unpack("iII", dialled.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12))
            if user != os.geteuid():
                raise errors.DatabaseInUse(f"another user's process listens at {path}")
        on_failure.pop_all()
    return dialled


class Receiver:
    """Waits apart from reading. A read goes on through a signal once a library such as Polars has set its own handler,
    and loses what it took if the signal comes just after it."""

    def __init__(self, source: socket.socket) -> None:
        self._source = source
        self._buffer, self._taken = b"", 0

    def is_ready(self, seconds: float = 0) -> bool:
        """Whether there are bytes, or their end, within so many seconds."""
        if self._taken < len(self._buffer):
            return True
        if sys.platform == "win32":
            return bool(select.select([self._source], [], [], seconds)[0])
        poller = select.poll()  # which takes a descriptor of any number
        poller.register(self._source, select.POLLIN)
        return bool(poller.poll(seconds * 1000))

    def wait(self) -> None:
        """Waits in short turns, since a signal ends no wait on Windows, nor one in another thread than the signal's."""
        while not self.is_ready(0.1):
            pass

    def read(self, size: int) -> bytes:
        """Gives fewer bytes only at the end."""
        if self._taken == len(self._buffer) and size:
            self._buffer, self._taken = self._source.recv(_PIECE_BYTES), 0
        pieces = [self._buffer[self._taken : self._taken + size]]
        self._taken += len(pieces[0])
        while pieces[-1] and (size := size - len(pieces[-1])):
            pieces.append(self._source.recv(size))
        return b"".join(pieces)
