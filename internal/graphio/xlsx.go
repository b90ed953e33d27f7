package graphio

import (
	"archive/zip"
	"encoding/xml"
	"io"
	"path"
	"strings"

	"github.com/klauspost/compress/flate"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/graphio/input"
	"github.com/cgdb/cgdb/internal/graphio/records"
)

// maxUnpacked limits the bytes of a workbook's parts, and those of its cells.
const maxUnpacked = 1 << 30

// workbook is an Excel file: a zip archive of XML parts (ECMA-376). It is read here because excelize gives a cell's type
// only once the whole sheet is in memory, and its tables add milliseconds to the start of every program that links it.
type workbook struct {
	*input.File
	parts    map[string]*zip.File // by name in lower case
	sheets   []sheet
	strings  []string     // those that cells share
	styles   []timeFormat // for each style of cell
	from1904 bool
	unpacked uint64 // bytes of parts so far
	inCells  int    // bytes of cells so far
}

func openWorkbook(in *input.File) (*workbook, error) {
	from, size, err := in.Stream.ReaderAt()
	if err != nil {
		return nil, err
	}
	archive, err := zip.NewReader(from, size)
	if archive == nil {
		return nil, in.Errorf(0, "this is not an Excel workbook, or it is cut short: %v", err)
	}
	archive.RegisterDecompressor(zip.Deflate, flate.NewReader)
	w := &workbook{File: in, parts: map[string]*zip.File{}}
	for _, file := range archive.File {
		w.parts[strings.ToLower(strings.ReplaceAll(file.Name, `\`, "/"))] = file
	}
	switch {
	case w.parts["xl/workbook.xml"] != nil:
		return w, w.readIndex()
	case w.parts["xl/workbook.bin"] != nil:
		return nil, in.Errorf(0, "this is a binary Excel workbook (.xlsb), which is not supported").WithHint("save it as .xlsx")
	case w.parts["mimetype"] != nil && w.parts["content.xml"] != nil:
		return nil, in.Errorf(0, "this is an OpenDocument file (.ods), which is not supported").WithHint("save it as .xlsx")
	}
	return nil, in.Errorf(0, "this is a zip archive, and not an Excel workbook").WithHint("unpack it, and import the files in it")
}

// readIndex lists the sheets, and reads the strings and styles that they share.
func (w *workbook) readIndex() error {
	var book struct {
		Properties struct {
			Date1904 bool `xml:"date1904,attr"`
		} `xml:"workbookPr"`
		Sheets []struct {
			Name  string `xml:"name,attr"`
			State string `xml:"state,attr"`
			Link  string `xml:"id,attr"`
		} `xml:"sheets>sheet"`
	}
	var links struct {
		All []struct {
			ID     string `xml:"Id,attr"`
			Type   string `xml:"Type,attr"`
			Target string `xml:"Target,attr"`
		} `xml:"Relationship"`
	}
	if err := w.unmarshal("xl/workbook.xml", &book); err != nil {
		return err
	}
	if err := w.unmarshal("xl/_rels/workbook.xml.rels", &links); err != nil {
		return err
	}
	parts, charts := map[string]string{}, map[string]bool{}
	for _, link := range links.All {
		part, absolute := strings.CutPrefix(link.Target, "/")
		if !absolute {
			part = path.Join("xl", part)
		}
		var err error
		switch path.Base(link.Type) {
		case "worksheet":
			parts[link.ID] = part
		case "sharedStrings":
			err = w.readStrings(part)
		case "styles":
			err = w.readStyles(part)
		default:
			charts[link.ID] = true
		}
		if err != nil {
			return err
		}
	}
	w.from1904 = book.Properties.Date1904
	for _, s := range book.Sheets {
		if !charts[s.Link] {
			w.sheets = append(w.sheets, sheet{name: s.Name, part: parts[s.Link], hidden: s.State != "" && s.State != "visible"})
		}
	}
	return nil
}

func (w *workbook) readStrings(part string) error {
	if w.parts[strings.ToLower(part)] == nil { // some programs name it though they have none
		return nil
	}
	return w.scan(part, func(s *xmlScanner, e element) error {
		if e.name != "si" {
			return nil
		}
		text, err := richText(s, e)
		w.strings = append(w.strings, text)
		return err
	})
}

func (w *workbook) readStyles(part string) error {
	type numberFormat struct {
		ID   int    `xml:"numFmtId,attr"`
		Code string `xml:"formatCode,attr"`
	}
	var styles struct {
		Custom []numberFormat `xml:"numFmts>numFmt"`
		Cells  []numberFormat `xml:"cellXfs>xf"`
	}
	if err := w.unmarshal(part, &styles); err != nil {
		return err
	}
	codes := map[int]string{}
	for _, custom := range styles.Custom {
		codes[custom.ID] = custom.Code
	}
	for _, style := range styles.Cells {
		w.styles = append(w.styles, timeFormatOf(style.ID, codes[style.ID]))
	}
	return nil
}

// unpack returns a part's bytes. The zip library refuses a part that is longer than it declares.
func (w *workbook) unpack(part string) ([]byte, error) {
	file := w.parts[strings.ToLower(part)]
	if file == nil {
		return nil, w.Errorf(0, "the workbook is damaged: it lacks the part %s", input.Excerpt(part))
	}
	if file.UncompressedSize64 > maxUnpacked-w.unpacked {
		return nil, w.tooLarge()
	}
	w.unpacked += file.UncompressedSize64
	from, err := file.Open()
	if err != nil {
		return nil, w.damaged(part, err)
	}
	defer func() { _ = from.Close() }()
	w.HoldWhole(int(file.UncompressedSize64))
	all := make([]byte, file.UncompressedSize64, file.UncompressedSize64+1) // the lexer ends it with a zero
	if _, err = io.ReadFull(from, all); err == nil {
		_, err = io.Copy(io.Discard, from) // the checksum is tested at the end
	}
	return all, w.damaged(part, err)
}

func (w *workbook) damaged(part string, err error) error {
	if err == nil {
		return nil
	}
	return w.Errorf(0, "the workbook is damaged: %s: %v", part, err)
}

func (w *workbook) tooLarge() error {
	return diag.New(diag.Limit, "", "the workbook unpacks to more than %d MB", maxUnpacked>>20).
		At(diag.Position{File: w.Path}).WithHint("save its sheets as CSV")
}

func (w *workbook) unmarshal(part string, into any) error {
	all, err := w.unpack(part)
	if err != nil {
		return err
	}
	return w.damaged(part, xml.Unmarshal(all, into))
}

// scan visits the elements inside the root of a part that may be large.
func (w *workbook) scan(part string, visit func(*xmlScanner, element) error) error {
	all, err := w.unpack(part)
	if err != nil {
		return err
	}
	s := newXMLScanner(&input.Document{File: newFile(w.Import, w.Path+"/"+part, ""), Text: records.AsString(all), Bytes: all})
	for s.At < len(s.Text) {
		root, _, err := s.next()
		if err != nil {
			return err
		}
		if root.name != "" {
			return s.children(root, func(e element) error { return visit(s, e) })
		}
	}
	return w.damaged(part, io.ErrUnexpectedEOF)
}
