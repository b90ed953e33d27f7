package cgdb

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/cgdb/cgdb/exec/community"
	"github.com/cgdb/cgdb/exec/proc"
	"github.com/cgdb/cgdb/exec/transfer"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/graphio"
	"github.com/cgdb/cgdb/internal/memory"
	"github.com/cgdb/cgdb/storage"
)

// ExportOptions says what [DB.Export] writes, and how. The zero value writes the whole graph.
// Each field is also a flag of the export command.
type ExportOptions struct {
	Format      string // one of [ExportFormats]; by default the extension decides
	By          string // the property that holds the communities
	Community   string // only the members of the community of By with this id or name, and the relationships among them
	Communities bool   // the graph of the communities of By
	IDProperty  string // the property that holds node ids; by default the one that they were imported into
	Undirected  bool   // mark the graph as undirected
	Raw         bool   // write text exactly, with no guard against spreadsheet formulas
	ViewOptions

	// Stdout is what the path "-" writes to.
	Stdout io.Writer
}

// Check finds what is wrong with the options and the path, whatever the database holds. [DB.Export] does so too.
func (o ExportOptions) Check(path string) error {
	_, err := graphio.NewDestination(path, graphio.WriteOptions{Format: o.Format})
	return cmp.Or(err, o.selection(nil).Check())
}

func (o ExportOptions) selection(notices *proc.Notices) transfer.Selection {
	return transfer.Selection{
		By: o.By, Community: o.Community, Communities: o.Communities, IDProperty: o.IDProperty, Undirected: o.Undirected,
		View: o.ViewOptions, Notices: notices,
	}
}

// notices tells of the stale labels in an export. Nodes are written with the labels of every clustering.
func (o ExportOptions) notices(tx *storage.Tx) *proc.Notices {
	notices := community.NewNotices(tx)
	for _, property := range community.Properties(tx) {
		if property == o.By || !o.Communities {
			notices.ReadProperty(property)
		}
	}
	return notices
}

// ExportSummary tells what an export wrote.
type ExportSummary struct {
	Nodes, Relationships int
	Paths                []string
	Notes                []string // on what the format could not hold, and on labels that are out of date
}

// ExportFormats lists the formats that [DB.Export] writes.
func ExportFormats() []string { return graphio.WriteFormats() }

// Export writes the latest commit to a file, which appears whole or not at all. A name that ends in .gz or .zst
// is compressed. CSV and Parquet take two files: graph.csv stands for graph.nodes.csv and graph.edges.csv,
// and graph.parquet for graph.vertices.parquet and graph.edges.parquet.
func (db *DB) Export(ctx context.Context, path string, o ExportOptions) (*ExportSummary, error) {
	return db.export(ctx, db, path, o)
}

func (db *DB) export(ctx context.Context, in scope, path string, o ExportOptions) (*ExportSummary, error) {
	var summary *ExportSummary
	err := db.readIn(ctx, in, func(ctx context.Context, tx *storage.Tx) error {
		to, err := graphio.NewDestination(path, graphio.WriteOptions{Format: o.Format, Raw: o.Raw, Stdout: o.Stdout, Files: db.files, Verify: tx.Err})
		if err != nil {
			return err
		}
		memory.From(ctx).Measure()
		notices := o.notices(tx)
		graph, err := transfer.Extract(ctx, tx, o.selection(notices))
		if err != nil {
			return err
		}
		summary = &ExportSummary{Nodes: len(graph.IDs), Relationships: len(graph.Sources), Paths: to.Paths}
		summary.Notes, err = to.Write(ctx, graph)
		summary.Notes = append(summary.Notes, notices.Take()...)
		return err
	})
	if err != nil {
		return nil, err
	}
	return summary, nil
}

// String gives the summary as lines that are safe to print on a terminal.
func (s *ExportSummary) String() string {
	to := strings.Join(s.Paths, " and ")
	if to == "-" {
		to = "standard output"
	}
	total := fmt.Sprintf("exported %s and %s to %s", diag.Count(s.Nodes, "node"), diag.Count(s.Relationships, "relationship"), to)
	return printable(append(append([]string{}, s.Notes...), total))
}
