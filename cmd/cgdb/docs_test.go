package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// friends is the friends.csv of any page that does not show its own.
const friends = "source,target\nann,bob\nbob,cy\ncy,ann\nraj,li\nli,sam\nsam,raj\ncy,li\n"

var (
	codeBlock  = regexp.MustCompile("(?ms)^```\\w*\n(.*?)^```")
	dollarLine = regexp.MustCompile(`(?m)^\$ `)
	runsCgdb   = regexp.MustCompile(`(^|\| )cgdb\b`)
)

// TestManual plays the transcripts of each page in order, in a directory of the page's own. "$ cat FILE" makes the
// file that it shows. A "$ cgdb" command gets the "cgdb> " lines below it as input, and must print the other lines, if
// there are any. It must succeed, unless one of those starts with "error:".
func TestManual(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("there is no sh on the PATH")
	}
	pages, _ := filepath.Glob("../../docs/*.md")
	internals, _ := filepath.Glob("../../docs/internals/*.md")
	ran := 0
	for _, page := range slices.Concat(pages, internals, []string{"../../README.md"}) {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		t.Run(filepath.Base(page), func(t *testing.T) { ran += playPage(t, strings.ReplaceAll(string(text), "\r\n", "\n")) })
	}
	if ran == 0 {
		t.Error("found no examples")
	}
}

func playPage(t *testing.T, page string) (ran int) {
	dir := t.TempDir()
	save := func(name, text string) {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	save("friends.csv", friends)
	for _, block := range codeBlock.FindAllStringSubmatch(page, -1) {
		for _, step := range dollarLine.Split(block[1], -1)[1:] {
			command, below, _ := strings.Cut(step, "\n")
			if runsCgdb.MatchString(command) {
				play(t, dir, command, below)
				ran++
			} else if name, shown := strings.CutPrefix(command, "cat "); shown {
				save(name, below)
			}
		}
	}
	return ran
}

func play(t *testing.T, dir, command, below string) {
	var input, want string
	for line := range strings.Lines(below) {
		if typed, found := strings.CutPrefix(line, "cgdb> "); found {
			input += typed
		} else {
			want += line
		}
	}
	shell := exec.CommandContext(t.Context(), "sh", "-c", command)
	shell.Dir, shell.Stdin = dir, strings.NewReader(input)
	got, err := shell.CombinedOutput()
	if mustFail := strings.Contains("\n"+want, "\nerror:"); (err != nil) != mustFail || want != "" && string(got) != want {
		t.Errorf("$ %s\n%sended with %v, and printed:\n%s", command, input, err, got)
	}
}
