package query

import (
	"slices"
	"strings"
)

// reserved words cannot be read as variables. They are few, so that "order", "call" and "end" can.
// Any word can be a label, type or key.
var reserved = []string{
	"AND", "AS", "CASE", "CREATE", "DELETE", "DETACH", "DISTINCT", "ELSE", "FALSE", "FOREACH", "IN", "IS", "MATCH", "MERGE",
	"NOT", "NULL", "OPTIONAL", "OR", "REMOVE", "RETURN", "SET", "THEN", "TRUE", "UNION", "UNWIND", "WHEN", "WHERE", "WITH",
	"XOR", "YIELD",
}

var unreserved = []string{
	"ALL", "ASC", "ASCENDING", "BEGIN", "BY", "CALL", "COMMIT", "CONSTRAINT", "CONSTRAINTS", "CONTAINS", "COUNT", "CSV",
	"DESC", "DESCENDING", "DROP", "END", "ENDS", "EXISTS", "EXPLAIN", "FIELDTERMINATOR", "FOR", "FROM", "HEADERS", "IF",
	"INDEX", "INDEXES", "LIMIT", "LOAD", "ON", "ORDER", "PROFILE", "REQUIRE", "ROLLBACK", "ROWS", "SHORTEST", "SHOW", "SKIP",
	"STARTS", "TRANSACTIONS", "UNIQUE",
}

// Keywords returns the words of the language in upper case, sorted.
func Keywords() []string { return slices.Sorted(slices.Values(slices.Concat(reserved, unreserved))) }

func isReserved(word string) bool { return slices.ContainsFunc(reserved, Token{Text: word}.is) }

// Quote spells a name so that it can stand anywhere in a statement, in backticks if it needs them.
func Quote(name string) string {
	if kind, length := scan(name); kind == Word && length == len(name) {
		return name
	}
	return "`" + strings.ReplaceAll(name, "`", "``") + "`"
}

func unquote(name string) string {
	if !strings.HasPrefix(name, "`") {
		return name
	}
	return strings.ReplaceAll(name[1:len(name)-1], "``", "`")
}
