package table

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// endNames lists the known names of sources and of targets, as [simplify] leaves them, the plainest first.
var endNames = [2][]string{
	{"source", "src", "from", "sourceid", "srcid", "fromid", "sourcenode", "sourcenodeid", "fromnode", "fromnodeid", "startid", "startnode", "node1", "id1", "vertex1"},
	{"target", "dst", "to", "targetid", "dstid", "toid", "targetnode", "targetnodeid", "tonode", "tonodeid", "endid", "endnode", "node2", "id2", "vertex2", "dest", "destination", "tgt"},
}

var idNames = []string{"id", "ids", "nodeid", "vertexid", "node", "vertex"}

// endWords name the two ends of a link when a header has both, alone or as in from_account and to_account.
var endWords = [][2]string{
	{"source", "target"}, {"source", "destination"}, {"source", "dest"}, {"source", "sink"}, {"src", "dst"}, {"src", "dest"},
	{"src", "trg"}, {"src", "tgt"}, {"from", "to"}, {"origin", "destination"}, {"origin", "dest"}, {"orig", "dest"},
	{"sender", "receiver"}, {"sender", "recipient"}, {"payer", "payee"}, {"buyer", "seller"}, {"caller", "callee"},
	{"caller", "receiver"}, {"follower", "followee"}, {"follower", "followed"}, {"follower", "following"}, {"citing", "cited"},
	{"head", "tail"}, {"subject", "object"}, {"parent", "child"}, {"ego", "alter"}, {"user", "friend"}, {"person", "friend"},
	{"node", "neighbor"}, {"node", "neighbour"}, {"employee", "manager"}, {"winner", "loser"}, {"exporter", "importer"},
}

// twinMarks tell two columns of one kind apart, as in author1 and author2. They may as well mark two scores or two
// addresses, so the data must agree.
var twinMarks = [][2]string{
	{"0", "1"}, {"1", "2"}, {"a", "b"}, {"u", "v"}, {"i", "j"}, {"s", "t"}, {"l", "r"}, {"x", "y"}, {"left", "right"}, {"one", "two"},
	{"first", "second"}, {"start", "end"}, {"home", "away"},
}

// factWords end the title of a column that says something about a node or a link, and does not identify one.
var factWords = []string{
	"time", "timestamp", "ts", "t", "at", "date", "datetime", "year", "month", "week", "day", "hour", "step", "valid", "duration",
	"weight", "score", "rating", "amount", "value", "count", "total", "price", "distance", "probability", "sign", "rank",
	"type", "kind", "class", "category", "label", "community", "cluster", "club", "age", "gender", "sex",
	"interaction", "relation", "relationship", "predicate", "suid", "port", "lat", "latitude", "lon", "lng", "longitude",
}

// simplify drops what varies between spellings of a name: letter case, spaces and joining marks.
func simplify(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || strings.ContainsRune("_-#%~\uFEFF", r) {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}

var wordPattern = regexp.MustCompile(`\p{Lu}?[\p{Ll}\p{Lo}]+|\p{Lu}+|\d+`)

// words splits a title such as "Device ID", userId or author_1, and drops its capitals.
func words(title string) []string {
	found := wordPattern.FindAllString(title, -1)
	for i, word := range found {
		found[i] = strings.ToLower(word)
	}
	return found
}

func isNamed(title string, r role, names []string) bool {
	return slices.Contains(names, simplify(title)) || parseHeading(title).role == r
}

func isSourceName(title string) bool { return isNamed(title, isSource, endNames[0]) }
func isTargetName(title string) bool { return isNamed(title, isTarget, endNames[1]) }
func isIDName(title string) bool     { return isNamed(title, isID, idNames) }

// NamesIDs reports whether a title is a known name of an end or of a node's id.
func NamesIDs(title string) bool {
	return isSourceName(title) || isTargetName(title) || isIDName(title)
}

func isKnownName(title string) bool {
	return isSourceName(title) || isTargetName(title) || isIDName(title) || simplify(title) == "weight"
}

func namesBothEnds(titles []string) bool {
	return slices.ContainsFunc(titles, isSourceName) && slices.ContainsFunc(titles, isTargetName)
}

// isKeyHeader reports whether titles name the ends of an edge, or a node's id.
func isKeyHeader(titles []string) bool {
	return namesBothEnds(titles) || slices.ContainsFunc(titles, isIDName)
}

func namesFact(title string) bool {
	found := words(title)
	return len(found) > 0 && slices.Contains(factWords, found[len(found)-1])
}

// identifiedThing returns "user" for userId, user_id or "User ID", and nothing for any other title.
func identifiedThing(title string) string {
	found := words(title)
	if len(found) < 2 || found[len(found)-1] != "id" {
		return ""
	}
	return strings.Join(found[:len(found)-1], "")
}

// namedPair is two columns whose titles are the same, or differ only by a pair of words.
type namedPair struct {
	columns [2]int
	stem    string // what the titles share
	twins   bool   // the words are twinMarks rather than endWords
}

// findPairs lists the pairs in a header, in the order of their first columns, leaving out those of facts.
func findPairs(titles []string) (pairs []namedPair) {
	places := map[string]int{}
	for i, title := range slices.Backward(titles) {
		places[strings.Join(words(title), "")] = i
	}
	add := func(i int, before []string, other string, after []string, twins bool) {
		stem := slices.Concat(before, after)
		j, found := places[strings.Join(before, "")+other+strings.Join(after, "")]
		isFact := !slices.Contains(stem, "id") && slices.ContainsFunc(stem, namesFact)
		listed := slices.ContainsFunc(pairs, func(p namedPair) bool { return p.columns == [2]int{i, j} })
		if found && j != i && !isFact && !listed {
			pairs = append(pairs, namedPair{[2]int{i, j}, strings.Join(stem, ""), twins})
		}
	}
	for i, title := range titles {
		parts := words(title)
		for _, pair := range endWords { // these may be run together, as in FROMACCOUNT
			if before, after, found := strings.Cut(strings.Join(parts, " "), pair[0]); found {
				add(i, strings.Fields(before), pair[1], strings.Fields(after), false)
			}
		}
		if twin := slices.IndexFunc(titles[i+1:], func(other string) bool { return other == title || other == title+".1" }); twin >= 0 && title != "" && !namesFact(title) {
			pairs = append(pairs, namedPair{[2]int{i, i + 1 + twin}, strings.Join(parts, ""), true}) // pandas adds the .1
		}
		for _, pair := range twinMarks {
			if at := slices.Index(parts, pair[0]); at >= 0 {
				add(i, parts[:at], pair[1], parts[at+1:], true)
			}
		}
	}
	return pairs
}

// namesIDs reports whether the stem says that the columns hold ids, as in unique_id_l or node_a.
func (p namedPair) namesIDs() bool {
	return slices.ContainsFunc(idNames, func(name string) bool { return strings.HasSuffix(p.stem, name) })
}

// IsReserved reports whether a column of this title would be read as something other than that property, in a table
// of nodes or of edges.
func IsReserved(title string, ofNodes bool) bool {
	if h := parseHeading(title); h.name != title || h.role != isProperty || strings.TrimSpace(title) != title {
		return true
	}
	if ofNodes {
		return simplify(title) == "id" || isSourceName(title)
	}
	return slices.Contains([]string{"source", "target", "src", "dst", "type"}, simplify(title))
}
