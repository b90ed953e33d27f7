package view

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/json"
	"errors"
	"html"
	"io"
	"regexp"
	"strings"

	"github.com/klauspost/compress/gzip"
)

//go:embed page/*.html page/*.css page/*.js
var sources embed.FS

func source(name string) string {
	text, _ := sources.ReadFile("page/" + name)           // it is embedded
	return strings.ReplaceAll(string(text), "\r\n", "\n") // as a browser does before it checks the hash
}

// The kinds of page. Each has a body, a style sheet and a script of that name.
const (
	explorerPage = "explorer"
	chartPage    = "chart"
)

// writePage writes one file that needs nothing else.
func (p *Picture) writePage(w io.Writer) error {
	var kind, content string
	if p.bundle == nil {
		kind, content = chartPage, string(p.svg(stillWidth))
	} else {
		packed, err := pack(p.bundle)
		if err != nil {
			return err
		}
		kind, content = explorerPage, packed
	}
	page, _ := newPage(kind, p.title, content, "'none'")
	_, err := w.Write(page)
	return err
}

// ServedPage returns the page with no data in it, which asks the server that it came from, and its security policy.
func ServedPage(title string) (page []byte, policy string) {
	return newPage(explorerPage, clean(title), "", "'self'")
}

// newPage returns a page and its policy, which lets no script run but its own, and lets it reach only the given servers.
func newPage(kind, title, content, servers string) (page []byte, policy string) {
	script := "\"use strict\";\n" + joinModules(kind+".js", map[string]bool{})
	hash := sha256.Sum256([]byte(script))
	policy = "default-src 'none'; style-src 'unsafe-inline'; img-src blob: data:; connect-src " + servers +
		"; script-src 'sha256-" + base64.StdEncoding.EncodeToString(hash[:]) + "'"
	frame := strings.Replace(source("page.html"), "{{body}}", source(kind+".html"), 1)
	// One pass fills in all, so no user's text is taken for a blank.
	filled := strings.NewReplacer(
		"{{title}}", html.EscapeString(title), "{{policy}}", policy, "{{style}}", source("page.css")+source(kind+".css"),
		"{{content}}", content, "{{script}}", script,
	).Replace(frame)
	return []byte(filled), policy
}

var moduleSyntax = regexp.MustCompile(`(?m)^import \{[^}]*\} from "\./(.+)";\n|^export `)

// joinModules makes one script of a module and those that it imports, since a page in one file can import nothing.
// They then share a scope, so their top-level names must differ.
func joinModules(name string, joined map[string]bool) string {
	if joined[name] {
		return ""
	}
	joined[name] = true
	var script strings.Builder
	for _, match := range moduleSyntax.FindAllStringSubmatch(source(name), -1) {
		if imported := match[1]; imported != "" {
			script.WriteString(joinModules(imported, joined))
		}
	}
	return script.String() + moduleSyntax.ReplaceAllString(source(name), "")
}

// pack returns JSON, compressed and in base 64, in which no text can end the element that holds it.
func pack(data any) (string, error) {
	var packed bytes.Buffer
	zipper := gzip.NewWriter(&packed)
	err := errors.Join(json.NewEncoder(zipper).Encode(data), zipper.Close())
	return base64.StdEncoding.EncodeToString(packed.Bytes()), err
}
