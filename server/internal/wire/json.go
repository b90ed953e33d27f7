package wire

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/govalue"
)

// A field of type any is a value of the language, and travels exactly, as tagged JSON.
var jsonOptions = json.JoinOptions(
	json.OmitZeroStructFields(true), json.MatchCaseInsensitiveNames(true), json.RejectUnknownMembers(true),
	jsontext.AllowInvalidUTF8(true), jsontext.PreserveRawStrings(true),
	json.WithMarshalers(json.JoinMarshalers(json.MarshalToFunc(marshalText), json.MarshalToFunc(marshalValue), json.MarshalToFunc(marshalError))),
	json.WithUnmarshalers(json.JoinUnmarshalers(
		json.UnmarshalFromFunc(unmarshalText), json.UnmarshalFromFunc(unmarshalValue), json.UnmarshalFromFunc(unmarshalError))),
)

// Marshal spells a header, or a part of one.
func Marshal(v any) ([]byte, error) { return json.Marshal(v, jsonOptions) }

// Unmarshal reads what [Marshal] spelt. Empty text leaves v as it is.
func Unmarshal(text []byte, v any) error {
	if len(text) == 0 {
		return nil
	}
	err := json.Unmarshal(text, v, jsonOptions)
	failure, semantic := errors.AsType[*json.SemanticError](err)
	switch {
	case err == nil:
		return nil
	case semantic && errors.Is(err, json.ErrUnknownName):
		return diag.BadOption("there is no option named %s", failure.JSONPointer.LastToken())
	case semantic && failure.Err == nil:
		return diag.BadOption("%s must be of the type %s", failure.JSONPointer.LastToken(), failure.GoType)
	case semantic:
		return diag.BadOption("%s: %w", failure.JSONPointer.LastToken(), failure.Err)
	}
	return diag.BadOption("a header is not JSON: %w", err)
}

func marshalValue(to *jsontext.Encoder, v *any) error {
	return to.WriteValue(govalue.AppendTagged(nil, *v))
}

func unmarshalValue(from *jsontext.Decoder, v *any) error {
	text, err := from.ReadValue()
	if err == nil {
		*v, err = govalue.ParseTagged(text)
	}
	return err
}

func marshalError(to *jsontext.Encoder, err *error) error {
	return json.MarshalEncode(to, NewError(*err))
}

func unmarshalError(from *jsontext.Decoder, err *error) error {
	var sent *Error
	failure := json.UnmarshalDecode(from, &sent)
	*err = sent.Err()
	return failure
}

// The name of a file, or a line that an error quotes, need not be UTF-8. Each stray byte travels as a lone surrogate,
// from \udc80 to \udcff, which is also how Python holds it.

func marshalText(to *jsontext.Encoder, s string) error {
	if utf8.ValidString(s) {
		return to.WriteToken(jsontext.String(s))
	}
	text := []byte{'"'}
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		if r == utf8.RuneError && size == 1 {
			text = fmt.Appendf(text, `\udc%02x`, s[0])
		} else {
			quoted, _ := jsontext.AppendQuote(nil, s[:size]) // it is valid
			text = append(text, quoted[1:len(quoted)-1]...)
		}
		s = s[size:]
	}
	return to.WriteValue(append(text, '"'))
}

// escape matches a surrogate pair, a stray byte, or the start of any other escape.
var escape = regexp.MustCompile(`\\ud[89ab]..\\ud[c-f]..|\\udc([89a-f].)|\\.`)

func unmarshalText(from *jsontext.Decoder, s *string) error {
	if from.PeekKind() != '"' {
		return errors.ErrUnsupported // the library goes on in its own way
	}
	quoted, err := from.ReadValue()
	if err != nil {
		return err
	}
	var text []byte
	if bytes.Contains(quoted, []byte(`\udc`)) {
		start := 1
		for _, match := range escape.FindAllSubmatchIndex(quoted, -1) {
			if match[2] < 0 {
				continue
			}
			stray, _ := strconv.ParseUint(string(quoted[match[2]:match[3]]), 16, 8) // the decoder has checked the digits
			text, _ = jsontext.AppendUnquote(text, `"`+string(quoted[start:match[0]])+`"`)
			text, start = append(text, byte(stray)), match[1]
		}
		quoted = append([]byte{'"'}, quoted[start:]...)
	}
	text, err = jsontext.AppendUnquote(text, quoted)
	*s = string(text)
	return err
}
