package table

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/cgdb/cgdb/internal/graphio/input"
	"github.com/cgdb/cgdb/internal/graphio/literal"
	"github.com/cgdb/cgdb/internal/graphio/records"
	"github.com/cgdb/cgdb/internal/spreadsheet"
	"github.com/cgdb/cgdb/internal/value"
)

// role is what a table's column means.
type role uint8

const (
	IsProperty role = iota
	isSource
	isTarget
	isID
	isIgnored
)

func (r role) String() string { return [...]string{"property", "source", "target", "id", "ignored"}[r] }

// heading is what the header and the options say about one column.
type heading struct {
	title string // as the file spells it
	Name  string // the property that it fills; for a key column, usually none
	Role  role
	space string     // neo4j-admin's id space
	kind  value.Kind // declared, or null to be inferred
	list  bool       // items of that kind between semicolons

	weight        bool // must be a number
	guessedWeight bool // only because it is the third column
	dictionary    bool // the rest of the line is a Python dictionary of properties
}

// TextSuffix is how neo4j-admin declares a column to be text.
const TextSuffix = ":string"

// ParseHeading reads a title, which may have the form of neo4j-admin: name:TYPE(space){options}.
func ParseHeading(title string) heading {
	h := heading{title: title, Name: title}
	if strings.HasPrefix(title, records.PropertyPrefix) { // any name, then perhaps a colon that ends it, then perhaps a type
		name, isText := strings.CutSuffix(title[len(records.PropertyPrefix):], TextSuffix)
		if h.Name = records.PropertyPrefix + strings.TrimSuffix(name, ":"); isText {
			h.kind = value.KindString
		}
		return h
	}
	typed, space := title, ""
	if strings.HasSuffix(title, ")") || strings.HasSuffix(title, "}") {
		typed, _, _ = strings.Cut(title, "{")
		typed, space, _ = strings.Cut(typed, "(")
	}
	colon := strings.LastIndexByte(typed, ':')
	if colon < 0 {
		return h
	}
	name, suffix := typed[:colon], strings.ToUpper(strings.TrimSpace(typed[colon+1:]))
	element, list := strings.CutSuffix(suffix, "[]")
	switch kind := literal.DeclaredKind(element); {
	case suffix == "ID":
		h.Role, h.Name, h.space = isID, name, strings.TrimSuffix(space, ")")
	case suffix == "START_ID":
		h.Role, h.Name, h.space = isSource, "", strings.TrimSuffix(space, ")")
	case suffix == "END_ID":
		h.Role, h.Name, h.space = isTarget, "", strings.TrimSuffix(space, ")")
	case suffix == "IGNORE":
		h.Role, h.Name = isIgnored, ""
	case suffix == "LABEL":
		h.Name, h.kind, h.list = records.ExtraLabelsAttribute, value.KindString, true
	case suffix == "TYPE":
		h.Name, h.kind = records.TypeAttribute, value.KindString
	case kind != value.KindNull && name != "":
		h.Name, h.kind, h.list = name, kind, list
	}
	return h
}

// IsCapitalized reports whether a header's capitals are its style rather than part of its names.
func IsCapitalized(titles []string) bool {
	return !slices.ContainsFunc(titles, func(title string) bool {
		first := strings.IndexFunc(title, unicode.IsLetter)
		return first >= 0 && title[0] != '_' && strings.IndexFunc(title, unicode.IsLower) == first || strings.Contains(title, ":")
	})
}

// headings is the columns of a table.
type headings []heading

func (hs headings) index(r role) int {
	return slices.IndexFunc(hs, func(h heading) bool { return h.Role == r })
}

// parseHeadings reads a table's titles. A column may have none.
func (in reader) parseHeadings(titles []string, width int, fold bool) headings {
	hs := make(headings, max(len(titles), width))
	for i := range hs {
		title := ""
		if i < len(in.Columns) {
			title = strings.TrimSpace(in.Columns[i])
		} else if i < len(titles) {
			title = titles[i]
		}
		if !strings.HasPrefix(title, records.PropertyPrefix) {
			title = strings.TrimSpace(title)
		}
		hs[i] = ParseHeading(strings.Clone(title))
		switch h := &hs[i]; {
		case title == "-" && i < len(in.Columns), (title == "" || title == "Unnamed: 0") && i == 0 && len(titles) > 2: // R and pandas number their rows there
			h.Role, h.Name = isIgnored, ""
		case fold && i >= len(in.Columns):
			h.Name = strings.ToLower(h.Name)
		}
	}
	return hs
}

