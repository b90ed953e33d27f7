package table

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/cgdb/cgdb/internal/graphio/input"
	"github.com/cgdb/cgdb/internal/graphio/records"
)

// basis is what a table's shape rests on. The weaker it is, the more of it the whole table must confirm.
type basis uint8

const (
	byNames      basis = iota // a header or the format names the ends, or the id
	byFlags                   // which say where the ends are, but not whether they are one kind of thing
	byData                    // the first rows bear the reading out
	byConvention              // with no header, two ends and perhaps a weight
)

// shape is which columns of a table hold ids: a source and a target, or the id of a node.
type shape struct {
	reader
	*top
	headings  headings
	keys      []int
	basis     basis
	firstLine int    // of the rows
	konect    string // "sym", "asym" or "bip" in a KONECT file
	typed     bool   // the file's columns have types of their own

	undirected bool // Gephi's Type column says so of all the first rows
}

// none stands for a column that a table does not have.
const none = -1

// startsPeriod reports whether a column such as "from" holds times. One named source or src holds ids, whatever they look like.
func (s *shape) startsPeriod(column int) bool {
	title := simplify(s.headings[column].title)
	return s.column(column).content == times && title != "source" && title != "src"
}

// chooseKeys applies the rule: flags, then known names, then the data; or else it asks.
func (s *shape) chooseKeys() error {
	flagged, err := s.flaggedColumns()
	if err != nil {
		return err
	}
	source, target, id := s.headings.named(isSource, endNames[0]), s.headings.named(isTarget, endNames[1]), s.headings.named(isID, idNames)
	if s.Options.Edges {
		id = none
	}
	switch {
	case flagged[isSource] != none || flagged[isTarget] != none:
		return s.completeEnds([2]int{flagged[isSource], flagged[isTarget]}, [2]int{source, target})
	case flagged[isID] != none:
		return s.settle(byFlags, flagged[isID])
	case s.Options.Nodes:
		return s.chooseID(id)
	case source != none && target != none && !s.startsPeriod(source) && !s.hasThird(target):
		return s.settle(byNames, source, target)
	case id != none && (s.headings[id].role == isID || s.fileNamesNodes()):
		return s.settleNodes(id)
	}
	pairs := s.pairs()
	if i := slices.IndexFunc(pairs, func(p namedPair) bool { return p.stem == "" && !p.twins }); i >= 0 {
		return s.settle(byNames, pairs[i].columns[:]...)
	}
	if id != none && (simplify(s.headings[id].title) == "id" || source == none && target == none) {
		if slices.ContainsFunc(pairs, func(p namedPair) bool { return !p.twins || s.overlap(p.columns) >= leastOverlap }) || s.linksNames(id) {
			return s.ask("the table has an id, and also two columns that may be ends")
		}
		return s.settleNodes(id)
	}
	if ends := [2]int{s.columnOfLabel(s.SourceLabel), s.columnOfLabel(s.TargetLabel)}; min(ends[0], ends[1]) != none && ends[0] != ends[1] {
		return s.settle(byFlags, ends[:]...)
	}
	if !s.titled && (s.konect != "" && len(s.headings) > 1 || s.holdsDictionaries()) {
		return s.settle(byNames, 0, 1)
	}
	if !s.titled {
		return s.chooseUntitledEnds()
	}
	if len(pairs) > 0 {
		return s.choosePair(pairs)
	}
	if !s.Options.Edges && s.isIndexedByNames() {
		return s.settle(byData, 0)
	}
	return s.chooseTitledEnds()
}

// chooseID finds the ids of a table that is said to list nodes: by their name, or as the only column that could be them.
func (s *shape) chooseID(named int) error {
	if named != none {
		return s.settle(byFlags, named)
	}
	if free := s.free(); len(free) == 1 || s.isIndexedByNames() {
		return s.settle(byFlags, free[0])
	}
	return s.stop("cannot tell which column holds the ids", "name it, as in --id "+s.headings.flagValue(max(s.likelyID(), 0)))
}

func (s *shape) settle(b basis, keys ...int) error {
	s.basis, s.keys = b, keys
	return nil
}

