package sema

import (
	"slices"

	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/ast"
)

// NameKind is what a [Name] names.
type NameKind uint8

// The kinds.
const (
	LabelName NameKind = iota
	TypeName
	KeyName
)

func (k NameKind) String() string {
	return [...]string{LabelName: "label", TypeName: "relationship type", KeyName: "property"}[k]
}

// Name is a label, a relationship type or a property key.
type Name struct {
	Kind NameKind
	Text string
}

// Mention is the first use of a name that a statement expects the graph to have.
type Mention struct {
	Name
	After int // the offset of the pattern or expression in which it stands
}

// mention records that the statement reads some names.
func (r *resolver) mention(at place, kind NameKind, texts ...string) {
	for _, text := range texts {
		name := Name{kind, text}
		if _, met := r.written[name]; !met {
			r.written[name] = false
			r.Mentions = append(r.Mentions, Mention{name, at.Pos()})
		}
	}
}

// mentionKey records a key that is read from subject, unless that may be a map.
func (r *resolver) mentionKey(at place, subject *Expr, key string) {
	if subject.isElement() {
		r.mention(at, KeyName, key)
	}
}

// isElement reports whether e can only give a node or a relationship.
func (e *Expr) isElement() bool { return e.Type&^value.TypeEntity == 0 }

// mentionLabels records the labels or types that subject is tested for, if it is known which they are.
func (r *resolver) mentionLabels(at place, subject *Expr, labels []string) {
	switch subject.Type {
	case value.TypeNode:
		r.mention(at, LabelName, labels...)
	case value.TypeRel:
		r.mention(at, TypeName, labels...)
	}
}

// mentionIndexed records the label or type of a new index.
func (r *resolver) mentionIndexed(command place) {
	index, creates := command.(*ast.CreateIndex)
	if !creates || index.Label == "" {
		return
	}
	kind := LabelName
	if index.OfRels {
		kind = TypeName
	}
	r.Indexed = &Mention{Name{kind, index.Label}, index.Pos()}
}

// noteWritten records that the statement makes some names, so that the graph need not have them yet.
func (r *resolver) noteWritten(kind NameKind, texts ...string) {
	for _, text := range texts {
		r.written[Name{kind, text}] = true
	}
}

// noteWrittenKeys is noteWritten for the keys of a map, if they are spelt out.
func (r *resolver) noteWrittenKeys(properties *Expr) {
	if properties != nil && properties.Kind == Map {
		r.noteWritten(KeyName, properties.Names...)
	}
}

// noteNames records the names that an item of SET writes, or that an item of REMOVE expects to find.
func (r *resolver) noteNames(c Change) {
	switch item := c.Source; {
	case item.Kind == ast.AddLabels:
		r.noteWritten(LabelName, item.Labels...)
	case item.Kind == ast.RemoveLabels:
		r.mention(item, LabelName, item.Labels...)
	case item.Kind == ast.SetProperty:
		r.noteWritten(KeyName, c.Key.Value.Text())
	case item.Kind == ast.RemoveProperty && item.ComputedKey == nil:
		r.mention(item, KeyName, item.Key)
	default:
		r.noteWrittenKeys(c.Value)
	}
}

func (r *resolver) dropWrittenMentions() {
	r.Mentions = slices.DeleteFunc(r.Mentions, func(m Mention) bool { return r.written[m.Name] })
}
