"""An embedded graph database whose communities are stored data.

    with cgdb.connect("social.db") as db:
        db.import_edges(frame, source="a", target="b")
        db.query("CALL leiden.write('community')")
        labels = db.query("MATCH (n) RETURN n.id AS id, n.community AS community").df()

The package is a thin client. The cgdb command holds the database (process.py), and a Database (database.py) talks to it
over local sockets (connection.py, sockets.py). Tables go to it as Arrow (frames.py) and come back as Arrow (result.py); single
values travel as tagged JSON (tagged.py). cluster (clustering.py) does all this for one graph (graphs.py).
"""

from importlib import metadata

from .clustering import cluster
from .database import Database, Transaction, connect
from .errors import (
    ArgumentError,
    ConnectionLost,
    ConstraintError,
    DatabaseDamaged,
    DatabaseInUse,
    DiskFull,
    EntityNotFound,
    Error,
    FormatError,
    InputError,
    InternalError,
    LimitExceeded,
    Notice,
    ParameterMissing,
    Position,
    ProcedureError,
    QueryArithmeticError,
    QuerySyntaxError,
    QueryTypeError,
    ReadOnlyError,
    SemanticError,
    TransactionError,
    UniqueError,
)
from .events import Event, Member, Watch
from .picture import Picture
from .result import Result, Row
from .summaries import Counters, ExportSummary, ImportSummary, Schema
from .values import Duration, Node, Path, Relationship

__version__ = metadata.version("cgdb")

__all__ = [
    "ArgumentError",
    "ConnectionLost",
    "ConstraintError",
    "Counters",
    "Database",
    "DatabaseDamaged",
    "DatabaseInUse",
    "DiskFull",
    "Duration",
    "EntityNotFound",
    "Error",
    "Event",
    "ExportSummary",
    "FormatError",
    "ImportSummary",
    "InputError",
    "InternalError",
    "LimitExceeded",
    "Member",
    "Node",
    "Notice",
    "ParameterMissing",
    "Path",
    "Picture",
    "Position",
    "ProcedureError",
    "QueryArithmeticError",
    "QuerySyntaxError",
    "QueryTypeError",
    "ReadOnlyError",
    "Relationship",
    "Result",
    "Row",
    "Schema",
    "SemanticError",
    "Transaction",
    "TransactionError",
    "UniqueError",
    "Watch",
    "cluster",
    "connect",
]