// flaggedColumns finds the columns that --source, --target and --id name. Among several files, a flag is not meant for
// one that shows another shape.
func (s *shape) flaggedColumns() (map[role]int, error) {
	titles := s.headings.titles()
	hasEnds, hasID := namesBothEnds(titles), slices.ContainsFunc(titles, isIDName)
	columns := map[role]int{isSource: none, isTarget: none, isID: none}
	for _, r := range []role{isSource, isTarget, isID} {
		wanted := [...]string{isSource: s.Source, isTarget: s.Target, isID: s.ID}[r]
		if wanted == "" {
			continue
		}
		column, err := s.findColumn("--"+r.String(), wanted)
		if err != nil {
			return nil, err
		}
		byNumber := column != none && wanted == strconv.Itoa(column+1)
		if s.FileCount == 1 || r == isID && !hasEnds || r != isID && (!byNumber || hasEnds || !hasID) {
			columns[r] = column
		}
	}
	if columns[isSource] != none && columns[isSource] == columns[isTarget] {
		return nil, s.Errorf(0, "--source and --target name the same column")
	}
	return columns, nil
}

// completeEnds finds the end that the flags leave out, if any: by its name, or as the only column that could be it.
func (s *shape) completeEnds(ends, named [2]int) error {
	missing := slices.Index(ends[:], none)
	if missing < 0 {
		return s.settle(byFlags, ends[:]...)
	}
	given := ends[1-missing]
	others := slices.DeleteFunc(s.candidates(), func(i int) bool { return i == given })
	if len(s.free()) == 2 {
		others = slices.DeleteFunc(s.free(), func(i int) bool { return i == given })
	}
	for _, p := range s.pairs() {
		if at := slices.Index(p.columns[:], given); at >= 0 {
			others = []int{p.columns[1-at]}
		}
	}
	if named[missing] != none && named[missing] != given {
		others = []int{named[missing]}
	}
	if len(others) != 1 {
		return s.ask("the flags name only one of them")
	}
	ends[missing] = others[0]
	return s.settle(byFlags, ends[:]...)
}

// linksNames reports whether two columns besides the id draw on the same many names, and mostly differ within a row.
func (s *shape) linksNames(id int) bool {
	const clearOverlap, manyNames = 0.3, 5
	columns := slices.DeleteFunc(s.candidates(), func(i int) bool { return i == id || s.column(i).content != texts })
	return slices.ContainsFunc(s.sharingPairs(columns), func(pair [2]int) bool {
		differing := 0
		for _, row := range s.rows {
			if len(row) > pair[1] && row[pair[0]] != "" && row[pair[1]] != "" && row[pair[0]] != row[pair[1]] {
				differing++
			}
		}
		return s.overlap(pair) >= clearOverlap && s.distinct(pair) >= manyNames && 4*differing > 3*len(s.rows)
	})
}

// fileNamesNodes recognises the likes of graph.nodes.csv and vertices.parquet.
func (s *shape) fileNamesNodes() bool {
	name := words(filepath.Base(s.Path))
	return (slices.Contains(name, "nodes") || slices.Contains(name, "vertices")) && !slices.Contains(name, "edges")
}

// settleNodes makes the table one of nodes, unless its rows so often disagree about a node that they must be links.
func (s *shape) settleNodes(id int) error {
	first, clashes := map[string][]string{}, 0
	for _, row := range s.rows {
		if id >= len(row) || row[id] == "" || isPlaceholder(row[id]) {
			continue
		}
		if first[row[id]] == nil {
			first[row[id]] = row
		} else if s.disagree(first[row[id]], row) {
			clashes++
		}
	}
	if clashes > 0 && !nearlyAll(len(s.rows)-clashes, len(s.rows)) && !s.listsUpdates(id) {
		return s.ask("rows with the same " + input.Excerpt(s.headings[id].title) + " differ, so they do not describe one node each")
	}
	return s.settle(byNames, id)
}

