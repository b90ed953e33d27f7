package machine

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/load"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query"
	"github.com/cgdb/cgdb/query/sema"
	"github.com/cgdb/cgdb/storage"
)

// reconciler keeps a loaded value from missing a stored one that differs only in type, as '7' does from 7. It looks at
// the graph once for each form of value. A column of LOAD FROM is converted if that loses nothing, and otherwise stops
// a MERGE. A type that the statement chose is kept, with a notice.
type reconciler struct {
	*machine
	sema.LoadedKey
	given  *sema.Expr
	wanted map[form]value.Kind // what the values of each form become
	// Most columns have one form, so the last is kept apart.
	last       form
	lastWanted value.Kind
}

// form is a value's kind, with text that spells a number set apart.
type form struct {
	kind    value.Kind
	numeral bool
}

func formOf(v value.Value) form {
	return form{v.Kind(), v.Kind() == value.KindString && isNumeral(v.Text())}
}

func isNumeral(text string) bool {
	whole, fraction, _ := strings.Cut(strings.TrimPrefix(text, "-"), ".")
	isOther := func(c rune) bool { return c < '0' || c > '9' }
	return whole != "" && !strings.ContainsFunc(whole, isOther) && !strings.ContainsFunc(fraction, isOther)
}

func (f form) isNumeric() bool { return f.numeral || value.TypeNumber.Accepts(f.kind) }

// reconciled compiles a [sema.Reconciled]. A MERGE's search and its creation share one reconciler, so that they agree.
func (m *machine) reconciled(e *sema.Expr) expr {
	compute := m.expr(e.Args[0])
	r := m.reconcilers[e.Index]
	if r == nil {
		r = &reconciler{machine: m, LoadedKey: m.executable.Statement.LoadedKeys[e.Index], given: e, wanted: map[form]value.Kind{}}
		m.reconcilers[e.Index] = r
		m.resets = append(m.resets, func() {
			clear(r.wanted)
			r.last = form{}
		})
	}
	return func() value.Value { return r.reconcile(compute()) }
}

func (r *reconciler) reconcile(v value.Value) value.Value {
	if v.IsNull() {
		return v
	}
	if v.Kind() == value.KindString && r.Merging && r.Column != "" && !r.OfRel && load.IsMissingID(v.Text()) {
		r.fail(r.given.Source, diag.New(diag.Input, "", "%s is %s, which stands for no value, and would join all the rows that lack one", r.given, v).
			WithHint("leave such rows out, as in WITH row WHERE %[1]s <> %[2]s; or, if it is a real value, write toString(%[1]s)", r.given, v))
	}
	if f := formOf(v); f != r.last {
		if _, known := r.wanted[f]; !known {
			r.wanted[f] = r.chooseKind(v)
		}
		r.last, r.lastWanted = f, r.wanted[f]
	}
	switch {
	case r.lastWanted == v.Kind():
		return v
	case r.lastWanted == value.KindString:
		return value.String(v.Plain())
	case r.lastWanted == value.KindInt:
		return r.asInteger(v)
	}
	midnight, err := value.ParseTemporal(r.lastWanted, v.Plain()+"T00:00")
	r.mustAt(r.given.Source, err)
	return midnight
}

// asInteger converts a numeral that reads back the same, so that 007 stays text.
func (r *reconciler) asInteger(numeral value.Value) value.Value {
	n, err := strconv.ParseInt(numeral.Text(), 10, 64)
	if err == nil && strconv.FormatInt(n, 10) == numeral.Text() {
		return value.Int(n)
	}
	if strings.Contains(numeral.Text(), ".") {
		r.refuse(numeral, value.KindFloat)
	}
	return numeral
}

// chooseKind says which kind the values of v's form must have to match the stored ones.
func (r *reconciler) chooseKind(v value.Value) value.Kind {
	given, stored := formOf(v), r.rivalKind(formOf(v))
	isText := given.kind == value.KindString
	switch {
	case stored == value.KindNull, isText && !given.numeral && stored == value.KindInt: // as an import keeps x9 beside 7
		return given.kind
	case r.Column == "":
	case given.kind == value.KindInt && stored == value.KindString,
		given.numeral && stored == value.KindInt,
		given.kind == value.KindDate && stored == value.KindLocalDateTime:
		r.Notices.Add(fmt.Sprintf("%s values of %s are taken as %s, as %s already is", given.kind, r.given, stored, r.property()))
		return stored
	}
	r.refuse(v, stored)
	return given.kind
}

