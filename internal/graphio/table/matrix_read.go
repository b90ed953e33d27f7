package table

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/graphio/input"
	"github.com/cgdb/cgdb/internal/graphio/records"
	"github.com/cgdb/cgdb/internal/value"
)

// matrix reads a table in which each entry that is not zero is a relationship from its row to its column.
type matrix struct {
	*delimited
	*matrixForm
	names   []string // of the rows
	lines   []int    // of the rows
	starts  []int    // each row's first entry, and then the number of entries
	targets []int    // each entry's column
	entries cells
}

func (in reader) readMatrix(source *pieces, l *layout, form *matrixForm) error {
	weight := heading{name: records.WeightProperty, weight: true}
	t := &delimited{shape: &shape{reader: in, headings: headings{weight}}, layout: l, properties: []int{0}}
	m := &matrix{delimited: t, matrixForm: form, entries: cells{evidence: new(evidence)}}
	err := source.each(l.delimiter, func(piece string, line int) error {
		const entryBytes = 64 // about what one takes as text, as a number and as an edge
		before := len(m.targets)
		err := m.parse(piece, line)
		in.HoldWhole(entryBytes * (len(m.targets) - before))
		return err
	})
	if err != nil {
		return err
	}
	m.starts = append(m.starts, len(m.targets))
	var converted records.Properties
	if err := t.convertColumns([]*block{{cells: []cells{m.entries}}}, len(m.targets), &converted); err != nil {
		return err
	}
	return m.addGraph(converted.Column(records.WeightProperty))
}

func (m *matrix) parse(text string, line int) error {
	var r Record
	for at := 0; at < len(text); at, line = r.next, line+r.lines {
		m.delimiter.Split(text, at, &r)
		if len(r.Cells) == 0 && (m.rowNames || r.width < 2) || isComment(text[at:]) {
			continue
		}
		name, entries := "", r.Cells
		if m.rowNames {
			name, entries = entries[0], entries[1:]
		}
		if m.rowNames && name == "" && !slices.ContainsFunc(entries, isLink) {
			continue
		}
		if bad := m.checkRow(name, entries, r.width, line); bad != nil {
			return bad // leaving it out would change the matrix's shape
		}
		m.names, m.lines, m.starts = append(m.names, strings.Clone(name)), append(m.lines, line), append(m.starts, len(m.targets))
		for column, cell := range entries {
			if isZero(cell) {
				continue
			}
			if isTick(cell) {
				cell = "1"
			}
			m.entries.add(len(m.targets), line, cell, m.readingsOf(cell, true))
			m.targets = append(m.targets, column)
		}
	}
	return nil
}

func isLink(cell string) bool { return !isZero(cell) }

func (m *matrix) checkRow(name string, entries []string, width, line int) *diag.Error {
	odd := slices.IndexFunc(entries, func(cell string) bool {
		return isLink(cell) && !isTick(cell) && m.readingsOf(cell, true)&numberReadings == 0
	})
	switch {
	case len(entries) > m.columns || width < m.columns && m.delimiter == ' ' && !m.rowNames:
		return m.Errorf(line, "the row has %s, but the matrix has %s", diag.Count(len(entries), "entry"), diag.Count(m.columns, "column"))
	case m.rowNames && width == 1 && !slices.Contains(m.columnNames, name):
		return m.Errorf(line, "%s is not a row of the matrix", input.Excerpt(name))
	case odd >= 0:
		return m.Errorf(line, "the entry %s of the matrix is not a number", input.Excerpt(entries[odd]))
	}
	return nil
}

// addGraph makes the rows and columns nodes, of one kind or of two, and the entries relationships.
func (m *matrix) addGraph(weights *records.Column) error {
	rowOf, err := m.matchColumns()
	if err != nil {
		return err
	}
	from, to := m.Space(m.SourceLabel), m.Space(m.TargetLabel)
	if rowOf == nil {
		from, to = m.Space(m.SourceLabel, "Row"), m.Space(m.TargetLabel, "Column")
		m.Notef("a two-mode matrix, whose rows are %s nodes and whose columns are %s nodes", from.Label, to.Label)
	}
	rowRefs, err := m.addNodes(from, m.names, m.lines)
	if err != nil {
		return err
	}
	columnRefs, err := m.addNodes(to, m.columnNames, nil)
	if err != nil {
		return err
	}
	symmetric := rowOf != nil && m.isSymmetric(rowOf, weights)
	if symmetric {
		m.Notef("a symmetric matrix, so each pair is stored once")
	} else if rowOf != nil {
		m.Notef("a matrix, whose entries lead from rows to columns")
	}
	weighted := false
	for _, v := range weights.All() {
		weighted = weighted || v.Float() != 1
	}
	edges := m.NewEdges(from, to)
	edges.Undirected = symmetric
	var fields []value.Field
	for row, source := range rowRefs {
		for entry := m.starts[row]; entry < m.starts[row+1]; entry++ {
			if weighted {
				fields = append(fields[:0], value.Field{Key: records.WeightProperty, Value: weights.At(entry)})
			}
			if column := m.targets[entry]; !symmetric || row <= rowOf[column] {
				edges.Add(source, columnRefs[column], fields)
			}
		}
	}
	return nil
}

