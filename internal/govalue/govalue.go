// Package govalue converts between the values of statements and those of Go programs.
package govalue

import (
	"strings"

	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/storage"
)

// Node is a copy of a node.
type Node struct {
	ID         int64          `json:"id"` // what id() gives, not the property named id
	Labels     []string       `json:"labels"`
	Properties map[string]any `json:"properties"`
}

// Relationship is a copy of a relationship.
type Relationship struct {
	ID         int64          `json:"id"`
	Source     int64          `json:"source"` // a Node's ID
	Target     int64          `json:"target"`
	Type       string         `json:"type"`
	Properties map[string]any `json:"properties"`
}

// Path is a copy of a path. Relationships[i] joins Nodes[i] and Nodes[i+1], in either direction.
type Path struct {
	Nodes         []Node         `json:"nodes"`
	Relationships []Relationship `json:"relationships"`
}

// Out copies v, and what it refers to in tx, to nil, bool, int64, float64, string, []any, map[string]any,
// Node, Relationship, Path, time.Time or one of the types in temporal.go. The caller must check tx.Err afterwards.
func Out(tx *storage.Tx, v value.Value) any {
	switch v.Kind() {
	case value.KindBool:
		return v.Bool()
	case value.KindInt:
		return v.Int()
	case value.KindFloat:
		return v.Float()
	case value.KindString:
		return strings.Clone(v.Text()) // it may point into a cached chunk, and would keep all of it alive
	case value.KindList:
		return OutList(tx, v.List())
	case value.KindMap:
		return outMap(tx, v)
	case value.KindNode:
		return outNode(tx, v.Node())
	case value.KindRel:
		return outRel(tx, v.Rel())
	case value.KindPath:
		return outPath(tx, v.List())
	case value.KindDate, value.KindLocalTime, value.KindTime, value.KindLocalDateTime, value.KindDateTime:
		return outMoment(v.Moment())
	case value.KindDuration:
		return outDuration(v.Duration())
	default:
		return nil
	}
}

// OutList applies [Out] to each item.
func OutList(tx *storage.Tx, items []value.Value) []any {
	copied := make([]any, len(items))
	for i, item := range items {
		copied[i] = Out(tx, item)
	}
	return copied
}

func outMap(tx *storage.Tx, v value.Value) map[string]any {
	copied := make(map[string]any, len(v.Fields()))
	for _, field := range v.Fields() {
		copied[field.Key] = Out(tx, field.Value)
	}
	return copied
}

func outNode(tx *storage.Tx, id value.NodeID) Node {
	node := Node{ID: int64(id), Labels: []string{}, Properties: outMap(tx, tx.NodeProperties(id))}
	for _, label := range tx.Labels(id) {
		node.Labels = append(node.Labels, tx.LabelNames()[label])
	}
	return node
}

func outRel(tx *storage.Tx, r value.Rel) Relationship {
	return Relationship{
		ID: tx.RelSerial(r.ID), Source: int64(r.Source), Target: int64(r.Target),
		Type: tx.TypeNames()[r.Type], Properties: outMap(tx, tx.RelProperties(r.ID)),
	}
}

func outPath(tx *storage.Tx, steps []value.Value) Path {
	path := Path{Nodes: []Node{outNode(tx, steps[0].Node())}, Relationships: []Relationship{}}
	for i := 1; i < len(steps); i += 2 {
		path.Relationships = append(path.Relationships, outRel(tx, steps[i].Rel()))
		path.Nodes = append(path.Nodes, outNode(tx, steps[i+1].Node()))
	}
	return path
}

// Size estimates the bytes that a value from [Out] takes.
func Size(v any) (bytes int64) {
	const boxBytes, mapBytes = 32, 400
	switch v := v.(type) {
	case string:
		bytes = int64(len(v))
	case []any:
		for _, item := range v {
			bytes += Size(item)
		}
	case Path:
		bytes = int64(len(v.Nodes)+len(v.Relationships)) * mapBytes
	case Node, Relationship, map[string]any:
		bytes = mapBytes
		for _, entry := range entriesOf(v) {
			bytes += Size(entry)
		}
	}
	return bytes + boxBytes
}
