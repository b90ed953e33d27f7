"""The errors, one for each class that the database has, and its warnings."""

import sys
import warnings
from collections.abc import Iterable
from types import FrameType
from typing import Any, NamedTuple


class Position(NamedTuple):
    """A place in a statement or a file. Lines and columns count from 1, and 0 means unknown."""

    file: str
    line: int
    column: int
    text: str


class Error(Exception):
    """Any failure of cgdb. Its text has the place, the message and the hint, as the shell prints them."""

    def __init__(self, message: str, hint: str = "") -> None:
        super().__init__(f"{message}\nhint: {hint}" if hint else message)
        self.message = message
        self.hint = hint
        self.detail = ""
        self.position: Position | None = None


class QuerySyntaxError(Error):
    """The statement is wrong in itself."""


class SemanticError(Error):
    """The statement cannot mean anything for this data."""


class QueryTypeError(Error):
    """A value has the wrong type."""


class QueryArithmeticError(Error):
    """An overflow, or a division by zero."""


class ArgumentError(Error):
    """An argument, option or parameter is not allowed."""


class ParameterMissing(Error):
    """A $parameter was not given."""


class EntityNotFound(Error):
    """A node, relationship or clustering is gone."""


class ProcedureError(Error):
    """A procedure is unknown, or failed."""


class ConstraintError(Error):
    """A write would leave the graph invalid, as deleting a node that has relationships would."""


class UniqueError(ConstraintError):
    """Two nodes or relationships would have one unique key."""


class InputError(Error):
    """A file or a frame cannot be read as a graph."""


class LimitExceeded(Error):
    """A stated limit, the memory budget or the time-out was passed."""


class TransactionError(Error):
    """The database is closed, or the transaction has ended."""


class ReadOnlyError(Error):
    """A write where only reads are allowed."""


class DatabaseInUse(Error):
    """Another process has the database open, and does not share it."""


class FormatError(Error):
    """The folder is not a database, or is one from a newer release."""


class DatabaseDamaged(Error):
    """Stored data fails its checks."""


class DiskFull(Error):
    """There is no room for a commit."""


class InternalError(Error):
    """A fault in cgdb."""


class ConnectionLost(Error):
    """The process that held the database has stopped. A write that was under way may or may not be committed."""


class Notice(UserWarning):
    """Something that did not stop the work, such as a misspelt label or labels that are out of date."""


_CLASSES: dict[str, type[Error]] = {
    "SyntaxError": QuerySyntaxError,
    "SemanticError": SemanticError,
    "TypeError": QueryTypeError,
    "ArithmeticError": QueryArithmeticError,
    "ArgumentError": ArgumentError,
    "ParameterMissing": ParameterMissing,
    "EntityNotFound": EntityNotFound,
    "ProcedureError": ProcedureError,
    "ConstraintVerificationFailed": ConstraintError,
    "ConstraintValidationFailed": UniqueError,
    "InputError": InputError,
    "LimitExceeded": LimitExceeded,
    "TransactionError": TransactionError,
    "ReadOnly": ReadOnlyError,
    "DatabaseInUse": DatabaseInUse,
    "FormatError": FormatError,
    "DatabaseDamaged": DatabaseDamaged,
    "DiskFull": DiskFull,
    "InternalError": InternalError,
}


def from_reply(fields: dict[str, Any]) -> Error:
    kind = ConnectionLost if fields.get("cause") == "closed" else _CLASSES.get(fields.get("class", ""), Error)
    error = kind(fields.get("message", ""), fields.get("hint", ""))
    error.args = (fields.get("text") or str(error),)
    error.detail = fields.get("detail", "")
    place = fields.get("position") or {}
    if any(place.values()):
        error.position = Position(place.get("File", ""), place.get("Line", 0), place.get("Column", 0), place.get("Text", ""))
    return error


def warn(notices: Iterable[str]) -> None:
    """Warns at the line that called into this package."""
    for notice in notices:
        frame: FrameType | None = sys._getframe()
        level = 1
        while frame is not None and frame.f_globals.get("__package__") == __package__:
            frame, level = frame.f_back, level + 1
        warnings.warn(notice, Notice, stacklevel=level)
