package table

import (
	"slices"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/graphio/input"
	"github.com/cgdb/cgdb/internal/load"
)

// ReadAdjacencyLists reads a table in which each row is a node and then its neighbours, as NetworkX's adjlist is.
// A first row is a header only if the option says so.
func ReadAdjacencyLists(file *input.File) error {
	doc, err := file.Document("")
	if err != nil {
		return err
	}
	nodes, edges, err := file.NewGraph()
	if err != nil {
		return err
	}
	d, given := ParseDelimiter(file.Delimiter)
	if !given {
		d = findDelimiter(doc.Text, 0)
	}
	in, header := reader{file}, file.Header
	isAbsent := func(cell string) bool {
		return cell == "" || load.IsMissingID(cell) && !slices.Contains(in.KeepIDs, cell)
	}
	var r Record
	comments := 0
	for line := 1; doc.At < len(doc.Text); doc.At, line = r.next, line+r.lines {
		d.Split(doc.Text, doc.At, &r)
		if end := slices.Index(r.Cells, "#"); end >= 0 && d == ' ' { // a comment may end a row
			r.Cells = r.Cells[:end]
		}
		switch {
		case line <= file.SkipLines || len(r.Cells) == 0:
			continue
		case mayBeComment(r.Cells[0]):
			if len(nodes.Numbers) > 0 { // it may be a node, such as #go
				comments++
			}
			continue
		case header:
			header = false
			continue
		case isAbsent(r.Cells[0]):
			if err := in.BadRow(in.Errorf(line, "the row has no node at its start")); err != nil {
				return err
			}
			continue
		}
		node := nodes.Space.Ref(in.cleanName(r.Cells[0]))
		nodes.Add(node, line, nil)
		for _, cell := range r.Cells[1:] {
			if !isAbsent(cell) { // R pads short rows with NA
				edges.Add(node, nodes.Space.Ref(in.cleanName(cell)), nil)
			}
		}
		if err := doc.Interrupted(); err != nil {
			return err
		}
	}
	in.noteComments(comments)
	return nil
}

func (in reader) noteComments(count int) {
	if count > 0 {
		in.Notef("skipped %s among the rows", diag.Count(count, "comment"))
	}
}