// matchColumns names both sides, and returns the row of each column, or none. It returns nil if the rows and the columns
// are different things.
func (m *matrix) matchColumns() (rowOf []int, err error) {
	square, bothNamed := len(m.names) == m.columns, m.rowNames && m.columnNames != nil
	switch {
	case square && m.rowNames && !bothNamed:
		m.columnNames = m.names
	case square && m.columnNames != nil && !bothNamed:
		m.names = m.columnNames
	case !m.rowNames:
		m.names = countTo(len(m.names))
	}
	if m.columnNames == nil {
		m.columnNames = countTo(m.columns)
	}
	rows := map[string]int{}
	for row, name := range m.names {
		rows[looseName(name)] = row
	}
	for row, name := range m.names { // an exact name comes before a loose one
		rows["="+name] = row
	}
	matches, stray := 0, ""
	for _, name := range m.columnNames {
		row, found := rows["="+name]
		if !found {
			row, found = rows[looseName(name)]
		}
		if found {
			matches++
		} else {
			row, stray = none, name
		}
		rowOf = append(rowOf, row)
	}
	switch {
	case m.SourceLabel != m.TargetLabel, 2*matches <= min(len(m.names), m.columns), !square && !slices.ContainsFunc(m.columnNames, isWord):
		return nil, nil
	case square && matches < m.columns:
		return nil, m.Errorf(0, "the matrix has a column %s but no row of that name", input.Excerpt(stray)).
			WithHint("correct the name; or, if rows and columns are different things, use --source-label Row --target-label Column")
	}
	m.columnNames = slices.Clone(m.columnNames)
	for column, row := range rowOf {
		if row != none {
			m.columnNames[column] = m.names[row]
		}
	}
	return rowOf, nil
}

func countTo(n int) []string {
	names := make([]string, n)
	for i := range names {
		names[i] = strconv.Itoa(i + 1)
	}
	return names
}

// addNodes makes a node of each name, so that one with no entries is kept too.
func (m *matrix) addNodes(space *records.Space, names []string, lines []int) ([]records.Ref, error) {
	refs, seen := make([]records.Ref, len(names)), map[string]bool{}
	for i, name := range names {
		line := 0
		if lines != nil {
			line = lines[i]
		}
		switch {
		case name == "":
			return nil, m.Errorf(line, "a row or column of the matrix has no name")
		case seen[name]:
			return nil, m.Errorf(line, "two rows or two columns of the matrix are named %s", input.Excerpt(name))
		case namesTotal(name) && i == len(names)-1:
			return nil, m.Errorf(line, "the matrix ends in totals, which are not a node").WithHint("remove them")
		}
		seen[name] = true
		refs[i] = space.Ref(m.cleanName(name))
	}
	nodes := m.NewNodes(space)
	for _, r := range refs {
		nodes.Add(r, 0, nil)
	}
	return refs, nil
}

func (m *matrix) isSymmetric(rowOf []int, weights *records.Column) bool {
	if len(m.names) != m.columns {
		return false
	}
	columnOf := make([]int, m.columns)
	for column, row := range rowOf {
		columnOf[row] = column
	}
	for row := range m.names {
		for entry := m.starts[row]; entry < m.starts[row+1]; entry++ {
			other := rowOf[m.targets[entry]]
			mirror, found := slices.BinarySearch(m.targets[m.starts[other]:m.starts[other+1]], columnOf[row])
			if !found || cmp.Compare(weights.At(m.starts[other]+mirror).Float(), weights.At(entry).Float()) != 0 {
				return false
			}
		}
	}
	return true
}
