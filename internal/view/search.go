package view

import (
	"cmp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

const mostNodesFound, mostCommunitiesFound = 20, 8

const communityTitle = "community "

// Found is the best matches of a text. Those that match it whole come first, and are counted apart.
type Found struct {
	Nodes            []uint32 `json:"nodes"`
	NodeCount        int      `json:"nodeCount"`
	ExactNodes       int      `json:"exactNodes"`
	Communities      []brief  `json:"communities"`
	CommunityCount   int      `json:"communityCount"`
	ExactCommunities int      `json:"exactCommunities"`
	Unsearched       int      `json:"unsearched"` // nodes; only a file has any
}

// Search looks for a text in the names and ids of all nodes and communities, whatever their case and accents.
// A community of another level than the labels' is found by its name, or by the whole of its label.
func (a *Atlas) Search(text string) *Found {
	wanted := fold(strings.TrimSpace(text))
	nodes, communities := newMatches(wanted, mostNodesFound), newMatches(wanted, mostCommunitiesFound)
	found := &Found{}
	if wanted == "" {
		return found
	}
	d := a.directory.searchable()
	for v := range uint32(d.names.len()) {
		var id string
		if d.ids != nil {
			id = d.ids.at(v)
		}
		nodes.try(int(v), d.names.at(v), id)
	}
	title := "" // goes before a label, as on the page, if the text has it too
	if strings.HasPrefix(wanted, communityTitle) {
		title = communityTitle
	}
	for community := range a.communities {
		if label, name := a.names(community); a.branch(community) == nil || name != "" || strings.EqualFold(title+label, wanted) {
			communities.try(community, title+fold(label), fold(name))
		}
	}
	for _, m := range nodes.sorted() {
		found.Nodes = append(found.Nodes, a.subject.key(uint32(m.item)))
	}
	for _, m := range communities.sorted() {
		found.Communities = append(found.Communities, a.brief(m.item))
	}
	found.NodeCount, found.ExactNodes = nodes.count, nodes.whole
	found.CommunityCount, found.ExactCommunities = communities.count, communities.whole
	return found
}

func (d *directory) searchable() *directory {
	folded := func(t *texts) texts {
		if fold(t.all) == t.all { // as numbers are
			return *t
		}
		return gather(t.len(), func(i uint32) string { return fold(t.at(i)) })
	}
	if d.folded == nil {
		d.folded = &directory{names: folded(&d.names)}
		if d.ids != nil {
			d.folded.ids = new(folded(d.ids))
		}
	}
	return d.folded
}

// fold takes away case and accents, as the page's script does for a file.
func fold(text string) string {
	return strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII && unicode.IsMark(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFD.String(text))
}

// How a text may hold what is wanted, from the best way to none.
const (
	asWhole = iota
	atStart
	further
	nowhere
)

type match struct{ how, length, item int }

func better(a, b match) int { return cmp.Or(a.how-b.how, a.length-b.length, a.item-b.item) }

// matches counts the items that match, and keeps the best.
type matches struct {
	best[match]
	wanted       string
	count, whole int
}

func newMatches(wanted string, most int) *matches {
	return &matches{best: best[match]{most: most, order: better}, wanted: wanted}
}

// try takes an item by the better of its two texts.
func (m *matches) try(item int, text, other string) {
	found := match{m.how(text), len(text), item}
	if second := (match{m.how(other), len(other), item}); second.how != nowhere && better(second, found) < 0 {
		found = second
	}
	if found.how == nowhere {
		return
	}
	m.count++
	if found.how == asWhole {
		m.whole++
	}
	m.offer(found)
}

func (m *matches) how(text string) int {
	switch at := strings.Index(text, m.wanted); {
	case at < 0:
		return nowhere
	case at > 0:
		return further
	case len(text) > len(m.wanted):
		return atStart
	}
	return asWhole
}
