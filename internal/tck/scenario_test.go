package tck

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	messages "github.com/cucumber/messages/go/v34"

	"github.com/cgdb/cgdb"
)

// scenario is the state of one scenario, which has a database of its own.
type scenario struct {
	db     *cgdb.DB
	params cgdb.Params

	// The outcome of the latest query.
	query   string
	columns []string
	rows    [][]any
	err     error
	checked bool
	effects map[string]int // of the query under test, not of a control query
}

func runScenario(ctx context.Context, dir string, steps []*messages.PickleStep) error {
	db, err := cgdb.OpenTemporary(cgdb.WithTimeout(20 * time.Second))
	if err != nil {
		return err
	}
	s := &scenario{db: db, params: cgdb.Params{}}
	for _, step := range steps {
		if err = s.step(ctx, dir, step); err != nil {
			err = fmt.Errorf("%s\n%s\n%w", s.query, step.Text, err)
			break
		}
	}
	if err == nil && !s.checked {
		err = errors.New("nothing checked the last query")
	}
	return errors.Join(err, db.Check(ctx), db.Close())
}

var (
	graphStep     = regexp.MustCompile(`^the (\S+) graph$`)
	resultStep    = regexp.MustCompile(`^the result should be(, in order|, in any order)?( \(ignoring element order for lists\))?:$`)
	errorStep     = regexp.MustCompile(`^an? (\w+) should be raised at (compile time|runtime|any time): (\S+)$`)
	procedureStep = regexp.MustCompile(`^there exists a procedure (\S+)\((.*)\) :: \((.*)\) ?:$`)
)

func (s *scenario) step(ctx context.Context, dir string, step *messages.PickleStep) error {
	switch step.Text {
	case "an empty graph", "any graph":
		return nil
	case "having executed:":
		return s.setUp(ctx, docString(step))
	case "parameters are:":
		return s.setParameters(table(step))
	case "executing query:":
		return s.execute(ctx, docString(step))
	case "executing control query:":
		s.run(ctx, docString(step))
		return nil
	case "the result should be empty":
		return s.checkRows([][]string{s.columns}, false, false)
	case "no side effects", "the side effects should be:":
		return s.checkEffects(table(step))
	}
	if match := resultStep.FindStringSubmatch(step.Text); match != nil {
		return s.checkRows(table(step), match[1] == ", in order", match[2] != "")
	}
	if match := errorStep.FindStringSubmatch(step.Text); match != nil {
		return s.checkError(match[1], match[2], match[3])
	}
	if match := procedureStep.FindStringSubmatch(step.Text); match != nil {
		return s.addProcedure(match[1], match[2], match[3], table(step))
	}
	if match := graphStep.FindStringSubmatch(step.Text); match != nil {
		script, err := os.ReadFile(filepath.Join(dir, "graphs", match[1], match[1]+".cypher"))
		if err != nil {
			return err
		}
		return s.setUp(ctx, string(script))
	}
	return errors.New("unknown step")
}

func (s *scenario) setUp(ctx context.Context, statement string) error {
	s.query = statement
	_, err := s.db.Exec(ctx, statement, s.params)
	return err
}

func (s *scenario) setParameters(rows [][]string) (err error) {
	for _, row := range rows {
		if s.params[row[0]], err = parseValue(row[1]); err != nil {
			return err
		}
	}
	return nil
}

func (s *scenario) run(ctx context.Context, query string) {
	s.query, s.checked = query, false
	s.columns, s.rows, s.err = s.readAll(ctx, query)
}

func (s *scenario) readAll(ctx context.Context, query string) (columns []string, all [][]any, err error) {
	rows, err := s.db.Query(ctx, query, s.params)
	if err != nil {
		return nil, nil, err
	}
	for rows.Next() {
		row, err := rows.Values()
		if err != nil {
			return nil, nil, errors.Join(err, rows.Close())
		}
		all = append(all, row)
	}
	return rows.Columns(), all, rows.Err()
}

// execute runs the query under test. Its side effects are how the graph differs, whatever the engine counted.
func (s *scenario) execute(ctx context.Context, query string) error {
	before, err := s.facts(ctx)
	if err != nil {
		return err
	}
	s.run(ctx, query)
	after, err := s.facts(ctx)
	s.effects = map[string]int{}
	for f := range after {
		if !before[f] {
			s.effects["+"+f.kind]++
		}
	}
	for f := range before {
		if !after[f] {
			s.effects["-"+f.kind]++
		}
	}
	return err
}

// fact is a node, a relationship, a label in use, or one element's property with its value.
type fact struct{ kind, text string }

