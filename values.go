package cgdb

import "github.com/cgdb/cgdb/internal/govalue"

// Node is a copy of a node, which outlives its transaction. Its String method spells it as a pattern.
//
//	type Node struct {
//		ID         int64 // what id() gives, and not the property named id
//		Labels     []string
//		Properties map[string]any
//	}
type Node = govalue.Node

// Relationship is a copy of a relationship. Its String method spells it as the inside of a pattern's arrow.
//
//	type Relationship struct {
//		ID         int64
//		Source     int64 // a Node's ID
//		Target     int64
//		Type       string
//		Properties map[string]any
//	}
type Relationship = govalue.Relationship

// Path is a copy of a path. Its String method spells it as a pattern.
//
//	type Path struct {
//		Nodes         []Node
//		Relationships []Relationship // the one at i joins the nodes at i and i+1, in either direction
//	}
type Path = govalue.Path

// Format spells a value as the language would: 'text', [1, 2.0], (:Node {id: 7}).
func Format(v any) string { return govalue.Format(v) }
