package browser

import (
	"testing"

	"github.com/chromedp/chromedp/kb"
)

func TestServerDrawsWhatTheWholeLeavesOut(t *testing.T) {
	b := open(t, stars(t).serve(), desktop)
	b.search("node 449" + kb.Enter)
	b.expect(`[panelTitle(), shown().network.nodes.map(({name}) => name)]`, "node 449,node 449,node 300")
	b.click(`node("node 300")`)
	b.click(`control("Draw its surroundings")`)
	b.expect(`shown().network.nodes.length`, "150")
	b.click(`rowIn("Communities", "Community c2")`)
	b.click(`rowIn("Ties", "Community c7")`) // which is not in this picture
	b.expect(`[panelTitle(), shown().network.coarse]`, "Community c7,true")
	b.click(`control("Draw it alone")`)
	b.reload()
	b.expect(`[fact("Members"), litNodes()]`, "150,150")
	b.click(`control("Show all")`)
	b.expect(`shown().network.groups.length`, "10")

	b = open(t, b.text(`location.href.split("#")[0]`)+"#only=gone", desktop)
	b.expect(`[shown().network.groups.length, said]`, "10,Community gone is not in the database.")
}

func TestServerChangesToAClusteringThatLacksTheNode(t *testing.T) {
	g := ring(t, 4)
	g.run(`MATCH (n) WHERE n.id < 12 SET n:Old`, nil)
	g.run(`CALL louvain.write('old', {nodeLabels: 'Old'})`, nil)
	g.By = []string{"team", "old"}
	b := open(t, g.serve(), desktop)
	b.click(`node("node 20")`)
	b.click(`$("keep")`)
	b.chooseNextClustering()
	b.expect(`[$("clustering").value, $("keep").checked, panelTitle(), litNodes(), said]`, "old,false,Legend,12,")
}

func TestServerGivesLongListsInParts(t *testing.T) {
	var edges [][2]int
	for v := 1; v < 1050; v++ {
		edges = append(edges, [2]int{0, v})
	}
	g := newGraph(t, 2, 525, edges)
	g.MaxNodes = 100
	b := open(t, g.serve(), desktop)
	b.search("node 0" + kb.Enter)
	for range 11 {
		b.click(`all(".more").at(-1)`)
	}
	b.expect(`new Set(namesIn("Neighbours")).size`, "1049")
}

func TestServerSaysWhenTheDatabaseChanges(t *testing.T) {
	g := ring(t, 4)
	b := open(t, g.serve(), desktop)
	b.expect(`$("refresh").hidden`, "true")
	g.run(`MATCH (n {id: 7}) CREATE (n)-[:EDGE]->(:Account {id: 99, team: 'c1'})`, nil)
	b.click(`rowIn("Communities", "Community c1")`)
	b.expect(`[fact("Members"), $("refresh").hidden]`, "6,false")
	b.follow(`$("refresh")`)
	b.expect(`[fact("Members"), $("refresh").hidden]`, "7,true")
}

func TestServerThatHasStopped(t *testing.T) {
	s := ring(t, 4).startServer()
	b := open(t, s.URL(), desktop)
	check(s.Close())
	b.chooseNextClustering()
	b.expectPart(`said`, "The server does not answer.")
	b.expect(`[$("clustering").value, shown().network.scene.property]`, "team,team")
}
