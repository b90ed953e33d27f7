package repl

import (
	"bytes"
	"io"

	"github.com/cgdb/cgdb/query"
)

// liner takes every tab for a request to complete, pasted ones too. So the keys reach it through markPastes, which
// puts pasteMark before a pasted tab, and the completer swaps the mark for what the tab stood for.
const pasteMark = "\uFDD0" // a noncharacter, which no text holds

// markPastes copies keys. A tab was pasted if other text came after it in the same read, as no typist is that quick.
// It also drops the second half of a pasted CRLF.
func markPastes(to io.WriteCloser, from io.Reader) {
	defer to.Close()
	const longBurst = 256 // this many keys at once are a paste, which may go on in the next read
	buffer := make([]byte, 4096)
	for {
		n, err := from.Read(buffer)
		keys := bytes.ReplaceAll(buffer[:n], []byte("\r\n"), []byte("\r"))
		pasted := keys
		if n < longBurst {
			pasted = bytes.TrimRight(keys, "\t")
		}
		marked := append(bytes.ReplaceAll(pasted, []byte("\t"), []byte(pasteMark+"\t")), keys[len(pasted):]...)
		if _, failed := to.Write(marked); failed != nil || err != nil {
			return
		}
	}
}

// spellTab returns what means a tab after some text. liner would lose the cursor's place on a real one.
func spellTab(before string) string {
	switch open, _ := unfinishedToken(before); {
	case open == "" || open[0] == '/':
		return "  "
	case open[0] == '`':
		return "\t"
	}
	return `\t`
}

// unfinishedToken returns the string, quoted name or comment in which text ends, if any, and the tokens before it.
func unfinishedToken(text string) (open string, before []query.Token) {
	for token := range query.Tokens(text) {
		if token.Kind == query.Unfinished {
			return token.Text, before
		}
		if token.Kind != query.Comment {
			before = append(before, token)
		}
	}
	return "", before
}
