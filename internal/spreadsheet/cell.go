package spreadsheet

import "strings"

// AppendCell appends a cell of a CSV file, in quotes if a reader could split it, trim it or take it for a comment.
// Other delimiters are quoted too, or a spreadsheet that splits at semicolons could find a formula after one.
func AppendCell(b []byte, text string) []byte {
	comment := strings.HasPrefix(text, "#") || strings.HasPrefix(text, "%") || strings.HasPrefix(text, "// ")
	if !comment && !strings.ContainsAny(text, ",\"\r\n;\t|") && len(strings.TrimSpace(text)) == len(text) {
		return append(b, text...)
	}
	return append(append(append(b, '"'), strings.ReplaceAll(text, `"`, `""`)...), '"')
}
