//go:build unix

package socket

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestAnyPathToTheDatabaseReachesIt(t *testing.T) {
	top, temporary := t.TempDir(), t.TempDir()
	t.Setenv("TMPDIR", temporary)
	t.Chdir(top)
	long := filepath.Join(strings.Repeat("long", 50), "g.db")
	if err := errors.Join(os.MkdirAll(long, 0o755), os.Symlink(long, "link")); err != nil {
		t.Fatal(err)
	}
	defer syscall.Umask(syscall.Umask(0))
	l, err := Listen(filepath.Join(top, long))
	if err != nil {
		t.Fatal(err)
	}
	if info, err := os.Stat(filepath.Join(long, folderName)); err != nil || info.Mode().Perm() != 0o700 {
		t.Errorf("the folder is %v (%v)", info, err)
	}
	for _, path := range []string{long, "link", "link/", filepath.Join(top, long)} {
		conn, err := Dial(path)
		if err != nil {
			t.Fatal(err)
		}
		conn.Close()
	}
	if _, err := Listen(long); err == nil {
		t.Error("a second holder took the socket")
	}
	l.Close()
	for _, dir := range []string{long, temporary} {
		if left, _ := os.ReadDir(dir); len(left) > 0 {
			t.Errorf("%v is left in %s", left, dir)
		}
	}
}

// The test runs again as another user, who listens where the database's socket belongs.
func TestAnotherUsersSocketIsRefused(t *testing.T) {
	const variable, nobody = "CGDB_TEST_LISTEN_IN", 65534
	if dir := os.Getenv(variable); dir != "" {
		l, err := Listen(dir)
		if err != nil {
			t.Fatal(err)
		}
		os.Stdout.WriteString("listening\n")
		_, _ = l.Accept()
		return
	}
	if os.Geteuid() != 0 {
		t.Skip("only root can start a process as another user")
	}
	dir, err := os.MkdirTemp("", "cgdb-") //nolint:usetesting // the other user must be able to enter it
	if err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(dir)
	program, err := os.ReadFile(os.Args[0])
	if err := errors.Join(err, os.Chown(dir, nobody, nobody), os.WriteFile(filepath.Join(dir, "test"), program, 0o755)); err != nil {
		t.Skip(err)
	}
	other := exec.CommandContext(t.Context(), filepath.Join(dir, "test"), "-test.run="+t.Name())
	other.Env, other.Dir = []string{variable + "=" + dir}, dir
	other.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	ready, _ := other.StdoutPipe()
	if err := other.Start(); err != nil {
		t.Skip(err)
	}
	t.Cleanup(func() { _ = other.Wait() })
	_, _ = ready.Read(make([]byte, 1))
	if _, err := Dial(dir); !errors.Is(err, ErrOtherUser) {
		t.Errorf("got %v", err)
	}
}
