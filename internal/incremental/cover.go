package incremental

import "slices"

// Cover is overlapping communities during an update.
type Cover struct{ d *draft }

// Of returns v's communities in increasing order. The caller must not change the list.
func (c *Cover) Of(v uint32) []uint32 { return c.d.current(v) }

// Size returns the number of a community's members.
func (c *Cover) Size(community uint32) int { return c.d.record(community).Size }

// Members returns a community's members in increasing order.
func (c *Cover) Members(community uint32) []uint32 { return c.d.members(community) }

// New returns a number that no community has had.
func (c *Cover) New() uint32 { return c.d.newCommunity() }

// Set replaces v's communities. A community ends when it loses its last member, but its number may be used again.
func (c *Cover) Set(v uint32, communities []uint32) {
	numbers := append([]uint32{}, communities...)
	slices.Sort(numbers)
	numbers = slices.Compact(numbers)
	if !slices.Equal(numbers, c.Of(v)) {
		c.d.assign(v, numbers)
	}
}

// Find returns the community that had an id in the last version, or [None]. It makes sense of an [Edit].
func (c *Cover) Find(id int64) uint32 { return c.d.find(id) }

func (c *Cover) finish(change Change) {
	for _, v := range change.Added {
		if c.Of(v) == nil {
			c.d.assign(v, []uint32{})
		}
	}
	for _, v := range change.Removed {
		c.d.assign(v, nil)
	}
}
