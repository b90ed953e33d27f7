package proctest

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/storage"
)

// view is some view options, with their meaning worked out apart from the product.
type view struct {
	byNode, byRel, windowed, members, directed bool
	from, to                                   any // an int or nil
	aggregation                                string
	minWeight, maxDegree                       int
}

func randomView(random *rand.Rand) view {
	coin := func() bool { return random.IntN(2) == 0 }
	v := view{byNode: coin(), byRel: coin(), windowed: coin(), members: coin(), directed: random.IntN(4) == 0}
	v.aggregation = []string{"sum", "max", "min", "single"}[random.IntN(4)]
	if coin() && v.aggregation != "single" {
		v.minWeight = 2 + random.IntN(2)
	}
	if coin() {
		v.maxDegree = 3 + random.IntN(6)
	}
	v.moveWindow(random)
	return v
}

func (v *view) moveWindow(random *rand.Rand) {
	from := random.IntN(8)
	bounds := []any{from, from + random.IntN(20)}
	for i := range bounds {
		if random.IntN(6) == 0 {
			bounds[i] = nil
		}
	}
	v.from, v.to = bounds[0], bounds[1]
}

func (v view) options() config {
	options := config{"nodeLabels": "Node", "aggregation": v.aggregation, "directed": v.directed}
	set := func(given bool, name string, setting any) {
		if given {
			options[name] = setting
		}
	}
	set(v.byNode, "nodeFilter", "coalesce(n.age, 9) > 0")
	set(v.byRel, "relationshipFilter", "r.amount > 1")
	set(v.windowed, "window", config{"property": "at", "from": v.from, "to": v.to})
	set(v.members, "memberLabels", "Member")
	set(v.minWeight > 0, "minWeight", v.minWeight)
	set(v.maxDegree > 0, "maxDegree", v.maxDegree)
	return options
}

// copyOf returns a database whose plain graph is what the view shows, and the view's members.
func (v view) copyOf(db *database) (plain *database, members map[storage.NodeID]bool) {
	tx := must(db.store.Read())
	defer tx.Rollback()
	has := func(node storage.NodeID, name string) bool {
		label, known := tx.Label(name)
		return known && tx.HasLabel(node, label)
	}
	get := func(properties value.Value, name string) (number int, found bool) {
		stored, found := properties.Get(name)
		return int(stored.Float()), found
	}
	inside, members := map[storage.NodeID]bool{}, map[storage.NodeID]bool{}
	for _, node := range tx.AppendNodes(nil, 0, tx.NodeLimit(), nil) {
		age, found := get(tx.NodeProperties(node), "age")
		inside[node] = has(node, "Node") && (!v.byNode || !found || age > 0)
		members[node] = inside[node] && (!v.members || has(node, "Member"))
	}
	weights := map[[2]uint32]int{}
	for node := range inside {
		for _, r := range tx.AppendRels(nil, node, storage.Out, nil) {
			at, timed := get(tx.RelProperties(r.ID), "at")
			amount, _ := get(tx.RelProperties(r.ID), "amount")
			weight, _ := get(tx.RelProperties(r.ID), "weight")
			inWindow := timed && (v.from == nil || at >= v.from.(int)) && (v.to == nil || at < v.to.(int))
			if !inside[r.Source] || !inside[r.Target] || v.windowed && !inWindow || v.byRel && amount <= 1 {
				continue
			}
			pair := [2]uint32{r.Source, r.Target}
			if !v.directed {
				slices.Sort(pair[:])
			}
			weights[pair] = map[string]int{"sum": weights[pair] + weight, "max": max(weights[pair], weight), "min": min(cmp.Or(weights[pair], weight), cmp.Or(weight, weights[pair])), "single": 1}[v.aggregation]
		}
	}
	return open(db.t, fmt.Sprint(tx.NodeLimit()-1)+v.spell(weights)), members
}

// spell gives the words for the pairs that are heavy enough and have no hub.
func (v view) spell(weights map[[2]uint32]int) string {
	heavy, neighbors := [][2]uint32{}, map[uint32]map[uint32]bool{}
	for pair, weight := range weights {
		if pair[0] != pair[1] {
			weight += weights[[2]uint32{pair[1], pair[0]}]
		}
		if weight < v.minWeight {
			continue
		}
		heavy = append(heavy, pair)
		for i, node := range pair {
			if neighbors[node] == nil {
				neighbors[node] = map[uint32]bool{}
			}
			neighbors[node][pair[1-i]] = true
			delete(neighbors[node], node)
		}
	}
	var text strings.Builder
	for _, pair := range heavy {
		if v.maxDegree == 0 || max(len(neighbors[pair[0]]), len(neighbors[pair[1]])) <= v.maxDegree {
			fmt.Fprintf(&text, " %d-%d:%d", pair[0], pair[1], weights[pair])
		}
	}
	return text.String()
}

