package table

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/cgdb/cgdb/internal/graphio/input"
)

// endPairs are words for a source and a target that count only when a header has both.
var endPairs = [][2]string{
	{"source", "target"}, {"source", "destination"}, {"src", "dst"}, {"src", "dest"}, {"from", "to"}, {"origin", "destination"},
	{"origin", "dest"}, {"orig", "dest"}, {"sender", "receiver"}, {"sender", "recipient"}, {"payer", "payee"}, {"caller", "callee"},
	{"follower", "followee"}, {"citing", "cited"}, {"head", "tail"}, {"subject", "object"},
}

// attributeNames are titles that suggest a fact about a node or an edge, rather than an id.
var attributeNames = []string{
	"community", "cluster", "class", "label", "club", "age", "gender",
	"weight", "type", "interaction", "relation", "date", "time", "timestamp", "suid",
}

// findPair finds two titles that differ only by a pair of words for the ends, such as from_account and to_account.
// They are bare if they are just those words.
func findPair(titles []string) (pair [2]int, bare, found bool) {
	places := map[string]int{}
	for i, title := range slices.Backward(titles) {
		places[Simplify(title)] = i
	}
	for i, title := range titles {
		name := Simplify(title)
		for _, words := range endPairs {
			stem, atStart := strings.CutPrefix(name, words[0])
			other := words[1] + stem
			if !atStart {
				stem = strings.TrimSuffix(name, words[0])
				other = stem + words[1]
			}
			if j, has := places[other]; has && stem != name && !slices.Contains([]string{"date", "time", "year", "valid"}, stem) {
				return [2]int{i, j}, stem == "", true
			}
		}
	}
	return pair, false, false
}

// idTitle matches the likes of account_id, "Device ID" and userId.
var idTitle = regexp.MustCompile(`^\pL+([_ ](?i:id)|\p{Ll}I[dD])$`)

// suggestsEnds reports whether titles name the ends in their own words: head,relation,tail or from_bank,to_bank or
// account_id,device_id.
func (l *layout) suggestsEnds(titles []string) bool {
	if len(titles) < 2 {
		return false
	}
	_, bare, _ := findPair(titles)
	bare = bare && len(titles) == l.width // or else it may be a sentence
	_, _, first := findPair(titles[:2])
	first = first && !strings.ContainsFunc(titles[0], unicode.IsDigit) // src1 and dst1 are likelier ids
	return bare || first || idTitle.MatchString(titles[0]) && idTitle.MatchString(titles[1])
}

// guessEnds settles the ends of an edge list whose header names at most one. They are the first two columns unless
// the header speaks against that. An end of -1 is the first free column.
func (in reader) guessEnds(hs headings, source, target int) (int, int, error) {
	var first []int
	for i, h := range hs {
		if h.Role != isIgnored && len(first) < 2 {
			first = append(first, i)
		}
	}
	if len(first) < 2 {
		return source, target, nil
	}
	isFirst := func(column int) bool { return column < 0 || slices.Contains(first, column) }
	pair, bare, paired := findPair(hs.titles())
	isAttribute := func(column int) bool { // a name is an id only in the first column
		name := Simplify(hs[column].title)
		return slices.Contains(attributeNames, name) || name == "name" && column == first[1]
	}
	hint := "use --source and --target to name the columns of the ends, or --id for a table of nodes"
	switch {
	case paired && (bare || isFirst(pair[0]) && isFirst(pair[1])) && hs[pair[0]].Role == IsProperty && hs[pair[1]].Role == IsProperty:
		return pair[0], pair[1], nil
	case paired:
		hint = fmt.Sprintf("use %s, or %s", hs.endFlags(pair), hs.endFlags([2]int(first)))
	case !isFirst(source) || !isFirst(target):
	case in.SourceLabel+in.TargetLabel != "":
		return source, target, nil
	case !slices.ContainsFunc(first, isAttribute) && (hs[first[0]].title != "" || hs[first[1]].title == ""):
		return source, target, nil
	}
	return 0, 0, in.Errorf(0, "the header does not show which columns hold the ids: %s", input.Excerpt(strings.Join(hs.titles(), ", "))).WithHint("%s", hint)
}

func (hs headings) titles() (titles []string) {
	for _, h := range hs {
		titles = append(titles, h.title)
	}
	return titles
}

func (hs headings) endFlags(pair [2]int) string {
	name := func(column int) string {
		if hs[column].title == "" {
			return strconv.Itoa(column + 1)
		}
		return input.Excerpt(hs[column].title)
	}
	return "--source " + name(pair[0]) + " --target " + name(pair[1])
}
