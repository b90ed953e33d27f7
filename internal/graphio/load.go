package graphio

import (
	"bufio"
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/filesystem"
	"github.com/cgdb/cgdb/internal/graphio/input"
	"github.com/cgdb/cgdb/internal/graphio/table"
	"github.com/cgdb/cgdb/internal/graphio/timetext"
	"github.com/cgdb/cgdb/internal/load"
	"github.com/cgdb/cgdb/internal/value"
)

// Loader returns the reader through which LOAD reads some files.
func Loader(files filesystem.System) load.Reader {
	return func(ctx context.Context, request load.Request, emit func(load.Batch) error) error {
		return loadFrom(ctx, files, request, emit)
	}
}

func loadFrom(ctx context.Context, files filesystem.System, request load.Request, emit func(load.Batch) error) (err error) {
	request.Path, err = localPath(files, request.Path)
	if err != nil {
		return err
	}
	options, err := loadOptions(request.Options)
	if err != nil {
		return withLoadHint(err, request)
	}
	request.Keys = slices.Concat(request.Keys, options.Text, options.Times)
	l := &loader{Import: &input.Import{Options: options, Context: ctx, Files: files}, request: request, emit: emit}
	l.Graph.Calendar, _ = timetext.NewCalendar(options.DateOrder, options.Zone, options.TimeUnit) // checked above
	if err := l.load(); err != nil {
		return withLoadHint(input.FileError(request.Path, err), request)
	}
	return nil
}

// loader reads the table of one LOAD.
type loader struct {
	*input.Import
	request load.Request
	emit    func(load.Batch) error
}

// tableFile is one file of a table, which can be read again and again.
type tableFile struct {
	open      func() (*input.File, error)
	partition []value.Field
}

func (l *loader) load() error {
	files, err := l.listFiles()
	if err != nil {
		return err
	}
	if l.request.CSV {
		return l.readEach(files, func(in *input.File, _ []value.Field) error { return table.StreamCells(in, l.request, l.emit) })
	}
	stream := &table.Stream{Request: l.request, Emit: l.emit}
	if err := l.readEach(files, stream.Survey); err != nil {
		return err
	}
	if err := stream.CheckKeys(); err != nil {
		return err
	}
	return l.readEach(files, stream.Read)
}

func (l *loader) readEach(files []tableFile, read func(*input.File, []value.Field) error) error {
	l.Done = 0
	for _, file := range files {
		l.LoneHeader = ""
		in, err := file.open()
		if err != nil {
			return err
		}
		err = read(in, file.partition)
		in.Stream.Close()
		if err != nil {
			return input.FileError(in.Path, err)
		}
	}
	return nil
}

// listFiles finds what the path names: a file, a folder of parts, or a workbook's sheet, as in book.xlsx#Sheet.
func (l *loader) listFiles() ([]tableFile, error) {
	path, sheetName := l.request.Path, ""
	if at := strings.LastIndexByte(path, '#'); at > 0 && !filesystem.Exists(l.Files, path) && filesystem.Exists(l.Files, path[:at]) {
		path, sheetName = path[:at], path[at+1:]
	}
	named := newFile(l.Import, path, "")
	info, err := l.Files.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist) && strings.ContainsAny(path, "*?"):
		return nil, named.Errorf(0, "there is no such file, and a path cannot be a pattern").
			WithHint("list the files, as in UNWIND ['a.csv', 'b.csv'] AS path LOAD FROM path AS row")
	case err != nil:
		return nil, err
	case info.Mode.IsDir() && l.request.CSV:
		return nil, named.Errorf(0, "LOAD CSV reads one file, and this is a directory").WithHint("LOAD FROM reads a table in parts")
	case info.Mode.IsDir():
		return l.listFolder(path)
	case !info.Mode.IsRegular():
		return nil, named.Errorf(0, "LOAD reads only ordinary files, not a pipe or a device").WithHint("save the rows in a file first")
	}
	l.Total = info.Size
	in, err := l.open(path)
	if err != nil {
		return nil, err
	}
	defer in.Stream.Close()
	if in.Format == "xlsx" {
		return l.listSheet(in, sheetName)
	}
	if sheetName != "" {
		return nil, named.Errorf(0, "#%s names a sheet, but this is not a workbook", sheetName)
	}
	return []tableFile{{open: func() (*input.File, error) { return l.open(path) }}}, nil
}

