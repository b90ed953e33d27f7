package view

import (
	"fmt"
	"math"
	"slices"
)

// colour is 0xRRGGBB.
type colour uint32

func (c colour) String() string { return fmt.Sprintf("#%06x", uint32(c)) }

func (c colour) MarshalText() ([]byte, error) { return []byte(c.String()), nil }

func (c colour) channels() [3]float64 {
	return [3]float64{float64(c >> 16), float64(c >> 8 & 0xff), float64(c & 0xff)}
}

// tint mixes a share of c with white.
func (c colour) tint(share float64) (mixed colour) {
	for _, channel := range c.channels() {
		mixed = mixed<<8 | colour(255+(channel-255)*share)
	}
	return mixed
}

// ink returns the colour for text on c.
func (c colour) ink() colour {
	if rgb := c.channels(); 0.299*rgb[0]+0.587*rgb[1]+0.114*rgb[2] < 135 {
		return white
	}
	return black
}

const (
	white colour = 0xffffff
	black colour = 0x1f2430
	slate colour = 0x667085
	grey  colour = 0xbfc3ca
	faint colour = 0xe4e7ec
)

// palette is Paul Tol's "muted" scheme, whose colours stay apart for colour-blind readers.
var palette = []colour{0x332288, 0xcc6677, 0x44aa99, 0xddcc77, 0x88ccee, 0x882255, 0x117733, 0xaa4499, 0x999933}

// colourGroups gives the largest groups a colour each. Any other takes the colour whose users are farthest from it,
// and if it can, one that no group that overlaps it has.
func (s *scene) colourGroups() {
	overlapping := make([][]int, len(s.Groups))
	for _, n := range s.Nodes {
		for _, g := range n.Groups {
			overlapping[g] = append(overlapping[g], n.Groups[:min(len(n.Groups), len(palette))]...)
		}
	}
	chosen, crowding := make([]int, len(s.Groups)), make([]float64, len(palette))
	for i := range s.Groups {
		g := &s.Groups[i]
		chosen[i] = i
		if i >= len(palette) {
			clear(crowding)
			for j := max(i-maxCommunities, 0); j < i; j++ { // any more would take too long
				gap := max(g.centre().Minus(s.Groups[j].centre()).Length()-float64(g.R+s.Groups[j].R), 1)
				crowding[chosen[j]] += 1 / (gap * gap)
			}
			for _, j := range overlapping[i] {
				if j < i {
					crowding[chosen[j]] += math.MaxInt16
				}
			}
			chosen[i] = slices.Index(crowding, slices.Min(crowding))
		}
		g.Colour, g.Fill = palette[chosen[i]], palette[chosen[i]]
		if s.Coarse && i >= legendRows {
			g.Fill = g.Colour.tint(0.38)
		}
	}
}

// colourNotes returns remarks on the colours, for the terminal alone.
func (s *scene) colourNotes() (notes []string) {
	if s.Coarse && len(s.Groups) > legendRows {
		notes = append(notes, fmt.Sprintf("All but the %d largest are pale.", legendRows))
	}
	if len(s.Groups) > len(palette) {
		notes = append(notes, "Colours repeat.")
	}
	return notes
}
