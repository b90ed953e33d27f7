package browser

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
)

func TestNodePanel(t *testing.T) {
	g := ring(t, 4)
	g.run(`MATCH (n {id: 6}) SET n.city = 'Oslo'`, nil)
	g.run(`MATCH ({id: 6})-[r]-({id: 9}) SET r.weight = 2.5`, nil)
	b := open(t, g.file(), desktop)
	b.click(`node("node 6")`)
	b.expect(`fact("city")`, "undefined")
	b.expectPart(`$("panel").textContent`, "--properties")

	g.Properties = []string{"city"}
	g.fromBoth(func(t *testing.T, address string) {
		b := open(t, address, desktop)
		b.click(`node("node 6")`)
		b.expect(`[fact("city"), fact("Neighbours")]`, "Oslo,"+g.value(`MATCH ({id: 6})--(m) RETURN count(m)`))
		b.expect(`namesIn("Communities")`, "Community c1")
		b.expect(`namesIn("Neighbours").sort()`, "node 10,node 11,node 5,node 7,node 8,node 9")
		b.expect(`[namesIn("Neighbours")[0], all(".figure", listed("Neighbours")[0])[0].textContent]`, "node 9,weight 2.5")
		b.expectPart(`rowIn("Neighbours", "node 5").textContent`, "Community c0")
		b.expect(`litNodes()`, "7")
		b.click(`rowIn("Neighbours", "node 5")`)
		b.expect(`panelTitle()`, "node 5")
	})
}

func TestCommunityPanel(t *testing.T) {
	g := stars(t)
	g.fromBoth(func(t *testing.T, address string) {
		b := open(t, address, desktop)
		b.expect(`[shown().inView.length, colourAt(disc("c0")) === colourOf("c0")]`, "0,true")
		b.click(`disc("c0")`)
		b.expect(`fact("Members")`, g.value(`MATCH (n {team: 'c0'}) RETURN count(n)`)+", of which 120 drawn")
		b.expect(`fact("Edges")`, g.value(`MATCH ({team: 'c0'})-[r]->({team: 'c0'}) RETURN count(r)`)+" inside, "+
			g.value(`MATCH ({team: 'c0'})-[r]-(m) WHERE m.team <> 'c0' RETURN count(r)`)+" leading out")

		// None of these has c0 among its own strongest ties.
		b.expect(`listed("Ties").map((row) => all(".figure", row)[0].textContent)`, "6 edges,5 edges,4 edges,3 edges,2 edges,1 edge")
		b.expect(`shown().emphasis.ties.map(({to}) => shown().network.groups[to].label)`, "c6,c5,c4,c3,c2,c1")

		b.expect(`[namesIn("Members")[0], listed("Members").length]`, "node 0,10")
		b.click(`control("Show 100 more")`)
		b.expect(`focused() === namesIn("Members")[10]`, "true")
		b.click(`control("Show 40 more")`)
		b.expect(`[new Set(namesIn("Members")).size, all(".more").some((more) => more.checkVisibility())]`, "150,false")

		zoom := b.text(`zoomLevel()`)
		b.click(`node("node 3")`)
		b.expect(`[panelTitle(), zoomLevel(), shown().inView.length]`, "node 3,"+zoom+",120")
		b.click(`control("Community c0")`)
		b.click(`rowIn("Ties", "Community c4")`)
		b.expect(`panelTitle()`, "Community c4")
	})
}

// ringsOfAccounts has two rings of 200 accounts. Each account uses two of its ring's 50 devices, which only link them.
func ringsOfAccounts(t *testing.T) *graph {
	const size, devices = 250, 50
	var edges [][2]int
	for v := range 2 * size {
		if first := v - v%size; v >= first+devices {
			edges = append(edges, [2]int{v, first + v%devices}, [2]int{v, first + (v+1)%devices})
		}
	}
	g := newGraph(t, 2, size, edges)
	g.run(`MATCH (n) WHERE n.id % 250 < 50 REMOVE n:Account SET n:Device`, nil)
	g.run(`CALL components.write('ring', {memberLabels: 'Account'})`, nil)
	g.By = []string{"ring"}
	return g
}

func TestARingShowsTheDevicesThatLinkIt(t *testing.T) {
	g := ringsOfAccounts(t)
	g.fromBoth(func(t *testing.T, address string) {
		b := open(t, address, desktop)
		b.click(`rowIn("Communities", "Community 0")`)
		b.expect(`[fact("Members"), litNodes(), all("h3")[1].firstChild.data + all("h3 .count")[1].textContent]`, "200,250,Linked through 50")
		b.click(`listed("Linked through")[0]`)
		b.expect(`[fact("Label"), namesIn("Communities"), all("nav bdi")[0].textContent]`, "Device,Community 0,Community 0")
	})

	g.MaxNodes = 100 // so a disc has room for only some
	b := open(t, g.file(), desktop)
	b.click(`disc("0")`)
	b.expect(`[fact("Members"), litNodes(), shown().inView.filter((i) => shown().network.neighboursOf(i).length === 0).length]`,
		"200, of which 90 drawn,120,0")
}

