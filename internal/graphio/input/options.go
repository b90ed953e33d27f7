package input

import (
	"io"

	"github.com/cgdb/cgdb/internal/diag"
)

// Options says how to read files. The root package's ImportOptions, which converts to it, explains the fields.
type Options struct {
	Format      string
	Sheet       string
	Encoding    string
	Delimiter   string
	Decimal     string
	DateOrder   string
	Zone        string
	TimeUnit    string
	Header      bool
	NoHeader    bool
	SkipLines   int
	Columns     []string
	Matrix      bool
	Edges       bool
	Nodes       bool
	Source      string
	Target      string
	ID          string
	Weight      string
	Text        []string
	Times       []string
	KeepIDs     []string
	Label       string
	SourceLabel string
	TargetLabel string
	Type        string
	IDProperty  string
	Merge       bool
	MergeOn     []string
	SkipBadRows bool
	Raw         bool
	Stdin       io.Reader
	Progress    func(done, total int64)
}

// Merges reports whether rows update what is stored.
func (o *Options) Merges() bool { return o.Merge || len(o.MergeOn) > 0 }

func BadOption(format string, args ...any) *diag.Error {
	return diag.New(diag.Argument, "", format, args...)
}