// stir makes random changes to all that a view reads.
func (db *database) stir(random *rand.Rand, changes int) {
	db.write(func(tx *storage.Tx) {
		setOne := func(r storage.Rel, name string, least, count int) {
			must(tx.SetRelProperty(r, tx.MakeKey(name), value.Int(int64(least+random.IntN(count)))))
		}
		toggle := func(node storage.NodeID, name string) {
			if !must(tx.AddLabel(node, tx.MakeLabel(name))) {
				must(tx.RemoveLabel(node, tx.MakeLabel(name)))
			}
		}
		for range changes {
			nodes := tx.AppendNodes(nil, 0, tx.NodeLimit(), nil)
			u, v := nodes[random.IntN(len(nodes))], nodes[random.IntN(1+random.IntN(len(nodes)))]
			rels := tx.AppendRels(nil, u, storage.Out, nil)
			switch kind := random.IntN(40); {
			case kind == 0 && len(nodes) > 15:
				db.remove(fmt.Sprint(u))
			case kind == 1:
				makeNode(tx, fmt.Sprint(tx.NodeLimit()))
			case kind == 2 && u%4 == 0:
				toggle(u, "Node")
			case kind < 7:
				toggle(u, "Member")
			case kind < 10:
				db.set("age", []any{nil, 0, 1, 2}[random.IntN(4)], u)
			case kind < 16 && len(rels) > 0:
				setOne(rels[random.IntN(len(rels))], []string{"weight", "at", "amount"}[kind%3], 1, 4)
			case kind == 16 && len(rels) > 0:
				must(tx.SetRelProperty(rels[0], tx.MakeKey("at"), value.Null))
			case kind < 23 && len(rels) > 0:
				db.check(tx.DeleteRel(rels[random.IntN(len(rels))]))
			default:
				r := must(tx.CreateRel(u, v, tx.MakeType([]string{"EDGE", "OTHER"}[kind%2])))
				setOne(r, "weight", 1, 3)
				setOne(r, "at", 0, 20)
				setOne(r, "amount", 0, 9)
			}
		}
	})
}

func TestUpdatesFollowAnyView(t *testing.T) {
	for seed := range uint64(60) {
		algorithm := []string{"components", "kclique", "components", "leiden", "louvain"}[seed%5]
		t.Run(fmt.Sprint(algorithm, seed), func(t *testing.T) {
			t.Parallel()
			followView(t, algorithm, seed)
		})
	}
}

func followView(t *testing.T, algorithm string, seed uint64) {
	random, undone := rand.New(rand.NewPCG(seed, 7)), errors.New("undone")
	v, live, dir := randomView(random), seed%3 != 0, ""
	db := open(t, "")
	if seed%7 == 0 {
		dir = t.TempDir()
		db = openStore(t, must(storage.Open(dir, storage.Options{})))
	}
	db.add("24")
	db.stir(random, map[bool]int{true: 400, false: 150}[algorithm == "kclique" || v.minWeight > 0])
	db.write(func(tx *storage.Tx) { db.set("age", 1, tx.AppendNodes(nil, 0, tx.NodeLimit(), nil)[:5]...) })
	options := v.options()
	options["live"] = live
	db.call(algorithm+".write", "c", options)
	change := func(v *view) {
		db.stir(random, random.IntN(4))
		if v.windowed && random.IntN(3) == 0 {
			v.moveWindow(random)
			db.call("clustering.window", "c", v.from, v.to)
		}
		db.stir(random, random.IntN(3))
	}
	for step := range 30 {
		db.failed("undone", db.try(func(*storage.Tx) error {
			change(new(v))
			db.call("recluster", "c")
			return undone
		}))
		db.write(func(*storage.Tx) { change(&v) })
		if dir != "" && step%10 == 5 {
			db.check(db.store.Close())
			db = openStore(t, must(storage.Open(dir, storage.Options{})))
		}
		if !live {
			change(&v)
			db.check(db.verify())
			db.call("recluster", "c")
		}
		db.check(db.verify())
		v.compare(db, algorithm)
	}
}

