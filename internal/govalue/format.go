package govalue

import (
	"maps"
	"slices"
	"strings"

	"github.com/cgdb/cgdb/query"
)

// Format spells a value that [Out] gave as the language would.
func Format(v any) string {
	switch v := v.(type) {
	case []any:
		items := make([]string, len(v))
		for i, item := range v {
			items[i] = Format(item)
		}
		return "[" + strings.Join(items, ", ") + "]"
	case map[string]any:
		entries := slices.Sorted(maps.Keys(v))
		for i, key := range entries {
			entries[i] = query.Quote(key) + ": " + Format(v[key])
		}
		return "{" + strings.Join(entries, ", ") + "}"
	case Node:
		return v.String()
	case Relationship:
		return v.String()
	case Path:
		return v.String()
	}
	converted, err := In(nil, v)
	if err != nil {
		return "<" + err.Error() + ">"
	}
	return converted.String()
}

func formatElement(names []string, properties map[string]any) string {
	var text strings.Builder
	for _, name := range names {
		text.WriteString(":" + query.Quote(name))
	}
	if len(properties) > 0 {
		text.WriteString(" " + Format(properties))
	}
	return strings.TrimPrefix(text.String(), " ")
}

// String spells the node as a pattern.
func (n Node) String() string { return "(" + formatElement(n.Labels, n.Properties) + ")" }

// String spells the relationship as the inside of a pattern's arrow.
func (r Relationship) String() string {
	return "[" + formatElement([]string{r.Type}, r.Properties) + "]"
}

// String spells the path as a pattern.
func (p Path) String() string {
	var text strings.Builder
	for i, node := range p.Nodes {
		text.WriteString(node.String())
		switch {
		case i >= len(p.Relationships):
		case p.Relationships[i].Source == node.ID:
			text.WriteString("-" + p.Relationships[i].String() + "->")
		default:
			text.WriteString("<-" + p.Relationships[i].String() + "-")
		}
	}
	return text.String()
}
