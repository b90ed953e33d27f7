package exec

import "github.com/cgdb/cgdb/internal/value"

// noteSlips raises the notices that can be known before a run. A read that raised none is not checked again until the
// graph or the kinds of its parameters change, so repeated lookups do not pay for it.
func (p *Program) noteSlips(request *Request) {
	if p.statement.Indexed != nil {
		p.noteMisspeltIndex(request.Tx, request.Notices)
	}
	version, fixed := request.Tx.Version()
	checked := circumstances(version, request.Params)
	if fixed && p.quiet.Load() == checked {
		return
	}
	// A write may make a name that it does not spell out, as by SET n += $map, so its names are checked afterwards.
	unknown := !p.Writes() && p.noteUnknownNames(request.Tx, request.Notices)
	clashes := p.noteGivenComparisons(request)
	if fixed && !unknown && !clashes {
		p.quiet.Store(checked)
	}
}

// circumstances hashes all that the notices depend on.
func circumstances(version uint64, params []value.Value) uint64 {
	const multiplier = 0x9e3779b97f4a7c15
	hash := (version + 1) * multiplier
	for _, v := range params {
		hash = (hash + uint64(v.Kind())) * multiplier
		if items := v.List(); len(items) > 0 {
			hash = (hash + uint64(items[0].Kind())) * multiplier
		}
	}
	return hash
}
