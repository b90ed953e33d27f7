package cgdb

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/cgdb/cgdb/exec/transfer"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/graphio"
	"github.com/cgdb/cgdb/internal/graphio/input"
	"github.com/cgdb/cgdb/internal/graphio/records"
	"github.com/cgdb/cgdb/internal/memory"
	"github.com/cgdb/cgdb/internal/spill"
	"github.com/cgdb/cgdb/storage"
)

// DefaultImportMemory is about what an import keeps in memory, in bytes, unless [WithMemory] is given.
const DefaultImportMemory = 2 << 30

// ImportOptions settles what [DB.Import] cannot tell from the files. The zero value suits most.
// Each field is also a flag of the import command, and messages call it by that name: SkipLines is --skip-lines.
// A column is named by its title or by its number, from 1.
type ImportOptions struct {
	Format      string   // one of [ImportFormats]; by default the extension decides
	Sheet       string   // the sheet of a workbook, by name or number; by default all that have rows
	Encoding    string   // such as windows-1252; by default UTF-8, or what a byte-order mark says
	Delimiter   string   // one character, "tab" or "space"; by default detected
	Decimal     string   // the decimal mark, "." or ","; by default detected
	DateOrder   string   // of dates such as 03/04/24: "dmy", "mdy" or "ymd"; by default the dates must show it
	Zone        string   // the zone, such as UTC or Europe/Paris, of dates with times that name none; by default they stay local
	TimeUnit    string   // s, ms, us or ns, for Unix times in the columns of Times; by default their size shows it
	Header      bool     // the first row names the columns
	NoHeader    bool     // the first row is data
	SkipLines   int      // lines to ignore at the top of each table
	Columns     []string // titles for the columns in order, in place of any header; "-" drops a column
	Matrix      bool     // the table is a matrix: each cell that is not zero is a relationship from its row to its column
	Edges       bool     // each row of a table is a relationship
	Nodes       bool     // each row of a table describes a node
	Source      string   // the column of each relationship's source
	Target      string   // the column of each relationship's target
	ID          string   // the column of node ids, which makes the file a node table
	Weight      string   // the column or attribute to store as weight
	Text        []string // columns to keep as text, ids included
	Times       []string // columns to read as dates, times or durations, along with their stored values
	KeepIDs     []string // words such as NA that are real ids, and do not stand for no value
	Label       string   // the label of the nodes; by default Node
	SourceLabel string   // the label of the sources; by default Label
	TargetLabel string   // the label of the targets; by default Label
	Type        string   // the type of the relationships; by default EDGE
	IDProperty  string   // the property that holds node ids; by default id
	Merge       bool     // a row updates the relationship of its type between its ends, if there is one; later rows win
	MergeOn     []string // like Merge, where these columns must match as well
	SkipBadRows bool     // leave bad rows out and list them, rather than stop at the first
	Raw         bool     // keep text exactly: apostrophes before formulas, capitals in a header, and accents in ids

	// Stdin is what the path "-" reads.
	Stdin io.Reader
	// Progress is told the bytes read so far, by one goroutine at a time. A total of 0 is unknown.
	Progress func(done, total int64)
}

// Check finds the options that are wrong whatever the files hold. [DB.Import] calls it too.
func (o ImportOptions) Check() error { return graphio.CheckOptions(input.Options(o)) }

// ImportSummary tells what an import did.
type ImportSummary struct {
	Nodes         int // created
	ExistingNodes int // named by the files, and found by their ids
	Relationships int // created
	Loops         int // created relationships from a node to itself
	// Repeats counts the rows with the ends and type of an earlier row or a stored relationship, and StoredRepeats the
	// latter alone. In a merge, Repeats counts the rows that were folded into an earlier row.
	Repeats, StoredRepeats int

	// Merged tells whether the import was a merge. Only a merge has the counts below.
	Merged                 bool
	UpdatedNodes           int // existing nodes that got a new value or label
	UpdatedRelationships   int
	UnchangedRelationships int // matched by rows whose values they had already

	SkippedRows int
	Skipped     []error // what was wrong with the first 100 of them
	Files       []FileSummary
	Notes       []string
}

// FileSummary tells how one file was read.
type FileSummary struct {
	Path, Format string
	Notes        []string
}

// ImportFormats lists the formats that [DB.Import] reads.
func ImportFormats() []string { return graphio.ReadFormats() }

