package browser

import (
	"testing"

	"github.com/chromedp/chromedp/kb"
)

func TestASharedDatabaseIsExploredWhileItIsWritten(t *testing.T) {
	g := ring(t, 4)
	g.By = nil
	g.run(`CALL louvain.write('live', {live: true})`, nil)
	b := open(t, g.serve(), desktop)
	own := g.value(`MATCH (n {id: 7}) RETURN n.live`)

	writer := must(g.Begin(t.Context()))
	must(writer.Exec(t.Context(), `MATCH (n {id: 7}) SET n.card = '4111' CREATE (n)-[:EDGE]->(:Account {id: 99, name: 'new'})`, nil))
	b.search("node 7" + kb.Enter)
	b.expect(`[fact("Neighbours"), $("panel").textContent.includes("4111"), $("refresh").hidden]`, "5,false,true")
	check(writer.Commit())

	b.click(`rowIn("Communities", "Community ` + own + `")`)
	b.expect(`[fact("Members"), $("refresh").hidden]`, "6,false")
	b.follow(`$("refresh")`)
	b.expect(`fact("Members")`, g.value(`MATCH (n {live: `+own+`}) RETURN count(*)`))
	b.click(`rowIn("Members", "node 7")`)
	b.expect(`[fact("Neighbours"), fact("card")]`, "6,4111")

	b.press(kb.Escape)
	b.follow(`all("#panel a")[0]`)
	b.expectPart(`document.querySelector("svg").textContent`, "Community "+own+" of “live”")
}
