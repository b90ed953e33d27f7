package proctest

import (
	"slices"
	"strings"
	"testing"

	"github.com/cgdb/cgdb/exec/community/option"
	"github.com/cgdb/cgdb/exec/proc"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/storage"
)

// A Config panics at a misspelt option, so it is enough to reach each read. This runs every procedure, new ones too,
// with its defaults and then with each of its own options set, and wants an answer from each.
func TestEveryProcedureReadsOnlyTheOptionsThatItDeclares(t *testing.T) {
	for _, p := range open(t, "").registry.All() {
		if len(p.Options) == 0 {
			continue
		}
		t.Run(p.Name, func(t *testing.T) {
			t.Parallel()
			if err := tryOption(t, p, "", nil); err != nil {
				t.Errorf("with the defaults: %v", err)
			}
			for _, o := range p.Options {
				if slices.ContainsFunc(option.Shared, func(shared option.Option) bool { return shared.Name == o.Name }) {
					continue
				}
				var err error
				for _, v := range trialValues(o) {
					if err = tryOption(t, p, o.Name, v); err == nil {
						break
					}
				}
				if err != nil && o.Name != "live" { // which only an incremental algorithm takes
					t.Errorf("no trial value of %s gave an answer: %v", o.Name, err)
				}
			}
		})
	}
}

// trialValues returns values for an option, of which one should suit the graph of tryOption.
func trialValues(o proc.Param) []any {
	var values []any
	farFuture := must(value.ParseTemporal(value.KindDate, "9999-01-01"))
	for _, v := range []any{true, 2, 0, 1, 0.5, "id", "Left", "leiden", "hops", []int{1}, value.List([]value.Value{value.Node(0)}), config{}, farFuture, o.Default} {
		if o.Type.Accepts(valueOf(v).Kind()) && !valueOf(v).IsNull() {
			values = append(values, v)
		}
	}
	return values
}

// tryOption calls a procedure on two squares with the clustering c. Unless v is nil, it sets one option.
func tryOption(t *testing.T, p *proc.Procedure, name string, v any) error {
	db := open(t, "0-4 0-5 1-4 1-5 2-6 2-7 3-6 3-7")
	db.write(func(tx *storage.Tx) {
		for node := range storage.NodeID(4) {
			must(tx.AddLabel(node, tx.MakeLabel("Left")))
		}
	})
	db.call("louvain.write", "c")
	options := config{}
	for _, o := range p.Options {
		switch {
		case !o.Optional:
			options[o.Name] = trialValues(o)[0]
		case o.Name == "label":
			options[o.Name] = "Generated"
		}
	}
	if v != nil {
		options[name] = v
	}
	var args []any
	for _, param := range p.Params {
		switch param.Type {
		case value.TypeMap:
			args = append(args, options)
		case value.TypeString:
			name := "c"
			if strings.Contains(param.Summary, "scores") { // which may not replace a clustering
				name = "score"
			}
			args = append(args, name)
		case value.TypeInt, value.TypeAny: // a community
			args = append(args, 0)
		default:
			args = append(args, value.Node(0))
		}
	}
	_, err := db.tryCall(p.Name, args...)
	return err
}
