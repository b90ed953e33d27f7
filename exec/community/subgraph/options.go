package subgraph

import (
	"cmp"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/cgdb/cgdb/exec/proc"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/temporal"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/storage"
)

// ViewOptions is a selection as an export or a picture is given it. The root package's type of this name, which is the
// same, explains the fields.
type ViewOptions = struct {
	NodeLabels, RelationshipTypes  []string
	Window, From, To               string
	NodeFilter, RelationshipFilter string
	Weight, Aggregation            string
	MinWeight                      float64
	MaxDegree                      int
	MemberLabels                   []string
}

// AnyGiven reports whether any of the options is set.
func AnyGiven(o ViewOptions) bool { return !reflect.ValueOf(o).IsZero() }

// CheckOptions finds options that are wrong whatever the database holds.
func CheckOptions(o ViewOptions) error {
	_, err := Selection{}.with(o)
	return err
}

// Override returns the selection with the options that are set in place of its own. It refuses the names in them that
// the graph lacks, as a procedure does.
func (s Selection) Override(tx *storage.Tx, o ViewOptions, notices *proc.Notices) (Selection, error) {
	if !AnyGiven(o) {
		return s, nil
	}
	s, err := s.with(o)
	if err != nil {
		return s, err
	}
	if s.Window.Property == "" && o.From+o.To != "" {
		return s, diag.BadOption("--window must name the relationships' property that the bounds apply to")
	}
	given := map[string]bool{"window": o.Window != "", nodeFilter.option: o.NodeFilter != "", relationshipFilter.option: o.RelationshipFilter != ""}
	err = cmp.Or(s.CheckNames(tx), s.CheckProperties(tx, func(option string) bool { return given[option] }))
	if err == nil && o.Weight != "" {
		err = Open(tx, s.ByName()).CheckWeight()
	}
	s.NoteComparisons(tx, notices)
	return s, err
}

func (s Selection) with(o ViewOptions) (Selection, error) {
	names := func(given, own []string) []string {
		if len(given) == 0 {
			return own
		}
		return given
	}
	s.Labels, s.Types, s.MemberLabels = names(o.NodeLabels, s.Labels), names(o.RelationshipTypes, s.Types), names(o.MemberLabels, s.MemberLabels)
	s.NodeFilter, s.RelationshipFilter = cmp.Or(o.NodeFilter, s.NodeFilter), cmp.Or(o.RelationshipFilter, s.RelationshipFilter)
	s.Weight, s.Aggregation = cmp.Or(o.Weight, s.Weight), cmp.Or(strings.ToLower(o.Aggregation), s.Aggregation)
	s.MinWeight, s.MaxDegree = cmp.Or(o.MinWeight, s.MinWeight), cmp.Or(o.MaxDegree, s.MaxDegree)
	from, fromErr := parseBound("--from", o.From)
	to, toErr := parseBound("--to", o.To)
	if o.Window+o.From+o.To != "" {
		s.Window = Window{cmp.Or(o.Window, s.Window.Property), from, to}
	}
	switch {
	case !slices.Contains([]string{"", Sum, Max, Min, Single}, s.Aggregation):
		return s, diag.BadOption("--aggregation must be sum, max, min or single, not %.80q", o.Aggregation)
	case s.MinWeight < 0 || math.IsNaN(s.MinWeight):
		return s, diag.BadOption("--min-weight must be positive")
	case s.MaxDegree < 0:
		return s, diag.BadOption("--max-degree must be positive")
	}
	return s, cmp.Or(fromErr, toErr, s.Check())
}

// parseBound gives null for no text.
func parseBound(flag, text string) (value.Value, error) {
	if text == "" {
		return value.Null, nil
	}
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return value.Int(n), nil
	}
	if f, err := strconv.ParseFloat(text, 64); err == nil {
		return value.Float(f), nil
	}
	if moment, isOne := temporal.Recognize(strings.Replace(text, " ", "T", 1)); isOne {
		return value.Moment(moment), nil
	}
	return value.Null, diag.BadOption("%s must be a number, a date or a time, not %.80q", flag, text).
		WithHint("for example, 1700000000, 2024-03-01 or 2024-03-01T12:00Z")
}
