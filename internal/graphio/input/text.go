package input

import (
	"cmp"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const EncodingsHint = "--encoding takes names such as utf-8, windows-1252, utf-16le and shift_jis"

// Text is a file's characters in UTF-8, still to be checked.
type Text struct {
	io.Reader
	In        *File
	converted bool // from a named encoding, whose decoder marks invalid bytes with U+FFFD
}

// Decode decodes the file as its byte-order mark says, or else as the option does, or else as it declares.
func (in *File) Decode(declared string) (*Text, error) {
	name := cmp.Or(in.Encoding, declared, "utf-8")
	from, err := htmlindex.Get(name)
	if err != nil {
		return nil, in.Errorf(0, "unknown encoding %s", Excerpt(name)).WithHint(EncodingsHint)
	}
	if from == unicode.UTF8 {
		from = encoding.Nop // invalid bytes are left for check, which can then tell them from a true U+FFFD
	}
	return &Text{transform.NewReader(in.Stream, unicode.BOMOverride(from.NewDecoder())), in, from != encoding.Nop}, nil
}

// Check finds invalid bytes in a piece of the file that starts at a line.
func (t *Text) Check(piece string, line int) error {
	if line == 1 && strings.Contains(piece[:min(2, len(piece))], "\x00") {
		return t.In.Errorf(1, "this is not UTF-8 text").WithHint("name its encoding, as in --encoding utf-16le")
	}
	if utf8.ValidString(piece) && (!t.converted || !strings.Contains(piece, "\uFFFD")) {
		return nil
	}
	for at, r := range piece {
		if r == utf8.RuneError && (t.converted || !strings.HasPrefix(piece[at:], "\uFFFD")) {
			line += CountLines(piece[:at])
			break
		}
	}
	return t.In.Errorf(line, "the text has bytes that are not valid in its encoding").
		WithHint("name the encoding, as in --encoding windows-1252; the default is UTF-8")
}

// CountLines counts line ends, which may be LF, CRLF or CR.
func CountLines(text string) int {
	lines := strings.Count(text, "\n")
	for {
		at := strings.IndexByte(text, '\r')
		if at < 0 {
			return lines
		}
		text = text[at+1:]
		if !strings.HasPrefix(text, "\n") {
			lines++
		}
	}
}

// LineEnd returns where the line that holds text[at] ends, and where the next one starts.
func LineEnd(text string, at int) (end, next int) {
	for end = at; end < len(text) && !IsLineEnd(text[end]); {
		end++
	}
	if strings.HasPrefix(text[end:], "\r\n") {
		return end, end + 2
	}
	return end, min(end+1, len(text))
}

func IsLineEnd(c byte) bool { return c == '\n' || c == '\r' }
