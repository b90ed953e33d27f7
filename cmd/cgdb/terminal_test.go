//go:build linux

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"
)

// terminal is a shell at the other end of a pseudo-terminal.
type terminal struct {
	*testing.T
	shell    *exec.Cmd
	keyboard *os.File
	output   chan string
	unread   string
}

func start(t *testing.T, env ...string) *terminal {
	t.Helper()
	return startCommand(t, exec.Command("cgdb"), env...)
}

func startCommand(t *testing.T, shell *exec.Cmd, env ...string) *terminal {
	t.Helper()
	term := &terminal{T: t, shell: shell, output: make(chan string, 1<<16)}
	term.shell.Env = append([]string{"TERM=xterm", "NO_COLOR=1", "CGDB_HISTORY="}, env...)
	var err error
	if term.keyboard, err = pty.StartWithSize(term.shell, &pty.Winsize{Rows: 24, Cols: 80}); err != nil {
		t.Skip("there is no pseudo-terminal: ", err)
	}
	t.Cleanup(func() {
		_ = term.shell.Process.Kill()
		_ = term.shell.Wait()
		term.keyboard.Close()
	})
	go func() {
		defer close(term.output)
		for buffer := make([]byte, 4096); ; {
			n, err := term.keyboard.Read(buffer)
			term.output <- string(buffer[:n])
			if err != nil {
				return
			}
		}
	}()
	return term
}

// expect waits for each text in turn, and returns all that came up to the end of the last.
func (t *terminal) expect(texts ...string) (read string) {
	t.Helper()
	for _, text := range texts {
		for !strings.Contains(t.unread, text) {
			select {
			case more, open := <-t.output:
				t.unread += more
				if !open {
					t.Fatalf("the shell ended without %q, after %q", text, t.unread)
				}
			case <-time.After(2 * time.Minute):
				t.Fatalf("waited for %q, after %q", text, t.unread)
			}
		}
		end := strings.Index(t.unread, text) + len(text)
		read, t.unread = read+t.unread[:end], t.unread[end:]
	}
	return read
}

// press sends keys, and expects the texts.
func (t *terminal) press(keys string, texts ...string) string {
	t.Helper()
	if _, err := t.keyboard.WriteString(keys); err != nil {
		t.Fatal(err)
	}
	return t.expect(texts...)
}

func (t *terminal) has(mode uint32) bool {
	t.Helper()
	settings, err := unix.IoctlGetTermios(int(t.keyboard.Fd()), unix.TCGETS)
	if err != nil {
		t.Fatal(err)
	}
	return settings.Lflag&mode == mode
}

// ends waits for the shell to exit, and checks that it left the terminal sound.
func (t *terminal) ends(status int) {
	t.Helper()
	_ = t.shell.Wait()
	if got := t.shell.ProcessState.ExitCode(); got != status || !t.has(unix.ECHO|unix.ICANON|unix.ISIG) {
		t.Errorf("the status is %d, and the echo is %v", got, t.has(unix.ECHO))
	}
}

const prompt = "cgdb> "

func TestTheShellSaysThatADatabaseIsNew(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), "g.db")
	for _, isNew := range []bool{true, false} {
		term := startCommand(t, exec.Command("cgdb", dir))
		if greeting := term.expect(prompt); strings.Contains(greeting, "this is a new, empty one") != isNew {
			t.Errorf("new is %v, but the greeting is %q", isNew, greeting)
		}
		term.press("MATCH (n) RETURN count(n) AS nodes;\r", "└", prompt)
		term.press(".quit\r")
		term.ends(0)
	}
}

func TestGreetingAndColour(t *testing.T) {
	t.Parallel()
	term := start(t, "NO_COLOR=")
	term.expect("Three things to try", ".example", "louvain.write", ".draw", prompt)
	term.press(".example\r", "Misérables", prompt)
	term.press("CALL louvain.write('community');\r", "\x1b[1mcommunityCount", prompt)
	term.press("MATCH (n) RETURN n.id;\r", "77 rows, first 40 shown", prompt)
	term.press("RETRUN 1;\r", "\x1b[1;31merror:", "^", prompt)
	term.press("BEGIN;\r", "cgdb*> ")
	term.press("ROLLBACK;\r", prompt)
	term.press("\x04")
	term.ends(0)
}

func TestBinaryFormatsRefuseATerminal(t *testing.T) {
	t.Parallel()
	term := startCommand(t, exec.Command("cgdb", "--format", "parquet", "-c", "RETURN 1"))
	term.expect("standard output is a terminal", "> rows.parquet")
	term.ends(1)
}

func TestNoColour(t *testing.T) {
	t.Parallel()
	term := start(t)
	if shown := term.expect(prompt) + term.press("RETURN null; RETRUN;\r", "error:"); strings.Contains(shown, "\x1b[0m") {
		t.Errorf("got %q", shown)
	}
}

func TestHistoryKeepsStatementsWhole(t *testing.T) {
	t.Parallel()
	history := "CGDB_HISTORY=" + filepath.Join(t.TempDir(), "history")
	term := start(t, history)
	term.expect(prompt)
	term.press("RETURN 40 // first\r", "...> ")
	term.press("+ 2 AS answer;\r", "42 │", prompt)
	term.press("exit\r")
	term.ends(0)

	term = start(t, history)
	term.expect(prompt)
	term.press("\x1b[A\x1b[A\r", "42 │")
}

func TestPastedTabs(t *testing.T) {
	t.Parallel()
	term := start(t)
	term.expect(prompt)
	term.press("UNWIND\t[1]\tAS\tre\r\n\tRETURN\tre\t+ 1 AS two, 'a\tb' AS text;\r\n", `│   2 │ a\tb │`)
}

func TestCompletion(t *testing.T) {
	t.Parallel()
	term := start(t)
	term.expect(prompt)
	term.press("CALL louvain.\t\t", "louvain.stats", "louvain.write")
	term.press("s\t", "CALL louvain.stats")
	term.press("({resol\t", "{resolution: ")
	term.press("2});\r", "communityCount")
}

func TestCtrlC(t *testing.T) {
	t.Parallel()
	term := start(t)
	term.expect(prompt)
	term.press("UNWIND range(1, 1000000) AS a UNWIND range(1, 1000000) AS b WITH sum(a % b) AS s CREATE ();\r", "working")
	term.press("\x03", "error: interrupted", prompt)
	term.press("RETURN 'unfinished\r", "...> ")
	term.press("x", "x") // once it echoes, the editor has the keyboard
	term.press("\x03", prompt)
	term.press("MATCH (n) RETURN count(n) AS nodes;\r", "│     0 │", prompt)
	term.press(".quit\r")
	term.ends(0)
}

func TestTerminationRestoresTheTerminal(t *testing.T) {
	t.Parallel()
	term := start(t)
	term.expect(prompt)
	term.press("RET", "RET")
	if term.has(unix.ECHO) {
		t.Fatal("the editor has not taken the terminal")
	}
	if err := term.shell.Process.Signal(syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	term.ends(1)
}

func TestDumbTerminal(t *testing.T) {
	t.Parallel()
	term := start(t, "TERM=dumb", "NO_COLOR=")
	if shown := term.expect(prompt) + term.press("RETURN\t6 * 7;\r", "42 │", prompt); strings.Contains(shown, "\x1b") {
		t.Errorf("got %q", shown)
	}
}
