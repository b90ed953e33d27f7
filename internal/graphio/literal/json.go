package literal

import (
	"encoding/json"
	"strconv"
	"strings"

	"github.com/cgdb/cgdb/internal/graphio/input"
	"github.com/cgdb/cgdb/internal/value"
)

// Scanner reads what NetworkX writes: JSON with NaN and Infinity, and Python's literals in the cells of a table.
// The JSON libraries refuse both.
type Scanner struct {
	*input.Document
	python bool // also Python's own spelling: 'text', True, False and None
}

// Members calls visit at the value of each member of an object.
func (s Scanner) Members(visit func(key string) error) error {
	return s.Sequence('{', '}', func() error {
		key, err := s.quoted()
		if err != nil {
			return err
		}
		if !s.Take(':') {
			return s.Expected("a colon")
		}
		return visit(key)
	})
}

// Sequence calls visit at each item between two brackets.
func (s Scanner) Sequence(open, closing byte, visit func() error) error {
	if !s.Take(open) {
		return s.Expected(string(rune(open)))
	}
	if s.Take(closing) {
		return nil
	}
	for {
		if err := visit(); err != nil {
			return err
		}
		if s.Take(closing) {
			return nil
		}
		if !s.Take(',') {
			return s.Expected("a comma or " + string(rune(closing)))
		}
		if s.Peek() == closing {
			return s.ErrorAt(s.At, "JSON allows no comma before %c", closing)
		}
	}
}

// Value reads any value. What a property cannot hold, such as an object, is kept as its JSON text.
func (s Scanner) Value(depth int) (value.Value, error) {
	first := s.Peek()
	if depth > input.MaxDepth {
		return value.Null, s.TooDeep()
	}
	switch start := s.At; {
	case first == '"' || first == '\'' && s.python:
		text, err := s.quoted()
		return value.String(text), err
	case first == '{':
		err := s.Members(func(string) error {
			_, err := s.Value(depth + 1)
			return err
		})
		return value.String(s.Text[start:s.At]), err
	case first == '[' || first == '(' && s.python:
		return s.list(depth)
	}
	return s.word()
}

func (s Scanner) list(depth int) (value.Value, error) {
	start, open, closing, storable := s.At, s.Peek(), byte(']'), true
	if open == '(' {
		closing = ')'
	}
	var items []value.Value
	err := s.Sequence(open, closing, func() error {
		first := s.Peek()
		item, err := s.Value(depth + 1)
		if item.Kind() == value.KindString {
			storable = storable && first != '{' && first != '['
			if storable {
				item = value.String(strings.Clone(item.Text())) // a column keeps a list without copying it
			}
		}
		items = append(items, item)
		return err
	})
	if !storable {
		return value.String(s.Text[start:s.At]), err
	}
	return value.List(items), err
}

// word reads a number, a boolean or null.
func (s Scanner) word() (value.Value, error) {
	end := s.At
	for end < len(s.Text) && !input.IsSpace(s.Text[end]) && s.Text[end] != ',' && s.Text[end] != '}' && s.Text[end] != ']' && s.Text[end] != ')' {
		end++
	}
	word := s.Text[s.At:end]
	v := ParseNumber(word)
	switch {
	case v.Kind() == value.KindFloat && isWhole(word):
		v = value.String(word)
	case !v.IsNull() || word == "null" || word == "None" && s.python:
	default:
		v = ParseBool(word)
		if v.IsNull() {
			return v, s.Expected("a JSON value")
		}
	}
	s.At = end
	return v, nil
}

func (s Scanner) quoted() (string, error) {
	quote := s.Peek()
	if quote != '"' && (quote != '\'' || !s.python) {
		return "", s.Expected("text in double quotes")
	}
	start, escaped := s.At, false
	for end := start + 1; end < len(s.Text) && !input.IsLineEnd(s.Text[end]); end++ {
		switch s.Text[end] {
		case '\\':
			escaped = true
			end++
		case quote:
			s.At = end + 1
			if !escaped {
				return s.Text[start+1 : end], nil
			}
			return s.unescape(start, quote)
		}
	}
	return "", s.ErrorAt(start, "a quote opens a text and is not closed")
}

func (s Scanner) unescape(start int, quote byte) (string, error) {
	var text string
	if quote == '"' && json.Unmarshal([]byte(s.Text[start:s.At]), &text) == nil {
		return text, nil
	}
	var runes []rune
	for rest := s.Text[start+1 : s.At-1]; rest != ""; {
		r, _, tail, err := strconv.UnquoteChar(rest, quote)
		if err != nil || !s.python {
			return "", s.ErrorAt(start, "the text %s has an invalid escape", input.Excerpt(s.Text[start+1:s.At-1]))
		}
		runes, rest = append(runes, r), tail
	}
	return string(runes), nil
}

// scanCell starts to read a table's cell as Python or JSON.
func scanCell(cell string) Scanner {
	return Scanner{Document: &input.Document{File: &input.File{}, Text: cell}, python: true}
}

// ParseList reads a cell such as [1, 2]. It returns null for anything else.
func ParseList(cell string) value.Value {
	s := scanCell(cell)
	if s.Peek() != '[' {
		return value.Null
	}
	if list, err := s.list(0); err == nil && list.Kind() == value.KindList && s.Peek() == 0 && s.At == len(cell) {
		return list
	}
	return value.Null
}

// ParseDictionary reads NetworkX's {'weight': 2}. It returns nil for anything else.
func ParseDictionary(cell string) []value.Field {
	s, fields := scanCell(cell), []value.Field{}
	err := s.Members(func(key string) error {
		v, err := s.Value(1)
		fields = append(fields, value.Field{Key: key, Value: v})
		return err
	})
	s.Peek()
	if err != nil || s.At != len(cell) {
		return nil
	}
	return fields
}
