package apitest

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	fencedCode  = regexp.MustCompile("(?ms)^```.*?^```")
	inlineCode  = regexp.MustCompile("`[^`\n]*`")
	linkTarget  = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInAnchor = regexp.MustCompile(`[^\pL\pN _-]`)
)

func TestRelativeLinksResolve(t *testing.T) {
	checked := 0
	for _, page := range append(pages(t), root+"/CHANGELOG.md") {
		text := inlineCode.ReplaceAllString(prose(t, page), "")
		for _, link := range linkTarget.FindAllStringSubmatch(text, -1) {
			if !strings.Contains(link[1], "://") {
				checkLink(t, page, link[1])
				checked++
			}
		}
	}
	if checked == 0 {
		t.Error("found no links")
	}
}

func TestTheReadmeLinksToEveryPage(t *testing.T) {
	readme := readPage(t, root+"/README.md")
	for _, page := range pages(t) {
		path := strings.TrimPrefix(filepath.ToSlash(page), root+"/")
		if path != "README.md" && !strings.Contains(readme, "]("+path+")") {
			t.Errorf("%s is missing", path)
		}
	}
}

func checkLink(t *testing.T, page, link string) {
	t.Helper()
	file, anchor, _ := strings.Cut(link, "#")
	target := page
	if file != "" {
		target = filepath.Join(filepath.Dir(page), file)
	}
	if _, err := os.Stat(target); err != nil {
		t.Errorf("%s links to %s: %v", page, link, err)
		return
	}
	if anchor != "" && !slices.Contains(anchors(t, target), anchor) {
		t.Errorf("%s links to %s, but there is no such heading", page, link)
	}
}

// anchors spells a page's headings as GitHub does in links.
func anchors(t *testing.T, page string) []string {
	t.Helper()
	var names []string
	for _, match := range heading.FindAllStringSubmatch(prose(t, page), -1) {
		name := notInAnchor.ReplaceAllString(strings.ToLower(match[1]), "")
		names = append(names, strings.ReplaceAll(name, " ", "-"))
	}
	return names
}

// prose returns a page without its blocks of code.
func prose(t *testing.T, page string) string {
	t.Helper()
	return fencedCode.ReplaceAllString(readPage(t, page), "")
}
