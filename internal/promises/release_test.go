package promises

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const root = "../.."

// run returns what a command prints on standard output. It must succeed.
func run(t *testing.T, dir string, command ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
	var messages bytes.Buffer
	cmd.Dir, cmd.Stderr = dir, &messages
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", strings.Join(command, " "), err, out, &messages)
	}
	return string(out)
}

// checkOut returns a new folder with those paths of the release, or all of it.
func checkOut(t *testing.T, paths ...string) (dir string) {
	t.Helper()
	commit := os.Getenv("CGDB_RELEASE")
	if commit == "" {
		t.Skip("CGDB_RELEASE is not set")
	}
	dir = t.TempDir()
	archive := filepath.Join(t.TempDir(), "release.tar")
	run(t, root, append([]string{"git", "archive", "--output", archive, commit}, paths...)...)
	run(t, dir, "tar", "-xf", archive)
	return dir
}

// build returns the command that the source in dir makes.
func build(t *testing.T, dir string) (command string) {
	t.Helper()
	command = filepath.Join(t.TempDir(), "cgdb")
	run(t, dir, "go", "build", "-o", command, "./cmd/cgdb")
	return command
}

func save(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}
