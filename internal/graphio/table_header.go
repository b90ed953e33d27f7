package graphio

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/cgdb/cgdb/internal/spreadsheet"
	"github.com/cgdb/cgdb/internal/value"
)

// role is what a table's column means.
type role uint8

const (
	isProperty role = iota
	isSource
	isTarget
	isID
	isIgnored
)

func (r role) String() string { return [...]string{"property", "source", "target", "id", "ignored"}[r] }

// heading is what the header and the options say about one column.
type heading struct {
	title string // as the file spells it
	name  string // the property that it fills; for a key column, usually none
	role  role
	space string     // neo4j-admin's id space
	kind  value.Kind // declared, or null to be inferred
	list  bool       // items of that kind between semicolons

	weight        bool // must be a number
	guessedWeight bool // only because it is the third column
	dictionary    bool // the rest of the line is a Python dictionary of properties
}

// textSuffix is how neo4j-admin declares a column to be text.
const textSuffix = ":string"

// parseHeading reads a title, which may have the form of neo4j-admin: name:TYPE(space){options}.
func parseHeading(title string) heading {
	h := heading{title: title, name: title}
	if strings.HasPrefix(title, propertyPrefix) { // any name, then perhaps a colon that ends it, then perhaps a type
		name, isText := strings.CutSuffix(title[len(propertyPrefix):], textSuffix)
		if h.name = propertyPrefix + strings.TrimSuffix(name, ":"); isText {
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
	switch kind := declaredKind(element); {
	case suffix == "ID":
		h.role, h.name, h.space = isID, name, strings.TrimSuffix(space, ")")
	case suffix == "START_ID":
		h.role, h.name, h.space = isSource, "", strings.TrimSuffix(space, ")")
	case suffix == "END_ID":
		h.role, h.name, h.space = isTarget, "", strings.TrimSuffix(space, ")")
	case suffix == "IGNORE":
		h.role, h.name = isIgnored, ""
	case suffix == "LABEL":
		h.name, h.kind, h.list = extraLabelsAttribute, value.KindString, true
	case suffix == "TYPE":
		h.name, h.kind = TypeAttribute, value.KindString
	case kind != value.KindNull && name != "":
		h.name, h.kind, h.list = name, kind, list
	}
	return h
}

// isCapitalized reports whether a header's capitals are its style rather than part of its names.
func isCapitalized(titles []string) bool {
	return !slices.ContainsFunc(titles, func(title string) bool {
		first := strings.IndexFunc(title, unicode.IsLetter)
		return first >= 0 && title[0] != '_' && strings.IndexFunc(title, unicode.IsLower) == first || strings.Contains(title, ":")
	})
}

// headings is the columns of a table.
type headings []heading

func (hs headings) index(r role) int {
	return slices.IndexFunc(hs, func(h heading) bool { return h.role == r })
}

// parseHeadings reads a table's titles. A column may have none.
func (in *input) parseHeadings(titles []string, width int, fold bool) headings {
	hs := make(headings, max(len(titles), width))
	for i := range hs {
		title := ""
		if i < len(in.Columns) {
			title = strings.TrimSpace(in.Columns[i])
		} else if i < len(titles) {
			title = titles[i]
		}
		if !strings.HasPrefix(title, propertyPrefix) {
			title = strings.TrimSpace(title)
		}
		hs[i] = parseHeading(strings.Clone(title))
		switch h := &hs[i]; {
		case title == "-" && i < len(in.Columns), (title == "" || title == "Unnamed: 0") && i == 0 && len(titles) > 2: // R and pandas number their rows there
			h.role, h.name = isIgnored, ""
		case fold && i >= len(in.Columns):
			h.name = strings.ToLower(h.name)
		}
	}
	return hs
}

// findColumn returns the column that an option names by title or number.
func (in *input) findColumn(hs headings, flag, wanted string) (int, error) {
	if i := slices.IndexFunc(hs, func(h heading) bool { return h.title == wanted }); i >= 0 {
		return i, nil
	}
	var titles []string
	for i, h := range hs {
		if strings.EqualFold(h.title, wanted) || strings.EqualFold(h.name, wanted) {
			return i, nil
		} else if h.title != "" {
			titles = append(titles, h.title)
		}
	}
	if n, err := strconv.Atoi(wanted); err == nil && n >= 1 && n <= len(hs) {
		return n - 1, nil
	}
	err := in.errorf(0, "%s names the column %q, but there is none", flag, wanted)
	if len(titles) == 0 {
		return 0, err.WithHint("give its number, name the columns with --columns, or use --header if the first row names them")
	}
	return 0, err.WithHint("the columns are %.300s", strings.Join(titles, ", "))
}

// assignWeight marks the column that the option or the header names as the weight.
func (in *input) assignWeight(hs headings) error {
	own := slices.IndexFunc(hs, func(h heading) bool { return h.role == isProperty && strings.EqualFold(h.name, WeightProperty) })
	chosen := own
	if in.Weight != "" {
		i, err := in.findColumn(hs, "--weight", in.Weight)
		switch {
		case err == nil && hs[i].role != isProperty:
			return in.errorf(0, "--weight names column %d, which holds ids", i+1)
		case err == nil:
			chosen, in.usedWeight = i, true
		case in.files == 1:
			return err
		}
	}
	if own >= 0 && own != chosen {
		hs[own].name = "original_" + WeightProperty
	}
	if chosen >= 0 {
		hs[chosen].name, hs[chosen].weight = WeightProperty, hs[chosen].kind == value.KindNull
	}
	return nil
}

// tableHeadings works out what each column of a delimited table means.
func (in *input) tableHeadings(l *layout) (headings, error) {
	width := len(in.Columns)
	if l.header == nil {
		width = max(width, l.width)
	}
	titles := slices.Clone(l.header)
	for i := 0; i < len(titles) && !in.Raw; i++ {
		titles[i] = spreadsheet.Unguard(titles[i])
	}
	hs := in.parseHeadings(titles, width, !in.Raw && isCapitalized(titles))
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
		} else if in.files == 1 {
			return nil, err
		}
	}
	seen := map[string]bool{}
	for i := range hs {
		h := &hs[i]
		if h.role == isProperty {
			h.name = cmp.Or(h.name, "column"+strconv.Itoa(i+1))
		}
		if h.name == TypeAttribute {
			h.kind = value.KindString
		}
		if seen[h.name] && h.name != "" {
			return nil, in.errorf(0, "two columns are named %s", excerpt(h.name)).WithHint("name them with --columns")
		}
		seen[h.name] = true
	}
	return hs, nil
}

// inferEdgeColumns applies the habits of Gephi, NetworkX, KONECT and plain edge lists.
func (in *input) inferEdgeColumns(hs headings, l *layout) headings {
	for i, h := range hs {
		if h.role == isProperty && strings.EqualFold(h.title, "type") && holdsDirections(l.rows, i) {
			hs[i].role, hs[i].name = isIgnored, ""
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
		hs[2].name, hs[2].guessedWeight = WeightProperty, true
	}
	if l.konect != "" {
		hs = append(hs[:3], heading{name: "time"})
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
		if h.role != isProperty {
			part := h.role.String() + ": column " + strconv.Itoa(i+1)
			if h.title != "" {
				part += " " + excerpt(h.title)
			}
			parts = append(parts, part)
		}
	}
	return strings.Join(parts, ", ")
}
