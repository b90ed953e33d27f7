package picture

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cgdb/cgdb/exec/community/stored"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/internal/view"
)

// span is the versions from first to last. An end that was left open is 0, or openEnd.
type span struct{ first, last int64 }

const openEnd = math.MaxInt64

// versionSet is spans in increasing order, none of them empty.
type versionSet []span

// parseVersions reads a list such as 1,5,10-20,90-. No text is all versions.
func parseVersions(text string) (set versionSet, err error) {
	for part := range strings.SplitSeq(cmp.Or(text, "-"), ",") {
		end := func(text string, open int64) int64 {
			if strings.TrimSpace(text) == "" {
				return open
			}
			if n, err := strconv.ParseInt(strings.TrimSpace(text), 10, 64); err == nil && n > 0 {
				return n
			}
			return -1
		}
		first, last, isRange := strings.Cut(part, "-")
		s := span{end(first, 0), end(last, openEnd)}
		if !isRange {
			s.last = end(first, -1)
		}
		if s.first < 0 || s.last < s.first || set != nil && s.first <= set[len(set)-1].last {
			return nil, diag.BadOption("--versions must be numbers and ranges in increasing order, not %.80q", text).WithHint("for example, 10-40 or 1,5,20-")
		}
		set = append(set, s)
	}
	return set, nil
}

// wantedVersions closes the open ends of the option Versions, and refuses a version that is not kept.
func (d *drawing) wantedVersions(c *stored.Clustering) (versionSet, error) {
	set, err := parseVersions(d.Versions)
	for _, s := range set {
		for _, version := range []int64{s.first, s.last} {
			if version != 0 && version != openEnd {
				err = cmp.Or(err, c.RequireKept(version))
			}
		}
	}
	return set.within(span{c.Oldest(), c.Version}), err
}

func (set versionSet) within(bounds span) (inside versionSet) {
	for _, s := range set {
		if first, last := max(s.first, bounds.first), min(s.last, bounds.last); first <= last {
			inside = append(inside, span{first, last})
		}
	}
	return inside
}

func (set versionSet) count() (n int64) {
	for _, s := range set {
		n += s.last - s.first + 1
	}
	return n
}

// spread returns so many of the versions at most, evenly from the first to the last.
func (set versionSet) spread(most int64) (versions []int64) {
	total := set.count()
	steps := max(min(total, most)-1, 1)
	for i := range min(total, most) {
		skipped := (i*(total-1) + steps/2) / steps
		for _, s := range set {
			if skipped <= s.last-s.first {
				versions = append(versions, s.first+skipped)
				break
			}
			skipped -= s.last - s.first + 1
		}
	}
	return versions
}

// timeAxis dates the versions by their windows or, if they have none, by when they were made.
func timeAxis(c *stored.Clustering, versions []view.Version) []view.AxisRow {
	from, to, made := make([]string, len(versions)), make([]string, len(versions)), make([]string, len(versions))
	for i := range versions {
		record := c.Record(versions[i].Number)
		from[i], to[i] = spellBound(record.From), spellBound(record.To)
		if !record.Time().IsZero() {
			made[i] = record.Time().Format(time.RFC3339)
		}
		switch {
		case from[i] != "" && to[i] != "":
			versions[i].When = "From " + from[i] + " until " + to[i]
		case from[i] != "":
			versions[i].When = "From " + from[i]
		case to[i] != "":
			versions[i].When = "Until " + to[i]
		case made[i] != "":
			versions[i].When = "Made " + made[i]
		}
	}
	if rows := slices.Concat(axisRows("From", from), axisRows("Until", to)); rows != nil {
		return rows
	}
	return axisRows("Made (UTC)", made)
}

func spellBound(bound value.Value) string {
	if bound.IsNull() {
		return ""
	}
	return bound.Plain()
}

// axisRows writes the days of some times in ISO 8601, and under them as much of the clock as tells them apart.
// Other texts are written whole.
func axisRows(title string, texts []string) []view.AxisRow {
	if strings.Join(texts, "") == "" {
		return nil
	}
	distinct := func(texts []string) int { return len(slices.Compact(slices.Clone(texts))) }
	days, clocks, shown := make([]string, len(texts)), make([]string, len(texts)), make([]string, len(texts))
	for _, length := range []int{0, len("15:04"), len("15:04:05")} {
		for i, text := range texts {
			days[i], clocks[i], _ = strings.Cut(text, "T")
			clocks[i] = clocks[i][:min(length, strings.IndexAny(clocks[i]+"Z", "Z+-"))]
			shown[i] = days[i] + clocks[i]
		}
		if distinct(shown) == distinct(texts) {
			break
		}
	}
	if strings.Join(clocks, "") == "" {
		return []view.AxisRow{{Title: title, Texts: days}}
	}
	return []view.AxisRow{{Title: title, Texts: days}, {Texts: clocks}}
}