func (s *shape) disagree(a, b []string) bool {
	for i := range min(len(a), len(b), len(s.headings)) {
		h := s.headings[i]
		if a[i] != b[i] && a[i] != "" && b[i] != "" && h.role == isProperty && h.name != records.ExtraLabelsAttribute {
			return true
		}
	}
	return false
}

// columnOfLabel finds the column account or account_id for the label Account.
func (s *shape) columnOfLabel(label string) int {
	return slices.IndexFunc(s.headings, func(h heading) bool {
		return label != "" && (simplify(h.title) == simplify(label) || identifiedThing(h.title) == simplify(label))
	})
}

// free lists the columns that are not left out.
func (s *shape) free() (columns []int) {
	for i, h := range s.headings {
		if h.role != isIgnored {
			columns = append(columns, i)
		}
	}
	return columns
}

// candidates lists the columns whose titles and cells allow them to hold ids.
func (s *shape) candidates() []int {
	return slices.DeleteFunc(s.free(), func(i int) bool { return namesFact(s.headings[i].title) || !s.mayBeIDs(i) })
}

func (s *shape) mayBeIDs(column int) bool { return len(s.rows) == 0 || s.column(column).mayBeIDs() }

// pairs lists the pairs of names whose columns could hold ids.
func (s *shape) pairs() []namedPair {
	return slices.DeleteFunc(findPairs(s.headings.titles()), func(p namedPair) bool {
		return slices.ContainsFunc(p.columns[:], func(i int) bool {
			return s.headings[i].role == isIgnored || !s.mayBeIDs(i) && s.column(i).content != nothing && len(s.free()) > 2
		})
	})
}

// choosePair takes the likes of from_account and to_account, or author1 and author2, if no other columns compete:
// none before them but a key of the row, and no other pair with more distinct values.
func (s *shape) choosePair(pairs []namedPair) error {
	p := pairs[0]
	before := slices.DeleteFunc(s.candidates(), func(i int) bool { return i >= min(p.columns[0], p.columns[1]) })
	sharesNames := s.column(p.columns[0]).content == texts && s.overlap(p.columns) >= leastOverlap
	afterKey := len(before) == 1 && !s.column(before[0]).repeats() && len(pairs) == 1 && (sharesNames || p.namesIDs())
	switch {
	case slices.ContainsFunc(pairs[1:], func(other namedPair) bool { return s.distinct(other.columns) > s.distinct(p.columns) }):
		return s.ask("the header has more than one pair of columns")
	case len(before) > 0 && !afterKey, s.hasThird(p.columns[1]):
		return s.ask("more than two columns look like ids")
	}
	return s.settle(byNames, p.columns[:]...)
}

// hasThird reports whether a column such as author2 is followed by author3. R's V3 and pandas' 2 may be weights.
func (s *shape) hasThird(second int) bool {
	name := simplify(s.headings[second].title)
	stem := strings.TrimRight(name, "0123456789")
	number, err := strconv.Atoi(name[len(stem):])
	third := slices.IndexFunc(s.headings, func(h heading) bool { return simplify(h.title) == stem+strconv.Itoa(number+1) })
	return err == nil && third != none && (len(stem) > 1 || len(s.free()) > 3 || !s.column(third).isNumeric())
}

// isIndexedByNames recognises the row names of R and pandas beside columns that could be neither ends nor a matrix.
func (s *shape) isIndexedByNames() bool {
	index := s.column(0)
	if !slices.Contains([]string{"", "index", "Unnamed: 0"}, s.headings[0].title) || index.content != texts || len(index.values) < len(s.rows) {
		return false
	}
	candidates := s.candidates()
	repeating := slices.DeleteFunc(slices.Clone(candidates), func(i int) bool { return !s.column(i).repeats() })
	return len(repeating) < 2 && len(s.sharingPairs(candidates)) == 0 && !s.mayBeMatrix()
}