// Import adds the nodes and relationships of files, all or nothing. A node that is already stored is found by its id.
// Other writes go on while the files are read, and wait while their contents are stored. What does not fit in the
// memory budget waits in temporary files, on the database's disk.
func (db *DB) Import(ctx context.Context, paths []string, o ImportOptions) (*ImportSummary, error) {
	return db.importIn(ctx, db, paths, o)
}

func (db *DB) importIn(ctx context.Context, in scope, paths []string, o ImportOptions) (*ImportSummary, error) {
	if db.readOnly {
		return nil, diag.New(diag.ReadOnly, "", "cannot import: the database is open read-only")
	}
	if o.Progress == nil {
		o.Progress = func(done, total int64) { db.progress("reading", done, total) }
	}
	var summary *ImportSummary
	err := db.guard(ctx, func(ctx context.Context) error {
		room := spill.New(db.dir, cmp.Or(db.memory, DefaultImportMemory), memory.From(ctx))
		defer room.Close()
		graph, err := graphio.Read(ctx, db.files, paths, input.Options(o), room)
		if err != nil {
			return err
		}
		return in.write(ctx, func(ctx context.Context, tx *storage.Tx) error {
			loaded, err := transfer.Load(ctx, tx, graph, transfer.Names{Type: o.Type, IDProperty: o.IDProperty, ChoseID: o.ID != ""})
			summary = summarize(graph, loaded)
			room.Close() // the commit needs the disk, and live clusterings the memory
			return err
		})
	})
	if err != nil {
		return nil, err
	}
	return summary, nil
}

func summarize(graph *records.Graph, loaded transfer.Loaded) *ImportSummary {
	summary := &ImportSummary{
		Nodes: loaded.Nodes, ExistingNodes: loaded.ExistingNodes,
		Relationships: loaded.Relationships, Loops: loaded.Loops, Repeats: loaded.Repeats, StoredRepeats: loaded.StoredRepeats,
		Merged: graph.Merge, UpdatedNodes: loaded.UpdatedNodes,
		UpdatedRelationships: loaded.UpdatedRelationships, UnchangedRelationships: loaded.UnchangedRelationships,
		SkippedRows: graph.SkippedRows, Skipped: graph.Skipped, Notes: loaded.Notes,
	}
	for _, file := range graph.Files {
		summary.Files = append(summary.Files, FileSummary(file))
	}
	return summary
}

// String gives the summary as lines that are safe to print on a terminal.
func (s *ImportSummary) String() string {
	var lines []string
	for _, file := range s.Files {
		lines = append(lines, file.Path+" ("+file.Format+")")
		for _, note := range file.Notes {
			lines = append(lines, "  "+note)
		}
	}
	lines = append(lines, s.Notes...)
	if s.SkippedRows > 0 {
		lines = append(lines, "skipped "+diag.Count(s.SkippedRows, "bad row")+":")
	}
	for _, err := range s.Skipped {
		lines = append(lines, "  "+err.Error())
	}
	if unlisted := s.SkippedRows - len(s.Skipped); unlisted > 0 {
		lines = append(lines, fmt.Sprintf("  and %d more", unlisted))
	}
	if s.Merged {
		return printable(append(lines,
			mergeCounts("node", s.Nodes, s.UpdatedNodes, s.ExistingNodes-s.UpdatedNodes),
			mergeCounts("relationship", s.Relationships, s.UpdatedRelationships, s.UnchangedRelationships)))
	}
	total := fmt.Sprintf("imported %s and %s (%s, %s)", diag.Count(s.Nodes, "node"),
		diag.Count(s.Relationships, "relationship"), diag.Count(s.Loops, "loop"), diag.Count(s.Repeats, "repeat"))
	if s.ExistingNodes > 0 {
		total += "; found " + diag.Count(s.ExistingNodes, "node") + " already stored"
	}
	return printable(append(lines, total))
}

func mergeCounts(noun string, created, updated, unchanged int) string {
	return fmt.Sprintf("merged %s: %s created, %s updated, %s unchanged", diag.Count(created+updated+unchanged, noun),
		humanize.Comma(int64(created)), humanize.Comma(int64(updated)), humanize.Comma(int64(unchanged)))
}

func printable(lines []string) string {
	for i, line := range lines {
		lines[i] = diag.Printable(line)
	}
	return strings.Join(lines, "\n")
}
