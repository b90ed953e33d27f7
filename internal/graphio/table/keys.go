package table

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/cgdb/cgdb/internal/graphio/records"
)

// endNames lists the known names of sources and of targets, as [simplify] leaves them, the plainest first.
var endNames = [2][]string{
	{"source", "src", "from", "sourceid", "srcid", "fromid", "sourcenode", "sourcenodeid", "fromnode", "fromnodeid", "startid", "startnode", "node1", "id1", "vertex1"},
	{"target", "dst", "to", "targetid", "dstid", "toid", "targetnode", "targetnodeid", "tonode", "tonodeid", "endid", "endnode", "node2", "id2", "vertex2", "dest", "destination", "tgt"},
}

var idNames = []string{"id", "nodeid", "vertexid", "node", "vertex"}

// Simplify drops what varies between spellings of a name: letter case, spaces and joining marks.
func Simplify(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || strings.ContainsRune("_-#%~\uFEFF", r) {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}

func isNamed(title string, r role, names []string) bool {
	return slices.Contains(names, Simplify(title)) || ParseHeading(title).Role == r
}

func IsSourceName(title string) bool { return isNamed(title, isSource, endNames[0]) }
func isTargetName(title string) bool { return isNamed(title, isTarget, endNames[1]) }
func isIDName(title string) bool     { return isNamed(title, isID, idNames) }

func isKnownName(title string) bool {
	return IsSourceName(title) || isTargetName(title) || isIDName(title) || Simplify(title) == records.WeightProperty
}

func namesBothEnds(titles []string) bool {
	return slices.ContainsFunc(titles, IsSourceName) && slices.ContainsFunc(titles, isTargetName)
}

// isKeyHeader reports whether titles name the ends of an edge, or a node's id.
func isKeyHeader(titles []string) bool {
	return namesBothEnds(titles) || slices.ContainsFunc(titles, isIDName)
}

// assignKeys settles which columns hold ids: by the options, then by known names, then the first two.
func (in reader) assignKeys(hs headings) error {
	give := func(i int, r role) {
		if old := hs.index(r); old >= 0 && old != i {
			hs[old] = heading{title: hs[old].title, Name: hs[old].title}
		}
		if hs[i].Role != r {
			hs[i].Role, hs[i].Name = r, ""
		}
	}
	for _, option := range []struct {
		flag, column string
		role         role
	}{{"--source", in.Source, isSource}, {"--target", in.Target, isTarget}, {"--id", in.ID, isID}} {
		if option.column == "" {
			continue
		}
		i, err := in.findColumn(hs, option.flag, option.column)
		if err == nil {
			give(i, option.role)
		} else if !in.skipsOption(hs, option.role) {
			return err
		}
	}
	if id := hs.index(isID); id >= 0 {
		if hs.index(isSource) < 0 && hs.index(isTarget) < 0 {
			return nil
		}
		hs[id] = heading{title: hs[id].title, Name: cmp.Or(hs[id].Name, hs[id].title)} // an edge's own id
	}
	source, target, id := hs.named(isSource, endNames[0]), hs.named(isTarget, endNames[1]), hs.named(isID, idNames)
	noEnds := source < 0 && target < 0 || id >= 0 && Simplify(hs[id].title) == "id" && (source < 0 || target < 0)
	if id >= 0 && noEnds && hs.index(isSource) < 0 && hs.index(isTarget) < 0 {
		give(id, isID)
		if pair, _, found := findPair(hs.titles()); found {
			in.Notef("read as nodes; if its rows are relationships, use %s", hs.endFlags(pair))
		}
		return nil
	}
	if in.Source+in.Target == "" && (source < 0 || target < 0) {
		var err error
		if source, target, err = in.guessEnds(hs, source, target); err != nil {
			return err
		}
	}
	for r, known := range map[role]int{isSource: source, isTarget: target} {
		if known >= 0 {
			give(known, r)
		}
	}
	for _, r := range []role{isSource, isTarget} {
		if hs.index(r) >= 0 {
			continue
		}
		free := hs.index(IsProperty)
		if free < 0 {
			return in.Errorf(0, "an edge list needs two columns, but this table has one").
				WithHint("use --id 1 if it lists nodes, or else name its delimiter with --delimiter")
		}
		give(free, r)
	}
	return nil
}

// skipsOption reports whether an option that names no column of this table may be meant for another file:
// --id for an edge list that names its ends, or --source and --target for a node table.
func (in reader) skipsOption(hs headings, r role) bool {
	hasEnds := hs.named(isSource, endNames[0]) >= 0 && hs.named(isTarget, endNames[1]) >= 0
	hasID := hs.named(isID, idNames) >= 0
	return in.FileCount > 1 && (r == isID && (hasEnds || in.Source != "") || r != isID && !hasEnds && (hasID || in.ID != ""))
}

// named returns the column that has a role, or else the free one with the earliest of its names, or -1.
func (hs headings) named(r role, names []string) int {
	if i := hs.index(r); i >= 0 {
		return i
	}
	for _, name := range names {
		if i := slices.IndexFunc(hs, func(h heading) bool { return h.Role == IsProperty && Simplify(h.title) == name }); i >= 0 {
			return i
		}
	}
	return -1
}
