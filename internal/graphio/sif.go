package graphio

import (
	"slices"
	"strings"

	"github.com/cgdb/cgdb/internal/graphio/input"
	"github.com/cgdb/cgdb/internal/graphio/records"
	"github.com/cgdb/cgdb/internal/value"
)

// readSIF reads Cytoscape's simple interaction format. A line is a lone node, or a source, an interaction and targets.
func readSIF(in *input.File) error {
	doc, err := in.Document("")
	if err != nil {
		return err
	}
	nodes, edges, err := in.NewGraph()
	if err != nil {
		return err
	}
	split := strings.Fields
	if hasInnerTab(doc.Text) {
		split = splitAtTabs
	}
	number, interaction := 0, []value.Field{{Key: "interaction"}}
	for line := range strings.Lines(doc.Text) {
		number++
		doc.At += len(line)
		switch words := split(line); len(words) {
		case 0:
		case 1:
			nodes.Add(nodes.Space.Ref(words[0]), number, nil)
		case 2:
			err = in.BadRow(in.Errorf(number, "the line has a source and an interaction, but no target").
				WithHint("a line of SIF has a source, an interaction and targets; if no line has an interaction, use --format edges"))
		default:
			interaction[0].Value = value.String(words[1])
			for _, target := range words[2:] {
				edges.AddNamed([2]string{words[0], target}, interaction)
			}
		}
		if err == nil {
			err = doc.Interrupted()
		}
		if err != nil {
			return err
		}
	}
	if len(nodes.Numbers) > 0 {
		listEveryNode(nodes, edges)
	}
	return nil
}

// listEveryNode keeps the lone nodes from passing for a list of all the nodes, which the edges would then stray from.
func listEveryNode(nodes *records.Nodes, edges *records.Edges) {
	edges.FinishLookups()
	all := slices.Concat(nodes.Numbers, edges.Sources, edges.Targets)
	slices.Sort(all)
	nodes.Numbers = slices.Compact(all)
	nodes.Lines = make([]int, len(nodes.Numbers))
}

// hasInnerTab reports whether a tab stands between two words, in which case names may have spaces.
func hasInnerTab(text string) bool {
	for line := range strings.Lines(text) {
		if strings.Contains(strings.TrimSpace(line), "\t") {
			return true
		}
	}
	return false
}

func splitAtTabs(line string) []string {
	words := strings.Split(line, "\t")
	for i, word := range words {
		words[i] = strings.TrimSpace(word)
	}
	return slices.DeleteFunc(words, func(word string) bool { return word == "" })
}
