//go:build linux

package main

import (
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestExploreServesUntilInterrupted(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "db")
	command(t, dir, "-c", ".example")
	explorer := startCommand(t, exec.Command("cgdb", "explore", dir, "--title", "Hugo"))
	address := regexp.MustCompile(`http://\S+`).FindString(explorer.expect("Ctrl-C"))
	expect := func(path, want string) {
		t.Helper()
		response, err := http.Get(address + path)
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		if body, _ := io.ReadAll(response.Body); !strings.Contains(string(body), want) {
			t.Errorf("%s lacks %s: %.300s", path, want, body)
		}
	}
	expect("", "<title>Hugo</title>")
	expect("api/overview", `"clusterings":[""]`)
	command(t, dir, "-c", "CALL louvain.write('a')")
	expect("api/overview", `"clusterings":["a"]`)
	holder := startServing(t, dir)
	command(t, dir, "-c", "CALL leiden.write('b')")
	expect("api/overview", `"clusterings":["a","b"]`)
	holder.signal(os.Interrupt)
	holder.ends(succeeded)
	expect("api/search?by=b&text=valjean", `"exactNodes":1`)
	explorer.signal(os.Interrupt)
	explorer.ends(succeeded)

	for want, arguments := range map[string][]string{
		"there is no database": {dir + "x"}, "no node has the property c": {dir, "--by=c"}, "--max-nodes must": {dir, "--max-nodes=-1"},
	} {
		if printed, err := exec.Command("cgdb", append([]string{"explore"}, arguments...)...).CombinedOutput(); err == nil || !strings.Contains(string(printed), want) {
			t.Errorf("%v gives %s", arguments, printed)
		}
	}
}
