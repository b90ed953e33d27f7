package subgraph

import (
	"math"
	"slices"
	"strings"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/storage"
)

// Window keeps the relationships whose Property is at least From and less than To. A null bound is absent.
// A relationship without the property is outside. The zero Window keeps all.
type Window struct {
	Property string
	From, To value.Value
}

// WindowOf is the inverse of [Window.Setting].
func WindowOf(setting value.Value) Window {
	property, _ := setting.Get("property")
	from, _ := setting.Get("from")
	to, _ := setting.Get("to")
	return Window{property.Text(), from, to}
}

// Setting spells the window as its option, or as null.
func (w Window) Setting() value.Value {
	fields := []value.Field{{Key: "property", Value: value.String(w.Property)}, {Key: "from", Value: w.From}, {Key: "to", Value: w.To}}
	return nullUnless(w.Property != "", value.Map(slices.DeleteFunc(fields, func(f value.Field) bool { return f.Value.IsNull() })))
}

// Equal reports whether two windows are written alike.
func (w Window) Equal(other Window) bool {
	return w.Property == other.Property && value.Identical(w.From, other.From) && value.Identical(w.To, other.To)
}

// Check refuses bounds that make no window.
func (w Window) Check() error {
	for _, bound := range []value.Value{w.From, w.To} {
		if !bound.IsNull() && !canCompare(bound, bound) {
			return diag.New(diag.Argument, "", "a window's bound must be a number, a date or a time, not %.80s", bound).
				WithHint("for example, date('2024-03-01') or datetime('2024-03-01T12:00Z')")
		}
	}
	if w.From.IsNull() || w.To.IsNull() {
		return nil
	}
	if !canCompare(w.From, w.To) {
		return diag.New(diag.Argument, "", "a window's bounds must be of one type, but %s cannot be compared with %s", w.From, w.To)
	}
	if span := w.span(); value.Order(span.From, span.To) > 0 {
		return diag.New(diag.Argument, "", "the window ends at %s, before it begins at %s", w.To, w.From)
	}
	return nil
}

func canCompare(a, b value.Value) bool {
	if a.IsNumber() && b.IsNumber() {
		return !math.IsNaN(a.Float()) && !math.IsNaN(b.Float())
	}
	return a.Kind() == b.Kind() && a.Kind().IsMoment()
}

// bound returns either bound, or null if there is none.
func (w Window) bound() value.Value {
	if w.From.IsNull() {
		return w.To
	}
	return w.From
}

// span returns the window under [value.Order], which would otherwise tell one instant's zones apart.
func (w Window) span() storage.Range {
	return storage.Range{From: value.FirstAtInstant(w.From), To: value.FirstAtInstant(w.To)}
}

// Crossed returns the ranges of the values that are in just one of two windows. It fails unless both have bounds that
// can be compared, as otherwise values of other types may differ too.
func (w Window) Crossed(other Window) (ranges []storage.Range, found bool) {
	if !canCompare(w.bound(), other.bound()) {
		return nil, false
	}
	// An absent end is null, which comes last in the order. An absent start must come first.
	edges := []value.Value{w.span().From, other.span().From, w.span().To, other.span().To}
	for i, start := range edges[:2] {
		if start.IsNull() {
			edges[i] = value.LeastLike(w.bound())
		}
	}
	// Between the first two edges, and between the last two, a value is in one window only.
	slices.SortFunc(edges, value.Order)
	for ends := range slices.Chunk(edges, 2) {
		if value.Order(ends[0], ends[1]) < 0 {
			ranges = append(ranges, storage.Range{From: ends[0], To: ends[1]})
		}
	}
	return ranges, true
}

// windowTest is a window in one transaction.
type windowTest struct {
	key    storage.KeyID
	known  bool // some relationship has had the property
	bound  value.Value
	span   storage.Range
	values value.Column // room to work in
}

func (w Window) bind(tx *storage.Tx) *windowTest {
	if w.Property == "" {
		return nil
	}
	key, known := tx.Key(w.Property)
	return &windowTest{key: key, known: known, bound: w.bound(), span: w.span()}
}

func (w *windowTest) judge(tx *storage.Tx, rel value.RelID) verdict {
	if !w.known {
		return leftOut
	}
	return w.place(tx.RelProperty(rel, w.key))
}

func (w *windowTest) place(v value.Value) verdict {
	switch {
	case v.IsNull():
		return leftOut
	case w.bound.IsNull():
		return kept
	case !canCompare(v, w.bound):
		return failed
	case !w.span.From.IsNull() && value.Order(v, w.span.From) < 0, value.Order(v, w.span.To) >= 0:
		return leftOut
	}
	return kept
}

// String spells the window for a reader, and is empty if it has no bounds.
func (w Window) String() string {
	var words []string
	if !w.From.IsNull() {
		words = append(words, "from", w.From.Plain())
	}
	if !w.To.IsNull() {
		words = append(words, "until", w.To.Plain())
	}
	if words == nil {
		return ""
	}
	return "“" + w.Property + "” " + strings.Join(words, " ")
}
