package table

import (
	"slices"
	"strings"

	"github.com/cgdb/cgdb/internal/graphio/literal"
	"github.com/cgdb/cgdb/internal/load"
)

// matrixForm is where a matrix has its names.
type matrixForm struct {
	columnNames []string // nil if it has none
	rowNames    bool     // in the first column
	corner      string   // the title above the rows' names
	columns     int
}

// isEntry reports whether a matrix could hold a cell: a number, a tick or nothing.
func isEntry(cell string) bool {
	return isZero(cell) || isTick(cell) || isNumber(cell)
}

func isTick(cell string) bool { return cell == "x" || cell == "X" || strings.EqualFold(cell, "true") }

// isZero reports whether an entry stands for no link.
func isZero(cell string) bool {
	if cell == "0" || cell == "" {
		return true
	}
	mantissa, _, _ := strings.Cut(strings.ToLower(cell), "e")
	return strings.Trim(mantissa, "0.,-") == "" && mantissa != "" || load.IsMissing(cell) || strings.EqualFold(cell, "nan") || strings.EqualFold(cell, "false")
}

func isOne(cell string) bool { return isTick(cell) || literal.ParseNumber(cell).Float() == 1 }

// holdsEntries reports whether a matrix could hold all the cells from a column on.
func holdsEntries(rows [][]string, from int) bool {
	return !slices.ContainsFunc(rows, func(row []string) bool {
		return slices.ContainsFunc(row[min(from, len(row)):], func(cell string) bool { return !isEntry(cell) })
	})
}

// findMatrix returns the form of a table that is a matrix, and takes its title and header off l.sampled.
// It returns nil for any other table.
func (in reader) findMatrix(l *layout) (*matrixForm, error) {
	titles := 0
	for titles < min(len(l.sampled)-1, maxTitleRows) && filled(l.sampled[titles].cells) == 1 && hasLetter(l.sampled[titles].cells[0]) {
		titles++
	}
	sampled := l.sampled[titles:]
	saidOtherwise := in.Source+in.Target+in.ID+in.Weight != "" || len(in.Columns) > 0 || l.konect != "" || in.Options.Nodes
	if len(sampled) == 0 || !in.Matrix && (saidOtherwise || len(sampled) < 2 || len(slices.MaxFunc(sampled, byLength).cells) < 3 || namesEndsInWords(sampled[0].cells)) {
		return nil, nil
	}
	rows := cellsOf(sampled)
	if rows[0][0] == "" {
		rows = slices.Concat(rows[:1], slices.DeleteFunc(rows[1:], func(row []string) bool { return row[0] == "" && !slices.ContainsFunc(row, isLink) }))
	}
	form := in.matrixFormOf(rows, sampled[0].width == sampled[len(sampled)-1].width-1)
	if form.columnNames != nil {
		rows = rows[1:]
	}
	if !in.Matrix {
		switch form.judge(rows, l.whole) {
		case noMatrix:
			return nil, nil
		case mayBeMatrix:
			if in.Header || in.NoHeader {
				return nil, nil
			}
			err := in.Errorf(0, "this may be a matrix or a list of relationships").
				WithHint("use --matrix if it is a matrix, or else --source 1 --target 2")
			err.Rows = preview(nil, cellsOf(sampled))
			return nil, err
		case isMatrix:
		}
	}
	l.start = sampled[0].start
	if form.columnNames != nil {
		l.start = sampled[0].end
	}
	return form, nil
}

// namesEndsInWords is namesBothEnds, but not for the likes of id1 and id2, which may name a matrix's nodes.
func namesEndsInWords(titles []string) bool {
	return namesBothEnds(slices.DeleteFunc(slices.Clone(titles), isCode))
}

func byLength(a, b sampledRow) int { return len(a.cells) - len(b.cells) }

