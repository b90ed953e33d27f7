package tck

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/cgdb/cgdb"
)

// canonical spells a value so that two spellings are equal just if the kit holds the values equal. But for the
// spelling of times, it shares no code with the engine, nor does the parser below, so that a fault cannot hide itself.
func canonical(v any, anyListOrder bool) string {
	switch v := v.(type) {
	case float64:
		return fmt.Sprintf("%vf", v+0) // adding 0 drops the sign of -0.0
	case string:
		return strconv.Quote(v)
	case []any:
		items := canonicals(v, anyListOrder)
		if anyListOrder {
			slices.Sort(items)
		}
		return "[" + strings.Join(items, ", ") + "]"
	case map[string]any:
		var entries []string
		for _, key := range slices.Sorted(maps.Keys(v)) {
			entries = append(entries, fmt.Sprintf("%q: %s", key, canonical(v[key], anyListOrder)))
		}
		return "{" + strings.Join(entries, ", ") + "}"
	case cgdb.Node:
		return fmt.Sprintf("(%q %s)", slices.Sorted(slices.Values(v.Labels)), canonical(v.Properties, anyListOrder))
	case cgdb.Relationship:
		return fmt.Sprintf("[:%q %s]", v.Type, canonical(v.Properties, anyListOrder))
	case cgdb.Path:
		steps := []string{canonical(v.Nodes[0], anyListOrder)}
		for i, rel := range v.Relationships {
			arrow := "<-%s-"
			if rel.Source == v.Nodes[i].ID {
				arrow = "-%s->"
			}
			steps = append(steps, fmt.Sprintf(arrow, canonical(rel, anyListOrder)), canonical(v.Nodes[i+1], anyListOrder))
		}
		return "<" + strings.Join(steps, "") + ">"
	default:
		if text, isTemporal := cgdb.FormatTemporal(v); isTemporal { // the kit spells these as strings
			return strconv.Quote(text)
		}
		return fmt.Sprint(v)
	}
}

func canonicals(values []any, anyListOrder bool) (spelt []string) {
	for _, v := range values {
		spelt = append(spelt, canonical(v, anyListOrder))
	}
	return spelt
}

func parseRows(cells [][]string) (rows [][]any, err error) {
	for _, line := range cells {
		row := make([]any, len(line))
		for i, cell := range line {
			if row[i], err = parseValue(cell); err != nil {
				return nil, err
			}
		}
		rows = append(rows, row)
	}
	return rows, nil
}

var (
	cellToken = regexp.MustCompile(`'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|` + "`[^`]*`" + `|-?[.\d]+(?:[eE][-+]?\d+)?|-Inf|[\pL\w]+|\S`)
	unescape  = strings.NewReplacer(`\\`, `\`, `\'`, `'`, `\"`, `"`, `\n`, "\n", `\t`, "\t")
)

// parseValue reads the kit's notation for a value.
func parseValue(cell string) (any, error) {
	p := &cellParser{tokens: cellToken.FindAllString(cell, -1)}
	v := p.value()
	if p.failed || len(p.tokens) > 0 {
		return nil, fmt.Errorf("cannot read the value %s", cell)
	}
	return v, nil
}

type cellParser struct {
	tokens []string
	failed bool
}

func (p *cellParser) next() (token string) {
	p.failed = p.failed || len(p.tokens) == 0
	if !p.failed {
		token, p.tokens = p.tokens[0], p.tokens[1:]
	}
	return token
}

func (p *cellParser) accept(token string) bool {
	return !p.failed && len(p.tokens) > 0 && p.tokens[0] == token && p.next() == token
}

func (p *cellParser) expect(tokens ...string) {
	for _, token := range tokens {
		p.failed = !p.accept(token)
	}
}

func (p *cellParser) name() string { return strings.Trim(p.next(), "`") }

func (p *cellParser) commas(closing string, item func()) {
	if !p.accept(closing) {
		for item(); p.accept(","); {
			item()
		}
		p.expect(closing)
	}
}

func (p *cellParser) value() any {
	switch token := p.next(); {
	case token == "null":
		return nil
	case token == "true", token == "false":
		return token == "true"
	case len(token) > 1 && (token[0] == '\'' || token[0] == '"'):
		return unescape.Replace(token[1 : len(token)-1])
	case token == "{":
		return p.entries()
	case token == "(":
		return p.node()
	case token == "<":
		return p.path()
	case token == "[" && p.accept(":"):
		return p.relationship()
	case token == "[":
		items := []any{}
		p.commas("]", func() { items = append(items, p.value()) })
		return items
	default:
		if whole, err := strconv.ParseInt(token, 10, 64); err == nil {
			return whole
		}
		float, err := strconv.ParseFloat(token, 64)
		p.failed = p.failed || err != nil
		return float
	}
}

func (p *cellParser) entries() map[string]any {
	entries := map[string]any{}
	p.commas("}", func() {
		key := p.name()
		p.expect(":")
		entries[key] = p.value()
	})
	return entries
}

func (p *cellParser) properties(closing string) (properties map[string]any) {
	if p.accept("{") {
		properties = p.entries()
	}
	p.expect(closing)
	return properties
}

func (p *cellParser) node() (node cgdb.Node) {
	for p.accept(":") {
		node.Labels = append(node.Labels, p.name())
	}
	node.Properties = p.properties(")")
	return node
}

func (p *cellParser) relationship() cgdb.Relationship {
	return cgdb.Relationship{Type: p.name(), Properties: p.properties("]")}
}

// path numbers the nodes by their places, which is enough to tell each arrow's direction.
func (p *cellParser) path() cgdb.Path {
	p.expect("(")
	path := cgdb.Path{Nodes: []cgdb.Node{p.node()}}
	for place := int64(1); !p.failed && !p.accept(">"); place++ {
		backwards := p.accept("<")
		p.expect("-", "[", ":")
		rel := p.relationship()
		p.expect("-")
		rel.Source = place
		if !backwards {
			p.expect(">")
			rel.Source = place - 1
		}
		p.expect("(")
		node := p.node()
		node.ID = place
		path.Nodes, path.Relationships = append(path.Nodes, node), append(path.Relationships, rel)
	}
	return path
}
