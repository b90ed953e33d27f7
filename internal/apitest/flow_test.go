package apitest

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/cgdb/cgdb"
)

// openDrifting has a window that moves over groups which drift apart and together, while some nodes are deleted.
func openDrifting(t *testing.T, algorithm string, nodes, days int) folderDB {
	f, random := newFolderDB(t, nil), rand.New(rand.NewPCG(11, 12))
	var rows strings.Builder
	for day := range days + 1 {
		width := 5 + 5*(day/2%3)
		for range 2 * nodes {
			a := random.IntN(nodes)
			fmt.Fprintf(&rows, "%d,%d,2024-03-%02d\n", a, min(a/width*width+random.IntN(width), nodes-1), day+1)
		}
	}
	_, err := importText(t, f.DB, cgdb.ImportOptions{}, "source,target,on\n"+rows.String())
	f.check(err)
	run(t, f.DB, "CALL "+algorithm+".write('c', {window: {property: 'on', from: date('2024-03-01'), to: date('2024-03-02')}})")
	for day := 2; day <= days; day++ {
		run(t, f.DB, fmt.Sprintf("MATCH (n {id: %d}) DETACH DELETE n", random.IntN(nodes)))
		run(t, f.DB, fmt.Sprintf("CALL clustering.window('c', date('2024-03-%02d'), date('2024-03-%02d'))", day, day+1))
		run(t, f.DB, "CALL recluster('c')")
	}
	return f
}

// mark is a band or a ribbon of a flow.
type mark struct {
	Class   string `xml:"class,attr"`
	Threads string `xml:"data-threads,attr"`
	Title   string `xml:"title"`
}

func (f folderDB) marks(o cgdb.DrawOptions) []mark {
	o.Kind, o.Format = "flow", "svg"
	var svg struct {
		Groups []mark `xml:"g"`
	}
	f.check(xml.Unmarshal([]byte(f.drawn(o)), &svg))
	return slices.DeleteFunc(svg.Groups, func(m mark) bool { return m.Class == "" })
}

// numbers returns those that a pattern's groups match, or nil.
func numbers(pattern, text string) (found []int) {
	for i, group := range regexp.MustCompile(pattern).FindStringSubmatch(text) {
		if n, _ := strconv.Atoi(group); i > 0 {
			found = append(found, n)
		}
	}
	return found
}

// membersAt returns, by community.at, the nodes of each community in each version.
func (f folderDB) membersAt(versions int) (members []map[int][]int) {
	members = make([]map[int][]int, versions+1)
	for version := 1; version <= versions; version++ {
		members[version] = map[int][]int{}
		for _, row := range f.sortedRows(fmt.Sprintf("CALL community.at('c', {version: %d}) YIELD nodeId, community UNWIND community AS id RETURN id, nodeId", version)) {
			pair := numbers(`(\d+) (\d+)`, row)
			members[version][pair[0]] = append(members[version][pair[0]], pair[1])
		}
	}
	return members
}

func without(nodes, others []int) []int {
	return slices.DeleteFunc(slices.Clone(nodes), func(node int) bool { return slices.Contains(others, node) })
}

func shared(a, b []int) int { return len(a) - len(without(a, b)) }

func TestAFlowsCountsAreThoseOfCommunityAt(t *testing.T) {
	for _, c := range []struct {
		algorithm   string
		nodes, days int
		options     cgdb.DrawOptions
		whole       bool // every community of the versions is drawn
	}{
		{"louvain", 45, 6, cgdb.DrawOptions{}, true},
		{"kclique", 40, 6, cgdb.DrawOptions{}, true},
		{"louvain", 45, 7, cgdb.DrawOptions{Versions: "2,4-5"}, true},
		{"louvain", 150, 20, cgdb.DrawOptions{}, false},
		{"louvain", 150, 6, cgdb.DrawOptions{Community: "3"}, false},
	} {
		f := openDrifting(t, c.algorithm, c.nodes, c.days)
		members, bands, moved := f.membersAt(c.days), map[int]int{}, map[[2]int]int{}
		for _, m := range f.marks(c.options) {
			ids := numbers(`(\d+) ?(\d*)`, m.Threads)
			if n := numbers(`(\d+) members? stayed from version (\d+) to (\d+)`, m.Title); n != nil {
				equal(t, n[0], shared(members[n[1]][ids[0]], members[n[2]][ids[0]]))
			} else if n := numbers(`(\d+) members? moved from version (\d+) to (\d+)`, m.Title); n != nil {
				before, after := members[n[1]], members[n[2]]
				equal(t, n[0], shared(without(before[ids[0]], after[ids[0]]), without(after[ids[1]], before[ids[1]])))
				moved[[2]int{n[1], n[2]}]++
			} else {
				n := numbers(`(\d+) members? in version (\d+)\nFrom 2024-03-(\d+) `, m.Title)
				now := members[n[1]][ids[0]]
				equal(t, n, []int{len(now), n[1], n[1]})
				bands[n[1]]++
				if n := numbers(`(\d+) joined and (\d+) left since version (\d+)`, m.Title); n != nil {
					equal(t, n[:2], []int{len(without(now, members[n[2]][ids[0]])), len(without(members[n[2]][ids[0]], now))})
				}
			}
		}
		if len(moved) == 0 || len(bands) > 16 || c.options.Versions != "" && len(bands) != 3 || c.days > 16 && bands[1]*bands[c.days] == 0 {
			t.Errorf("%+v: the bands are %v, and the moves %v", c, bands, moved)
		}
		for version, count := range bands {
			if c.whole && count != len(members[version]) {
				t.Errorf("%+v: version %d has %d bands, and %d communities", c, version, count, len(members[version]))
			}
		}
		for step, count := range moved {
			for from, before := range members[step[0]] {
				for to, after := range members[step[1]] {
					count -= min(shared(without(before, members[step[1]][from]), without(after, members[step[0]][to])), 1)
				}
			}
			if c.whole && count != 0 {
				t.Errorf("%+v: the step %v has %d ribbons too many", c, step, count)
			}
		}
	}
}

