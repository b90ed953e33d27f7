//go:build linux

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/neo4j/neo4j-go-driver/v5/neo4j"
)

func TestServeRefusesUnsafeBolt(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), "new.db")
	for _, c := range []struct{ password, flags, want string }{
		{"", "--bolt 127.0.0.1:0", "set CGDB_PASSWORD"},
		{"secret", "--bolt :0", "--bolt-cert and --bolt-key"},
		{"secret", "--bolt 127.0.0.1:0 --bolt-cert absent.pem", "--bolt-key"},
		{"secret", "--bolt 127.0.0.1:0 --bolt-cert absent.pem --bolt-key absent.key", "cannot use the certificate absent.pem"},
		{"secret", "--files .", "need --bolt"},
	} {
		serve := exec.CommandContext(t.Context(), "cgdb", append([]string{"serve", dir}, strings.Fields(c.flags)...)...)
		serve.Env = []string{"CGDB_PASSWORD=" + c.password}
		printed, err := serve.CombinedOutput()
		if _, absent := os.Stat(dir); err == nil || absent == nil || !strings.Contains(string(printed), c.want) {
			t.Errorf("%s gave %v and %s; want %s, and no database", c.flags, err, printed, c.want)
		}
	}
}

func TestServeBolt(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), "social.db")
	holder := startCommand(t, exec.Command("cgdb", "serve", dir, "--bolt", "127.0.0.1:0", "--slow", "1ns"),
		"CGDB_PASSWORD=write-secret", "CGDB_READ_PASSWORD=read-secret")
	holder.expect("address=")
	address := strings.TrimSpace(holder.expect(" "))
	for password, want := range map[string]string{"write-secret": "", "read-secret": "Forbidden", "wrong-secret": "Unauthorized"} {
		driver, err := neo4j.NewDriverWithContext("neo4j://"+address, neo4j.BasicAuth("cgdb", password, ""))
		if err != nil {
			t.Fatal(err)
		}
		defer driver.Close(t.Context())
		_, err = neo4j.ExecuteQuery(t.Context(), driver, "CREATE ({name: $name})", map[string]any{"name": "secret"}, neo4j.EagerResultTransformer)
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v; want %s", password, err, want)
		}
	}
	if names := answer(t, dir, "MATCH (n) RETURN n.name"); names != "secret" {
		t.Errorf("another process sees %q", names)
	}
	holder.signal(syscall.SIGTERM)
	if log := holder.expect("stopping"); strings.Contains(log, "secret") || !strings.Contains(log, "CREATE") {
		t.Errorf("the log is %s", log)
	}
	if err := holder.shell.Wait(); err != nil {
		t.Error(err)
	}
}
