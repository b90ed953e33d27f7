package engine

import (
	"math/bits"

	"github.com/cgdb/cgdb/internal/bit"
)

type bitset []uint64

func words(n int) int { return (n + 63) / 64 }

// add adds v if the condition holds.
func (b bitset) add(v uint32, condition bool) { b[v/64] |= uint64(one(condition)) << (v % 64) }

// addOutside adds the nodes whose labels are not c.
func (b bitset) addOutside(nodes, labels []uint32, c uint32) {
	for i, v := range nodes {
		b.add(v, labels[i] != c)
	}
}

func (b bitset) has(v uint32) bool { return b[v/64]>>(v%64)&1 != 0 }

func (b bitset) appendTo(list []uint32) []uint32 {
	for i, word := range b {
		list = appendBits(list, uint32(64*i), word)
	}
	return list
}

// appendBits appends first+i for each bit i that is set in word.
func appendBits(list []uint32, first uint32, word uint64) []uint32 {
	for ; word != 0; word &= word - 1 {
		list = append(list, first+uint32(bits.TrailingZeros64(word)))
	}
	return list
}

// one is 1 if the condition holds and 0 if not, as the numbers of nodes are typed.
func one(condition bool) uint32 { return uint32(bit.Of(condition)) }
