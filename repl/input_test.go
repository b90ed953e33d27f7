package repl

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/peterh/liner"
)

func TestSplitter(t *testing.T) {
	script := `// a comment; and more
RETURN 1; RETURN ';'
  AS x ;;
.import "a;b.csv" o'brien.csv; .schema
MATCH (n) RETURN n
.name + 'a;
b;' + ';'
; /* open
.quit
*/ .timer on
RETURN 2`
	var sp splitter
	var got []piece
	for line := range strings.SplitSeq(script, "\n") {
		got = append(got, sp.add(line)...)
	}
	want := []piece{
		{"RETURN 1", 2}, {"RETURN ';'\n  AS x ", 2}, {`.import "a;b.csv" o'brien.csv`, 4}, {".schema", 4},
		{"MATCH (n) RETURN n\n.name + 'a;\nb;' + ';'\n", 5}, {".timer on", 10}, {"RETURN 2", 11},
	}
	got = append(got, sp.finish()...)
	if !slices.Equal(got, want) {
		t.Errorf("got %#v", got)
	}
}

func TestArguments(t *testing.T) {
	command, err := parseCommand(`.import "my file.csv" o'brien.csv C:\new\x.csv --label='A B'`)
	if err != nil {
		t.Fatal(err)
	}
	if c := command.(*Import); !slices.Equal(c.Files, []string{"my file.csv", "o'brien.csv", `C:\new\x.csv`}) || c.Flags.Label != "A B" {
		t.Errorf("got %+v", c)
	}
}

func TestOneLine(t *testing.T) {
	got := oneLine("MATCH (n) // all */ of them\n  WHERE n.a = 'x\ny//z'\nRETURN n;\n")
	if want := `MATCH (n) /* all * / of them */ WHERE n.a = 'x\ny//z' RETURN n;`; got != want {
		t.Errorf("got %s", got)
	}
}

func TestHistoryKeepsTheLatestWhole(t *testing.T) {
	h, long := history(filepath.Join(t.TempDir(), "history")), strings.Repeat("x", 10_000)+"\n`"
	for range 2 * liner.HistoryLimit {
		h.add("old")
	}
	h.add(long)
	for range 2 {
		if got := h.load(); len(got) != liner.HistoryLimit || got[len(got)-1] != long {
			t.Fatalf("got %d entries", len(got))
		}
	}
	if text, _ := os.ReadFile(string(h)); strings.Count(string(text), "\n") != liner.HistoryLimit {
		t.Error("the file was not trimmed")
	}
}

func TestComplete(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, dir := range []string{"data", "my graphs"} {
		if err := os.Mkdir(dir, 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(dir, "edges.csv"), nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	s, err := Open("", Options{Params: map[string]any{"who": 1}})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	if _, err := s.db.(*held).Exec(t.Context(), "CREATE (:Person {name: 1, `nick name`: 2})-[:PAYS]->(:`Odd\x1b`)", nil); err != nil {
		t.Fatal(err)
	}
	for typed, want := range map[string]string{
		"MAT":                                "MATCH",
		"MATCH (n) ret":                      "MATCH (n) return",
		"MATCH (someone) RETURN som":         "MATCH (someone) RETURN someone",
		"RETURN toUp":                        "RETURN toUpper(",
		"call Louvain.w":                     "call louvain.write",
		"CALL louvain.":                      "CALL louvain.stats|louvain.write",
		"CALL louvain.write('x', {res":       "CALL louvain.write('x', {resolution: ",
		"CALL louvain({trials: 2,\n  maxC":   "  maxCommunitySize: ",
		"CALL louvain({seedProperty: 'na":    "CALL louvain({seedProperty: 'name",
		"CALL louvain() YIELD node, c":       "CALL louvain() YIELD node, community",
		"MATCH (n:p":                         "MATCH (n:Person",
		"MATCH (n:O":                         "MATCH (n:",
		"MATCH ()-[:P":                       "MATCH ()-[:PAYS",
		"MATCH (n {na":                       "MATCH (n {name",
		"MATCH (n) RETURN n.ni":              "MATCH (n) RETURN n.`nick name`",
		"RETURN $w":                          "RETURN $who",
		"LOAD FROM 'data/e":                  "LOAD FROM 'data/edges.csv'",
		"LOAD CSV FROM 'my":                  "LOAD CSV FROM 'my graphs/",
		"RETURN datetime.tru":                "RETURN datetime.truncate(",
		".sch":                               ".schema",
		".help walkt":                        ".help walktrap|walktrap.stats|walktrap.write",
		".import d":                          ".import data/",
		".import data/":                      ".import data/edges.csv",
		".import my":                         `.import "my graphs/`,
		`.import "my graphs/e`:               `.import "my graphs/edges.csv"`,
		".import x.csv --source-l":           ".import x.csv --source-label",
		".draw x.html na":                    ".draw x.html name",
		"RETURN" + pasteMark:                 "RETURN  ",
		"RETURN 'a" + pasteMark:              `RETURN 'a\t`,
		"RETURN 1 // isn't text" + pasteMark: "RETURN 1 // isn't text  ",
	} {
		line := strings.LastIndex(typed, "\n") + 1
		head, choices := s.complete(typed[:line], typed[line:])
		if got := head + strings.Join(choices, "|"); filepath.ToSlash(got) != want {
			t.Errorf("%q gave %q", typed, got)
		}
	}
}
