"""What statements, imports and exports tell of their work."""

import re
from dataclasses import dataclass, field, fields
from typing import Any, Self


class _Reported:
    @classmethod
    def _from_reply(cls, reply: dict[str, Any], **more: Any) -> Self:
        """Takes the members of a Go struct that the class has, under Python's spelling."""
        names = {f.name for f in fields(cls)}  # type: ignore[arg-type]
        given = {re.sub(r"(?<=.)(?=[A-Z])", "_", key).lower(): item for key, item in reply.items() if item is not None}
        return cls(**{key: item for key, item in given.items() if key in names} | more)


@dataclass(frozen=True)
class Counters(_Reported):
    """What a statement changed."""

    nodes_created: int = 0
    nodes_deleted: int = 0
    relationships_created: int = 0
    relationships_deleted: int = 0
    properties_set: int = 0
    labels_added: int = 0
    labels_removed: int = 0
    indexes_added: int = 0
    indexes_removed: int = 0

    def __repr__(self) -> str:
        return f"Counters({', '.join(f'{name}={count}' for name, count in vars(self).items() if count)})"


@dataclass(frozen=True, repr=False)
class _Summary(_Reported):
    text: str
    nodes: int = 0
    relationships: int = 0

    def __repr__(self) -> str:
        return self.text


@dataclass(frozen=True, repr=False)
class ImportSummary(_Summary):
    """What an import did. nodes and relationships count those created, and text tells how the columns were read."""

    existing_nodes: int = 0
    loops: int = 0
    repeats: int = 0
    stored_repeats: int = 0
    updated_nodes: int = 0
    updated_relationships: int = 0
    unchanged_relationships: int = 0
    skipped_rows: int = 0


@dataclass(frozen=True, repr=False)
class ExportSummary(_Summary):
    """What an export wrote."""

    paths: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Schema(_Reported):
    """An outline of a database."""

    nodes: int = 0
    relationships: int = 0
    labels: list[str] = field(default_factory=list)
    types: list[str] = field(default_factory=list)
    properties: list[str] = field(default_factory=list)
    clusterings: list[str] = field(default_factory=list)
