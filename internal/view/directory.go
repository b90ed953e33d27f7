package view

import (
	"io"
	"strings"

	"github.com/cgdb/cgdb/internal/spreadsheet"
)

// directory holds what every node is called, and of what kind it is.
type directory struct {
	names texts
	ids   *texts // nil if they are the names

	kinds  []string // the distinct ones, if there are several
	kindOf []uint32
	shapes []shape
	shaped map[string]int // the place of each kind's shape

	folded *directory // the names and ids as they are searched, once they have been
}

// texts is many texts in one, which the collector need not follow one by one.
type texts struct {
	all  string
	ends []int
}

func gather(count int, text func(i uint32) string) texts {
	var all strings.Builder
	ends := make([]int, count+1)
	for i := range count {
		all.WriteString(text(uint32(i)))
		ends[i+1] = all.Len()
	}
	return texts{all.String(), ends}
}

func (t *texts) at(i uint32) string { return t.all[t.ends[i]:t.ends[i+1]] }

func (t *texts) len() int { return len(t.ends) - 1 }

func newDirectory(s *Subject) *directory {
	nodes := s.Graph.N()
	d := &directory{names: gather(nodes, s.Name), shapes: []shape{}}
	if s.ID != nil {
		d.ids = new(gather(nodes, s.ID))
	}
	if s.Kind != nil {
		d.sortByKind(s)
	}
	return d
}

func (d *directory) sortByKind(s *Subject) {
	numbers, counts := map[string]uint32{}, map[string]int{}
	d.kindOf = make([]uint32, s.Graph.N())
	for v := range d.kindOf {
		kind := s.Kind(uint32(v))
		if counts[kind]++; counts[kind] == 1 {
			numbers[kind], d.kinds = uint32(len(d.kinds)), append(d.kinds, kind)
		}
		d.kindOf[v] = numbers[kind]
	}
	if len(d.kinds) < 2 {
		d.kinds, d.kindOf = nil, nil
	}
	d.shapes, d.shaped = shapesFor(counts)
}

// bytes counts the texts twice, as a search makes a copy.
func (d *directory) bytes() int {
	bytes := len(d.names.all) + 8*len(d.names.ends)
	if d.ids != nil {
		bytes += len(d.ids.all) + 8*len(d.ids.ends)
	}
	return 2*bytes + 4*len(d.kindOf)
}

func (d *directory) shape(v uint32) int {
	if d.kinds == nil {
		return 0
	}
	return d.shaped[d.kinds[d.kindOf[v]]]
}

// otherID returns a node's id as it is shown, or "" if that is its name.
func (d *directory) otherID(v uint32) string {
	if d.ids == nil || d.ids.at(v) == d.names.at(v) {
		return ""
	}
	return clean(d.ids.at(v))
}

// csvHeader has no column that would only repeat another, or be the same for all nodes.
func (d *directory) csvHeader() string {
	header := "id"
	if d.ids != nil {
		header += ",name"
	}
	if d.kinds != nil {
		header += ",labels"
	}
	return header
}

// appendLine appends a node's line of a CSV file, without its end. Its texts are whole, and guarded against formulas.
func (d *directory) appendLine(line []byte, v uint32) []byte {
	cell := func(text string) { line = spreadsheet.AppendCell(line, spreadsheet.Guard(text)) }
	if d.ids != nil {
		cell(d.ids.at(v))
		line = append(line, ',')
	}
	cell(d.names.at(v))
	if d.kinds != nil {
		line = append(line, ',')
		cell(d.kinds[d.kindOf[v]])
	}
	return line
}

func (d *directory) writeCSV(w io.Writer, nodes []uint32) error {
	file := []byte(d.csvHeader() + "\n")
	for _, v := range nodes {
		file = append(d.appendLine(file, v), '\n')
	}
	_, err := w.Write(file)
	return err
}
