package graphio

import (
	"encoding/json"
	"strconv"
	"strings"

	"github.com/cgdb/cgdb/internal/value"
)

// jsonScanner reads what NetworkX writes: JSON with NaN and Infinity, and Python's literals in the cells of a table.
// The JSON libraries refuse both.
type jsonScanner struct {
	*document
	python bool // also Python's own spelling: 'text', True, False and None
}

// members calls visit at the value of each member of an object.
func (s jsonScanner) members(visit func(key string) error) error {
	return s.sequence('{', '}', func() error {
		key, err := s.quoted()
		if err != nil {
			return err
		}
		if !s.take(':') {
			return s.expected("a colon")
		}
		return visit(key)
	})
}

// sequence calls visit at each item between two brackets.
func (s jsonScanner) sequence(open, closing byte, visit func() error) error {
	if !s.take(open) {
		return s.expected(string(rune(open)))
	}
	if s.take(closing) {
		return nil
	}
	for {
		if err := visit(); err != nil {
			return err
		}
		if s.take(closing) {
			return nil
		}
		if !s.take(',') {
			return s.expected("a comma or " + string(rune(closing)))
		}
		if s.peek() == closing {
			return s.errorAt(s.at, "JSON allows no comma before %c", closing)
		}
	}
}

// value reads any value. What a property cannot hold, such as an object, is kept as its JSON text.
func (s jsonScanner) value(depth int) (value.Value, error) {
	first := s.peek()
	if depth > maxDepth {
		return value.Null, s.tooDeep()
	}
	switch start := s.at; {
	case first == '"' || first == '\'' && s.python:
		text, err := s.quoted()
		return value.String(text), err
	case first == '{':
		err := s.members(func(string) error {
			_, err := s.value(depth + 1)
			return err
		})
		return value.String(s.text[start:s.at]), err
	case first == '[' || first == '(' && s.python:
		return s.list(depth)
	}
	return s.word()
}

func (s jsonScanner) list(depth int) (value.Value, error) {
	start, open, closing, storable := s.at, s.peek(), byte(']'), true
	if open == '(' {
		closing = ')'
	}
	var items []value.Value
	err := s.sequence(open, closing, func() error {
		first := s.peek()
		item, err := s.value(depth + 1)
		if item.Kind() == value.KindString {
			if storable = storable && first != '{' && first != '['; storable {
				item = value.String(strings.Clone(item.Text())) // a column keeps a list without copying it
			}
		}
		items = append(items, item)
		return err
	})
	if !storable {
		return value.String(s.text[start:s.at]), err
	}
	return value.List(items), err
}

// word reads a number, a boolean or null.
func (s jsonScanner) word() (value.Value, error) {
	end := s.at
	for end < len(s.text) && !isSpace(s.text[end]) && s.text[end] != ',' && s.text[end] != '}' && s.text[end] != ']' && s.text[end] != ')' {
		end++
	}
	word := s.text[s.at:end]
	v := parseNumber(word)
	switch {
	case v.Kind() == value.KindFloat && isWhole(word):
		v = value.String(word)
	case !v.IsNull() || word == "null" || word == "None" && s.python:
	default:
		if v = parseBool(word); v.IsNull() {
			return v, s.expected("a JSON value")
		}
	}
	s.at = end
	return v, nil
}

func (s jsonScanner) quoted() (string, error) {
	quote := s.peek()
	if quote != '"' && (quote != '\'' || !s.python) {
		return "", s.expected("text in double quotes")
	}
	start, escaped := s.at, false
	for end := start + 1; end < len(s.text) && !isLineEnd(s.text[end]); end++ {
		switch s.text[end] {
		case '\\':
			escaped = true
			end++
		case quote:
			if s.at = end + 1; !escaped {
				return s.text[start+1 : end], nil
			}
			return s.unescape(start, quote)
		}
	}
	return "", s.errorAt(start, "a quote opens a text and is not closed")
}

func (s jsonScanner) unescape(start int, quote byte) (string, error) {
	var text string
	if quote == '"' && json.Unmarshal([]byte(s.text[start:s.at]), &text) == nil {
		return text, nil
	}
	var runes []rune
	for rest := s.text[start+1 : s.at-1]; rest != ""; {
		r, _, tail, err := strconv.UnquoteChar(rest, quote)
		if err != nil || !s.python {
			return "", s.errorAt(start, "the text %s has an invalid escape", excerpt(s.text[start+1:s.at-1]))
		}
		runes, rest = append(runes, r), tail
	}
	return string(runes), nil
}

// scanCell starts to read a table's cell as Python or JSON.
func scanCell(cell string) jsonScanner {
	return jsonScanner{document: &document{input: &input{}, text: cell}, python: true}
}

// parseList reads a cell such as [1, 2]. It returns null for anything else.
func parseList(cell string) value.Value {
	s := scanCell(cell)
	if s.peek() != '[' {
		return value.Null
	}
	if list, err := s.list(0); err == nil && list.Kind() == value.KindList && s.peek() == 0 && s.at == len(cell) {
		return list
	}
	return value.Null
}

// parseDictionary reads NetworkX's {'weight': 2}. It returns nil for anything else.
func parseDictionary(cell string) []value.Field {
	s, fields := scanCell(cell), []value.Field{}
	err := s.members(func(key string) error {
		v, err := s.value(1)
		fields = append(fields, value.Field{Key: key, Value: v})
		return err
	})
	if s.peek(); err != nil || s.at != len(cell) {
		return nil
	}
	return fields
}
