// Package reference writes docs/procedures.md from introduction.md and the declarations of the procedures.
//
// It is not stable API, and may change in any release.
package reference

import (
	_ "embed" // for the introduction
	"fmt"
	"slices"
	"strings"

	"github.com/cgdb/cgdb/exec/community/catalogue"
	"github.com/cgdb/cgdb/exec/community/graphproc"
	"github.com/cgdb/cgdb/exec/community/option"
	"github.com/cgdb/cgdb/exec/community/runner"
	"github.com/cgdb/cgdb/exec/proc"
)

//go:embed introduction.md
var referenceIntroduction string

// Page returns the manual's page on some procedures.
func Page(procedures []*proc.Procedure) string {
	page := &writer{}
	page.WriteString(referenceIntroduction)
	page.WriteString("\n## Shared options\n\nEvery algorithm takes these, as does each other procedure that says so:\n")
	page.table(option.Params(option.Shared))
	page.WriteString("\nThe write form also takes these:\n")
	page.table(option.Params(option.Write))
	page.WriteString("\nWork that would be far too slow on the graph at hand is refused before it starts. Where that can happen, there is also:\n")
	page.table(option.Params([]option.Option{option.Force}))

	page.WriteString("\n## Algorithms\n\n[Choosing a method](choosing.md) compares them. An incremental one can be [live](clusterings.md).\n\n")
	page.WriteString("| Algorithm | Overlapping | Directed form | Incremental |\n|---|---|---|---|\n")
	yes := map[bool]string{true: "yes"}
	for _, a := range catalogue.All() {
		fmt.Fprintf(page, "| [%s](#%s) | %s | %s | %s |\n", a.Name, strings.ToLower(a.Name), yes[a.Overlapping], yes[a.Directed], yes[a.Updater != nil])
	}
	described := map[string]bool{}
	for _, a := range catalogue.All() {
		page.algorithm(&a)
		described[a.Name], described[a.Name+graphproc.StatsSuffix], described[a.Name+graphproc.WriteSuffix] = true, true, true
	}
	page.WriteString("\n## Other procedures\n")
	for _, p := range procedures {
		if !described[p.Name] {
			page.procedure(p)
		}
	}
	return page.String()
}

// writer is the page as it is written.
type writer struct {
	strings.Builder
	// The last entry's name and options, which the next may share.
	lastName    string
	lastOptions []proc.Param
}

func (page *writer) algorithm(a *runner.Algorithm) {
	fmt.Fprintf(page, "\n### %s\n\n%s", a.Name, a.Summary)
	if a.Graded {
		page.WriteString(" The stream form also yields `strengths`, one for each of a node's communities.")
	}
	if a.Score != "" {
		fmt.Fprintf(page, " The stream form also yields each node's `%s`.", a.Score)
	}
	own := page.mention(a.Name, option.Params(a.Options))
	page.WriteString("\n")
	page.table(own)
}

func (page *writer) procedure(p *proc.Procedure) {
	var arguments, columns []string
	for _, param := range p.Params {
		if param.Optional && param.Name != option.ConfigParam.Name {
			param.Name += " = " + param.Default.String()
		}
		arguments = append(arguments, param.Name)
	}
	for _, column := range p.Columns {
		columns = append(columns, column.Name)
	}
	fmt.Fprintf(page, "\n### %s(%s)\n\n%s", p.Name, strings.Join(arguments, ", "), p.Summary)
	if columns != nil {
		fmt.Fprintf(page, " It yields `%s`.", strings.Join(columns, ", "))
	}
	own := page.mention(p.Name, p.Options)
	fmt.Fprintf(page, "\n\n    %s\n", p.Example)
	page.table(own)
}

// mention names the options that are described further up, and returns the others.
func (page *writer) mention(name string, options []proc.Param) (own []proc.Param) {
	var groups []string
	take := func(words string, group []proc.Param) {
		rest := slices.DeleteFunc(slices.Clone(options), func(o proc.Param) bool {
			return slices.ContainsFunc(group, func(other proc.Param) bool { return o.Name == other.Name && o.Summary == other.Summary })
		})
		if len(options)-len(rest) == len(group) {
			groups = append(groups, words)
			options = rest
		}
	}
	take("the shared options", option.Params(option.Shared))
	take("`force`", option.Params([]option.Option{option.Force}))
	if len(page.lastOptions) > 1 {
		take("the options of "+page.lastName, page.lastOptions)
	}
	if groups != nil {
		fmt.Fprintf(page, " It takes %s.", strings.Join(groups, " and "))
	}
	page.lastName, page.lastOptions = name, options
	return options
}

func (page *writer) table(options []proc.Param) {
	if len(options) > 0 {
		page.WriteString("\n| Option | Type | Default | Meaning |\n|---|---|---|---|\n")
	}
	for _, o := range options {
		byDefault := ""
		if !o.Optional {
			byDefault = "required"
		} else if !o.Default.IsNull() {
			byDefault = "`" + o.Default.String() + "`"
		}
		fmt.Fprintf(page, "| `%s` | %s | %s | %s |\n", o.Name, o.Type, byDefault, o.Summary)
	}
}
