package repl

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/cgdb/cgdb"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/query"
)

type setFormat struct {
	Name *string `arg:"" optional:"" enum:"${formats}"`
}

func (c *setFormat) run(_ context.Context, s *Shell) error {
	if c.Name == nil {
		s.note(plain, s.options.Format)
	} else {
		s.options.Format = *c.Name
	}
	return nil
}

type setRows struct {
	Count string `arg:""`
}

func (c *setRows) run(_ context.Context, s *Shell) error {
	count, err := strconv.Atoi(c.Count)
	if c.Count != "all" && (err != nil || count < 1) {
		return errors.New(".rows takes a positive number, or all")
	}
	s.maxRows = count
	return nil
}

type setTimer struct {
	State string `arg:"" optional:"" enum:"on,off" default:"on"`
}

func (c *setTimer) run(_ context.Context, s *Shell) error {
	s.options.Timer = c.State == "on"
	return nil
}

type setParam struct{ text string }

var assignment = regexp.MustCompile(`^\$?([^\s=]*)\s*(?:=>?)?\s*(.*)`)

func (c *setParam) run(ctx context.Context, s *Shell) error {
	parts, params := assignment.FindStringSubmatch(c.text), s.options.Params
	switch name, text := parts[1], parts[2]; {
	case name == "":
		for _, name := range slices.Sorted(maps.Keys(params)) {
			fmt.Fprintln(results{s}, diag.Printable("$"+query.Quote(name)+" = "+cgdb.Format(params[name])))
		}
	case text == "":
		delete(params, name)
	default:
		v, err := ParseJSON(text)
		if err != nil {
			v, err = s.evaluate(ctx, text)
		}
		if err != nil {
			return err
		}
		params[name] = v
	}
	return nil
}

func (s *Shell) evaluate(ctx context.Context, expression string) (any, error) {
	text := "RETURN " + expression
	if err := s.prepare(ctx, statement(text)); err != nil {
		return nil, err
	}
	rows, err := s.db.Query(ctx, text, s.options.Params)
	if err != nil {
		return nil, err
	}
	var values []any
	if rows.Next() {
		values, err = rows.Values()
	}
	if err = cmp.Or(err, rows.Close()); err != nil {
		return nil, err
	}
	if len(values) != 1 {
		return nil, errors.New("a parameter needs exactly one value")
	}
	return values[0], nil
}

// ParseJSON reads the value of a parameter. Integers stay exact, and apart from floats.
func ParseJSON(text string) (v any, err error) {
	if err := json.Unmarshal([]byte(text), new(json.RawMessage)); err != nil {
		return nil, err
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	err = decoder.Decode(&v)
	return v, err
}
