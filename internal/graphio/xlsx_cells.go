package graphio

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/graphio/input"
	"github.com/cgdb/cgdb/internal/graphio/literal"
	"github.com/cgdb/cgdb/internal/graphio/table"
	"github.com/cgdb/cgdb/internal/temporal"
)

// Excel's own limits, and the memory that a cell takes beside its text.
const (
	maxSheetRows    = 1 << 20
	maxSheetColumns = 1 << 14
	cellBytes       = 24
)

// sheet is a worksheet and, once it is loaded, the values in it.
type sheet struct {
	name, part string
	hidden     bool
	rows       []table.Row
	bad        []*diag.Error // the rows that were left out, because a cell has no value to give
}

// sheetReader reads the true values of cells, whatever their formats show.
type sheetReader struct {
	*workbook
	*sheet
	place *input.File // names the sheet in errors
	row   table.Row
	next  int // the column of a cell that does not give its own
	width int
}

func (w *workbook) sheetFile(s *sheet) *input.File {
	return newFile(w.Import, w.Path+"["+s.name+"]", "xlsx")
}

func (w *workbook) load(into *sheet) error {
	r := &sheetReader{workbook: w, sheet: into, place: w.sheetFile(into)}
	return w.scan(into.part, func(s *xmlScanner, e element) error {
		switch e.name {
		case "sheetData":
			return s.children(e, func(row element) error { return r.readRow(s, row) })
		case "mergeCells":
			return s.children(e, func(element) error { return r.fillMerged(s.attributeText("ref")) })
		}
		return nil
	})
}

func (r *sheetReader) readRow(s *xmlScanner, e element) error {
	given, _ := strconv.Atoi(s.attributeText("r"))
	number := cmp.Or(given, r.row.Number+1)
	if number <= r.row.Number || number > maxSheetRows {
		return r.place.Errorf(0, "the workbook is damaged: row %d follows row %d", number, r.row.Number)
	}
	r.row, r.next = table.Row{Number: number, Cells: r.row.Cells[:0]}, 0
	badBefore := len(r.bad)
	if err := s.children(e, func(cell element) error { return r.readCell(s, cell) }); err != nil {
		return err
	}
	if len(r.bad) > badBefore {
		r.bad = r.bad[:badBefore+1]
	} else if len(r.row.Cells) > 0 {
		r.rows = append(r.rows, table.Row{Number: number, Cells: slices.Clone(r.row.Cells)})
	}
	if r.width*len(r.rows) > maxUnpacked { // every row is padded to the widest
		return r.tooLarge()
	}
	return nil
}

func (r *sheetReader) readCell(s *xmlScanner, e element) error {
	if e.name != "c" {
		return nil
	}
	name, kind, style := s.attributeText("r"), s.attributeText("t"), s.attributeText("s")
	column := r.next
	if name != "" {
		column, _ = cellPlace(name)
	}
	if column < 0 || column >= maxSheetColumns {
		return r.place.Errorf(r.row.Number, "the workbook is damaged: there is no cell %s", input.Excerpt(name))
	}
	r.next = column + 1
	stored, hasValue, hasFormula := "", false, false
	err := s.children(e, func(child element) (err error) {
		switch child.name {
		case "f":
			hasFormula = true
		case "v":
			stored, _, err = s.content(child)
			hasValue = stored != "" || kind == "str"
		case "is":
			stored, err = richText(s, child)
			hasValue = true
		}
		return err
	})
	switch {
	case err != nil:
		return err
	case hasFormula && !hasValue:
		r.bad = append(r.bad, r.place.Errorf(r.row.Number, "the cell %s has a formula whose value was never computed", name).
			WithHint("open the workbook in Excel or LibreOffice, and save it again"))
	case !hasValue || kind == "e" && stored == "#N/A":
	case kind == "e":
		r.bad = append(r.bad, r.place.Errorf(r.row.Number, "the cell %s has the error %s", name, input.Excerpt(stored)).
			WithHint("correct or clear the cell"))
	default:
		cell, ok := r.cellOf(stored, kind, style)
		if !ok {
			return r.place.Errorf(r.row.Number, "the workbook is damaged: the cell %s holds %s", name, input.Excerpt(stored))
		}
		return r.put(&r.row, column, cell)
	}
	return nil
}

func (r *sheetReader) put(row *table.Row, column int, cell table.Cell) error {
	if cell.Text == "" {
		return nil
	}
	added := max(column+1-len(row.Cells), 0)
	r.inCells += added*cellBytes + len(cell.Text)
	if r.inCells > maxUnpacked {
		return r.tooLarge()
	}
	r.HoldWhole(2 * (added*cellBytes + len(cell.Text))) // the sheet is spelt as text too
	row.Cells = append(row.Cells, make([]table.Cell, added)...)
	row.Cells[column] = cell
	r.width = max(r.width, column+1)
	return nil
}

// fillMerged gives the value of a cell that is merged downwards, such as A2:A5, to each of its rows.
func (r *sheetReader) fillMerged(span string) error {
	from, to, _ := strings.Cut(span, ":")
	column, top := cellPlace(from)
	_, bottom := cellPlace(to)
	i, found := slices.BinarySearchFunc(r.rows, top, func(row table.Row, number int) int { return row.Number - number })
	if !found || column < 0 || column >= len(r.rows[i].Cells) {
		return nil
	}
	for below := i + 1; below < len(r.rows) && r.rows[below].Number <= bottom; below++ {
		if err := r.put(&r.rows[below], column, r.rows[i].Cells[column]); err != nil {
			return err
		}
	}
	return nil
}