func TestLegendSortsByConductance(t *testing.T) {
	g := ring(t, 4)
	g.run(`MATCH ({team: 'c2'})-[r]-(m) WHERE m.team <> 'c2' DELETE r`, nil)
	b := open(t, g.file(), desktop)
	b.click(`control("largest first")`)
	b.expect(`namesIn("Communities")`, "Community c2,Community c1,Community c3,Community c0")
}

func TestOverlappingCommunities(t *testing.T) {
	g := ring(t, 4)
	g.By = []string{"circles"}
	b := open(t, g.file(), desktop)
	b.expect(`[-0.5, 0.5].map((side) => colourAt(node("node 6"), side)).sort()`, b.text(`["o0", "o1"].map(colourOf).sort()`))
	b.click(`node("node 6")`)
	b.expect(`namesIn("Communities").sort()`, "Community o0,Community o1")
	b.click(`rowIn("Communities", "Community o0")`)
	b.expect(`litNodes()`, "7")
	b.expectPart(`rowIn("Ties", "Community o1").textContent`, "1 in both")

	g.MaxNodes = 5
	b = open(t, g.file(), desktop)
	for _, label := range []string{"o0", "o1"} { // each of the discs has the node that they share
		b.click(`control("Show all")`)
		b.click(`disc("` + label + `")`)
		b.click(`node("node 6")`)
		b.expect(`[panelTitle(), all("nav bdi")[0].textContent, shown().inView.length]`, "node 6,Community "+label+",7")
	}
}

func TestHierarchy(t *testing.T) {
	g := ring(t, 60) // so many cliques that Louvain joins them in pairs, at its second level
	g.run(`CALL louvain.write('community')`, nil)
	g.run(`MATCH (n {id: 7}) CALL community.set('community', n.community, {name: 'Bakers of Évry', summary: 'They bake.'}) RETURN 1`, nil)
	size := g.value(`MATCH (n {id: 7}), (m) WHERE m.community = n.community RETURN count(m)`)
	g.By, g.Properties = []string{"community"}, []string{"summary"}
	g.fromBoth(func(t *testing.T, address string) {
		b := open(t, address, desktop)
		b.search("evry")
		b.click(`rowIn("Matches", "Bakers of Évry")`)
		b.expect(`[fact("Members"), litNodes(), fact("summary")]`, size+","+size+",They bake.")
		b.click(`listed("Parts")[0]`)
		b.expect(`[fact("Members"), litNodes(), all("nav button").map((step) => step.textContent)]`, "6,6,All,Bakers of Évry")
		b.click(`control("Bakers of Évry")`)
		b.expect(`panelTitle()`, "Bakers of Évry")
	})
}

func TestSearchNeverGuesses(t *testing.T) {
	g := ring(t, 4)
	g.rename(1, "123440")
	g.rename(2, "777")
	g.rename(3, "7770")
	g.rename(4, "twin")
	g.rename(5, "Twin")
	g.fromBoth(func(t *testing.T, address string) {
		b := open(t, address, desktop)
		b.search("1234" + kb.Enter)
		b.expect(`[panelTitle(), $("verdict").textContent, namesIn("Matches")]`, "Legend,Nothing is called exactly “1234”. 1 match.,123440")
		b.search("twin" + kb.Enter)
		b.expect(`[panelTitle(), $("verdict").textContent]`, "Legend,2 are called “twin”. 2 matches.")
		b.search("nobody" + kb.Enter)
		b.expect(`$("verdict").textContent`, "No node or community matches “nobody”.")
		b.search("777" + kb.Enter)
		b.expect(`panelTitle()`, "777")
		b.search("19" + kb.Enter) // an id
		b.expect(`panelTitle()`, "node 19")
		b.search("Community c2" + kb.Enter) // as the page calls it
		b.expect(`panelTitle()`, "Community c2")
	})
}

func TestSearchCountsAllNamesakes(t *testing.T) {
	g := ring(t, 5)
	g.run(`MATCH (n) SET n.name = 'Smith'`, nil)
	g.fromBoth(func(t *testing.T, address string) {
		b := open(t, address, desktop)
		b.search("smith")
		b.expect(`$("verdict").textContent`, "30 are called “smith”. 30 matches, of which these are the best 20.")
	})
}

func TestLeftOutIsNotAbsent(t *testing.T) {
	g := stars(t)
	b := open(t, g.file(), desktop)
	b.search("node 449")
	b.expectPart(`listed("Matches")[0].textContent`, "not drawn")
	b.press(kb.Enter)
	b.expectPart(`$("panel").textContent`, "is in the graph, but the picture leaves it out")
	b.expect(`namesIn("Communities")`, "Community c2")

	g.Community = "c1"
	b = open(t, g.file(), desktop)
	b.search("node 449")
	if verdict := b.text(`$("verdict").textContent`); !strings.Contains(verdict, "in this file") || !strings.Contains(verdict, "leaves out 1,400 nodes") {
		t.Errorf("the search says %q", verdict)
	}
}
