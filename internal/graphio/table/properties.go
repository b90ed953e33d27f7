package table

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cgdb/cgdb/internal/graphio/input"
	"github.com/cgdb/cgdb/internal/graphio/records"
	"github.com/cgdb/cgdb/internal/value"
)

// readShape settles which columns hold the ids, and then what the others are.
func (s *shape) readShape() error {
	s.ignoreRowNumbers()
	if err := s.chooseKeys(); err != nil {
		return err
	}
	s.assignKeys()
	if len(s.keys) == 2 {
		s.applyEdgeHabits()
		if err := s.assignWeight(); err != nil {
			return err
		}
	}
	if err := s.assignText(); err != nil {
		return err
	}
	if err := s.assignTimes(); err != nil {
		return err
	}
	return s.nameProperties()
}

// ignoreRowNumbers drops the untitled first column in which R and pandas number their rows, some of which a filter may
// have removed. Names there are kept.
func (s *shape) ignoreRowNumbers() {
	if !s.titled || len(s.headings) <= 2 || s.headings[0].title != "" && s.headings[0].title != "Unnamed: 0" {
		return
	}
	first := s.column(0)
	if first.content == wholeNumbers && (namesBothEnds(s.headings.titles()) || first.countsRows() && len(first.cells[0]) == 1) {
		s.headings[0].role, s.headings[0].name = isIgnored, ""
	}
}

// assignKeys gives the columns of ids their roles. Any other that a header gave such a role becomes a property.
func (s *shape) assignKeys() {
	roles := []role{isSource, isTarget}
	if len(s.keys) == 1 {
		roles = []role{isID}
	}
	for i := range s.headings {
		h := &s.headings[i]
		switch k := slices.Index(s.keys, i); {
		case k >= 0 && h.role != roles[k]:
			h.role, h.name = roles[k], ""
		case k < 0 && h.role != isProperty && h.role != isIgnored:
			*h = heading{title: h.title, name: cmp.Or(h.name, h.title)}
		}
	}
}

// applyEdgeHabits knows Gephi's Type column, and what follows the ends in the plain lists of NetworkX, KONECT and others.
func (s *shape) applyEdgeHabits() {
	for i, h := range s.headings {
		if h.role == isProperty && strings.EqualFold(h.title, "type") && holdsDirections(s.column(i)) {
			s.takeDirections(i)
		}
	}
	if s.titled || slices.Max(s.keys) > 1 {
		return
	}
	if len(s.headings) == 2 {
		s.headings = append(s.headings, heading{}) // some rows may have a weight
	}
	switch third := s.column(2); {
	case s.holdsDictionaries():
		s.headings = append(s.headings[:2], heading{dictionary: true, kind: value.KindString})
	case s.Weight == "" && (len(third.cells) == 0 || slices.ContainsFunc(third.cells, isNumber)):
		s.headings[2].name, s.headings[2].guessedWeight = records.WeightProperty, true
	}
	if s.konect != "" {
		s.headings = append(s.headings[:3], heading{name: "time"})
	}
}

func (t *top) holdsDictionaries() bool {
	return t.width > 2 && len(t.rows) > 0 && len(t.rows[0]) > 2 && (t.rows[0][2] == "{}" || strings.HasPrefix(t.rows[0][2], "{'"))
}

func holdsDirections(p *profile) bool {
	return len(p.cells) > 0 && !slices.ContainsFunc(p.cells, func(cell string) bool {
		return !slices.Contains([]string{"directed", "undirected", "mixed"}, strings.ToLower(cell))
	})
}

// assignWeight marks the column that the option or the header names as the weight.
func (s *shape) assignWeight() error {
	hs := s.headings
	own := slices.IndexFunc(hs, func(h heading) bool { return h.role == isProperty && strings.EqualFold(h.name, records.WeightProperty) })
	chosen := own
	if s.Weight != "" {
		i, err := s.findColumn("--weight", s.Weight)
		switch {
		case err != nil:
			return err
		case i != none && hs[i].role != isProperty:
			return s.Errorf(0, "--weight names column %d, which holds ids", i+1)
		case i != none:
			chosen = i
		}
	}
	if own >= 0 && own != chosen {
		hs[own].name = "original_" + records.WeightProperty
	}
	if chosen >= 0 {
		hs[chosen].name, hs[chosen].weight = records.WeightProperty, hs[chosen].kind == value.KindNull
		hs[chosen].noNumbers = !slices.ContainsFunc(s.column(chosen).cells, isNumber)
	}
	return nil
}

// assignText marks the columns that the file or the option calls text.
func (s *shape) assignText() error {
	for i := range s.headings {
		if h := &s.headings[i]; slices.Contains(s.TextColumns, i) && !h.weight {
			h.kind = value.KindString
		}
	}
	for _, name := range s.Text {
		i, err := s.findColumn("--text", name)
		if err != nil {
			return err
		}
		if i != none {
			h := &s.headings[i]
			h.kind, h.list, h.weight, h.keptAsText = value.KindString, false, false, true
		}
	}
	return nil
}

// assignTimes marks the columns that the option calls times.
func (s *shape) assignTimes() error {
	for _, name := range s.Times {
		i, err := s.findColumn("--times", name)
		switch {
		case err != nil:
			return err
		case i == none:
		case s.headings[i].role != isProperty || s.headings[i].weight:
			return s.Errorf(0, "--times names column %d, which holds ids or weights, or is dropped", i+1).
				WithHint("name the columns with --columns, as in --columns source,target,time")
		default:
			s.headings[i].keptAsTimes = true
		}
	}
	return nil
}

// nameProperties gives each property a name of its own.
func (s *shape) nameProperties() error {
	seen := map[string]bool{}
	for i := range s.headings {
		h := &s.headings[i]
		if h.role == isProperty {
			h.name = cmp.Or(h.name, untitledColumn(i))
		}
		if h.name == records.TypeAttribute {
			h.kind = value.KindString
		}
		if seen[h.name] && h.name != "" {
			return s.stop("two columns are named "+input.Excerpt(h.name), "name them apart, as in "+s.headings.columnsFlag(i, h.name+"_2"))
		}
		seen[h.name] = true
	}
	return nil
}

// addRows makes a table's rows edges if they have two ids each, and otherwise nodes.
func (s *shape) addRows(ids []idColumn, refs [2][]records.Ref, lines []int, properties records.Properties) error {
	for _, h := range s.headings {
		if column := properties.Find(h.name); column != nil {
			column.DeclaredText, column.KeptAsText = h.kind == value.KindString, h.keptAsText
			column.KeptAsTimes = h.keptAsTimes
		}
	}
	for k, c := range ids {
		s.keepAsText(c, refs[k])
	}
	if len(ids) == 1 {
		nodes := s.NewNodes(ids[0].space)
		nodes.Numbers, nodes.Lines, nodes.Properties = refs[0], lines, properties
		return s.checkTotalRow(nodes)
	}
	edges := s.NewEdges(ids[0].space, ids[1].space)
	edges.Sources, edges.Targets, edges.Properties = refs[0], refs[1], properties
	s.prepareMerge(edges)
	if len(edges.Sources) == 0 {
		return nil
	}
	return s.verify(edges)
}