func TestAFlowTellsTheEventsOfCommunityEvents(t *testing.T) {
	f := openDrifting(t, "louvain", 45, 8)
	titles := map[string]string{}
	for _, m := range f.marks(cgdb.DrawOptions{}) {
		if n := numbers(`members? in version (\d+)`, m.Title); n != nil {
			titles[fmt.Sprint(m.Threads, "@", n[0])] = m.Title
		}
	}
	for event, words := range map[string][2]string{"merge": {`Took in [\d, ]*\b%d\b`, "Merged into %d"}, "split": {`Split off [\d, ]*\b%d\b`, "Split from %d"}} {
		rows := f.sortedRows("CALL community.events('c') YIELD event, version, community, others, joined, left WHERE event = '" + event +
			"' UNWIND others AS other RETURN version, community, other, joined, left")
		if len(rows) == 0 {
			t.Errorf("there is no %s", event)
		}
		for _, row := range rows {
			n := numbers(`(\d+) (\d+) (\d+) (\d+) (\d+)`, row)
			title := func(id int) string {
				return cmp.Or(titles[fmt.Sprint(id, "@", n[0])], titles[fmt.Sprint(id, "@", n[0]-1)])
			}
			for pattern, id := range map[string]int{
				fmt.Sprintf(words[0]+`[\d, ]* in version %d`, n[2], n[0]): n[1], fmt.Sprintf(words[1]+" in version %d", n[1], n[0]): n[2],
				fmt.Sprintf("\n%d joined and %d left", n[3], n[4]): n[1],
			} {
				if !regexp.MustCompile(pattern).MatchString(title(id)) {
					t.Errorf("%s %s: %q lacks %s", event, row, title(id), pattern)
				}
			}
		}
	}
}

func TestAFlowFollowsACommunityByNameOrAfterItsEnd(t *testing.T) {
	f := newFolderDB(t, nil)
	run(t, f.DB, "CREATE ({id: 1})-[:E]->({id: 2})-[:E]->({id: 3}), ({id: 4})-[:E]->({id: 5}), ({id: 6})")
	run(t, f.DB, "CALL components.write('c', {live: true, history: 4})")
	for _, change := range []string{"CREATE ({id: 7})", "MATCH (a {id: 3}), (b {id: 4}) CREATE (a)-[:E]->(b)", "CREATE ({id: 8})", "CREATE ({id: 9})"} {
		run(t, f.DB, change)
	}
	run(t, f.DB, "CALL community.set('c', 0, {name: 'The big one'})")
	bands := func(community string) (found []string) {
		for _, m := range f.marks(cgdb.DrawOptions{Community: community}) {
			if n := numbers(`members? in version (\d+)`, m.Title); n != nil {
				found = append(found, fmt.Sprint(m.Threads, "@", n[0]))
			}
		}
		return slices.Sorted(slices.Values(found))
	}
	equal(t, bands("The big one"), []string{"0@2", "0@3", "0@4", "0@5", "1@2"})
	equal(t, bands("1"), []string{"0@2", "0@3", "1@2"})
	if svg := f.drawn(cgdb.DrawOptions{Kind: "flow", Format: "svg"}); !strings.Contains(svg, ">The big one</text>") {
		t.Errorf("the name is not in %s", svg)
	}
	for want, o := range map[string]cgdb.DrawOptions{
		"has no community 77":          {Community: "77"},
		"has no community Nobody":      {Community: "Nobody"},
		"in the versions from 4 to 5":  {Community: "1", Versions: "4-"},
		"the oldest kept is version 2": {Versions: "1-3"},
		"its latest is version 5":      {Versions: "9-"},
		"in increasing order":          {Versions: "3,2"},
		"no clustering named id":       {By: []string{"id"}},
		"no option of a view":          {ViewOptions: cgdb.ViewOptions{MaxDegree: 3}},
	} {
		o.Kind, o.Format, o.Stdout = "flow", "svg", io.Discard
		_, err := f.Draw(t.Context(), "-", o)
		says(t, err, want)
	}
}
