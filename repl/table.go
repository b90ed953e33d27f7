package repl

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/cgdb/cgdb"
	"github.com/cgdb/cgdb/internal/diag"
)

const (
	terminalRows  = 40     // rows shown on a terminal, until .rows says otherwise
	measuredRows  = 10_000 // rows that set the widths; later ones are printed as they come
	narrowest     = 12     // a column of text is not cut to less
	widestPadding = 200    // one huge value does not pad all the other rows to its width
	recordLines   = 12     // lines for one value, when a table gives way to records
)

// table prints rows for people. Given a width, it fits them by stages, and says what that cost: it rounds floats,
// then turns a few rows into records, or else cuts the widest text and at last leaves out columns.
type table struct {
	w       *bufio.Writer
	screen  screen
	width   int  // 0 is any
	maxRows int  // 0 is all
	records bool // a line for each value

	columns []column
	turned  bool // into records, to fit
	hidden  int  // columns
	rounded bool
	cut     bool
}

type column struct {
	name    string
	width   int
	numeric bool
}

func (t *table) print(ctx context.Context, rows source) error {
	var first [][]any
	count, shown := 0, 0
	for rows.Next() {
		count++
		if t.maxRows > 0 && count > t.maxRows {
			continue
		}
		row, err := rows.Values()
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		shown++
		if t.columns != nil {
			t.row(shown, row)
		} else if first = append(first, row); len(first) == measuredRows {
			t.begin(rows.Columns(), first)
		}
	}
	if err := rows.Err(); err != nil {
		return err
	}
	if t.columns == nil {
		t.begin(rows.Columns(), first)
	}
	t.end(count, shown)
	return nil
}

func (t *table) begin(names []string, rows [][]any) {
	t.measure(names, rows)
	if t.excess() > 0 && !t.records {
		t.fit(names, rows)
	}
	if !t.records {
		t.rule("┌", "┬", "┐")
		t.line(func(i int) (string, style) { return t.columns[i].name, bold })
		if len(rows) > 0 {
			t.rule("├", "┼", "┤")
		}
	}
	for i, row := range rows {
		t.row(i+1, row)
	}
}

func (t *table) measure(names []string, rows [][]any) {
	t.columns = make([]column, len(names))
	for i, name := range names {
		c := column{name: diag.Printable(name), numeric: len(rows) > 0}
		c.width = runewidth.StringWidth(c.name)
		for _, row := range rows {
			c.width = max(c.width, runewidth.StringWidth(t.cell(row[i])))
			c.numeric = c.numeric && isNumber(row[i])
		}
		if t.width == 0 {
			c.width = min(c.width, widestPadding)
		}
		t.columns[i] = c
	}
}

func isNumber(v any) bool {
	switch v.(type) {
	case nil, int64, float64:
		return true
	}
	return false
}

// excess is how much too wide the table is.
func (t *table) excess() int {
	if t.width == 0 {
		return 0
	}
	total := 1
	for _, c := range t.columns {
		total += c.width + 3
	}
	return total - t.width
}

func (t *table) fit(names []string, rows [][]any) {
	if len(rows) == 1 {
		t.records, t.turned = true, true
		return
	}
	exact := t.columns
	t.rounded = true
	t.measure(names, rows)
	t.rounded = !slices.Equal(exact, t.columns)
	for shown := len(t.columns); ; shown-- {
		wanted := slices.Clone(t.columns[:shown])
		if t.narrow(narrowest) {
			return
		}
		if shown == 1 {
			t.columns[0].numeric = false
			t.narrow(1)
			return
		}
		if len(rows) > 0 && len(rows)*(len(names)+1) <= terminalRows {
			t.columns, t.records, t.turned, t.rounded = exact, true, true, false
			return
		}
		t.columns, t.hidden = wanted[:shown-1], t.hidden+1
	}
}

// narrow takes from the widest columns of text until the table fits, and reports whether it does.
func (t *table) narrow(least int) bool {
	for i := range t.columns {
		t.columns[i].width = min(t.columns[i].width, t.width)
	}
	for range t.excess() {
		widest := &column{width: least}
		for i := range t.columns {
			if c := &t.columns[i]; !c.numeric && c.width > widest.width {
				widest = c
			}
		}
		widest.width--
	}
	return t.excess() <= 0
}

