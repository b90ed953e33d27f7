"""A clustering's events, as they commit."""

from collections import deque
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Self

from . import errors
from .sessions import Sessions


@dataclass(frozen=True)
class Member:
    """A node that joined or left. before and after are all its communities, or None while it is not in the clustering."""

    node: int
    id: Any
    before: list[int] | None
    after: list[int] | None


@dataclass(frozen=True)
class Event:
    """One thing that happened to a community. Once an event marked last is handled, its version is the one to resume from."""

    version: int
    time: datetime | None  # release 0.1.0 stored none
    kind: str
    community: int
    others: list[int]
    size: int
    size_before: int
    joined: list[Member]
    left: list[Member]
    last: bool


def _event(e: dict[str, Any]) -> Event:
    """The holder leaves out what is zero or empty."""
    joined, left = ([Member(m.get("Node", 0), m.get("ID"), m.get("Before"), m.get("After")) for m in e.get(key, [])] for key in ("Joined", "Left"))
    time = datetime.fromisoformat(e["Time"]) if "Time" in e else None
    return Event(e["Version"], time, e["Kind"], e.get("Community", 0), e.get("Others", []),
                 e.get("Size", 0), e.get("SizeBefore", 0), joined, left, e.get("Last", False))


class Watch:
    """An iterator that waits for the next event. It ends when it or its database is closed, from any thread."""

    def __init__(self, sessions: Sessions, property: str, since: int, keep: object) -> None:
        self._database = keep  # which would close if it were collected
        self._sessions, self._property = sessions, property
        self._closed = False
        self._pending: deque[Event] = deque()
        self._connection = sessions.open()
        self._fetch({"since": since})

    def _fetch(self, place: dict[str, Any]) -> None:
        found = self._connection.request({"op": "events", "property": self._property, **place}).end["value"]
        self._pending, self._cursor = deque(map(_event, found.get("events") or [])), found["cursor"]

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Event:
        while not self._closed and not self._sessions.closed:
            if self._pending:
                return self._pending.popleft()
            if self._connection.closed:
                self._connection = self._sessions.open()
            try:
                self._fetch({"cursor": self._cursor})
            except errors.ConnectionLost:
                self._connection.close()  # the cursor is as good with the next holder
            except errors.Error:
                if not self._closed and not self._sessions.closed:
                    raise
        raise StopIteration

    def close(self) -> None:
        self._closed = True
        self._connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
