"""Databases and transactions."""

import os
import weakref
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import timedelta
from typing import Any, Self, TypeAlias

from . import errors, foreign, frames, tagged
from . import options as flags
from .connection import Connection, Inputs, Reply
from .events import Watch
from .picture import Picture
from .result import Result
from .sessions import Sessions
from .summaries import ExportSummary, ImportSummary, Schema

FilePath: TypeAlias = str | os.PathLike[str]

_ANY_FILE = ["--anywhere"]


def connect(
    path: FilePath | None = None,
    *,
    read_only: bool = False,
    memory: int | None = None,
    timeout: float | timedelta | None = None,
    files: FilePath | None = None,
) -> "Database":
    """Opens the database in a folder, making it if need be, and shares it with the user's other processes.

    With no path it is a temporary database. memory is the budget in bytes, and timeout bounds the seconds of each
    statement. LOAD may read only the files in the folder files.
    """
    seconds = timeout.total_seconds() if isinstance(timeout, timedelta) else timeout
    if isinstance(memory, str) or isinstance(seconds, str) or (memory or 0) < 0 or not (seconds or 0) >= 0:
        raise errors.ArgumentError("memory is a number of bytes and timeout a number of seconds, and neither is negative")
    if files is not None and not os.path.isdir(files):
        raise errors.ArgumentError(f"LOAD cannot be given the files in {os.fspath(files)!r}: there is no such folder")
    limits = {"readOnly": bool(read_only), "memory": int(memory or 0), "timeout": float(seconds or 0)}
    sessions = Sessions(None if path is None else os.path.abspath(_local(path)), limits)
    return Database(sessions, [] if files is None else ["--within", os.path.abspath(files)])


def _local(path: FilePath) -> str:
    name = os.path.expanduser(path)
    if not name:
        raise errors.ArgumentError("the path is empty")
    return os.path.join(os.curdir, name) if name == "-" else name


class _Scope:
    """What works both on a database and in a transaction."""

    _files: list[str]

    def _connection(self) -> Connection:
        raise NotImplementedError

    def query(self, statement: str, /, params: Mapping[str, Any] | None = None, **more: Any) -> Result:
        """Runs one statement. Its $parameters come from params and from keywords, and a frame is a list of maps."""
        request: dict[str, Any] = {"op": "run", "format": "arrow", "text": statement}
        values, tables = {}, {}
        for name, given in ({**params, **more} if params else more).items():
            try:
                if foreign.is_frame(given):
                    tables[name] = frames.stream(frames.to_table(given, keep_unnamed_index=False))
                else:
                    values[name] = tagged.encode(given)
            except (TypeError, ValueError, RecursionError) as error:
                raise errors.ArgumentError(f"parameter ${name}: {error}") from None
        if values:
            request["params"] = values
        if tables:
            request["tables"] = list(tables)
        connection = self._connection()
        if connection.closed and statement.strip(" \n;").upper() == "ROLLBACK":
            connection.in_transaction = False
            return Result([], b"", {})
        reply = connection.request(request, tables, self._files)
        result = Result(reply.columns, b"".join(reply.pieces), reply.end.get("result") or {})
        errors.warn(result.notices)
        return result

    def import_edges(self, table: Any, source: Any = None, target: Any = None, **options: Any) -> ImportSummary:
        """Adds a relationship for each row of a frame, a file or a list of files, all or nothing.

        The options are the flags of cgdb import, such as weight, type, source_label and merge.
        """
        return self._import(table, {"edges": True, "source": source, "target": target, **options})

    def import_nodes(self, table: Any, id: Any = None, **options: Any) -> ImportSummary:
        """Adds a node for each row, or gives a stored one the row's properties. Otherwise it is like import_edges."""
        return self._import(table, {"nodes": True, "id": id, **options})

    def _import(self, table: Any, options: dict[str, Any]) -> ImportSummary:
        if foreign.is_frame(table):
            arrow = frames.to_table(table)
            options = flags.spell({**options, "format": "arrow"}, columns=arrow.column_names)
            reply = self._transfer("import", ["-"], options, {"-": frames.stream(arrow)})
        else:
            paths = table if isinstance(table, list | tuple) else [table]
            if not paths or not all(isinstance(path, str | os.PathLike) for path in paths):
                raise errors.ArgumentError(f"cannot import this {type(table).__name__}", "give a frame, a path or a list of paths")
            reply = self._transfer("import", [_local(path) for path in paths], flags.spell(options))
        summary = ImportSummary._from_reply(reply.end["value"], text=reply.end["text"])
        if summary.skipped_rows:
            errors.warn([f"the import skipped bad rows, {summary.skipped_rows:,} in all; its summary lists them"])
        return summary

    def export(self, path: FilePath, **options: Any) -> ExportSummary:
        """Writes the graph in the format of the path's extension. The options are the flags of cgdb export."""
        end = self._transfer("export", [_local(path)], flags.spell_view(options)).end
        errors.warn(end["value"].get("Notes") or [])
        return ExportSummary._from_reply(end["value"], text=end["text"])

    def draw(self, path: FilePath | None = None, **options: Any) -> Picture:
        """Draws the communities, for a notebook or into a file. The options are the flags of cgdb draw."""
        options = flags.spell_view(options, "by")
        if path is None:
            options.setdefault("format", "html")
        reply = self._transfer("draw", ["-" if path is None else _local(path)], options)
        kind = options.get("format") or os.path.splitext(path or "")[1][1:]
        return Picture(kind.lower(), reply.end["value"].get("Notes") or [], b"".join(reply.pieces))

    def _transfer(self, operation: str, paths: Sequence[str], options: dict[str, Any], inputs: Inputs | None = None) -> Reply:
        request = {"op": operation, "paths": paths, "options": tagged.encode(options), "keywords": True}
        return self._connection().request(request, inputs, () if paths == ["-"] else _ANY_FILE)

    def schema(self) -> Schema:
        """Counts the nodes and relationships, and lists the names in use."""
        return Schema._from_reply(self._connection().request({"op": "schema"}).end["value"])


