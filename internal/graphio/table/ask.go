package table

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mattn/go-runewidth"

	"github.com/cgdb/cgdb/internal/diag"
)

// ask stops an import whose table could be read in several ways. It shows the first rows, and the flags for each
// likely reading. None of those leaves a row or a column out.
func (s *shape) ask(reason string) error {
	var hints, readings []string
	ends, evident := s.likelyEnds()
	for _, pair := range ends {
		readings = append(readings, s.endFlags(pair))
	}
	if len(readings) > 0 {
		hints = append(hints, "if each row is a relationship, name its ends, as in "+strings.Join(readings, " or "))
	}
	if id := s.likelyID(); id != none && !s.Options.Edges {
		hints = append(hints, "if each row describes a node, name its id, as in --id "+s.headings.flagValue(id))
		if !evident {
			slices.Reverse(hints)
		}
	}
	if s.isRagged() {
		hints = slices.Insert(hints, 0, "if each row lists a node and its neighbours, use --format adjlist")
	}
	if s.mayBeMatrix() && !s.isRagged() {
		place := len(hints)
		if s.width > enoughRows {
			place = 0
		}
		hints = slices.Insert(hints, place, "if it is a matrix, use --matrix")
	}
	if len(hints) == 0 {
		hints = append(hints, "name the ends with --source and --target, or a node's id with --id")
	}
	return s.stop("cannot tell which columns hold the ids: "+reason, strings.Join(hints, "; "))
}

func (s *shape) stop(message, hint string) error {
	err := s.Errorf(0, "%s", message).WithHint("%s", hint)
	var titles []string
	if s.titled {
		titles = s.headings.titles()
	}
	err.Rows = preview(titles, s.rows)
	return err
}

// likelyEnds lists the named pairs or the two columns that share most, and the first two that do not number the rows.
// It leaves out a pair with far fewer values than those, as two columns of classes have. They are evident if more than
// their places speak for them.
func (s *shape) likelyEnds() (ends [][2]int, evident bool) {
	const most = 3
	for _, p := range s.pairs() {
		ends = append(ends, p.columns)
	}
	columns := s.candidates()
	for len(columns) > 2 && s.numbersRows(columns[0]) {
		columns = columns[1:]
	}
	sharing := s.sharingPairs(columns)
	if len(sharing) > 0 && (len(ends) == 0 || s.column(sharing[0][0]).content == texts && !slices.Contains(ends, sharing[0])) {
		strong := slices.DeleteFunc(slices.Clone(sharing), func(p [2]int) bool { return 3*s.overlap(p) < s.overlap(sharing[0]) })
		ends = slices.Insert(ends, 0, slices.MaxFunc(strong, func(a, b [2]int) int { return s.distinct(a) - s.distinct(b) }))
	}
	identifying := slices.DeleteFunc(slices.Clone(columns), func(i int) bool { return identifiedThing(s.headings[i].title) == "" })
	switch {
	case len(identifying) >= 2:
		columns, evident = identifying, true
	case s.width == 3 && s.mayBeTriples():
		columns, evident = []int{0, 2}, true
	case len(columns) < 2 && len(s.free()) == 2:
		columns = s.free()
	}
	if len(columns) >= 2 {
		leading := [2]int(columns)
		ends = slices.DeleteFunc(ends, func(p [2]int) bool { return 3*s.distinct(p) < s.distinct(leading) })
		evident = evident || len(ends) > 0
		if len(ends) == 0 || s.titled && min(ends[0][0], ends[0][1]) > leading[1] {
			ends = append(ends, leading)
		}
	}
	ends = slices.Compact(ends)
	return ends[:min(len(ends), most)], evident
}

// likelyID returns the first column with no repeats, or one that is called an id.
func (s *shape) likelyID() int {
	isKey := func(i int) bool { return s.mayBeIDs(i) && !s.column(i).repeats() }
	if id := s.headings.named(isID, idNames); id != none && (isKey(id) || id == 0 && s.Merges()) {
		return id
	}
	for _, i := range slices.Concat(s.candidates(), []int{0}) {
		if isKey(i) && (i <= 1 || len(s.column(i).cells) >= enoughRows && s.column(i).content == texts) {
			return i
		}
	}
	return none
}

// numbersRows reports whether a column looks like a row's number, key or time.
func (s *shape) numbersRows(column int) bool {
	p := s.column(column)
	return p.countsRows() || p.looksLikeTimes() || !p.repeats() && identifiedThing(s.headings[column].title) != ""
}

