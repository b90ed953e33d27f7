package cgdb

import "github.com/cgdb/cgdb/internal/diag"

// Error is the type of every failure but a cancelled context's or the operating system's. Get one with [errors.As].
//
//	type Error struct {
//		Class    Class    // one of the Err constants
//		Phase    Phase    // CompileTime or Runtime
//		Detail   string   // openCypher's name for the cause, such as "UndefinedVariable"; may be empty
//		Message  string
//		Hint     string   // what to try; may be empty
//		Position Position
//		Rows     []string // the top of a table that an import asks about
//		Cause    error
//	}
type Error = diag.Error

// Position is a place in a statement or a file. Lines and columns count from 1, and 0 means unknown.
//
//	type Position struct {
//		File   string
//		Line   int
//		Column int
//		Text   string // the line itself
//	}
type Position = diag.Position

// Class is the kind of an [Error]. It is itself an error, so errors.Is(err, ErrSyntax) works.
type Class = diag.Class

// Phase tells whether a statement failed before it touched data or while it ran.
type Phase = diag.Phase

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
	ErrUnique           = diag.Unique           // two nodes or relationships with one unique key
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