class Database(_Scope):
    """An open database, from connect. Threads and forked processes may share it, and each has a session of its own."""

    def __init__(self, sessions: Sessions, files: list[str]) -> None:
        self._sessions, self._files = sessions, files
        weakref.finalize(self, sessions.close)

    def _connection(self) -> Connection:
        return self._sessions.own()

    @property
    def path(self) -> str:
        """The folder, which another process can connect to. A temporary database has one too, while it is open."""
        return self._sessions.address.folder

    def transaction(self, *, read_only: bool = False) -> "Transaction":
        """Begins a transaction, once no other writes. Until it ends, this thread's calls on the database are part of it."""
        return Transaction(self, read_only)

    def watch(self, property: str, since: int | None = None) -> Watch:
        """Gives a clustering's events in order, from now or from after the version since."""
        start = 0 if since is None else int(since) or 1  # to the holder 0 is now, and version 1 has no events
        return Watch(self._sessions, property, start, keep=self)

    def backup(self, path: FilePath) -> None:
        """Writes the latest commit to a file, for cgdb restore. Writes go on meanwhile."""
        self._transfer("backup", [_local(path)], {})

    def check(self) -> None:
        """Reads everything that is stored, and raises DatabaseDamaged unless it is whole and consistent."""
        self._connection().request({"op": "check"})

    def vacuum(self) -> None:
        """Gives back at once the disk space of what has been overwritten."""
        self._connection().request({"op": "vacuum"})

    def close(self) -> None:
        """Stops what is running and rolls back open transactions. Other processes that share the database go on."""
        self._sessions.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<cgdb.Database {self.path!r}{', closed' if self._sessions.closed else ''}>"


class Transaction(_Scope):
    """Statements that commit together. A with block commits at its end, or rolls back on an exception."""

    def __init__(self, database: Database, read_only: bool) -> None:
        self._database, self._files = database, database._files
        self._session = database._connection()
        self._ended = False
        is_nested = self._session.in_transaction
        try:
            database.query("BEGIN READ ONLY" if read_only else "BEGIN")
        except BaseException:
            if not is_nested:
                self.rollback()  # it may have begun just before a Ctrl-C
            raise

    def _connection(self) -> Connection:
        if self._ended or not self._session.in_transaction:
            raise errors.TransactionError("the transaction has ended")
        return self._session

    def commit(self) -> None:
        try:
            self.query("COMMIT")
        finally:
            self.rollback()

    def rollback(self) -> None:
        """Undoes the transaction, unless it has ended."""
        try:
            with suppress(errors.TransactionError, errors.ConnectionLost):
                self.query("ROLLBACK")
        finally:
            if not self._ended and self._session.closed:
                self._session.in_transaction = False
            self._ended = True

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, *_: object) -> None:
        if kind is None and not self._ended:
            self.commit()
        else:
            self.rollback()