// matrixFormOf finds the names of a table, supposing it to be a matrix. R leaves its first row a cell short.
func (in reader) matrixFormOf(rows [][]string, short bool) *matrixForm {
	first, below := rows[0], rows[1:]
	sideRepeats := profileOf(below, 0).repeats()
	sideHasNames := !holdsEntries(firstCells(below), 0)
	noCorner := short && first[0] != "" && (!holdsEntries(rows[:1], 0) || len(first) == len(below) && len(first) > 3)
	hasHeader := first[0] == "" && !sideRepeats || noCorner || !holdsEntries(rows[:1], 1) || !isEntry(first[0]) && !sideHasNames
	hasHeader = hasHeader || len(first) > 3 && len(first) != len(rows) && slices.Equal(first, countFromZero(len(first))) // as pandas numbers them
	form := &matrixForm{rowNames: sideHasNames}
	for _, row := range rows {
		form.columns = max(form.columns, len(row))
	}
	if in.Header || hasHeader && !in.NoHeader {
		form.columnNames = first
		form.columns = len(first)
		form.rowNames = sideHasNames || noCorner || first[0] == "" || !sideRepeats && (len(below) != len(first) || !isEntry(first[0]) && holdsEntries(rows[:1], 1))
		if noCorner {
			return form
		}
	}
	if form.rowNames {
		form.columns--
		if form.columnNames != nil {
			form.columnNames = first[1:]
		}
	}
	form.corner = first[0]
	return form
}

func firstCells(rows [][]string) (cells [][]string) {
	for _, row := range rows {
		cells = append(cells, row[:1])
	}
	return cells
}

type verdict uint8

const (
	noMatrix verdict = iota
	mayBeMatrix
	isMatrix
)

// judge says whether some rows, which are all the table's if whole, bear the form out. A matrix is known by rows that
// are named as its columns are; by a square that is symmetric, or has an empty diagonal or only noughts and ones; or by
// names on both sides, an empty corner, and entries that are all ticks, or counts that are mostly zero.
func (f *matrixForm) judge(rows [][]string, whole bool) verdict {
	skip := 0
	if f.rowNames {
		skip = 1
	}
	if f.columns < 2 || len(rows) < 2 || f.rowNames && profileOf(rows, 0).repeats() {
		return noMatrix
	}
	named := f.rowNames && f.columnNames != nil && 2*countMatches(rows, f.columnNames) > min(len(rows), f.columns)
	if named && slices.ContainsFunc(f.columnNames, isWord) { // whatever the entries are, so that a bad one is named
		return isMatrix
	}
	if !holdsEntries(rows, skip) {
		return noMatrix
	}
	at := func(row, column int) string {
		if column+skip < len(rows[row]) {
			return rows[row][column+skip]
		}
		return ""
	}
	square := len(rows) == f.columns || !whole && len(rows) < f.columns
	zeros, binary, counts, symmetric, hollow := 0, true, true, square, square
	for i := range rows {
		for j := range f.columns {
			if isZero(at(i, j)) {
				zeros++
			} else {
				binary, hollow = binary && isOne(at(i, j)), hollow && i != j
				counts = counts && contentOf(at(i, j)) == wholeNumbers
			}
			symmetric = symmetric && (j >= len(rows) || at(i, j) == at(j, i))
		}
	}
	const widestList = 3 // "u v weight"
	switch {
	case f.columnNames != nil && f.rowNames:
		if named && square && (f.columns > 2 || hollow) ||
			f.corner == "" && f.columns >= widestList && (binary || counts && 3*zeros >= 2*len(rows)*f.columns) {
			return isMatrix
		}
	case !square || !binary && !symmetric && !hollow:
	case f.columns > widestList || f.columns == widestList && (f.rowNames || f.columnNames != nil && hollow && symmetric):
		return isMatrix
	case f.columns == widestList && hollow && (symmetric || binary):
		return mayBeMatrix
	}
	return noMatrix
}

// looseName drops what R changes in a column's name, so that "Jon Snow" matches Jon.Snow, and 1 matches X1 or V1.
func looseName(name string) string {
	loose := strings.Join(words(name), "")
	if digits := strings.TrimLeft(loose, "xv"); literal.AllDigits(digits) {
		return digits
	}
	return loose
}

func isWord(name string) bool { return !literal.AllDigits(looseName(name)) }

func countMatches(rows [][]string, columnNames []string) (matches int) {
	known := map[string]bool{}
	for _, name := range columnNames {
		known[looseName(name)] = true
	}
	for _, row := range rows {
		if known[looseName(row[0])] {
			matches++
		}
	}
	return matches
}
