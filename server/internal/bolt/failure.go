package bolt

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"

	"github.com/cgdb/cgdb"
	"github.com/cgdb/cgdb/internal/diag"
)

// Neo4j's status codes. Drivers run a managed transaction again after a transient one.
const (
	codeInvalid         = "Neo.ClientError.Request.Invalid"
	codeUnauthorized    = "Neo.ClientError.Security.Unauthorized"
	codeForbidden       = "Neo.ClientError.Security.Forbidden"
	codeAccessMode      = "Neo.ClientError.Statement.AccessMode"
	codeNoDatabase      = "Neo.ClientError.Database.DatabaseNotFound"
	codeNoProcedure     = "Neo.ClientError.Procedure.ProcedureNotFound"
	codeTransactionType = "Neo.ClientError.Transaction.ForbiddenDueToTransactionType"
	codeTerminated      = "Neo.ClientError.Transaction.Terminated"
	codeServerTimeout   = "Neo.ClientError.Transaction.TransactionTimedOut"
	codeClientTimeout   = "Neo.ClientError.Transaction.TransactionTimedOutClientConfiguration"
	codeUnknown         = "Neo.DatabaseError.General.UnknownError"

	codeBusy        = "Neo.TransientError.Request.NoThreadsAvailable"
	codeIdle        = "Neo.TransientError.Transaction.LeaseExpired"
	codeUnavailable = "Neo.TransientError.General.DatabaseUnavailable"
)

// classCodes has none that is transient. The same statement would meet the same limit, or the same full disk.
var classCodes = map[cgdb.Class]string{
	cgdb.ErrSyntax:           "Neo.ClientError.Statement.SyntaxError",
	cgdb.ErrSemantic:         "Neo.ClientError.Statement.SemanticError",
	cgdb.ErrType:             "Neo.ClientError.Statement.TypeError",
	cgdb.ErrArgument:         "Neo.ClientError.Statement.ArgumentError",
	cgdb.ErrArithmetic:       "Neo.ClientError.Statement.ArithmeticError",
	cgdb.ErrParameterMissing: "Neo.ClientError.Statement.ParameterMissing",
	cgdb.ErrEntityNotFound:   "Neo.ClientError.Statement.EntityNotFound",
	cgdb.ErrProcedure:        "Neo.ClientError.Procedure.ProcedureCallFailed",
	cgdb.ErrConstraint:       "Neo.ClientError.Schema.ConstraintValidationFailed",
	cgdb.ErrUnique:           "Neo.ClientError.Schema.ConstraintValidationFailed",
	cgdb.ErrInput:            "Neo.ClientError.Statement.ExternalResourceFailed",
	cgdb.ErrLimit:            "Neo.ClientError.Statement.UnsupportedOperationError",
	cgdb.ErrTransaction:      codeTransactionType,
	cgdb.ErrReadOnly:         codeAccessMode,
	cgdb.ErrDamaged:          "Neo.DatabaseError.General.StorageDamageDetected",
	cgdb.ErrDiskFull:         "Neo.DatabaseError.Transaction.TransactionCommitFailed",
}

// failure is what a FAILURE says.
type failure struct {
	code, message string
	fatal         bool // the connection ends with it
}

func (f *failure) Error() string { return f.message }

func refusal(code, format string, args ...any) *failure {
	return &failure{code: code, message: fmt.Sprintf(format, args...)}
}

func (f *failure) fatally() *failure {
	f.fatal = true
	return f
}

// violation is a breach of the protocol.
func violation(format string, args ...any) *failure {
	return refusal(codeInvalid, format, args...).fatally()
}

// explain finds the code of an error. The transaction that it came from must not have been ended yet.
func (c *connection) explain(err error) *failure {
	if f, is := errors.AsType[*failure](err); is {
		return f
	}
	known, _ := errors.AsType[*cgdb.Error](err)
	// A procedure's own error may wrap a context's or a SQL database's, so these are not enough alone.
	timedOut, cancelled := errors.Is(err, context.DeadlineExceeded), errors.Is(err, context.Canceled)
	closed := errors.Is(err, sql.ErrConnDone) && errors.Is(err, cgdb.ErrTransaction)
	ended := c.tx != nil && c.tx.ctx.Err() != nil
	switch {
	case timedOut && ended:
		return stopped(codeClientTimeout, fmt.Sprint("stopped at the transaction's time-out of ", c.tx.timeout), known)
	case timedOut && errors.Is(err, cgdb.ErrLimit):
		return refusal(codeServerTimeout, "%v", err)
	case closed || cancelled && c.life.Err() != nil:
		if c.tx != nil && c.tx.wrote && !c.tx.explicit { // some batches of it may stand
			return stopped(codeTerminated, "the server is stopping", known).fatally()
		}
		return refusal(codeUnavailable, "the server is stopping").fatally()
	case cancelled && ended:
		return stopped(codeTerminated, "interrupted", known)
	case known == nil:
		return refusal(codeUnknown, "%v", err)
	case known.Detail == diag.IdleTimeout:
		return refusal(codeIdle, "%s\nhint: a transaction in read access mode has no such limit", known.Message)
	case known.Detail == "ProcedureNotFound":
		return refusal(codeNoProcedure, "%v", err)
	}
	return refusal(cmp.Or(classCodes[known.Class], codeUnknown), "%v", err)
}

// stopped gives the reason for a statement's end, and what the statement had committed if it says so.
func stopped(code, reason string, known *cgdb.Error) *failure {
	if known != nil && known.Detail == diag.PartlyCommitted {
		return refusal(code, "%s (%s)", reason, known.Message)
	}
	return refusal(code, "%s", reason)
}
