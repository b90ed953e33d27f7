package subgraph

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/cgdb/cgdb/exec"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/storage"
)

// filterKind is one of the two options that hold a condition.
type filterKind struct {
	option, variable string
	subject          value.Type
}

var (
	nodeFilter         = filterKind{"nodeFilter", "n", value.TypeNode}
	relationshipFilter = filterKind{"relationshipFilter", "r", value.TypeRel}
)

type filterKey struct {
	kind filterKind
	text string
}

// compiled keeps the latest filters, since a live clustering needs its own in every commit.
var compiled = struct {
	sync.Mutex
	filters map[filterKey]*exec.Filter
}{filters: map[filterKey]*exec.Filter{}}

// compile returns the filter in a text. With no text, or after an error, it has no condition and reads no property.
func (k filterKind) compile(text string) (*exec.Filter, error) {
	const mostKept = 256
	if text == "" {
		return &noFilter, nil
	}
	compiled.Lock()
	defer compiled.Unlock()
	if filter := compiled.filters[filterKey{k, text}]; filter != nil {
		return filter, nil
	}
	text = strings.Clone(text) // it may lie in a stored chunk
	filter, err := exec.CompileFilter(text, k.variable, k.subject)
	if err != nil {
		return &noFilter, k.explain(err, "")
	}
	if len(compiled.filters) == mostKept {
		clear(compiled.filters)
	}
	compiled.filters[filterKey{k, text}] = filter
	return filter, nil
}

var noFilter exec.Filter

// explain says that an error's position is within the filter, and what the filter was testing.
func (k filterKind) explain(err error, subject string) error {
	var cause *diag.Error
	if !errors.As(err, &cause) {
		return err
	}
	explained := *cause
	explained.Message = fmt.Sprintf("in the %s%s: %s", k.option, subject, cause.Message)
	if cause.Detail == "UndefinedVariable" {
		explained.Hint = fmt.Sprintf("it reads the properties of %[1]s, as in %[1]s.amount > 100", k.variable)
	}
	return &explained
}

// NodeFilterProperties names the properties that the node filter reads.
func (s Selection) NodeFilterProperties() []string {
	filter, _ := nodeFilter.compile(s.NodeFilter) // a view reports the error
	return filter.Properties
}

// Reads reports whether the weights, the window or a filter depend on a property.
func (s Selection) Reads(property string) bool {
	filter, _ := relationshipFilter.compile(s.RelationshipFilter) // a view reports the error
	return slices.Contains(slices.Concat([]string{s.Weight, s.Window.Property}, filter.Properties, s.NodeFilterProperties()), property)
}

func (v *View) bind(kind filterKind, text string) *exec.Condition {
	filter, err := kind.compile(text)
	v.failChoice(err)
	if filter == &noFilter {
		return nil
	}
	return filter.Bind(v.tx)
}

// watch lets ctx stop a slow filter.
func (v *View) watch(ctx context.Context) {
	for _, condition := range []*exec.Condition{v.nodeTest, v.relTest} {
		if condition != nil {
			condition.Watch(ctx)
		}
	}
}

func (v *View) failChoice(err error) {
	if v.choiceErr == nil {
		v.choiceErr = err
	}
}

// Undecided reports whether a filter or the window has failed on something. That counts as left out.
func (v *View) Undecided() bool { return v.choiceErr != nil }

func (v *View) passesNodeFilter(node storage.NodeID) bool {
	holds, err := v.nodeTest.Holds(value.Node(node))
	if err != nil && v.choiceErr == nil {
		v.choiceErr = nodeFilter.explain(err, ", at the node "+v.tx.DescribeNode(node))
	}
	return holds
}

// verdict is what the window and the filter make of a relationship.
type verdict uint8

const (
	leftOut verdict = iota
	kept
	failed
)

func (v *View) testsRels() bool { return v.window != nil || v.relTest != nil }

// judge needs only a relationship's number, as nothing but its properties is read.
func (v *View) judge(rel value.RelID) (verdict, error) {
	if v.window != nil {
		if found := v.window.judge(v.tx, rel); found != kept {
			return found, nil
		}
	}
	if v.relTest == nil {
		return kept, nil
	}
	holds, err := v.relTest.Holds(value.Relationship(storage.Rel{ID: rel}))
	switch {
	case err != nil:
		return failed, err
	case holds:
		return kept, nil
	}
	return leftOut, nil
}

// passes reports whether a relationship is in the window and passes the filter.
func (v *View) passes(r storage.Rel) bool {
	if !v.testsRels() {
		return true
	}
	found, err := v.judge(r.ID)
	switch {
	case found != failed || v.choiceErr != nil:
	case err != nil:
		v.choiceErr = relationshipFilter.explain(err, ", at the relationship "+v.describe(r))
	default:
		v.choiceErr = diag.New(diag.Type, "", "the relationship %s has the %s %.80s, which cannot be compared with the window's bound %s",
			v.describe(r), v.selection.Window.Property, v.tx.RelProperty(r.ID, v.window.key), v.window.bound).
			WithHint("give the bounds the property's type, or convert its values")
	}
	return found == kept
}

func (v *View) describe(r storage.Rel) string {
	return fmt.Sprintf("%s-[:%s]->%s", v.tx.DescribeNode(r.Source), v.tx.TypeNames()[r.Type], v.tx.DescribeNode(r.Target))
}