// compare checks the clustering c, and a fresh run, against a plain run on a copy of the view.
func (v view) compare(db *database, algorithm string) {
	db.t.Helper()
	plain, members := v.copyOf(db)
	want, got := streamed(plain.call(algorithm)), db.labels("c")
	maps.DeleteFunc(want, func(node storage.NodeID, _ value.Value) bool { return !members[node] })
	listed := db.call("clustering.list")[0]
	if len(got) != len(want) || int(listed["communityCount"].Int()) != len(got.members()) {
		db.t.Fatalf("%+v labels %d of %d members, in %d communities: %v", v, len(got), len(want), len(got.members()), listed)
	}
	options := v.options()
	fresh := db.call(algorithm, options)
	if slices.Contains(exact, algorithm) && (got.String() != want.String() || streamed(fresh).String() != want.String()) {
		db.t.Fatalf("%+v:\nupdated %v\nfresh   %v\nwant    %v", v, got, streamed(fresh), want)
	}
	for _, r := range db.call("community.hierarchy", "c", config{"members": true}) {
		if slices.ContainsFunc(r["members"].List(), func(node value.Value) bool { return !members[node.Node()] }) {
			db.t.Fatalf("%+v: the hierarchy has %v", v, r)
		}
	}
	for _, r := range db.call("community.list", "c") {
		if int(r["size"].Int()) != len(got.members()[r["community"].Int()]) || !members[r["hub"].Node()] {
			db.t.Fatalf("%+v: the list has %v for %v", v, r, got)
		}
		if r["size"].Int() < 2 {
			continue
		}
		ranked := db.call("community.members", "c", r["community"])
		if len(ranked) != int(r["size"].Int()) || ranked[0]["node"].Node() != r["hub"].Node() {
			db.t.Fatalf("%+v: %v has the members %v", v, r, ranked)
		}
	}
	// The weights between single nodes show the whole of the view.
	delete(options, "memberLabels")
	pairs := spell(plain.call("community.graph", "id", config{"directed": v.directed}), "source target weight")
	db.expect(db.call("community.graph", "id", options), "source target weight", pairs)
}

func TestAMovingWindowKeepsTheDriftBounds(t *testing.T) {
	const batches, width, checks, seeds = 100, 30, 10, 3
	edges := sharedEdges(t, "CollegeMsg.stream")
	for _, algorithm := range []string{"louvain", "leiden"} {
		db := open(t, strings.Join(edges, " "))
		db.write(func(tx *storage.Tx) {
			for node := range tx.NodeLimit() {
				for _, r := range tx.AppendRels(nil, node, storage.Out, nil) {
					must(tx.SetRelProperty(r, tx.MakeKey("at"), value.Int(int64(int(r.ID)*batches/len(edges)))))
				}
			}
		})
		options := func(end int) config {
			return config{"window": config{"property": "at", "from": end - width, "to": end}, "maxDegree": 150}
		}
		db.call(algorithm+".write", "c", options(0))
		var d drift
		for end := 1; end <= batches; end++ {
			db.call("clustering.window", "c", end-width, end)
			update := db.call("recluster", "c")[0]
			if update["mode"].Text() == "full" {
				d.full++
			}
			if end%(batches/checks) != 0 {
				continue
			}
			short := -update["modularity"].Float()
			db.near(db.call("community.quality", "c")[0]["modularity"], -short)
			for seed := range seeds {
				fresh := options(end)
				fresh["randomSeed"] = seed + 1
				short += db.call(algorithm+".stats", fresh)[0]["modularity"].Float() / seeds
			}
			d.mean, d.worst = d.mean+short/checks, max(d.worst, short)
		}
		if d.mean > 0.005 || d.worst > 0.015 || d.full > 10 {
			t.Errorf("%s: %+v", algorithm, d)
		}
	}
}

