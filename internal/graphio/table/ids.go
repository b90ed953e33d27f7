package table

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/graphio/input"
	"github.com/cgdb/cgdb/internal/graphio/literal"
	"github.com/cgdb/cgdb/internal/graphio/records"
	"github.com/cgdb/cgdb/internal/load"
	"github.com/cgdb/cgdb/internal/value"
)

var placeholders = []string{"na", "n/a", "n.a.", "nan", "null", "none", "nil", "unknown", "missing", "."}

// isPlaceholder adds what people type for no value, which could be a name among names but not among numbers or codes.
func isPlaceholder(cell string) bool {
	if len(cell) > len("undefined") || cell == "" || records.IsDigit(cell[len(cell)-1]) {
		return false
	}
	return load.IsMissingID(cell) || slices.ContainsFunc(placeholders, func(word string) bool { return strings.EqualFold(word, cell) })
}

// floatSpelling recognises 12.0, 12.5 and 1.2e+07, but not 12, 012.0, 1.2.3 or the gene 2310009E13.
func floatSpelling(cell string) (f float64, isFloat bool) {
	digits := strings.TrimPrefix(cell, "-")
	end := 0
	for end < len(digits) && records.IsDigit(digits[end]) {
		end++
	}
	if end == 0 || end == len(digits) || end > 1 && digits[0] == '0' {
		return 0, false
	}
	mantissa, exponent, scientific := strings.Cut(digits[end:], "e+")
	if !scientific {
		mantissa, exponent, scientific = strings.Cut(digits[end:], "E+")
	}
	fraction, hasPoint := strings.CutPrefix(mantissa, ".")
	if hasPoint && !literal.AllDigits(fraction) || !hasPoint && mantissa != "" || scientific && (end > 1 || !literal.AllDigits(exponent)) {
		return 0, false
	}
	f, err := strconv.ParseFloat(cell, 64)
	return f, err == nil
}

// wholeSpelling gives the plain spelling of a whole number that pandas, R or NumPy has saved as a float.
func wholeSpelling(cell string) (string, bool) {
	f, isFloat := floatSpelling(cell)
	if !isFloat || f != math.Trunc(f) || isRounded(cell, f) {
		return "", false
	}
	return strconv.FormatInt(int64(f), 10), true
}

// isRounded reports whether a float may have lost some of an id's digits: a spreadsheet shortens numbers of twelve
// digits or more to the likes of 1.23457E+11, and no float holds all the integers past 2^53.
func isRounded(cell string, f float64) bool {
	const spreadsheetDigits = 1e11
	return math.Abs(f) >= 1<<53 || math.Abs(f) >= spreadsheetDigits && strings.Contains(cell, "E")
}

// ReadsBackAsID reports whether a table's cell with this text is read as the same text.
func ReadsBackAsID(text string) bool {
	_, isFloat := floatSpelling(text)
	return !isPlaceholder(text) && (!isFloat || hasFraction(text))
}

// idColumn is how the cells of one column become ids.
type idColumn struct {
	column   int
	role     role
	space    *records.Space
	codes    bool // they are numbers or codes, among which a placeholder is no name
	minusOne bool // -1 stands for no value, since it recurs and no other id is negative
	whole    bool // 2.0 is the integer 2, since no id at the top has a fraction
}

// idColumns prepares the columns of the source and target, or of the id.
func (s *shape) idColumns() []idColumn {
	whole := !slices.ContainsFunc(s.keys, func(column int) bool {
		return s.headings[column].kind == value.KindString || slices.ContainsFunc(s.column(column).cells, hasFraction)
	})
	whole = whole && slices.ContainsFunc(s.keys, func(column int) bool { return s.column(column).content == wholeNumbers })
	var negatives []string
	for _, column := range s.keys {
		negatives = append(negatives, slices.DeleteFunc(slices.Clone(s.column(column).cells), func(cell string) bool { return cell[0] != '-' })...)
	}
	minusOne := len(s.rows) >= enoughRows && len(negatives) > 2 && !slices.ContainsFunc(negatives, func(cell string) bool { return cell != "-1" })
	var ids []idColumn
	for k, column := range s.keys {
		h, label := s.headings[column], ""
		if h.role != isID {
			label = [2]string{s.SourceLabel, s.TargetLabel}[k]
			if s.konect == "bip" {
				h.space = [2]string{"Left", "Right"}[k]
			}
		}
		ids = append(ids, idColumn{column: column, role: h.role, space: s.Space(label, h.space), codes: s.column(column).areCodes(), whole: whole, minusOne: minusOne})
	}
	return ids
}

// settleIDs gives refs to the ids that found no room in memory.
func (s *shape) settleIDs(ids []idColumn) (err error) {
	for i := 0; i < len(ids) && err == nil; i++ {
		err = ids[i].space.Settle(s.Context)
	}
	return err
}

// keepAsText makes a label's ids text if a column that is called text has some that would pass for integers.
func (s *shape) keepAsText(c idColumn, refs []records.Ref) {
	if s.headings[c.column].kind != value.KindString || c.space.AllText {
		return
	}
	used := setOf(refs)
	c.space.AllText = len(used[0]) > 0
	c.space.Each(func(r records.Ref, id string) {
		c.space.AllText = c.space.AllText || used.has(r) && records.ParseID(id).Kind() == value.KindInt
	})
}

func hasFraction(cell string) bool {
	f, isFloat := floatSpelling(cell)
	return isFloat && f != math.Trunc(f)
}

// readID returns the id that a cell stands for, or says why it has none.
func (s *shape) readID(c *idColumn, cell string, line int) (string, *diag.Error) {
	if c.codes && isPlaceholder(cell) || load.IsMissingID(cell) || c.minusOne && (cell == "-1" || cell == "-1.0") {
		if slices.Contains(s.KeepIDs, cell) {
			return cell, nil
		}
		err := s.Errorf(line, "the %s is %s, which stands for no value", c.role, input.Excerpt(cell))
		err.Detail = input.NoID
		if !isPlainTitle(cell) {
			cell = "'" + cell + "'"
		}
		err.Hint = "if it is a real id, use --keep-ids=" + cell
		return "", err
	}
	if !c.whole {
		return cell, nil
	}
	f, isFloat := floatSpelling(cell)
	switch {
	case !isFloat:
		return cell, nil
	case isRounded(cell, f):
		return "", s.Errorf(line, "the %s %s was saved as a float, and has lost its last digits", c.role, input.Excerpt(cell)).
			WithHint("save the file again with the ids as text; or, if they are whole as they stand, use %s", s.textFlag())
	case f != math.Trunc(f):
		return "", s.Errorf(line, "the %s %s has a fraction, where the ids above it have none", c.role, input.Excerpt(cell)).
			WithHint("use %s to keep the ids as they are spelt", s.textFlag())
	}
	return strconv.FormatInt(int64(f), 10), nil
}

func (s *shape) textFlag() string {
	var names []string
	for _, column := range s.keys {
		names = append(names, s.headings.flagValue(column))
	}
	return "--text " + strings.Join(names, ",")
}

// cleanName gives the id that a name in a matrix or a list of neighbours stands for.
func (in reader) cleanName(cell string) string {
	if whole, isWhole := wholeSpelling(cell); isWhole {
		return whole
	}
	if in.Raw {
		return cell
	}
	return norm.NFC.String(in.unguard(cell))
}
