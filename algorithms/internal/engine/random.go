package engine

// mix is the SplitMix64 hash.
func mix(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// random is a stream of hashes. Any task can start its own, so the numbers do not depend on the order of tasks.
type random uint64

func (r *random) next() uint64 {
	*r = random(mix(uint64(*r)))
	return uint64(*r)
}

func (r *random) shuffle(s []uint32) {
	base := r.next()
	for i := range s {
		j := mix(base+uint64(i)) >> 32 * uint64(i+1) >> 32
		s[i], s[j] = s[j], s[i]
	}
}
