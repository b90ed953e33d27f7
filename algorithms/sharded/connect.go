package sharded

// flood gives each node the lowest label among its own and its neighbours', within its earlier community if it has one.
// Nodes with one label are then in one connected piece, so they can be contracted.
func (t *task) flood() {
	own, g, _ := t.readRows()
	view, earlier := t.view(), t.earlier()
	lowest := make([]uint32, len(own.masses))
	for row := range uint32(len(lowest)) {
		lowest[row] = view.of[row] // a view's labels are in order
		for _, u := range g.Neighbors(row) {
			if view.of[u] < lowest[row] && !earlier.parts(row, u) {
				lowest[row] = view.of[u]
			}
		}
	}
	used, of := distinct(lowest)
	t.publish(placement{pick(view.labels, used), make([]uint64, len(used)), of})
}