// chooseTitledEnds takes the first two columns that could hold ids, if they share values as no other two do, or if no
// other column could and the rows are not one for each node.
func (s *shape) chooseTitledEnds() error {
	free, candidates := s.free(), s.candidates()
	if len(free) == 2 && (len(candidates) == 2 || s.sharesValues(free) || s.namesLabels() || s.Options.Edges) {
		candidates = free
	}
	if len(candidates) < 2 {
		return s.ask("fewer than two columns look like ids")
	}
	ends := [2]int(candidates)
	first, second := s.column(ends[0]), s.column(ends[1])
	leading := ends == [2]int(free) && s.headings[ends[0]].title != ""
	identify := identifiedThing(s.headings[ends[0]].title) != "" && identifiedThing(s.headings[ends[1]].title) != ""
	describes := len(s.rows) >= enoughRows && second.content == texts && !second.areCodes() // as a town does a person
	knownLinks := s.namesLabels() || identify || slices.ContainsFunc(s.headings, func(h heading) bool { return simplify(h.title) == "weight" })
	switch {
	case first.content == texts && s.sharesMost(ends, candidates):
	case leading && identify && first.repeats() && !slices.ContainsFunc(candidates[2:], func(i int) bool { return identifiedThing(s.headings[i].title) != "" }):
	case len(candidates) > 2:
		return s.ask("more than two columns look like ids")
	case s.Options.Edges, leading && (knownLinks || first.repeats() || len(free) == 2 && !s.isLookup(ends) && !describes):
	case first.repeats() && second.repeats():
	default:
		return s.ask("the rows may describe nodes or link them")
	}
	if isTargetName(s.headings[ends[0]].title) || isSourceName(s.headings[ends[1]].title) {
		ends[0], ends[1] = ends[1], ends[0]
	}
	return s.settle(byData, ends[:]...)
}

// chooseUntitledEnds takes the first two columns of a plain list, "u v" or "u v weight", unless they are plainly
// something else. In a wider table they must share values as no other two do.
func (s *shape) chooseUntitledEnds() error {
	if len(s.headings) < 2 {
		return s.Errorf(0, "an edge list needs two columns, but this table has one").
			WithHint("if it lists nodes, use --id 1, and --header too if its first row is a title; or else name its delimiter with --delimiter")
	}
	ends, first, second := [2]int{0, 1}, s.column(0), s.column(1)
	isFact := func(p *profile) bool { return p.content == fractions || p.content == times }
	switch plain := s.width <= 2 || s.width == 3 && s.column(2).isNumeric(); {
	case (isFact(first) || isFact(second)) && !s.sharesValues(ends[:]):
		return s.ask("one of the first two columns holds times or measurements")
	case s.width > 2 && first.looksLikeTimes() && !second.looksLikeTimes() && s.mayBeIDs(2):
		return s.ask("the first column looks like times")
	case s.isRagged():
		return s.ask("the rows are of many lengths")
	case s.width == 3 && s.mayBeTriples():
		return s.ask("the second column may be the type of a link between the other two")
	case s.width == 2 && s.isLookup(ends) && !s.namesLabels() && !s.Options.Edges:
		return s.ask("the rows may describe nodes or link them")
	case !plain && !s.sharesMost(ends, s.candidates()) && (!s.namesLabels() || len(s.candidates()) > 2):
		return s.ask("there is no header, and more than two columns look like ids")
	}
	return s.settle(byConvention, ends[:]...)
}

// mayBeTriples recognises numbered things on both sides of a few words.
func (s *shape) mayBeTriples() bool {
	head, relation, tail := s.column(0), s.column(1), s.column(2)
	return head.content == wholeNumbers && relation.content == texts && tail.content == wholeNumbers && len(tail.values) > len(relation.values)
}

func (s *shape) namesLabels() bool { return s.SourceLabel+s.TargetLabel != "" }

// sharesValues reports whether two columns hold values of one sort, and some of the same.
func (s *shape) sharesValues(pair []int) bool {
	return s.column(pair[0]).content == s.column(pair[1]).content && s.overlap([2]int(pair)) > 0
}

// isLookup recognises a list of numbers and their names, which as links would only pair each with its own.
func (s *shape) isLookup(pair [2]int) bool {
	a, b := s.column(pair[0]), s.column(pair[1])
	return len(s.rows) > 2 && len(a.values) == len(s.rows) && len(b.values) == len(s.rows) && a.content != b.content
}