func (l *loader) listFolder(dir string) (files []tableFile, err error) {
	parts, err := listParts(l.Import, dir)
	for _, p := range parts {
		files = append(files, tableFile{func() (*input.File, error) { return l.open(p.path) }, p.partition})
	}
	return files, err
}

// open opens a file that holds a table of the kind that was asked for.
func (l *loader) open(path string) (in *input.File, err error) {
	in = newFile(l.Import, path, "")
	in.Stream, err = l.OpenFile(path)
	if err != nil {
		return nil, input.FileError(path, err)
	}
	if err := l.chooseTableFormat(in); err != nil {
		in.Stream.Close()
		return nil, err
	}
	return in, nil
}

func (l *loader) chooseTableFormat(in *input.File) error {
	if l.request.CSV { // it takes text under any name
		in.Format = "csv"
		if strings.HasPrefix(in.Stream.Start, "PAR1\x15") || strings.HasPrefix(in.Stream.Start, "PK\x03\x04") {
			return in.Errorf(0, "LOAD CSV reads text, and this is a Parquet file, a workbook or a zip archive").
				WithHint("use LOAD FROM, or unpack an archive first")
		}
		return nil
	}
	format, err := chooseFormat(in, in.Path)
	if err != nil {
		return err
	}
	in.Format = format.name
	if !slices.Contains([]string{"edges", "csv", "tsv", "parquet", "arrow", "xlsx"}, in.Format) {
		return in.Errorf(0, "LOAD reads tables, and the %s format holds a graph", in.Format).WithHint("use import")
	}
	return nil
}

// listSheet gives a sheet as the text that it spells, which is then in memory, as the workbook is.
func (l *loader) listSheet(book *input.File, name string) ([]tableFile, error) {
	w, err := openWorkbook(book)
	if err != nil {
		return nil, err
	}
	l.Sheet = name
	sheets, err := w.chooseSheets()
	if err != nil {
		return nil, err
	}
	if len(sheets) > 1 {
		return nil, book.Errorf(0, "the workbook has several sheets: %s", sheetNames(sheets)).
			WithHint("name one, as in '%s#%s'", book.Path, sheets[0].name)
	}
	if bad := sheets[0].bad; len(bad) > 0 {
		return nil, bad[0]
	}
	in := w.sheetFile(sheets[0])
	text := table.SpellSheet(in, sheets[0].rows)
	l.Total = 0
	open := func() (*input.File, error) {
		in.Stream = &input.Stream{Reader: bufio.NewReader(strings.NewReader(text)), Close: func() {}}
		return in, nil
	}
	return []tableFile{{open: open}}, nil
}

// withLoadHint rewords an error that speaks of import's flags.
func withLoadHint(err error, request load.Request) error {
	known, ours := errors.AsType[*diag.Error](err)
	if !ours {
		return err
	}
	known.Message = strings.Replace(known.Message, "--sheet names", "the path names the sheet", 1)
	known.Message = asOptions(known.Message)
	switch hint := known.Hint; {
	case strings.Contains(known.Message, "path escapes from parent"): // package os does not export this error
		known.Message = "this leads outside the folder that LOAD may read"
	case strings.Contains(hint, "--encoding"):
		known.Hint = "save the file as UTF-8"
	case strings.Contains(hint, "--sheet"):
		known.Hint = strings.Replace(hint, "--sheet", "a path such as 'book.xlsx#Sheet'", 1)
	case !request.CSV && asOptions(hint) != hint && !strings.Contains(asOptions(hint), "--"):
		known.Hint = asOptions(hint) + "; OPTIONS follows the LOAD's variable"
	case strings.Contains(hint, " --") || strings.HasPrefix(hint, "--"):
		known.Hint = "mend the file, or read its cells as text with LOAD CSV"
	}
	return err
}
