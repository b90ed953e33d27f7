package repl

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/cgdb/cgdb"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/query"
)

// dot declares a dot command. Its help and completion come from this.
type dot struct {
	name, arguments, summary string
	// blank returns the command, with kong's tags on the fields for its arguments.
	blank func() Command
}

func dots() []dot {
	return []dot{
		{"help", "[TOPIC]", "This list, or help on a command, a procedure or an algorithm.", func() Command { return &help{} }},
		{"example", "", "Load the example graph, Les Misérables.", func() Command { return &loadExample{} }},
		{"schema", "", "Show the labels, types, properties, indexes and clusterings.", func() Command { return &showSchema{} }},
		{"import", "FILE...", "Add the nodes and relationships of files, all or nothing.", func() Command { return &Import{} }},
		{"export", "FILE", "Write the graph to a file.", func() Command { return &Export{} }},
		{"draw", "FILE [PROPERTY]", "Draw the communities, as .html, .svg or .png.", func() Command { return &Draw{} }},
		{"read", "FILE", "Run the statements and commands in a file.", func() Command { return &read{} }},
		{"format", "[NAME]", "Print results as " + strings.Join(Formats(), ", ") + ".", func() Command { return &setFormat{} }},
		{"rows", "N|all", "Show at most so many rows of a table.", func() Command { return &setRows{} }},
		{"param", "[NAME [VALUE]]", "Set $NAME to JSON or an expression, unset it, or list all.", func() Command { return &setParam{} }},
		{"timer", "[on|off]", "Report how long each statement takes.", func() Command { return &setTimer{} }},
		{"check", "", "Verify everything that is stored.", func() Command { return &Check{} }},
		{"backup", "FILE", "Write a backup, for cgdb restore.", func() Command { return &Backup{} }},
		{"vacuum", "", "Give back the disk space of overwritten data.", func() Command { return &Vacuum{} }},
		{"quit", "", "Leave, as .exit and Ctrl-D do.", func() Command { return &quit{} }},
	}
}

func dotNames() (names []string) {
	for _, d := range dots() {
		names = append(names, "."+d.name)
	}
	return names
}

func findDot(name string) (dot, bool) {
	if name = strings.ToLower(strings.TrimPrefix(name, ".")); name == "exit" {
		name = "quit"
	}
	all := dots()
	if i := slices.IndexFunc(all, func(d dot) bool { return d.name == name }); i >= 0 {
		return all[i], true
	}
	return dot{}, false
}

// Variables holds what the tags of the commands refer to.
func Variables() kong.Vars {
	return kong.Vars{
		"formats":       strings.Join(Formats(), ", "),
		"importFormats": strings.Join(cgdb.ImportFormats(), ", "),
		"exportFormats": strings.Join(cgdb.ExportFormats(), ", "),
	}
}

func (d dot) parser(command Command) *kong.Kong {
	return kong.Must(command, kong.Name("."+d.name), kong.NoDefaultHelp(), Variables())
}

var (
	argument = regexp.MustCompile(`(?:\B"[^"]*"|\B'[^']*'|\S)+`)
	quoted   = regexp.MustCompile(`\B"([^"]*)"|\B'([^']*)'`)
)

// parseCommand splits at spaces outside quotes. A backslash is no escape, so that Windows paths work.
func parseCommand(text string) (Command, error) {
	words := argument.FindAllString(text, -1)
	d, found := findDot(words[0])
	if !found {
		return nil, diag.New(diag.Argument, "", "there is no command %s", words[0]).WithHint(".help lists them").Suggest(words[0], dotNames())
	}
	command, arguments := d.blank(), words[1:]
	if param, ok := command.(*setParam); ok {
		param.text = strings.TrimSpace(text[len(words[0]):])
		return param, nil
	}
	if slices.Contains(arguments, "--help") {
		return &help{Topic: "." + d.name}, nil
	}
	for i, word := range arguments {
		arguments[i] = quoted.ReplaceAllString(expandHome(word), "$1$2")
	}
	if _, err := d.parser(command).Parse(arguments); err != nil {
		return nil, diag.New(diag.Argument, "", ".%s: %v", d.name, err).WithHint(".help %s tells how to use it", d.name)
	}
	return command, nil
}

func expandHome(path string) string {
	if rest, found := strings.CutPrefix(path, "~/"); found {
		if home, err := os.UserHomeDir(); err == nil {
			return home + string(filepath.Separator) + rest
		}
	}
	return path
}

type quit struct{}

func (quit) run(context.Context, *Shell) error { return ErrQuit }

type read struct {
	File string `arg:""`
}

func (c *read) run(ctx context.Context, s *Shell) error {
	s.progress.stop()
	return s.RunFile(ctx, c.File)
}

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
			err = s.session.QueryRow(ctx, "RETURN "+text, params).Scan(&v)
		}
		if err != nil {
			return err
		}
		params[name] = v
	}
	return nil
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

type showSchema struct{}

func (showSchema) run(ctx context.Context, s *Shell) error {
	schema, err := s.session.Schema(ctx)
	if err != nil {
		return err
	}
	if s.note(plain, describe(schema)); schema.Nodes == 0 {
		return statement("CALL db.indexes()").run(ctx, s)
	}
	statements := []statement{"CALL db.schema()", "CALL db.indexes()"}
	if len(schema.Clusterings) > 0 {
		statements = append(statements, "CALL clustering.list() YIELD property, algorithm, live, pendingChanges, communityCount "+
			"RETURN property AS clustering, algorithm, live, pendingChanges, communityCount")
	}
	for _, text := range statements {
		if err := text.run(ctx, s); err != nil {
			return err
		}
	}
	return nil
}
