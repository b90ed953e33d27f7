package table

import (
	"slices"
	"strconv"
	"strings"

	"github.com/cgdb/cgdb/internal/graphio/records"
)

// directionColumn holds Gephi's Type column while a table is read.
const directionColumn = ":DIRECTION"

func isDirected(cell string) bool { return !strings.EqualFold(cell, "undirected") }

// takeDirections deals with Gephi's Type column, which is not stored. Only a merge acts on it, so only a merge reads
// it beyond the first rows.
func (s *shape) takeDirections(column int) {
	h := &s.headings[column]
	s.undirected = !slices.ContainsFunc(s.column(column).cells, isDirected)
	if s.undirected && s.Merges() {
		h.name = directionColumn
	} else {
		h.role, h.name = isIgnored, ""
	}
}

// prepareMerge tells edges what a merge needs of the table: whether it is undirected, and what its columns are called.
func (s *shape) prepareMerge(edges *records.Edges) {
	edges.Undirected = s.undirected || s.konect == "sym"
	if directions := edges.Take(directionColumn); directions != nil {
		for row := 0; row < len(edges.Sources) && edges.Undirected; row++ {
			edges.Undirected = !isDirected(directions.At(row).Text())
		}
	}
	edges.Aliases = map[string]string{}
	for i, h := range s.headings {
		name := h.name
		if h.role == isSource || h.role == isTarget || name == records.TypeAttribute {
			name = ""
		} else if name == "" || name == directionColumn {
			continue
		}
		edges.Aliases[strings.ToLower(h.name)] = name
		edges.Aliases[strconv.Itoa(i+1)] = name
		edges.Aliases[strings.ToLower(h.title)] = name
	}
}

// listsUpdates reports whether rows that disagree about a node are its values over time. A merge expects those, unless
// another column could be the other end of a link.
func (s *shape) listsUpdates(id int) bool {
	isOtherEnd := func(column int) bool {
		pair := [2]int{min(id, column), max(id, column)}
		mayShareByChance := s.column(column).content == wholeNumbers && len(s.rows) < enoughRows
		return column != id && (s.identifiesTwoThings(pair) || !mayShareByChance && s.overlap(pair) >= leastOverlap)
	}
	return s.Merges() && (s.fileNamesNodes() || !slices.ContainsFunc(s.candidates(), isOtherEnd))
}
