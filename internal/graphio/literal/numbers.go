// Package literal reads and spells the values in files: numbers and booleans (numbers.go), JSON and Python's literals
// (json.go, spell.go), and text whose type the file declares (declared.go).
package literal

import (
	"math"
	"strconv"
	"strings"

	"github.com/cgdb/cgdb/internal/graphio/records"
	"github.com/cgdb/cgdb/internal/value"
)

// ParseNumber reads a number as programs write it. It returns null for anything else.
func ParseNumber(text string) value.Value {
	if isWhole(strings.TrimPrefix(text, "+")) {
		if n, err := strconv.ParseInt(text, 10, 64); err == nil {
			return value.Int(n)
		}
	}
	if mayBeFloat(text) {
		if f, err := strconv.ParseFloat(text, 64); err == nil {
			return value.Float(f)
		}
	}
	return value.Null
}

// mayBeFloat rules out most words, for which strconv would allocate an error, and Go's own 0x1p2 and 1_000.
func mayBeFloat(text string) bool {
	for i := range len(text) {
		if text[i]|' ' == 'x' || text[i] == '_' {
			return false
		}
	}
	return text != "" && (text[0] <= '9' || text[0]|' ' == 'i' || text[0]|' ' == 'n')
}

// ParseLocalNumber reads a number as spreadsheets show it: with a decimal mark of '.' or ',', and perhaps the
// other mark, a no-break space or an apostrophe between thousands. It returns null for anything else.
func ParseLocalNumber(text string, decimal byte) value.Value {
	if decimal == '.' {
		if v := ParseNumber(text); !v.IsNull() {
			return v
		}
	}
	other := string('.' + ',' - rune(decimal))
	whole, fraction, hasFraction := strings.Cut(text, string(rune(decimal)))
	if strings.Contains(fraction, other) {
		return value.Null
	}
	for _, separator := range [...]string{other, "\u00a0", "\u202f", "'", "’"} {
		if strings.Contains(whole, separator) {
			if !inThousands(strings.Split(strings.TrimLeft(whole, "+-"), separator)) {
				return value.Null
			}
			whole = strings.ReplaceAll(whole, separator, "")
			break
		}
	}
	if hasFraction {
		whole += "." + fraction
	}
	return ParseNumber(whole)
}

func inThousands(groups []string) bool {
	for i, group := range groups {
		if !AllDigits(group) || len(group) > 3 || i > 0 && len(group) < 3 || i == 0 && group[0] == '0' {
			return false
		}
	}
	return true
}

// isWhole reports whether text is spelt as an integer. One too long for 64 bits stays text, as a float would change it.
func isWhole(text string) bool { return AllDigits(strings.TrimPrefix(text, "-")) }

func AllDigits(text string) bool {
	for i := range len(text) {
		if !records.IsDigit(text[i]) {
			return false
		}
	}
	return text != ""
}

// ParseBool reads true or false in any letter case. It returns null for anything else.
func ParseBool(text string) value.Value {
	if strings.EqualFold(text, "true") || strings.EqualFold(text, "false") {
		return value.Bool(len(text) == len("true"))
	}
	return value.Null
}

// WholeNumber turns a float such as 12.0 into an integer, and returns any other value as it is.
func WholeNumber(v value.Value) value.Value {
	if v.Kind() == value.KindFloat && v.Float() == math.Trunc(v.Float()) && math.Abs(v.Float()) <= 1<<53 {
		return value.Int(int64(v.Float()))
	}
	return v
}

// NumberOrText reads a value whose kind the file does not declare.
func NumberOrText(text string) value.Value {
	if v := ParseNumber(text); v.Kind() == value.KindInt || !v.IsNull() && !isWhole(text) {
		return v
	}
	return value.String(text)
}
