package table

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/cgdb/cgdb/internal/graphio/input"
	"github.com/cgdb/cgdb/internal/graphio/literal"
	"github.com/cgdb/cgdb/internal/graphio/records"
	"github.com/cgdb/cgdb/internal/graphio/timetext"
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
	title    string // as the file spells it
	replaced string // the file's own title, if --columns gives another
	name     string // the property that it fills; for a key column, usually none
	role     role
	space    string     // neo4j-admin's id space
	kind     value.Kind // declared, or null to be inferred
	list     bool       // items of that kind between semicolons

	weight        bool // must be a number
	guessedWeight bool // only because it is the third column
	noNumbers     bool // at the top of the file
	keptAsText    bool // by the option Text
	dictionary    bool // the rest of the line is a Python dictionary of properties

	keptAsTimes  bool // by the option Times
	calendar     timetext.Calendar
	timeFamilies timetext.Facts   // if it is expected to hold times, the families of which each cell must be in one
	timeReading  timetext.Reading // once all its cells have been seen
}

// ExportedType is how an export declares a column, as neo4j-admin does: of text, or of lists of a kind of time.
func ExportedType(kind value.Kind) string {
	if kind.IsTemporal() {
		return ":" + kind.String() + "[]"
	}
	return ":string"
}

// CutExportedType takes what [ExportedType] gives off the end of a title. The kind is null if there is no such thing.
func CutExportedType(title string) (string, value.Kind) {
	for kind := range value.Kinds() {
		name, found := strings.CutSuffix(title, ExportedType(kind))
		if found && (kind == value.KindString || kind.IsTemporal()) {
			return name, kind
		}
	}
	return title, value.KindNull
}

// parseHeading reads a title, which may have the form of neo4j-admin: name:TYPE(space){options}.
func parseHeading(title string) heading {
	h := heading{title: title, name: title}
	if strings.HasPrefix(title, records.PropertyPrefix) { // any name, then perhaps a colon that ends it, then perhaps a type
		name, kind := CutExportedType(title[len(records.PropertyPrefix):])
		h.name, h.kind, h.list = records.PropertyPrefix+strings.TrimSuffix(name, ":"), kind, kind.IsTemporal()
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
		h.role, h.name, h.space = isID, name, strings.TrimSuffix(space, ")")
	case suffix == "START_ID":
		h.role, h.name, h.space = isSource, "", strings.TrimSuffix(space, ")")
	case suffix == "END_ID":
		h.role, h.name, h.space = isTarget, "", strings.TrimSuffix(space, ")")
	case suffix == "IGNORE":
		h.role, h.name = isIgnored, ""
	case suffix == "LABEL":
		h.name, h.kind, h.list = records.ExtraLabelsAttribute, value.KindString, true
	case suffix == "TYPE":
		h.name, h.kind = records.TypeAttribute, value.KindString
	case kind != value.KindNull && name != "":
		h.name, h.kind, h.list = name, kind, list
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
	return slices.IndexFunc(hs, func(h heading) bool { return h.role == r })
}

// named returns the column that has a role, or else the free one with the earliest of its names, or none.
func (hs headings) named(r role, names []string) int {
	if i := hs.index(r); i != none {
		return i
	}
	for _, name := range names {
		if i := slices.IndexFunc(hs, func(h heading) bool { return h.role == isProperty && simplify(h.title) == name }); i != none {
			return i
		}
	}
	return none
}

func (hs headings) titles() (titles []string) {
	for _, h := range hs {
		titles = append(titles, h.title)
	}
	return titles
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
		hs[i] = parseHeading(strings.Clone(title))
		if i < min(len(in.Columns), len(titles)) {
			hs[i].replaced = titles[i]
		}
		switch h := &hs[i]; {
		case title == "-" && i < len(in.Columns):
			h.role, h.name = isIgnored, ""
		case fold && i >= len(in.Columns):
			h.name = strings.ToLower(h.name)
		}
	}
	return hs
}

// findColumn returns the column that a flag names by title or number. Among several files it returns none if there is no
// such column, and the import fails only if no file has it.
func (s *shape) findColumn(flag, wanted string) (int, error) {
	hs := s.headings
	column := slices.IndexFunc(hs, func(h heading) bool { return h.title == wanted })
	if column == none {
		column = slices.IndexFunc(hs, func(h heading) bool {
			return strings.EqualFold(h.title, wanted) || strings.EqualFold(h.name, wanted) || strings.EqualFold(h.replaced, wanted)
		})
	}
	if n, err := strconv.Atoi(wanted); column == none && err == nil && n >= 1 && n <= len(hs) {
		column = n - 1
	}
	if column != none {
		s.FoundColumn(flag, wanted)
		return column, nil
	}
	err := s.Errorf(0, "%s names the column %q, but there is none", flag, wanted).
		WithHint("give its number, name the columns with --columns, or use --header if the first row names them")
	if s.titled {
		err.Hint = fmt.Sprintf("the columns are %.300s", strings.Join(hs.titles(), ", "))
	}
	if s.FileCount == 1 {
		return none, err
	}
	s.MissedColumn(flag, wanted, err)
	return none, nil
}

// describe tells which columns hold the ids.
func (hs headings) describe() string {
	var parts []string
	for i, h := range hs {
		if h.role != isProperty {
			part := h.role.String() + ": column " + strconv.Itoa(i+1)
			if h.title != "" {
				part += " " + input.Excerpt(h.title)
			}
			parts = append(parts, part)
		}
	}
	return strings.Join(parts, ", ")
}
