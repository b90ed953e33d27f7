package graphio

import (
	"bytes"
	"cmp"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// text is a file's characters in UTF-8, still to be checked.
type text struct {
	io.Reader
	in        *input
	converted bool // from another encoding, whose decoder marks invalid bytes with U+FFFD
}

// text decodes the file as its byte-order mark says, or else as the option does, or else as it declares.
func (in *input) text(declared string) (*text, error) {
	name := cmp.Or(in.Encoding, declared, "utf-8")
	encoding, err := htmlindex.Get(name)
	if err != nil {
		return nil, in.errorf(0, "unknown encoding %s", excerpt(name)).
			WithHint("--encoding takes names such as utf-8, windows-1252, utf-16le and shift_jis")
	}
	start := in.raw.start
	decoded := &text{in: in, converted: strings.HasPrefix(start, "\xff\xfe") || strings.HasPrefix(start, "\xfe\xff")}
	var decoder transform.Transformer = transform.Nop
	if encoding != unicode.UTF8 {
		decoder, decoded.converted = encoding.NewDecoder(), true
	}
	if !decoded.converted && strings.Contains(start[:min(2, len(start))], "\x00") {
		return nil, in.errorf(1, "this is not UTF-8 text").WithHint("name its encoding, as in --encoding utf-16le")
	}
	decoded.Reader = transform.NewReader(in.raw, unicode.BOMOverride(decoder))
	return decoded, nil
}

// check finds invalid bytes in a piece of the file that starts at a line.
func (t *text) check(piece string, line int) error {
	if utf8.ValidString(piece) && (!t.converted || !strings.Contains(piece, "\uFFFD")) {
		return nil
	}
	for at, r := range piece {
		if r == utf8.RuneError && (t.converted || !strings.HasPrefix(piece[at:], "\uFFFD")) {
			line += countLines(piece[:at])
			break
		}
	}
	return t.in.errorf(line, "the text has bytes that are not valid in its encoding").
		WithHint("name the encoding, as in --encoding windows-1252; the default is UTF-8")
}

// document reads the whole file as text.
func (in *input) document(declared string) (*document, error) {
	from, err := in.text(declared)
	if err != nil {
		return nil, err
	}
	all := bytes.NewBuffer(make([]byte, 0, in.raw.size+bytes.MinRead))
	if _, err := all.ReadFrom(from); err != nil {
		return nil, err
	}
	doc := &document{input: in, text: asString(all.Bytes()), line: 1}
	if strings.TrimSpace(doc.text) == "" {
		return nil, in.errorf(0, "the file is empty")
	}
	return doc, from.check(doc.text, 1)
}

// countLines counts line ends, which may be LF, CRLF or CR.
func countLines(text string) int {
	lines := strings.Count(text, "\n")
	for {
		at := strings.IndexByte(text, '\r')
		if at < 0 {
			return lines
		}
		if text = text[at+1:]; !strings.HasPrefix(text, "\n") {
			lines++
		}
	}
}

// lineEnd returns where the line that holds text[at] ends, and where the next one starts.
func lineEnd(text string, at int) (end, next int) {
	for end = at; end < len(text) && !isLineEnd(text[end]); {
		end++
	}
	if strings.HasPrefix(text[end:], "\r\n") {
		return end, end + 2
	}
	return end, min(end+1, len(text))
}

func isLineEnd(c byte) bool { return c == '\n' || c == '\r' }
