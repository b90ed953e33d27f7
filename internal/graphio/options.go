package graphio

import (
	"io"
	"strings"

	"github.com/cgdb/cgdb/internal/diag"
	"golang.org/x/text/encoding/htmlindex"
)

// The names that an import uses unless it is told others.
const (
	DefaultLabel      = "Node"
	DefaultType       = "EDGE"
	DefaultIDProperty = "id"
	WeightProperty    = "weight"
)

// Options says how to read files. The root package's ImportOptions, which converts to it, explains the fields.
type Options struct {
	Format      string
	Encoding    string
	Delimiter   string
	Decimal     string
	Header      bool
	NoHeader    bool
	SkipLines   int
	Columns     []string
	Source      string
	Target      string
	ID          string
	Weight      string
	Text        []string
	Label       string
	SourceLabel string
	TargetLabel string
	Type        string
	IDProperty  string
	SkipBadRows bool
	Raw         bool
	Stdin       io.Reader
	Progress    func(done, total int64)
}

// Check finds the options that are wrong whatever the files hold.
func (o Options) Check() error {
	_, knownDelimiter := parseDelimiter(o.Delimiter)
	_, unknownEncoding := htmlindex.Get(o.Encoding)
	switch {
	case o.Format != "" && findFormat(o.Format).read == nil:
		return badOption("cannot import the format %q", o.Format).WithHint("the formats are %s", strings.Join(ReadFormats(), ", "))
	case o.Encoding != "" && unknownEncoding != nil:
		return badOption("unknown encoding %q", o.Encoding).WithHint(encodingsHint)
	case o.Header && o.NoHeader:
		return badOption("--header and --no-header contradict each other")
	case o.Decimal != "" && o.Decimal != "." && o.Decimal != ",":
		return badOption("--decimal must be . or , but is %q", o.Decimal)
	case o.Delimiter != "" && !knownDelimiter:
		return badOption("--delimiter must be tab, space or one punctuation mark, but is %q", o.Delimiter)
	case o.SkipLines < 0:
		return badOption("--skip-lines cannot be negative")
	}
	return nil
}

func badOption(format string, args ...any) *diag.Error {
	return diag.New(diag.Argument, "", format, args...)
}
