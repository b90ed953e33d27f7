package community

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cgdb/cgdb/exec/proc"
)

const referenceIntroduction = `# Procedures

<!-- Generated from the declarations: go test . -run TestReference -reference -->

Procedure and option names ignore letter case. ~config~ is an optional map of options.

## The three forms of an algorithm

| Form | Yields | Stores |
|---|---|---|
| ~CALL louvain(config)~ | ~node, community~; an overlapping algorithm yields ~node, communities~ | nothing |
| ~CALL louvain.stats(config)~ | the summary row | nothing |
| ~CALL louvain.write(property, config)~ | the summary row | each node's label as ~property~, and the [clustering](clusterings.md) |

A label is an integer or, from an overlapping algorithm, a list of integers that is empty for a node in no community.
Every node gets one, and in a partition an isolated node is a community of its own.

The summary row has ~communityCount, modularity, nodeCount, relationshipCount, loadMillis, computeMillis, writeMillis,
details~. ~modularity~ is at resolution 1, under the call's weight and direction; it is null for overlapping communities
and when nothing weighs anything. ~computeMillis~ runs from having the adjacency in memory to having the labels.
~writeMillis~ leaves out the commit. ~details~ is a map of the algorithm's own figures.

A weight must be a finite number that is not negative. Parallel relationships add up, and a loop counts twice in its
node's strength.
`

// Reference returns the manual's page on some procedures.
func Reference(procedures []*proc.Procedure) string {
	var page strings.Builder
	page.WriteString(strings.ReplaceAll(referenceIntroduction, "~", "`"))
	page.WriteString("\nEvery algorithm takes these options:\n")
	writeOptionTable(&page, params(sharedOptions))
	page.WriteString("\nThe write form also takes these:\n")
	writeOptionTable(&page, params(writeOptions))

	page.WriteString("\n## Algorithms\n")
	described := map[string]bool{}
	for _, a := range Catalogue() {
		writeAlgorithm(&page, &a)
		described[a.Name], described[a.Name+statsSuffix], described[a.Name+writeSuffix] = true, true, true
	}
	page.WriteString("\n## Other procedures\n")
	for _, p := range procedures {
		if !described[p.Name] {
			writeProcedure(&page, p)
		}
	}
	return page.String()
}

func writeAlgorithm(page *strings.Builder, a *Algorithm) {
	fmt.Fprintf(page, "\n### %s\n\n%s", a.Name, a.Summary)
	for _, trait := range []struct {
		has  bool
		text string
	}{
		{a.Overlapping, "Communities may overlap."},
		{a.Graded, "The stream form also yields `strengths`, one for each of a node's communities."},
		{a.Score != "", "The stream form also yields each node's `" + a.Score + "`."},
		{a.Directed, "It has a directed form."},
		{a.Follow != nil, "It is incremental, and can be live."},
	} {
		if trait.has {
			page.WriteString(" " + trait.text)
		}
	}
	fmt.Fprintf(page, "\n\n    %s\n", a.example(statsSuffix))
	writeOptionTable(page, params(a.Options))
}

func writeProcedure(page *strings.Builder, p *proc.Procedure) {
	var arguments, columns []string
	for _, param := range p.Params {
		if arguments = append(arguments, param.Name); param.Optional {
			arguments[len(arguments)-1] += " = " + param.Default.String()
		}
	}
	for _, column := range p.Columns {
		columns = append(columns, column.Name)
	}
	fmt.Fprintf(page, "\n### %s\n\n`%s(%s)`. %s", p.Name, p.Name, strings.Join(arguments, ", "), p.Summary)
	if columns != nil {
		fmt.Fprintf(page, " It yields `%s`.", strings.Join(columns, ", "))
	}
	own := slices.DeleteFunc(slices.Clone(p.Options), func(param proc.Param) bool {
		return slices.ContainsFunc(sharedOptions, func(o Option) bool { return o.Name == param.Name && o.Summary == param.Summary })
	})
	if len(p.Options)-len(own) == len(sharedOptions) {
		page.WriteString(" It takes the options that every algorithm does.")
	} else {
		own = p.Options
	}
	fmt.Fprintf(page, "\n\n    %s\n", p.Example)
	writeOptionTable(page, own)
}

func writeOptionTable(page *strings.Builder, options []proc.Param) {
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
