package table

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/cgdb/cgdb/internal/graphio/literal"
	"github.com/cgdb/cgdb/internal/graphio/timetext"
)

// topRows is how many rows a table's shape is judged by.
const topRows = 2000

// content is what most of a column's cells are.
type content uint8

const (
	nothing content = iota
	texts
	wholeNumbers
	fractions // numbers, of which some are not whole
	times
	otherFacts // booleans and lists
	contentCount
)

// profile is what the first rows hold in one column.
type profile struct {
	content content
	cells   []string        // those that have a value, with whole numbers spelt plainly
	values  map[string]bool // the distinct ones
}

// timePattern is the look of a time, which also fits those that are not read as one, such as 9:30 or one in the zone CST.
var timePattern = regexp.MustCompile(
	`^(\d{4}[-/]\d\d?[-/]\d\d?|\d\d?[-./]\d\d?[-./]\d{4}|\d\d?/\d\d?/\d\d)([ T]\d.*)?$|^\d\d?:\d\d(:\d\d(\.\d+)?)?( [AP]M)?$`)

func contentOf(cell string) content {
	switch readings := classify(cell, true); {
	case readings&asInteger != 0 || literal.AllDigits(cell):
		return wholeNumbers
	case readings&numberReadings != 0 && strings.ContainsAny(cell, "0123456789"):
		return fractions
	case readings&(asBool|asList) != 0:
		return otherFacts
	case cell[0] <= '9' && timePattern.MatchString(cell), timetext.Calendar{}.Classify(cell) != 0:
		return times
	}
	return texts
}

func profileOf(rows [][]string, column int) *profile {
	p := &profile{values: map[string]bool{}}
	var counts [contentCount]int
	for _, row := range rows {
		if column >= len(row) || row[column] == "" || isPlaceholder(row[column]) {
			continue
		}
		cell := row[column]
		if whole, isWhole := wholeSpelling(cell); isWhole {
			cell = whole
		}
		p.cells, p.values[cell] = append(p.cells, cell), true
		counts[contentOf(cell)]++
	}
	if counts[fractions] > 0 {
		counts[fractions], counts[wholeNumbers] = counts[fractions]+counts[wholeNumbers], 0
	}
	p.content = content(slices.Index(counts[:], slices.Max(counts[:])))
	return p
}

func (p *profile) isNumeric() bool { return p.content == wholeNumbers || p.content == fractions }

func (p *profile) repeats() bool { return len(p.values) < len(p.cells) }

// mayBeIDs rules out measurements, times, and the noughts and ones that say yes or no.
func (p *profile) mayBeIDs() bool {
	binary := p.repeats() && !slices.ContainsFunc(p.cells, func(cell string) bool { return cell != "0" && cell != "1" })
	return p.content == texts || p.content == wholeNumbers && !binary
}

// areCodes reports whether nearly all the values are numbers, or such as acct-17 and ann@example.org, and not words.
func (p *profile) areCodes() bool {
	codes := 0
	for _, cell := range p.cells {
		if isCode(cell) {
			codes++
		}
	}
	return nearlyAll(codes, len(p.cells))
}

func isCode(cell string) bool { return strings.ContainsAny(cell, "0123456789@") }

// nearlyAll allows one odd case in twenty, so that a bad row does not change how a table is read.
func nearlyAll(some, all int) bool { return some > 0 && (all-some)*20 <= some }

// countsRows reports whether each cell is one more than the one above.
func (p *profile) countsRows() bool {
	if p.content != wholeNumbers {
		return false
	}
	first, _ := strconv.Atoi(p.cells[0])
	for i, cell := range p.cells {
		if cell != strconv.Itoa(first+i) {
			return false
		}
	}
	return true
}

func (p *profile) looksLikeTimes() bool {
	count := 0
	for _, cell := range p.cells {
		if looksLikeTime(literal.ParseNumber(cell).Float()) {
			count++
		}
	}
	return nearlyAll(count, len(p.cells))
}

// looksLikeTime reports whether a number could be a Unix time since 1973, in seconds or finer, or a date written as
// 20240131, perhaps with a time of day.
func looksLikeTime(f float64) bool {
	if f < 19000101 {
		return false
	}
	day, month := int(f)%100, int(f)/100%100
	return f < 21000000 && day >= 1 && day <= 31 && month >= 1 && month <= 12 || f >= 1.9e13 && f < 2.1e13 ||
		slices.ContainsFunc([]float64{1, 1e3, 1e6, 1e9}, func(scale float64) bool { return f >= 1e8*scale && f < 5e9*scale })
}

// overlap is the share of two columns' distinct values that both have (Jaccard's index).
func overlap(a, b *profile) float64 {
	shared := 0
	for cell := range a.values {
		if b.values[cell] {
			shared++
		}
	}
	return jaccard(shared, len(a.values), len(b.values))
}

func jaccard(shared, a, b int) float64 { return float64(shared) / float64(max(a+b-shared, 1)) }

// leastOverlap is more than two unrelated columns of names have by accident.
const leastOverlap = 0.05

// top is the first rows of a table, below its header.
type top struct {
	rows     [][]string
	width    int  // the usual number of cells in a row
	titled   bool // whether a header or --columns names the columns
	profiles map[int]*profile
}

// column returns a column's profile, which is made when it is first wanted.
func (t *top) column(i int) *profile {
	if t.profiles[i] == nil {
		if t.profiles == nil {
			t.profiles = map[int]*profile{}
		}
		t.profiles[i] = profileOf(t.rows, i)
	}
	return t.profiles[i]
}

func (t *top) overlap(pair [2]int) float64 { return overlap(t.column(pair[0]), t.column(pair[1])) }

// distinct counts the values of whichever of two columns has fewer.
func (t *top) distinct(pair [2]int) int {
	return min(len(t.column(pair[0]).values), len(t.column(pair[1]).values))
}

// sharingPairs lists the pairs of some columns that have values in common, those with the most first.
func (t *top) sharingPairs(columns []int) (pairs [][2]int) {
	const mostCompared = 20
	columns, overlaps := columns[:min(len(columns), mostCompared)], map[[2]int]float64{}
	for i, a := range columns {
		for _, b := range columns[i+1:] {
			pair := [2]int{a, b}
			overlaps[pair] = t.overlap(pair)
			if overlaps[pair] >= leastOverlap {
				pairs = append(pairs, pair)
			}
		}
	}
	slices.SortStableFunc(pairs, func(a, b [2]int) int { return cmp.Compare(overlaps[b], overlaps[a]) })
	return pairs
}

// sharesMost reports whether a pair has more values in common than any other two of some columns.
func (t *top) sharesMost(pair [2]int, columns []int) bool {
	pairs := t.sharingPairs(columns)
	return len(pairs) > 0 && pairs[0] == pair && (len(pairs) == 1 || t.overlap(pairs[1]) < t.overlap(pair))
}

// isRagged reports whether the rows are of many lengths with no gaps, as the lists of nodes' neighbours are.
func (t *top) isRagged() bool {
	lengths := map[int]bool{}
	for _, row := range t.rows {
		if slices.Contains(row, "") {
			return false
		}
		lengths[len(row)] = true
	}
	return len(lengths) > 2
}