// cellPlace reads a name such as AB12. Columns count from 0.
func cellPlace(name string) (column, row int) {
	letters := 0
	for ; letters < min(len(name), 4) && name[letters] >= 'A' && name[letters] <= 'Z'; letters++ {
		column = column*26 + int(name[letters]-'A') + 1
	}
	row, _ = strconv.Atoi(name[letters:])
	return column - 1, row
}

func (w *workbook) cellOf(stored, kind, style string) (cell table.Cell, ok bool) {
	switch kind {
	case "s":
		i, err := strconv.Atoi(strings.TrimSpace(stored))
		if err != nil || i < 0 || i >= len(w.strings) {
			return cell, false
		}
		return table.Cell{Text: w.strings[i]}, true
	case "inlineStr", "d":
		return table.Cell{Text: stored}, true
	case "str":
		return table.Cell{Text: cleanText(stored)}, true
	case "b":
		return table.Cell{Text: strconv.FormatBool(stored == "1" || stored == "true"), IsTyped: true}, true
	}
	text := strings.TrimSpace(stored)
	number, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return cell, false
	}
	format := notTime
	if i, _ := strconv.Atoi(cmp.Or(style, "0")); i >= 0 && i < len(w.styles) {
		format = w.styles[i]
	}
	const afterYear9999 = 2958466
	switch size := math.Abs(number); {
	case format != notTime && size < afterYear9999:
		text = w.spellTime(number, format)
	case literal.AllDigits(text): // perhaps more of them than a float holds
	case size < 1e21:
		text = strconv.FormatFloat(number, 'f', -1, 64)
	default:
		text = strconv.FormatFloat(number, 'e', -1, 64)
	}
	return table.Cell{Text: text, IsTyped: true}, true
}

// richText joins the runs of a string, leaving out its phonetic guides.
func richText(s *xmlScanner, e element) (string, error) {
	text := ""
	var visit func(element) error
	visit = func(child element) error {
		if child.name == "r" {
			return s.children(child, visit)
		}
		if child.name != "t" {
			return nil
		}
		run, _, err := s.content(child)
		text += run
		return err
	}
	err := s.children(e, visit)
	return cleanText(text), err
}

var escapedCharacter = regexp.MustCompile(`_x[0-9A-Fa-f]{4}_`)

// cleanText reads escapes such as _x000D_, and drops the padding that a CSV file would lose too.
func cleanText(text string) string {
	if strings.Contains(text, "_x") {
		text = escapedCharacter.ReplaceAllStringFunc(text, func(escape string) string {
			code, _ := strconv.ParseUint(escape[2:6], 16, 16)
			return string(rune(code))
		})
	}
	return strings.TrimSpace(text)
}

// timeFormat is what a cell's format says that its number of days is.
type timeFormat uint8

const (
	notTime timeFormat = iota
	date
	dateAndTime
	timeOfDay
	elapsed
)

// timeFormatOf goes by a custom format's code, or else by the number of a built-in one.
func timeFormatOf(id int, code string) timeFormat {
	switch {
	case code != "":
	case id >= 18 && id <= 21, id == 32, id == 33, id == 45, id == 47:
		return timeOfDay
	case id == 22:
		return dateAndTime
	case id == 46:
		return elapsed
	case id >= 14 && id <= 17, id >= 27 && id <= 36, id >= 50 && id <= 58, id >= 71 && id <= 81:
		return date
	}
	code = strings.ToLower(formatLiteral.ReplaceAllString(code, "$1"))
	hasDate, hasTime := strings.ContainsAny(code, "yd"), strings.ContainsAny(code, "hs")
	switch {
	case strings.Contains(code, "["):
		return elapsed
	case hasDate && hasTime:
		return dateAndTime
	case hasTime:
		return timeOfDay
	case hasDate || strings.Contains(code, "m"):
		return date
	}
	return notTime
}

// formatLiteral matches what a format shows as it is, and colours and locales. Its group keeps the likes of [h].
var formatLiteral = regexp.MustCompile(`(?i)(\[(?:h+|m+|s+)\])|"[^"]*"|[\\_*].|\[[^\]]*\]`)

// spellTime spells a number of days in ISO 8601. It keeps a date or a time that the format does not show.
func (w *workbook) spellTime(days float64, format timeFormat) string {
	const day = 86_400_000
	milliseconds := int64(math.Round(days * day))
	if format == elapsed || days < 0 && format == timeOfDay {
		length, _ := temporal.NewDuration(0, 0, milliseconds/1000, milliseconds%1000*1e6) // no more than 9999 years
		return length.String()
	}
	epoch := time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
	if w.from1904 {
		epoch = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
	} else if days > 0 && days < 60 { // Excel counts a 29 February 1900
		epoch = epoch.AddDate(0, 0, 1)
	}
	t := time.UnixMilli(epoch.UnixMilli() + milliseconds).UTC()
	switch {
	case format == timeOfDay && milliseconds < day:
		return t.Format("15:04:05.999")
	case format == date && milliseconds%day == 0:
		return t.Format(time.DateOnly)
	}
	return t.Format("2006-01-02T15:04:05.999")
}
