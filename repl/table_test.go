package repl

import (
	"bufio"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/mattn/go-runewidth"
)

// given is rows held in memory.
type given struct {
	columns []string
	rows    [][]any
	at      int
}

func (g *given) Columns() []string      { return g.columns }
func (g *given) Next() bool             { g.at++; return g.at <= len(g.rows) }
func (g *given) Values() ([]any, error) { return g.rows[g.at-1], nil }
func (g *given) Err() error             { return nil }

func printed(t *testing.T, width, maxRows int, columns []string, rows ...[]any) string {
	t.Helper()
	var out strings.Builder
	tb := table{w: bufio.NewWriter(&out), screen: screen{terminal: true}, width: width, maxRows: maxRows}
	if err := tb.print(t.Context(), &given{columns: columns, rows: rows}); err != nil {
		t.Fatal(err)
	}
	tb.w.Flush()
	return "\n" + out.String()
}

func TestTable(t *testing.T) {
	long := strings.Repeat("long ", 10)
	for name, c := range map[string]struct{ got, want string }{
		"wide and control characters": {printed(t, 80, 0, []string{"name", "n"}, []any{"日本語", int64(7)}, []any{"a\x1b[2J\n", nil}), `
┌────────────┬──────┐
│ name       │    n │
├────────────┼──────┤
│ 日本語     │    7 │
│ a\x1b[2J\n │ null │
└────────────┴──────┘
2 rows
`},
		"too long": {printed(t, 80, 1, []string{"n"}, []any{true}, []any{false}, []any{false}), `
┌──────┐
│ n    │
├──────┤
│ true │
└──────┘
3 rows, first 1 shown (.rows all shows all)
`},
		"too wide": {printed(t, 36, 0, []string{"text", "x"}, []any{long, 1.0 / 3}, []any{"b", 12345.678}), `
┌────────────────────────┬─────────┐
│ text                   │       x │
├────────────────────────┼─────────┤
│ long long long long l… │  0.3333 │
│ b                      │ 12345.7 │
└────────────────────────┴─────────┘
2 rows
floats rounded, values cut to fit
(.format records shows all)
`},
		"one wide row": {printed(t, 36, 0, []string{"text", "x"}, []any{long + ".", 1.0 / 3}), `
text │ long long long long long long
     │  long long long long .
x    │ 0.3333333333333333
`},
	} {
		if c.got != c.want {
			t.Errorf("%s: got%s", name, c.got)
		}
	}
}

func TestTableFitsAnyTerminal(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	text := func() string { return strings.Repeat([]string{"x", "界", "é\t"}[random.IntN(3)], 1+random.IntN(30)) }
	for range 200 {
		width, columns, rows := 20+random.IntN(100), make([]string, 1+random.IntN(12)), make([][]any, random.IntN(12))
		for i := range columns {
			columns[i] = text()
			kind := random.IntN(3)
			for r := range rows {
				rows[r] = append(rows[r], []any{text(), random.Int64(), random.NormFloat64()}[kind])
			}
		}
		out := printed(t, width, 0, columns, rows...)
		for line := range strings.SplitSeq(out, "\n") {
			if runewidth.StringWidth(line) > width {
				t.Fatalf("wider than %d:%s", width, out)
			}
		}
	}
}

func TestTableKeepsEveryRow(t *testing.T) {
	rows := make([][]any, measuredRows+5)
	for i := range rows {
		rows[i] = []any{int64(i)}
	}
	if got := strings.Count(printed(t, 0, 0, []string{"n"}, rows...), "│\n"); got != len(rows)+1 {
		t.Errorf("got %d lines", got)
	}
}
