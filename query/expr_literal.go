package query

import (
	"errors"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/cgdb/cgdb/internal/value"
)

const invalidNumber = "InvalidNumberLiteral"

// number gives the value of a number token. The sign is part of it, since the least integer has no positive twin.
func (p *parser) number(sign string, t Token) value.Value {
	digits, base := t.Text, 10
	switch prefix := strings.ToLower(digits[:min(2, len(digits))]); {
	case prefix == "0x":
		digits, base = digits[2:], 16
	case prefix == "0o":
		digits, base = digits[2:], 8
	case strings.ContainsAny(digits, ".eE"):
		return p.float(sign, t)
	case len(digits) > 1 && digits[0] == '0':
		panic(p.errorAt(t.Offset, invalidNumber, "an integer cannot start with 0").
			WithHint("put it in quotes for a string, or start it with 0o for octal"))
	}
	integer, err := strconv.ParseInt(sign+digits, base, 64)
	if errors.Is(err, strconv.ErrRange) {
		panic(p.errorAt(t.Offset, "IntegerOverflow", "this number does not fit in a 64-bit integer"))
	} else if err != nil {
		panic(p.errorAt(t.Offset, invalidNumber, "this is not a valid number"))
	}
	return value.Int(integer)
}

func (p *parser) float(sign string, t Token) value.Value {
	float, err := strconv.ParseFloat(sign+t.Text, 64)
	if errors.Is(err, strconv.ErrRange) {
		panic(p.errorAt(t.Offset, "FloatingPointOverflow", "this number is too large for a 64-bit float"))
	} else if err != nil || strings.Contains(t.Text, "_") {
		panic(p.errorAt(t.Offset, invalidNumber, "this is not a valid number"))
	}
	return value.Float(float)
}

// text gives the contents of a string token.
func (p *parser) text(t Token) string {
	rest := t.Text[1 : len(t.Text)-1]
	if !strings.Contains(rest, `\`) {
		return rest
	}
	var text strings.Builder
	for {
		plain, escape, found := strings.Cut(rest, `\`)
		text.WriteString(plain)
		if !found {
			return text.String()
		}
		r, length := p.escape(escape, t.Offset+len(t.Text)-len(escape)-2)
		text.WriteRune(r)
		rest = escape[length:]
	}
}

// escape reads what follows the backslash at offset, and returns its meaning and length.
func (p *parser) escape(s string, offset int) (rune, int) {
	letter := unicode.ToLower(rune(s[0]))
	if i := strings.IndexRune("\\'\"`bfnrt", letter); i >= 0 {
		return rune("\\'\"`\b\f\n\r\t"[i]), 1
	}
	if letter != 'u' {
		panic(p.errorAt(offset, unexpectedSyntax, `unknown escape \%c`, runeAt(s, 0)).WithHint(`write \\ for a backslash`))
	}
	r, length := hexRune(s)
	if utf16.IsSurrogate(r) && strings.HasPrefix(s[length:], `\u`) {
		low, more := hexRune(s[length+1:])
		if pair := utf16.DecodeRune(r, low); pair != unicode.ReplacementChar {
			r, length = pair, length+1+more
		}
	}
	if !utf8.ValidRune(r) {
		panic(p.errorAt(offset, "InvalidUnicodeLiteral", `\u takes a character's four hexadecimal digits, and \U eight`))
	}
	return r, length
}

// hexRune reads uXXXX or UXXXXXXXX. It gives -1 for anything else.
func hexRune(s string) (r rune, length int) {
	length = len("uXXXX")
	if s[0] == 'U' {
		length = len("UXXXXXXXX")
	}
	if len(s) >= length {
		if code, err := strconv.ParseUint(s[1:length], 16, 31); err == nil {
			return rune(code), length
		}
	}
	return -1, 0
}