func (s *shape) mayBeMatrix() bool {
	namesRows := !s.column(0).repeats() || !s.mayBeIDs(0)
	return s.width > 2 && len(s.rows) > 1 && !s.typed && namesRows && holdsEntries(s.rows, 1)
}

func (s *shape) endFlags(pair [2]int) string {
	flags := "--source " + s.headings.flagValue(pair[0]) + " --target " + s.headings.flagValue(pair[1])
	if s.identifiesTwoThings(pair) && !s.namesLabels() && s.Label == "" {
		flags += " " + s.labelFlags(pair)
	}
	return flags
}

// identifiesTwoThings recognises the likes of userId and movieId.
func (s *shape) identifiesTwoThings(pair [2]int) bool {
	titles := []string{s.headings[pair[0]].title, s.headings[pair[1]].title}
	isThing := func(title string) bool { return identifiedThing(title) != "" || simplify(title) == "id" }
	return isThing(titles[0]) && isThing(titles[1]) && len(findPairs(titles)) == 0 && !namesBothEnds(titles)
}

func (s *shape) labelFlags(pair [2]int) string {
	labels := [2]string{"Left", "Right"}
	for end, column := range pair {
		label := ""
		for _, word := range words(s.headings[column].title) {
			letters := []rune(word)
			if word != "id" {
				label += string(unicode.ToUpper(letters[0])) + string(letters[1:])
			}
		}
		if hasLetter(label) && label != labels[0] {
			labels[end] = label
		}
	}
	return fmt.Sprintf("--source-label %s --target-label %s", labels[0], labels[1])
}

var plainText = regexp.MustCompile(`^[\pL\pN_][\pL\pN_. -]*$`)

// isPlainTitle reports whether a title is short, and no shell would read it as anything but text inside double quotes.
// The length is not in the pattern, which would then take milliseconds to compile at every start.
func isPlainTitle(title string) bool {
	const longest = 60
	return utf8.RuneCountInString(title) <= longest && plainText.MatchString(title)
}

// flagValue names a column in a flag that can be pasted: by its title if that is plain and its own, or else by number.
func (hs headings) flagValue(column int) string {
	title := hs[column].title
	switch {
	case !isPlainTitle(title) || slices.Index(hs.titles(), title) != column:
		return strconv.Itoa(column + 1)
	case strings.Contains(title, " "):
		return `"` + title + `"`
	}
	return title
}

// columnsFlag spells --columns for a table as it is, but for the name of one column.
func (hs headings) columnsFlag(column int, name string) string {
	names := make([]string, max(len(hs), column+1))
	for i := range names {
		switch {
		case i == column:
			names[i] = plainName(name, i)
		case i < len(hs) && hs[i].role == isIgnored:
			names[i] = "-"
		case i < len(hs) && hs[i].role != isProperty:
			names[i] = hs[i].role.String()
		case i < len(hs):
			names[i] = plainName(hs[i].name, i)
		default:
			names[i] = plainName("", i)
		}
	}
	return "--columns " + strings.Join(names, ",")
}

func plainName(name string, column int) string {
	if !isPlainTitle(name) {
		return "column" + strconv.Itoa(column+1)
	}
	return strings.ReplaceAll(name, " ", "_")
}

// preview lays out the top of a table under the numbers of its columns.
func preview(titles []string, rows [][]string) []string {
	const shownRows, shownColumns, shownWidth = 3, 16, 28
	rows = rows[:min(len(rows), shownRows)]
	if titles != nil {
		rows = slices.Concat([][]string{titles}, rows)
	}
	width := 0
	for _, row := range rows {
		width = max(width, len(row))
	}
	lines := make([]string, 1+len(rows))
	for column := range min(width, shownColumns) {
		cells, widest := []string{"[" + strconv.Itoa(column+1) + "]"}, 0
		for _, row := range rows {
			cell := ""
			if column < len(row) {
				cell = runewidth.Truncate(diag.Printable(row[column]), shownWidth, "...")
			}
			cells = append(cells, cell)
		}
		for _, cell := range cells {
			widest = max(widest, runewidth.StringWidth(cell))
		}
		for i, cell := range cells {
			lines[i] += runewidth.FillRight(cell, widest+2)
		}
	}
	if width > shownColumns {
		lines[0] += fmt.Sprintf("and %d more", width-shownColumns)
	}
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " ")
	}
	return lines
}