// findColumn returns the column that an option names by title or number.
func (in reader) findColumn(hs headings, flag, wanted string) (int, error) {
	if i := slices.IndexFunc(hs, func(h heading) bool { return h.title == wanted }); i >= 0 {
		return i, nil
	}
	var titles []string
	for i, h := range hs {
		if strings.EqualFold(h.title, wanted) || strings.EqualFold(h.Name, wanted) {
			return i, nil
		} else if h.title != "" {
			titles = append(titles, h.title)
		}
	}
	if n, err := strconv.Atoi(wanted); err == nil && n >= 1 && n <= len(hs) {
		return n - 1, nil
	}
	err := in.Errorf(0, "%s names the column %q, but there is none", flag, wanted)
	if len(titles) == 0 {
		return 0, err.WithHint("give its number, name the columns with --columns, or use --header if the first row names them")
	}
	return 0, err.WithHint("the columns are %.300s", strings.Join(titles, ", "))
}

// assignWeight marks the column that the option or the header names as the weight.
func (in reader) assignWeight(hs headings) error {
	own := slices.IndexFunc(hs, func(h heading) bool { return h.Role == IsProperty && strings.EqualFold(h.Name, records.WeightProperty) })
	chosen := own
	if in.Weight != "" {
		i, err := in.findColumn(hs, "--weight", in.Weight)
		switch {
		case err == nil && hs[i].Role != IsProperty:
			return in.Errorf(0, "--weight names column %d, which holds ids", i+1)
		case err == nil:
			chosen, in.UsedWeight = i, true
		case in.FileCount == 1:
			return err
		}
	}
	if own >= 0 && own != chosen {
		hs[own].Name = "original_" + records.WeightProperty
	}
	if chosen >= 0 {
		hs[chosen].Name, hs[chosen].weight = records.WeightProperty, hs[chosen].kind == value.KindNull
	}
	return nil
}

// tableHeadings works out what each column of a delimited table means.
func (in reader) tableHeadings(l *layout) (headings, error) {
	width := len(in.Columns)
	if l.header == nil {
		width = max(width, l.width)
	}
	titles := slices.Clone(l.header)
	for i := 0; i < len(titles) && !in.Raw; i++ {
		titles[i] = spreadsheet.Unguard(titles[i])
	}
	hs := in.parseHeadings(titles, width, !in.Raw && IsCapitalized(titles))
	if err := in.assignKeys(hs); err != nil {
		return nil, err
	}
	if hs.index(isID) < 0 {
		hs = in.inferEdgeColumns(hs, l)
		if err := in.assignWeight(hs); err != nil {
			return nil, err
		}
	}
	for _, name := range in.Text {
		if i, err := in.findColumn(hs, "--text", name); err == nil {
			hs[i].kind, hs[i].list, hs[i].weight = value.KindString, false, false
		} else if in.FileCount == 1 {
			return nil, err
		}
	}
	seen := map[string]bool{}
	for i := range hs {
		h := &hs[i]
		if h.Role == IsProperty {
			h.Name = cmp.Or(h.Name, "column"+strconv.Itoa(i+1))
		}
		if h.Name == records.TypeAttribute {
			h.kind = value.KindString
		}
		if seen[h.Name] && h.Name != "" {
			return nil, in.Errorf(0, "two columns are named %s", input.Excerpt(h.Name)).WithHint("name them with --columns")
		}
		seen[h.Name] = true
	}
	return hs, nil
}

// inferEdgeColumns applies the habits of Gephi, NetworkX, KONECT and plain edge lists.
func (in reader) inferEdgeColumns(hs headings, l *layout) headings {
	for i, h := range hs {
		if h.Role == IsProperty && strings.EqualFold(h.title, "type") && holdsDirections(l.rows, i) {
			hs[i].Role, hs[i].Name = isIgnored, ""
		}
	}
	if l.header != nil || len(in.Columns) > 2 || hs.index(isSource) > 1 || hs.index(isTarget) > 1 {
		return hs
	}
	if len(hs) == 2 {
		hs = append(hs, heading{}) // some rows may have a weight
	}
	switch {
	case len(l.rows) > 0 && len(l.rows[0].cells) > 2 && (l.rows[0].cells[2] == "{}" || strings.HasPrefix(l.rows[0].cells[2], "{'")):
		hs = append(hs[:2], heading{dictionary: true, kind: value.KindString})
	case in.Weight == "":
		hs[2].Name, hs[2].guessedWeight = records.WeightProperty, true
	}
	if l.konect != "" {
		hs = append(hs[:3], heading{Name: "time"})
	}
	return hs
}

// holdsDirections recognises Gephi's Type column.
func holdsDirections(rows []sampledRow, column int) bool {
	return len(rows) > 0 && !slices.ContainsFunc(rows, func(row sampledRow) bool {
		return column < len(row.cells) && !slices.Contains([]string{"directed", "undirected", "mixed", ""}, strings.ToLower(row.cells[column]))
	})
}

// describe tells which columns hold the ids.
func (hs headings) describe() string {
	var parts []string
	for i, h := range hs {
		if h.Role != IsProperty {
			part := h.Role.String() + ": column " + strconv.Itoa(i+1)
			if h.title != "" {
				part += " " + input.Excerpt(h.title)
			}
			parts = append(parts, part)
		}
	}
	return strings.Join(parts, ", ")
}
