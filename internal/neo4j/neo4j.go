// Package neo4j says what to write in place of the names that people bring from Neo4j, its Graph Data Science library
// (GDS) and APOC. calls.go has the procedures and functions, and fields.go the options and columns. A test runs every
// example.
package neo4j

import (
	"slices"
	"strings"
)

// Hint is the advice for some names.
type Hint struct {
	Names   string // separated by spaces
	Advice  string
	Example string // a statement or an expression; may be empty
}

func (h Hint) String() string {
	if h.Example == "" {
		return h.Advice
	}
	return h.Advice + ", as in " + h.Example
}

func listed(names, name string) bool {
	return slices.ContainsFunc(strings.Fields(names), func(known string) bool { return strings.EqualFold(known, name) })
}

// parts splits a name at its dots, and leaves out those that only tell how mature GDS holds it to be.
func parts(name string) []string {
	split := slices.DeleteFunc(strings.Split(name, "."), func(part string) bool { return listed("alpha beta", part) })
	if len(split) > 1 && listed("algo", split[0]) { // GDS's earlier name
		split[0] = "gds"
	}
	return split
}

// ForCall returns the hint for a procedure or function, or else for its nearest namespace that has one, or "".
func ForCall(name string) string {
	const deepest = 4 // of the names in Calls
	path := parts(name)
	for length := min(len(path), deepest); length > 0; length-- {
		prefix := strings.Join(path[:length], ".")
		if i := slices.IndexFunc(Calls, func(h Hint) bool { return listed(h.Names, prefix) }); i >= 0 {
			return Calls[i].String()
		}
	}
	return ""
}

// Algorithm returns the name that cgdb would give to a form of an algorithm, such as components.write for
// gds.wcc.mutate. There may be no such procedure.
func Algorithm(name string) string {
	path := parts(name)
	if len(path) > 1 && listed("gds", path[0]) {
		path = path[1:]
	}
	if len(path) > 1 && listed("estimate", path[len(path)-1]) {
		path = path[:len(path)-1]
	}
	if len(path) > 1 && listed("stream", path[len(path)-1]) {
		path = path[:len(path)-1]
	}
	for i, part := range path {
		if ours, renamed := renamedParts[strings.ToLower(part)]; renamed {
			path[i] = ours
		}
	}
	return strings.Join(path, ".")
}

var renamedParts = map[string]string{
	"wcc": "components", "unionfind": "components", "connectedcomponents": "components", "lpa": "labelPropagation",
	"modularityoptimization": "louvain", "mutate": "write",
}
