package repl

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/cgdb/cgdb"
	"github.com/cgdb/cgdb/internal/diag"
)

const (
	proceduresTopic = "procedures"
	functionsTopic  = "functions"
)

type help struct {
	Topic string `arg:"" optional:""`
}

func (c *help) run(ctx context.Context, s *Shell) error {
	p := page{screen: s.out, width: min(cmp.Or(s.out.width(), 100), 110)}
	procedures, err := s.db.Procedures(ctx)
	if err != nil {
		return err
	}
	family := slices.DeleteFunc(slices.Clone(procedures), func(p cgdb.Procedure) bool {
		return !strings.HasPrefix(strings.ToLower(p.Name)+".", strings.ToLower(c.Topic)+".")
	})
	d, isDot := findDot(c.Topic)
	switch {
	case c.Topic == "":
		p.overview()
	case isDot:
		p.command(d)
	case c.Topic == proceduresTopic:
		p.catalogue(procedures)
	case c.Topic == functionsTopic:
		p.paragraph(strings.Join(cgdb.Functions(), ", "))
	case len(family) == 0:
		return diag.New(diag.Argument, "", "there is no help on %s", c.Topic).
			WithHint(".help lists the commands, and .help procedures the procedures").Suggest(c.Topic, topics(procedures))
	case strings.EqualFold(family[0].Name, c.Topic):
		p.procedure(family)
	default:
		p.catalogue(family)
	}
	_, err = fmt.Fprint(results{s}, p.text.String())
	return err
}

func topics(procedures []cgdb.Procedure) []string {
	topics := []string{proceduresTopic, functionsTopic}
	for _, d := range dots() {
		topics = append(topics, d.name)
	}
	for _, p := range procedures {
		topics = append(topics, p.Name)
	}
	return topics
}

// page lays out help.
type page struct {
	screen screen
	width  int
	text   strings.Builder
}

type entry struct{ term, meaning string }

func (p *page) paragraph(text string) { p.text.WriteString(wrap(text, p.width) + "\n") }

func (p *page) section(title string, entries []entry) {
	if len(entries) == 0 {
		return
	}
	if p.text.Len() > 0 {
		p.text.WriteString("\n")
	}
	p.text.WriteString(p.screen.paint(bold, title) + "\n")
	termWidth := 0
	for _, e := range entries {
		if width := runewidth.StringWidth(e.term); width <= p.width/2 {
			termWidth = max(termWidth, width)
		}
	}
	indent := "\n" + strings.Repeat(" ", termWidth+4)
	for _, e := range entries {
		p.text.WriteString("  " + p.screen.paint(cyan, e.term))
		gap := indent
		if room := termWidth - runewidth.StringWidth(e.term); room >= 0 {
			gap = strings.Repeat(" ", room+2)
		}
		if e.meaning != "" {
			p.text.WriteString(gap + strings.ReplaceAll(wrap(e.meaning, max(p.width-termWidth-4, 1)), "\n", indent))
		}
		p.text.WriteString("\n")
	}
}

func (p *page) overview() {
	p.paragraph("Statements follow openCypher and end with a semicolon. Tab completes, Ctrl-R searches the history, and Ctrl-C cancels.")
	var commands []entry
	for _, d := range dots() {
		commands = append(commands, entry{strings.TrimSpace("." + d.name + " " + d.arguments), d.summary})
	}
	p.section("Commands", commands)
	p.section("More help", []entry{
		{".help procedures", "What CALL can run."},
		{".help louvain", "One of them, with its options and an example."},
		{".help functions", "The functions of the language."},
		{".help import", "The flags of a command."},
	})
}

func (p *page) command(d dot) {
	p.paragraph("." + d.name + " " + d.arguments)
	p.paragraph(d.summary)
	model := d.parser(d.blank()).Model
	var arguments, flags []entry
	for _, argument := range model.Positional {
		if argument.Help != "" {
			arguments = append(arguments, entry{strings.ToUpper(argument.Name), argument.Help})
		}
	}
	for _, flag := range model.Flags {
		flags = append(flags, entry{flag.String(), flag.Help})
	}
	p.section("Arguments", arguments)
	p.section("Flags", flags)
}

// catalogue lists procedures, with the three forms of an algorithm as one.
func (p *page) catalogue(procedures []cgdb.Procedure) {
	has := func(name string) bool {
		return slices.ContainsFunc(procedures, func(p cgdb.Procedure) bool { return p.Name == name })
	}
	var algorithms, others []entry
	for _, procedure := range procedures {
		switch stem := strings.TrimSuffix(strings.TrimSuffix(procedure.Name, ".stats"), ".write"); {
		case has(procedure.Name + ".stats"):
			algorithms = append(algorithms, entry{procedure.Name, procedure.Summary})
		case stem == procedure.Name || !has(stem):
			others = append(others, entry{procedure.Name, procedure.Summary})
		}
	}
	p.section("Algorithms, each also as NAME.stats and NAME.write", algorithms)
	p.section("Procedures", others)
}

// procedure describes one procedure, followed by its other forms.
func (p *page) procedure(forms []cgdb.Procedure) {
	p.paragraph(forms[0].Summary)
	var calls, arguments, options, examples []entry
	seen := map[string]bool{"config": true} // the options stand for it
	add := func(entries []entry, params []cgdb.Param) []entry {
		for _, param := range params {
			if !seen[param.Name] {
				seen[param.Name] = true
				entries = append(entries, describeParam(param))
			}
		}
		return entries
	}
	for _, form := range forms {
		var columns []string
		for _, column := range form.Columns {
			columns = append(columns, column.Name)
		}
		calls = append(calls, entry{term: "CALL " + form.Signature()})
		if columns != nil {
			calls[len(calls)-1].meaning = "yields " + strings.Join(columns, ", ")
		}
		arguments, options = add(arguments, form.Params), add(options, form.Options)
		if form.Example != "" {
			examples = append(examples, entry{term: form.Example + ";"})
		}
	}
	p.section("Usage", calls)
	p.section("Arguments", arguments)
	p.section("Options, as keys of config", options)
	p.section("Example", examples)
}

func describeParam(param cgdb.Param) entry {
	e := entry{param.Name, param.Summary}
	if param.Default != nil {
		e.term += ": " + cgdb.Format(param.Default)
	}
	return e
}
