package view

import (
	"image"
	"image/draw"
	"math"

	"github.com/go-text/typesetting/fontscan"
	"golang.org/x/image/vector"
)

// raster paints pixels, each by its distance from the shape. A general rasteriser would pay for the whole bounding
// box of each of a hundred thousand thin lines.
type raster struct {
	image *image.RGBA
	scale float64
	typesetter
}

func newRaster(width int, height float64, installed func() []fontscan.Footprint) *raster {
	r := &raster{scale: float64(width) / stillWidth}
	r.image = image.NewRGBA(image.Rect(0, 0, width, int(math.Round(height*r.scale))))
	draw.Draw(r.image, r.image.Rect, image.White, image.Point{}, draw.Src)
	r.regular, r.bold = newFontChooser(false, installed), newFontChooser(true, installed)
	return r
}

func (r *raster) blend(x, y int, rgb [3]float64, alpha float64) {
	if alpha <= 0 || !image.Pt(x, y).In(r.image.Rect) {
		return
	}
	pixel := r.image.Pix[r.image.PixOffset(x, y):]
	for i, channel := range rgb {
		old := float64(pixel[i])
		pixel[i] = uint8(old + (channel-old)*alpha + 0.5)
	}
}

func clamp(v float64) float64 {
	if v < 0 {
		return 0
	} else if v > 1 {
		return 1
	}
	return v
}

// line steps along its longer axis, and covers a few pixels across.
func (r *raster) line(from, to point, width float64, c colour, alpha float64) {
	from, to = from.Times(r.scale), to.Times(r.scale)
	steep := math.Abs(to.Y-from.Y) > math.Abs(to.X-from.X)
	if steep {
		from, to = at(from.Y, from.X), at(to.Y, to.X)
	}
	if from.X > to.X {
		from, to = to, from
	} else if from.X == to.X {
		return
	}
	slope, rgb := (to.Y-from.Y)/(to.X-from.X), c.channels()
	half := width * r.scale / 2 * math.Sqrt(1+slope*slope)
	for x := int(math.Round(from.X)); x < int(math.Round(to.X)); x++ {
		centre := from.Y + slope*(float64(x)+0.5-from.X)
		for y := int(centre - half); y <= int(centre+half); y++ {
			covered := alpha * (clamp(centre+half-float64(y)) - clamp(centre-half-float64(y)))
			if steep {
				r.blend(y, x, rgb, covered)
			} else {
				r.blend(x, y, rgb, covered)
			}
		}
	}
}

// each visits the pixels within a margin of the corners' bounding box, with their centres in the canvas's units.
func (r *raster) each(corners []point, margin float64, visit func(x, y int, p point)) {
	var box image.Rectangle
	for _, corner := range corners {
		x, y := int(corner.X*r.scale), int(corner.Y*r.scale)
		box = box.Union(image.Rect(x, y, x+1, y+1).Inset(-int(margin*r.scale) - 2))
	}
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for x := box.Min.X; x < box.Max.X; x++ {
			visit(x, y, at(float64(x)+0.5, float64(y)+0.5).Times(1/r.scale))
		}
	}
}

func (r *raster) blob(corners []point, margin float64, c colour, alpha float64) {
	rgb := c.channels()
	r.each(corners, margin, func(x, y int, p point) {
		nearest, inside, from := math.Inf(1), len(corners) > 2, corners[len(corners)-1]
		for _, to := range corners {
			side, offset := to.Minus(from), p.Minus(from)
			inside = inside && side.Cross(offset) >= 0
			offset = offset.Minus(side.Times(clamp(offset.Dot(side) / (side.Dot(side) + 1e-12))))
			if squared := offset.Dot(offset); squared < nearest {
				nearest = squared
			}
			from = to
		}
		distance := math.Sqrt(nearest)
		if inside {
			distance = -distance
		}
		r.blend(x, y, rgb, alpha*clamp((margin-distance)*r.scale+0.5))
	})
}

func (r *raster) pie(centre point, radius float64, slices []colour) {
	r.blob([]point{centre}, radius+rim(radius), white, 1)
	r.each([]point{centre}, radius, func(x, y int, p point) {
		offset, slice := p.Minus(centre), 0
		if len(slices) > 1 {
			turn := 0.5 - math.Atan2(offset.X, offset.Y)/(2*math.Pi)
			slice = int(turn*float64(len(slices))) % len(slices)
		}
		r.blend(x, y, slices[slice].channels(), clamp((radius-offset.Length())*r.scale+0.5))
	})
}

func (r *raster) ribbon(from, to point, fromHeight, toHeight float64, c colour, alpha float64) {
	low, high := at(from.X, min(from.Y, to.Y)).Times(r.scale), at(to.X, max(from.Y+fromHeight, to.Y+toHeight)).Times(r.scale)
	box := image.Rect(int(low.X), int(low.Y), int(high.X)+1, int(high.Y)+1)
	outline := vector.NewRasterizer(box.Dx(), box.Dy())
	for i, side := range [][4]point{curve(from, to), curve(to.Plus(at(0, toHeight)), from.Plus(at(0, fromHeight)))} {
		var x, y [4]float32
		for k, p := range side {
			x[k], y[k] = float32(p.X*r.scale)-float32(box.Min.X), float32(p.Y*r.scale)-float32(box.Min.Y)
		}
		if i == 0 {
			outline.MoveTo(x[0], y[0])
		}
		outline.LineTo(x[0], y[0])
		outline.CubeTo(x[1], y[1], x[2], y[2], x[3], y[3])
	}
	outline.ClosePath()
	mask, rgb := image.NewAlpha(outline.Bounds()), c.channels()
	outline.Draw(mask, mask.Rect, image.Opaque, image.Point{})
	for i, covered := range mask.Pix {
		if covered > 0 {
			r.blend(box.Min.X+i%mask.Stride, box.Min.Y+i/mask.Stride, rgb, alpha*float64(covered)/255)
		}
	}
}

func (r *raster) mark(_, _ string, _ []int64, paint func()) { paint() }