func (t *table) cell(v any) string {
	switch v := v.(type) {
	case string:
		return diag.Printable(v)
	case int64:
		return strconv.FormatInt(v, 10)
	case float64:
		if t.rounded {
			return cgdb.Format(round(v))
		}
	}
	if text, isTemporal := cgdb.FormatTemporal(v); isTemporal {
		return text
	}
	return diag.Printable(cgdb.Format(v))
}

// round keeps four significant digits, and all of those before the point.
func round(f float64) float64 {
	format, precision := byte('g'), 4
	if f >= 1000 || f <= -1000 {
		format, precision = 'f', 1
	}
	f, _ = strconv.ParseFloat(strconv.FormatFloat(f, format, precision, 64), 64)
	return f
}

func styleOf(v any) style {
	if v == nil {
		return dim
	}
	return plain
}

func (t *table) row(number int, values []any) {
	if t.records {
		t.record(number, values)
	} else {
		t.line(func(i int) (string, style) { return t.cell(values[i]), styleOf(values[i]) })
	}
}

func (t *table) line(cell func(i int) (string, style)) {
	bar := t.screen.paint(dim, "│")
	for i, c := range t.columns {
		text, how := cell(i)
		width := runewidth.StringWidth(text)
		if t.width > 0 && width > c.width && !c.numeric {
			text, t.cut = runewidth.Truncate(text, c.width, "…"), true
			width = runewidth.StringWidth(text)
		}
		before, after := "", strings.Repeat(" ", max(c.width-width, 0))
		if c.numeric {
			before, after = after, before
		}
		t.write(bar, " ", before, t.screen.paint(how, text), after, " ")
	}
	t.write(bar, "\n")
}

func (t *table) rule(left, middle, right string) {
	parts := make([]string, len(t.columns))
	for i, c := range t.columns {
		parts[i] = strings.Repeat("─", c.width+2)
	}
	t.write(t.screen.paint(dim, left+strings.Join(parts, middle)+right), "\n")
}

func (t *table) record(number int, values []any) {
	nameWidth := 0
	for _, c := range t.columns {
		nameWidth = max(nameWidth, runewidth.StringWidth(c.name))
	}
	if t.width > 0 {
		nameWidth = min(nameWidth, t.width/2)
	}
	if number > 1 {
		t.write(t.screen.paint(dim, strings.Repeat("─", nameWidth+1)+"┼"+strings.Repeat("─", 4)), "\n")
	}
	for i, c := range t.columns {
		name, lines := runewidth.Truncate(c.name, nameWidth, "…"), []string{t.cell(values[i])}
		if t.width > 0 {
			lines = strings.Split(runewidth.Wrap(lines[0], max(t.width-nameWidth-3, 2)), "\n")
		}
		if t.turned && len(lines) > recordLines {
			lines, t.cut = append(lines[:recordLines], "…"), true
		}
		for _, line := range lines {
			t.write(t.screen.paint(bold, runewidth.FillRight(name, nameWidth)), t.screen.paint(dim, " │ "), t.screen.paint(styleOf(values[i]), line), "\n")
			name = ""
		}
	}
}

func (t *table) end(count, shown int) {
	if !t.records {
		t.rule("└", "┴", "┘")
	}
	var notes, losses []string
	if count != 1 {
		notes = append(notes, diag.Count(count, "row"))
	}
	if shown < count {
		notes[0] += fmt.Sprintf(", first %d shown (.rows all shows all)", shown)
	}
	if t.rounded {
		losses = append(losses, "floats rounded")
	}
	if t.cut {
		losses = append(losses, "values cut")
	}
	if t.hidden > 0 {
		losses = append(losses, diag.Count(t.hidden, "column")+" left out")
	}
	if losses != nil {
		notes = append(notes, strings.Join(losses, ", ")+" to fit (.format records shows all)")
	}
	for _, note := range notes {
		if t.screen.terminal || shown < count {
			t.write(t.screen.paint(dim, wrap(note, t.width)), "\n")
		}
	}
}

// write leaves any error for Flush to report.
func (t *table) write(parts ...string) {
	for _, part := range parts {
		_, _ = t.w.WriteString(part)
	}
}
