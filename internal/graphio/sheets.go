package graphio

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/graphio/input"
	"github.com/cgdb/cgdb/internal/graphio/records"
	"github.com/cgdb/cgdb/internal/graphio/table"
)

// readWorkbook adds each sheet that is wanted to the import, as a file of its own.
func readWorkbook(in *input.File) error {
	w, err := openWorkbook(in)
	if err != nil {
		return err
	}
	sheets, err := w.chooseSheets()
	if err != nil {
		return err
	}
	in.FileCount += len(sheets) - 1
	guessed := in.Sheet == "" && len(sheets) > 1
	var files []*input.File
	for _, s := range sheets {
		file := w.sheetFile(s)
		file.Notes, in.Notes = in.Notes, nil
		err := addFile(file, s.read)
		if failure, ok := errors.AsType[*diag.Error](err); ok && guessed {
			choice := "if this sheet does not belong, pick among " + sheetNames(sheets) + " with --sheet"
			failure.Hint = strings.TrimSuffix(choice+"; otherwise "+failure.Hint, "; otherwise ")
		}
		if err != nil {
			return err
		}
		files = append(files, file)
	}
	if guessed && !areOneGraph(files) {
		return in.Errorf(0, "the sheets %s are not plainly one list of edges and its nodes", sheetNames(sheets)).
			WithHint("name the one to read with --sheet, or several with commas between them")
	}
	return nil
}

// chooseSheets loads the sheets that the option names, or else the visible ones that have rows.
func (w *workbook) chooseSheets() ([]*sheet, error) {
	var all, chosen, others []*sheet
	for i := range w.sheets {
		all = append(all, &w.sheets[i])
	}
	if w.Sheet != "" {
		return w.namedSheets(all)
	}
	for _, s := range all {
		if s.hidden {
			others = append(others, s)
			continue
		}
		if err := w.load(s); err != nil {
			return nil, err
		}
		if len(s.rows)+len(s.bad) > 0 {
			chosen = append(chosen, s)
		}
	}
	if slices.ContainsFunc(chosen, isNodeXLEdges) { // its other sheets are settings and results
		for _, s := range chosen {
			if s.name != "Edges" && s.name != "Vertices" {
				others = append(others, s)
			}
		}
		chosen = slices.DeleteFunc(chosen, func(s *sheet) bool { return slices.Contains(others, s) })
	}
	if len(chosen) == 0 {
		return nil, w.Errorf(0, "no visible sheet has rows").WithHint("the sheets are %s; --sheet reads a hidden one", sheetNames(all))
	}
	if len(others) > 0 {
		w.Notef("sheets that are left out unless --sheet names them: %s", sheetNames(others))
	}
	return chosen, nil
}

func (w *workbook) namedSheets(all []*sheet) (chosen []*sheet, err error) {
	find := func(name string) int {
		name = strings.TrimSpace(name)
		i := slices.IndexFunc(all, func(s *sheet) bool { return strings.EqualFold(strings.TrimSpace(s.name), name) })
		if number, err := strconv.Atoi(name); i < 0 && err == nil && number >= 1 && number <= len(all) {
			return number - 1
		}
		return i
	}
	names := []string{w.Sheet}
	if find(w.Sheet) < 0 {
		names = strings.Split(w.Sheet, ",")
	}
	for _, name := range names {
		i := find(name)
		if i < 0 {
			return nil, w.Errorf(0, "--sheet names %q, but there is no such sheet", name).WithHint("the sheets are %s", sheetNames(all))
		}
		if slices.Contains(chosen, all[i]) {
			continue
		}
		if err := w.load(all[i]); err != nil {
			return nil, err
		}
		chosen = append(chosen, all[i])
	}
	return chosen, nil
}

func sheetNames(sheets []*sheet) string {
	var names []string
	for _, s := range sheets {
		names = append(names, input.Excerpt(s.name))
	}
	return strings.Join(names, ", ")
}

// headerOf returns the first or second row, if it starts with one of some titles.
func headerOf(s *sheet, titles ...string) *table.Row {
	for i, row := range s.rows[:min(2, len(s.rows))] {
		if slices.Contains(titles, strings.ToLower(row.Cells[0].Text)) {
			return &s.rows[i]
		}
	}
	return nil
}

// isNodeXLEdges recognises the header that NodeXL puts under a row of headings for groups of columns.
func isNodeXLEdges(s *sheet) bool {
	header := headerOf(s, "vertex 1")
	return s.name == "Edges" && header != nil && header.Number == 2
}

// read reads one sheet as a table. A sheet named for nodes, as Kumu's and NodeXL's are, has their ids first.
func (s *sheet) read(in *input.File) error {
	for _, bad := range s.bad {
		if err := in.BadRow(bad); err != nil {
			return err
		}
	}
	given := in.Options
	defer func() { in.Options = given }()
	if header := headerOf(s, "vertex", "vertex 1"); header != nil && header.Number == 2 {
		in.SkipLines = max(in.SkipLines, 1)
		s.dropRowNumbers(header)
	}
	header := headerOf(s, "vertex", "label", "name")
	isForNodes := slices.Contains([]string{"nodes", "vertices", "elements"}, strings.ToLower(s.name))
	if isForNodes && header != nil && in.ID == "" && !slices.ContainsFunc(header.Cells, isIDTitle) {
		in.ID, in.Source, in.Target = header.Cells[0].Text, "", ""
	}
	return table.ReadSheet(in, s.rows)
}

func isIDTitle(cell table.Cell) bool { return strings.EqualFold(cell.Text, "id") }

// dropRowNumbers removes NodeXL's column ID, which only numbers the rows.
func (s *sheet) dropRowNumbers(header *table.Row) {
	column := slices.IndexFunc(header.Cells, isIDTitle)
	for i, row := range s.rows {
		if column > 0 && column < len(row.Cells) {
			s.rows[i].Cells = slices.Delete(row.Cells, column, column+1)
		}
	}
}

// areOneGraph reports whether some tables are one list of edges, and tables of its nodes that share no id.
func areOneGraph(files []*input.File) bool {
	type node struct {
		space *records.Space
		ref   records.Ref
	}
	var edges []*records.Edges
	listedIn, unrelated := map[node]*input.File{}, map[*input.File]bool{}
	for _, file := range files {
		edges = append(edges, file.Edges...)
		if len(file.Edges) > 0 {
			continue // a matrix lists its nodes too
		}
		for _, nodes := range file.Nodes {
			for _, ref := range nodes.Numbers {
				if other := listedIn[node{nodes.Space, ref}]; other != nil && other != file {
					return false
				}
				listedIn[node{nodes.Space, ref}], unrelated[file] = file, true
			}
		}
	}
	if len(edges) != 1 {
		return false
	}
	for i := 0; i < len(edges[0].Sources) && len(unrelated) > 0; i++ {
		delete(unrelated, listedIn[node{edges[0].From, edges[0].Sources[i]}])
		delete(unrelated, listedIn[node{edges[0].To, edges[0].Targets[i]}])
	}
	return len(unrelated) == 0
}
