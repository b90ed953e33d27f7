package ast

// Op is an operator, spelt as in a statement.
type Op string

// The operators of a [Binary].
const (
	Or           Op = "OR"
	Xor          Op = "XOR"
	And          Op = "AND"
	Equal        Op = "="
	NotEqual     Op = "<>"
	Less         Op = "<"
	LessEqual    Op = "<="
	Greater      Op = ">"
	GreaterEqual Op = ">="
	In           Op = "IN"
	StartsWith   Op = "STARTS WITH"
	EndsWith     Op = "ENDS WITH"
	Contains     Op = "CONTAINS"
	Matches      Op = "=~"
	Add          Op = "+"
	Subtract     Op = "-"
	Multiply     Op = "*"
	Divide       Op = "/"
	Modulo       Op = "%"
	Power        Op = "^"
	Index        Op = "[]"
)

// The operators of a [Unary].
const (
	Not       Op = "NOT"
	Negate    Op = "unary -"
	Plus      Op = "unary +"
	IsNull    Op = "IS NULL"
	IsNotNull Op = "IS NOT NULL"
)
