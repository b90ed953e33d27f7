package view

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"strings"
)

// svgCanvas writes each run of shapes of one style as a group.
type svgCanvas struct {
	out   bytes.Buffer
	style string
}

func (p *Picture) svg(width int) []byte {
	var s svgCanvas
	fmt.Fprintf(&s.out, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%.0f" viewBox="0 0 %g %g" role="img"`+
		` font-family="Helvetica, Arial, sans-serif" stroke-linejoin="round" stroke-linecap="round"><title>`,
		width, p.height*float64(width)/stillWidth, stillWidth, p.height)
	s.escape(p.title)
	s.out.WriteString(`</title><g><rect width="100%" height="100%" fill="#fff"/>`)
	p.paint(&s)
	s.out.WriteString("</g></svg>\n")
	return s.out.Bytes()
}

func (s *svgCanvas) escape(text string) { _ = xml.EscapeText(&s.out, []byte(text)) }

func (s *svgCanvas) use(format string, args ...any) {
	if style := fmt.Sprintf(format, args...); style != s.style {
		s.out.WriteString("</g>\n<g " + style + ">")
		s.style = style
	}
}

func spell(p point) []byte { return appendNumber(append(appendNumber(nil, p.X), ' '), p.Y) }

func (s *svgCanvas) line(from, to point, width float64, c colour, alpha float64) {
	s.use(`stroke="%s" stroke-width="%.2g" stroke-opacity="%.2g"`, c, width, alpha)
	fmt.Fprintf(&s.out, `<path d="M%sL%s"/>`, spell(from), spell(to))
}

func (s *svgCanvas) blob(corners []point, margin float64, c colour, alpha float64) {
	s.use(`fill="%s" stroke="%[1]s"`, c)
	fmt.Fprintf(&s.out, `<path opacity="%.2g" stroke-width="%.2f" d="M%s`, alpha, 2*margin, spell(corners[0]))
	for _, corner := range corners[1:] {
		fmt.Fprintf(&s.out, "L%s", spell(corner))
	}
	s.out.WriteString(`Z"/>`)
}

func (s *svgCanvas) pie(centre point, radius float64, slices []colour) {
	s.use(`stroke="#fff"`)
	fmt.Fprintf(&s.out, `<circle cx="%.2f" cy="%.2f" r="%.2f" stroke-width="%.2f" paint-order="stroke" fill="%s"/>`,
		centre.X, centre.Y, radius, 2*rim(radius), slices[0])
	edge := func(slice int) []byte {
		return spell(centre.Plus(clockHand(float64(slice) / float64(len(slices))).Times(radius)))
	}
	for i := 1; i < len(slices); i++ {
		fmt.Fprintf(&s.out, `<path stroke="none" fill="%s" d="M%sL%sA%.2f %.2[4]f 0 0 1 %sZ"/>`, slices[i], spell(centre), edge(i), radius, edge(i+1))
	}
}

func (s *svgCanvas) ribbon(from, to point, fromHeight, toHeight float64, c colour, alpha float64) {
	s.use(`fill="%s" fill-opacity="%.2g"`, c, alpha)
	upper, lower := curve(from, to), curve(to.Plus(at(0, toHeight)), from.Plus(at(0, fromHeight)))
	fmt.Fprintf(&s.out, `<path d="M%sC%s %s %sL%sC%s %s %sZ"/>`, spell(upper[0]), spell(upper[1]), spell(upper[2]), spell(upper[3]),
		spell(lower[0]), spell(lower[1]), spell(lower[2]), spell(lower[3]))
}

func (s *svgCanvas) mark(class, title string, threads []int64, paint func()) {
	fmt.Fprintf(&s.out, "</g>\n"+`<g class="mark %s" data-threads="%s"><title>`, class, strings.Trim(fmt.Sprint(threads), "[]"))
	s.escape(title)
	s.out.WriteString("</title><g>")
	s.style = ""
	paint()
	s.out.WriteString("</g></g><g>")
	s.style = ""
}

func (s *svgCanvas) text(p point, text string, f font) {
	if text == "" {
		return
	}
	extra := ""
	if f.bold {
		extra += ` font-weight="bold"`
	}
	if f.halo {
		extra += ` stroke="#fff" stroke-width="3" stroke-opacity=".85" paint-order="stroke"`
	}
	s.use(`fill="%s" font-size="%.3g" text-anchor="%s"%s`, f.colour, f.size, [...]string{"start", "middle", "end"}[int(2*f.anchor)], extra)
	fmt.Fprintf(&s.out, `<text x="%.1f" y="%.1f"`, p.X, p.Y)
	if f.measures(text) { // so that it keeps to its room in a wider font too
		fmt.Fprintf(&s.out, ` textLength="%.1f" lengthAdjust="spacingAndGlyphs"`, f.width(text))
	}
	s.out.WriteByte('>')
	s.escape(text)
	s.out.WriteString("</text>")
}
