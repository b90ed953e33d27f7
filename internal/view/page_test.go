package view

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"html"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
)

// drive opens a page in Chromium, and has testdata/drive.js use it as a reader would.
func drive(t *testing.T, p *Picture, scenario string) {
	t.Helper()
	t.Parallel()
	browser, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("there is no chromium on the PATH")
	}
	script := strings.ReplaceAll(string(must(os.ReadFile("testdata/drive.js"))), "\r\n", "\n") + "run(" + scenario + ");"
	hash := sha256.Sum256([]byte(script))
	page := strings.NewReplacer(
		"script-src ", "script-src 'sha256-"+base64.StdEncoding.EncodeToString(hash[:])+"' ",
		"</head>", "<script>"+script+"</script></head>",
	).Replace(string(written(p, "html")))
	dir := t.TempDir()
	path := filepath.Join(dir, "page.html")
	if err := os.WriteFile(path, []byte(page), 0o600); err != nil {
		t.Fatal(err)
	}
	flags := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update",
		"--disable-sync", "--user-data-dir=" + filepath.Join(dir, "profile"), "--window-size=1200,800", "--dump-dom", "file://" + path,
	}
	if os.Geteuid() == 0 {
		flags = append(flags, "--no-sandbox")
	}
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	dom, err := exec.CommandContext(ctx, browser, flags...).Output()
	if err != nil {
		t.Fatal(err)
	}
	result := regexp.MustCompile(`data-result="([^"]*)"`).FindSubmatch(dom)
	if result == nil {
		t.Fatal("the scenario did not run")
	} else if string(result[1]) != "passed" {
		t.Error(html.UnescapeString(string(result[1])))
	}
}

func TestPageOfNodes(t *testing.T) {
	s := ring(4, 6)
	name := s.Name
	s.Title, s.Clusterings[0].Labels[3] = hostile, hostile
	s.Name = func(v uint32) string { return map[bool]string{true: hostile, false: name(v)}[v == 18] }
	drive(t, must(Network(t.Context(), s, Focus{}, 5000)), "nodes")
}

func TestPageOfCommunities(t *testing.T) {
	drive(t, must(Network(t.Context(), ring(5, 130), Focus{}, 100)), "communities")
}