func (s *scenario) facts(ctx context.Context) (map[fact]bool, error) {
	_, nodes, badNodes := s.readAll(ctx, "MATCH (n) RETURN n")
	_, rels, badRels := s.readAll(ctx, "MATCH ()-[r]->() RETURN r")
	facts := map[fact]bool{}
	add := func(kind string, id int64, properties map[string]any) {
		facts[fact{kind, fmt.Sprint(id)}] = true
		for key, v := range properties {
			facts[fact{"properties", fmt.Sprintf("%s %d %q %s", kind, id, key, canonical(v, false))}] = true
		}
	}
	for _, row := range slices.Concat(nodes, rels) {
		switch element := row[0].(type) {
		case cgdb.Node:
			add("nodes", element.ID, element.Properties)
			for _, label := range element.Labels {
				facts[fact{"labels", label}] = true
			}
		case cgdb.Relationship:
			add("relationships", element.ID, element.Properties)
		}
	}
	return facts, errors.Join(badNodes, badRels)
}

func (s *scenario) checkEffects(rows [][]string) error {
	want := map[string]int{}
	for _, row := range rows {
		count, err := strconv.Atoi(row[1])
		if err != nil {
			return err
		}
		if count != 0 {
			want[row[0]] = count
		}
	}
	if !maps.Equal(s.effects, want) {
		return fmt.Errorf("side effects %v, want %v", s.effects, want)
	}
	return nil
}

func (s *scenario) checkRows(expected [][]string, ordered, anyListOrder bool) error {
	s.checked = true
	if s.err != nil {
		return fmt.Errorf("failed with %w", s.err)
	}
	if !slices.Equal(s.columns, expected[0]) {
		return fmt.Errorf("columns %q, want %q", s.columns, expected[0])
	}
	wanted, err := parseRows(expected[1:])
	if err != nil {
		return err
	}
	spell := func(rows [][]any) (lines []string) {
		for _, row := range rows {
			lines = append(lines, strings.Join(canonicals(row, anyListOrder), " | "))
		}
		if !ordered {
			slices.Sort(lines)
		}
		return lines
	}
	if got, want := spell(s.rows), spell(wanted); !slices.Equal(got, want) {
		return fmt.Errorf("got  %.600s\nwant %.600s", strings.Join(got, "\n     "), strings.Join(want, "\n     "))
	}
	return nil
}

func (s *scenario) checkError(class, phase, detail string) error {
	s.checked = true
	failure, ok := errors.AsType[*cgdb.Error](s.err)
	if !ok {
		return fmt.Errorf("got %d rows and the error %v", len(s.rows), s.err)
	}
	actualPhase := "runtime"
	if failure.Phase == cgdb.CompileTime {
		actualPhase = "compile time"
	}
	if string(failure.Class) != class || phase != "any time" && phase != actualPhase || detail != "*" && detail != failure.Detail {
		return fmt.Errorf("got %s at %s: %s: %w", failure.Class, actualPhase, failure.Detail, failure)
	}
	return s.checkEffects(nil)
}

var procedureTypes = map[string]cgdb.Type{
	"ANY": cgdb.TypeAny, "BOOLEAN": cgdb.TypeBool, "INTEGER": cgdb.TypeInt, "FLOAT": cgdb.TypeFloat,
	"NUMBER": cgdb.TypeNumber, "STRING": cgdb.TypeString, "LIST": cgdb.TypeList, "MAP": cgdb.TypeMap,
}

var procedureField = regexp.MustCompile(`(\w+) :: (\w+)`)

// addProcedure registers a procedure that yields the outputs of those rows whose inputs are its arguments.
func (s *scenario) addProcedure(name, inputs, outputs string, cells [][]string) error {
	rows, err := parseRows(cells[min(1, len(cells)):])
	if err != nil {
		return err
	}
	procedure := cgdb.Procedure{Name: name, Run: func(_ context.Context, call *cgdb.Call) error {
		for _, row := range rows {
			if canonical(row[:len(call.Args)], false) == canonical(call.Args, false) {
				if err := call.Yield(row[len(call.Args):]...); err != nil {
					return err
				}
			}
		}
		return nil
	}}
	for _, field := range procedureField.FindAllStringSubmatch(inputs, -1) {
		procedure.Params = append(procedure.Params, cgdb.Param{Name: field[1], Type: procedureTypes[field[2]]})
	}
	for _, field := range procedureField.FindAllStringSubmatch(outputs, -1) {
		procedure.Columns = append(procedure.Columns, cgdb.Column{Name: field[1], Type: procedureTypes[field[2]]})
	}
	return s.db.RegisterProcedure(procedure)
}
