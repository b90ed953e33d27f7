package repl

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/cgdb/cgdb"
	"github.com/cgdb/cgdb/internal/diag"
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
	name = strings.ToLower(strings.TrimPrefix(name, "."))
	if name == "exit" {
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
