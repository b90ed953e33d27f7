package main

import (
	"encoding/json"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// sharedVariable has each command of a script find its database held by another process.
const sharedVariable = "CGDB_TEST_SHARED"

func TestScriptsOnSharedDatabases(t *testing.T) { runScripts(t, true) }

func mainOrShared() {
	arguments := os.Args[1:]
	if os.Getenv(sharedVariable) == "" || len(arguments) > 0 && slices.Contains([]string{"serve", "restore", "watch"}, arguments[0]) {
		main()
	}
	// The holder works elsewhere, so a relative path leads to the right file only if the command opens it.
	holder := exec.Command("cgdb", "serve", "--on-demand")
	holder.Dir = os.TempDir()
	temporary := len(arguments) == 0 || strings.HasPrefix(arguments[0], "-") && !slices.ContainsFunc(arguments, namesDatabase)
	made := ""
	switch at := slices.IndexFunc(arguments, isDatabase); {
	case at >= 0:
		dir, _ := filepath.Abs(arguments[at])
		holder.Args = append(holder.Args, dir)
	case len(arguments) > 1 && arguments[0] == "import" && namesDatabase(arguments[1]) && isAbsent(arguments[1]):
		made, _ = filepath.Abs(arguments[1])
		holder.Args = append(holder.Args, made)
	case !temporary:
		main()
	}
	lease, _ := holder.StdinPipe()
	announcement, _ := holder.StdoutPipe()
	var at struct{ Dir string }
	if err := holder.Start(); err != nil || json.NewDecoder(announcement).Decode(&at) != nil {
		log.Fatal("the holder did not start: ", err)
	}
	if temporary {
		arguments = slices.Insert(arguments, 0, at.Dir)
	}
	status := run(arguments)
	lease.Close()
	if err := holder.Wait(); err != nil && at.Dir != "" {
		log.Fatal("the holder failed: ", err)
	}
	if made != "" && status != succeeded { // as the import would have done, had it made the database
		os.RemoveAll(made)
	}
	os.Exit(status)
}

func namesDatabase(argument string) bool { return filepath.Ext(argument) == ".db" }

// isAbsent reports whether only the last name of a path is missing.
func isAbsent(path string) bool {
	_, err := os.Stat(path)
	_, above := os.Stat(filepath.Dir(path))
	return err != nil && above == nil
}

func isDatabase(path string) bool {
	_, err := os.Stat(filepath.Join(path, "CGDB"))
	return err == nil
}
