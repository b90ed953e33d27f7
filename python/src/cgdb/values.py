"""The values that Python has no type for."""

from dataclasses import dataclass, field
from datetime import datetime, time
from typing import Any


class _Properties:
    properties: dict[str, Any]

    def __getitem__(self, key: str) -> Any:
        return self.properties[key]

    def __contains__(self, key: str) -> bool:
        return key in self.properties

    def get(self, key: str, default: Any = None) -> Any:
        return self.properties.get(key, default)


@dataclass(frozen=True)
class Node(_Properties):
    """A copy of a node. node.id is what id() gives, and node["id"] is the property of that name."""

    id: int
    labels: list[str] = field(hash=False)
    properties: dict[str, Any] = field(hash=False)


@dataclass(frozen=True)
class Relationship(_Properties):
    """A copy of a relationship. Its source and target are each a Node's id."""

    id: int
    source: int
    target: int
    type: str
    properties: dict[str, Any] = field(hash=False)


@dataclass(frozen=True)
class Path:
    """A copy of a path. The relationship at i joins the nodes at i and i + 1, in either direction."""

    nodes: tuple[Node, ...]
    relationships: tuple[Relationship, ...]


@dataclass(frozen=True)
class Duration:
    """An amount of time in parts that do not convert into each other. One that a timedelta can hold comes as that."""

    months: int = 0
    days: int = 0
    seconds: int = 0
    nanoseconds: int = 0


class FineDatetime(datetime):
    """A datetime that remembers its nanoseconds, as pandas' does, so that as a parameter it finds the stored one."""

    nanosecond = 0


class FineTime(time):
    """The same for a time of day."""

    nanosecond = 0
