package view

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/json"
	"html"
	"io"
	"slices"
	"strings"
)

//go:embed page
var sources embed.FS

func source(name string) string {
	text, _ := sources.ReadFile("page/" + name)           // it is embedded
	return strings.ReplaceAll(string(text), "\r\n", "\n") // as a browser does before it checks the hash
}

// writePage writes one file that needs nothing else. Its policy lets no script run but its own, and loads nothing.
func (p *Picture) writePage(w io.Writer) error {
	var body, script string
	if p.scenes == nil {
		body = `<figure class="chart">` + string(p.svg(stillWidth)) + "</figure>"
	} else {
		data, err := p.json()
		if err != nil {
			return err
		}
		script = source("draw.js") + source("controls.js")
		body = source("network.html") + `<script id="data" type="application/json">` + string(data) + "</script>\n<script>" + script + "</script>"
	}
	hash := sha256.Sum256([]byte(script))
	_, err := strings.NewReplacer(
		"{{title}}", html.EscapeString(p.title), "{{hash}}", base64.StdEncoding.EncodeToString(hash[:]),
		"{{style}}", source("page.css"), "{{body}}", body,
	).WriteString(w, source("page.html"))
	return err
}

// json escapes < and >, so no text can end the element that holds it.
func (p *Picture) json() ([]byte, error) {
	scenes := make([]scene, len(p.scenes))
	for i, s := range p.scenes {
		scenes[i] = *s
		if i > 0 && !s.Coarse && !p.scenes[0].Coarse && slices.Equal(s.Edges, p.scenes[0].Edges) {
			scenes[i].Edges = nil
		}
	}
	return json.Marshal(map[string]any{"width": sceneWidth, "height": sceneHeight, "scenes": scenes})
}
