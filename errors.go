package cgdb

import "github.com/cgdb/cgdb/internal/diag"

// Error is the type of every failure but a cancelled context's or the operating system's. Its fields are Class, one
// of the constants below; Phase and Detail, as openCypher names them; Message; Hint; and Position, with the File, Line
// and Column. Get one with [errors.As].
type Error = diag.Error

// The classes of [Error], for [errors.Is].
const (
	ErrSyntax           = diag.Syntax           // the statement is wrong in itself
	ErrSemantic         = diag.Semantic         // the statement cannot mean anything for this data
	ErrType             = diag.Type             // a value of the wrong type
	ErrArgument         = diag.Argument         // an argument, option or parameter that is not allowed
	ErrArithmetic       = diag.Arithmetic       // overflow, or division by zero
	ErrParameterMissing = diag.ParameterMissing // a $parameter that was not given
	ErrEntityNotFound   = diag.EntityNotFound   // use of a deleted node or relationship
	ErrProcedure        = diag.Procedure        // an unknown procedure, or one that failed
	ErrConstraint       = diag.Constraint       // deleting a node that has relationships
	ErrUnique           = diag.Unique           // two nodes with one unique key
	ErrInput            = diag.Input            // a file that cannot be read as a graph
	ErrLimit            = diag.Limit            // a stated limit, the memory budget or the time-out
	ErrTransaction      = diag.Transaction      // a closed database, an ended transaction or a misplaced COMMIT
	ErrReadOnly         = diag.ReadOnly         // a write where only reads are allowed
	ErrLocked           = diag.Locked           // another process has the database open
	ErrFormat           = diag.Format           // not a database, or one from a newer release
	ErrDamaged          = diag.Damaged          // stored data fails its checks
	ErrDiskFull         = diag.DiskFull         // no room for a commit
	ErrInternal         = diag.Internal         // a panic, in cgdb or in a registered procedure
)

// The phases of an [Error].
const (
	CompileTime = diag.CompileTime // before the statement touched any data
	Runtime     = diag.Runtime
)