func TestALargeCommunityKeepsTrackOfItsLinkers(t *testing.T) {
	const linkers = 300 // several pages
	db := open(t, "1")
	db.write(func(tx *storage.Tx) {
		must(tx.AddLabel(0, tx.MakeLabel("Member")))
		must(tx.AddLabel(1, tx.MakeLabel("Member")))
	})
	db.call("components.write", "c", config{"memberLabels": "Member", "live": true})
	for node := 2; node < 2+linkers; node++ {
		db.add(fmt.Sprintf("%d-%d", node%2, node))
	}
	db.add("2-3")
	db.expect(db.call("community.events", "c"), "event community size", "merge 0 2")
	for node := 4; node < 2+linkers; node++ {
		db.remove(fmt.Sprintf("%d-%d", node%2, node))
	}
	db.check(db.verify())
	db.expect(db.call("community.list", "c"), "community size internalEdges connected", "0 2 3.0 true")
}

// So many changes are not tracked, and the two views are compared whole.
func TestAViewIsFollowedThroughAHugeTransaction(t *testing.T) {
	v := view{byNode: true, byRel: true, windowed: true, members: true, from: 2, to: 15, aggregation: "max", minWeight: 2, maxDegree: 4}
	db, random := open(t, "24"), rand.New(rand.NewPCG(1, 1))
	db.stir(random, 300)
	db.call("components.write", "c", v.options())
	for range 3 {
		db.write(func(tx *storage.Tx) {
			for i := 0; !tx.Changes().Overflow; i++ {
				db.set("other", i, tx.AppendNodes(nil, 0, tx.NodeLimit(), nil)...)
			}
			db.stir(random, 10)
		})
		db.check(db.verify())
		db.expect(db.call("recluster", "c"), "mode", "incremental")
		v.compare(db, "components")
	}
}

// Large updates read ahead on several cores. The graph is so sparse that many of its losses cut something off.
func TestLargeMovesOfAWindow(t *testing.T) {
	const nodes, edges, width, step = 3000, 8000, 4000, 400
	random, pairs := rand.New(rand.NewPCG(3, 3)), make([]string, edges)
	for i := range pairs {
		pairs[i] = fmt.Sprintf("%d-%d", random.IntN(nodes), random.IntN(nodes))
	}
	for _, algorithm := range []string{"components", "louvain", "labelPropagation"} {
		db := open(t, strings.Join(pairs, " "))
		db.write(func(tx *storage.Tx) {
			for node := range tx.NodeLimit() {
				for _, r := range tx.AppendRels(nil, node, storage.Out, nil) {
					must(tx.SetRelProperty(r, tx.MakeKey("at"), value.Int(int64(random.IntN(edges)))))
				}
			}
		})
		options := func(from int) config {
			return config{"window": config{"property": "at", "from": from, "to": from + width}, "maxDegree": 6, "relationshipFilter": "r.at % 9 > 0"}
		}
		db.call(algorithm+".write", "c", options(0))
		for from := step; from+width <= edges; from += step {
			db.call("clustering.window", "c", from, from+width)
			db.expect(db.call("recluster", "c"), "mode", "incremental")
			db.check(db.verify())
			if slices.ContainsFunc(db.call("community.list", "c"), func(r row) bool { return !r["connected"].Bool() }) {
				t.Fatalf("%s: a community has come apart at %d", algorithm, from)
			}
			if algorithm == "components" && db.labels("c").String() != streamed(db.call(algorithm, options(from))).String() {
				t.Fatalf("the components at %d differ from a fresh run's", from)
			}
		}
	}
}

// Half of the window is replaced at each move, so most leaves come apart.
func TestLeavesDoNotCrumbleUnderAMovingWindow(t *testing.T) {
	const step, moves = 1000, 12
	db := open(t, strings.Join(sharedEdges(t, "CollegeMsg.stream")[:(moves+2)*step], " "))
	db.write(func(tx *storage.Tx) {
		for node := range tx.NodeLimit() {
			for _, r := range tx.AppendRels(nil, node, storage.Out, nil) {
				must(tx.SetRelProperty(r, tx.MakeKey("at"), value.Int(int64(r.ID))))
			}
		}
	})
	options := func(from int) config {
		return config{"window": config{"property": "at", "from": from, "to": from + 2*step}, "maxCommunitySize": 30}
	}
	db.call("leiden.write", "c", options(0))
	shortfall := 0.0
	for from := step; from <= moves*step; from += step {
		db.call("clustering.window", "c", from, from+2*step)
		shortfall += db.call("leiden.stats", options(from))[0]["modularity"].Float() - db.call("recluster", "c")[0]["modularity"].Float()
	}
	if shortfall /= moves; shortfall > 0.015 {
		t.Errorf("the leaves' modularity is %.3f below that of fresh runs", shortfall)
	}
}