// rivalKind returns the kind that is stored in place of a form. It is null if there is none, or if the form is stored too.
func (r *reconciler) rivalKind(given form) (rival value.Kind) {
	for v := range r.storedValues() {
		stored := formOf(v)
		switch {
		case stored == given, v.IsNumber() && value.TypeNumber.Accepts(given.kind):
			return value.KindNull
		case stored.isNumeric() && given.isNumeric():
			return stored.kind
		case given == form{kind: value.KindString} && (stored.numeral || stored.kind == value.KindInt):
			return value.KindNull
		case stored.kind != given.kind:
			rival = stored.kind
		}
	}
	return rival
}

// storedValues yields the property of each node with the labels, or of each relationship with the type.
func (r *reconciler) storedValues() iter.Seq[value.Value] {
	if r.OfRel {
		return r.storedOnRels
	}
	return r.storedOnNodes
}

func (r *reconciler) storedOnNodes(yield func(value.Value) bool) {
	key, known := r.tx.Key(r.Key)
	labels := make([]storage.LabelID, len(r.Labels))
	for i := 0; i < len(labels) && known; i++ {
		labels[i], known = r.tx.Label(r.Labels[i])
	}
	for node := storage.NodeID(0); known && node < r.tx.NodeLimit(); node++ {
		r.Poll()
		if slices.ContainsFunc(labels, func(label storage.LabelID) bool { return !r.tx.HasLabel(node, label) }) {
			continue
		}
		if v := r.tx.NodeProperty(node, key); !v.IsNull() && !yield(v) {
			return
		}
	}
}

func (r *reconciler) storedOnRels(yield func(value.Value) bool) {
	key, knownKey := r.tx.Key(r.Key)
	relType, knownType := r.tx.Type(r.Labels[0])
	if !knownKey || !knownType || r.tx.TypeCount(relType) == 0 {
		return
	}
	var rels []storage.Rel
	types := []storage.TypeID{relType}
	for node := range r.tx.NodeLimit() {
		r.Poll()
		rels = r.tx.AppendRels(rels[:0], node, storage.Out, types)
		for _, rel := range rels {
			if v := r.tx.RelProperty(rel.ID, key); !v.IsNull() && !yield(v) {
				return
			}
		}
	}
}

func (r *reconciler) property() string {
	if len(r.Labels) == 0 {
		return "the property " + r.Key
	}
	return fmt.Sprintf("the property %s of %s", r.Key, strings.Join(r.Labels, ":"))
}

// refuse stops a MERGE on a guessed type, and otherwise raises a notice.
func (r *reconciler) refuse(v value.Value, stored value.Kind) {
	problem := fmt.Sprintf("%s gives %s values such as %.60s, but %s is stored as %s, so they cannot match", r.given, v.Kind(), v, r.property(), stored)
	if r.Merging {
		problem += " and MERGE makes duplicates"
	}
	advice := r.advice(v.Kind(), stored)
	if r.Merging && r.Column != "" {
		r.fail(r.given.Source, diag.New(diag.Input, "", "%s", strings.Replace(problem, "makes", "would make", 1)).WithHint("%s", advice))
	}
	r.Notices.Add(diag.Locate(r.executable.Source, r.given.Source.Pos()).Prefix() + problem + "; " + advice)
}

// advice says what to write to get the stored kind.
func (r *reconciler) advice(given, stored value.Kind) string {
	functions := map[value.Kind]string{value.KindInt: "toInteger", value.KindFloat: "toFloat", value.KindBool: "toBoolean", value.KindString: "toString"}
	function := functions[stored]
	if stored.IsTemporal() {
		function = stored.String()
	}
	switch {
	case stored == value.KindString && r.Column != "": // toString() need not spell a value as the file does
		return fmt.Sprintf("keep the column as text: after the LOAD's variable, write OPTIONS {text: %s}", value.String(r.Column))
	case given == value.KindString && function != "" && r.Column != "":
		return fmt.Sprintf("correct the cells that make the column text, or write %s(%s)", function, r.given)
	case given == value.KindString && function != "", stored == value.KindString, stored == value.KindDate && given.IsMoment():
		return fmt.Sprintf("write %s(%s)", function, r.given)
	case stored == value.KindDateTime && (given == value.KindDate || given == value.KindLocalDateTime):
		return fmt.Sprintf("write datetime(toString(%s)), which takes them to be in UTC", r.given)
	}
	return fmt.Sprintf("correct the column, or convert the stored values of %s with SET", query.Quote(r.Key))
}
