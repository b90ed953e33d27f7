package graphio

import (
	"html"
	"strconv"
	"strings"
	"unicode/utf8"
)

// xmlScanner walks the elements of a document. It stands in for encoding/xml, which is several times slower
// than igraph's readers. It ignores namespaces, and never reads a DTD or expands a declared entity.
type xmlScanner struct {
	*document
	open       []string       // the names of the elements that it is inside
	attributes []xmlAttribute // of the last element that began
	elements   int
}

type xmlAttribute struct{ name, value string }

// element is an element that has just begun.
type element struct {
	name  string // without a prefix
	start int
	depth int // len(open) inside it, or 0 for an empty element
}

// readXML reads GraphML or GEXF, whichever the root element says.
func readXML(in *input) error {
	doc, err := in.document(declaredEncoding(in.raw.start))
	if err != nil {
		return err
	}
	s, found := &xmlScanner{document: doc}, false
	for {
		root, text, err := s.next()
		switch {
		case err != nil:
			return err
		case strings.TrimSpace(text) != "" || found && root.name != "":
			return s.errorAt(s.at, "there is something outside the root element")
		case root.name == "graphml":
			in.Format, err = "graphml", readGraphML(s, root)
		case root.name == "gexf":
			in.Format, err = "gexf", readGEXF(s, root)
		case root.name != "":
			return s.errorAt(root.start, "the root element is %s, not graphml or gexf", excerpt(root.name))
		case s.at == len(s.text) && !found:
			return s.expected("a graphml or gexf element")
		case s.at == len(s.text):
			return nil
		}
		if found = found || root.name != ""; err != nil {
			return err
		}
	}
}

// declaredEncoding reads the XML declaration. One that can be read as ASCII is not UTF-16, whatever it says.
func declaredEncoding(start string) string {
	declaration, _, _ := strings.Cut(start, "?>")
	_, rest, _ := strings.Cut(declaration, "encoding")
	words := strings.FieldsFunc(strings.ToLower(rest), func(r rune) bool { return strings.ContainsRune(` ="'`, r) })
	if !strings.HasPrefix(start, "<?xml") || len(words) == 0 || strings.HasPrefix(words[0], "utf") {
		return ""
	}
	return words[0]
}

// next reads one piece: the start of an element, some text, or something that gives neither, such as an end tag.
func (s *xmlScanner) next() (e element, text string, err error) {
	rest := s.text[s.at:]
	switch {
	case rest == "":
		if len(s.open) > 0 {
			err = s.expected("the end of the element " + excerpt(s.open[len(s.open)-1]))
		}
	case rest[0] != '<':
		text, _, _ = strings.Cut(rest, "<")
		text, err = s.unescape(text, len(text), false)
	case strings.HasPrefix(rest, "</"):
		err = s.endTag()
	case strings.HasPrefix(rest, "<?"):
		_, err = s.until("?>")
	case !strings.HasPrefix(rest, "<!"):
		e, err = s.startTag()
	case strings.HasPrefix(rest, "<!--"):
		_, err = s.until("-->")
	case strings.HasPrefix(rest, "<![CDATA["):
		s.at += len("<![CDATA[")
		text, err = s.until("]]>")
		text = plainLineEnds(text)
	default:
		if _, err = s.until(">"); err == nil && strings.Contains(rest[:len(rest)-len(s.text[s.at:])], "[") {
			err = s.errorAt(s.at, "a DOCTYPE with declarations of its own is not supported")
		}
	}
	return e, text, err
}

func (s *xmlScanner) until(end string) (string, error) {
	before, _, found := strings.Cut(s.text[s.at:], end)
	if !found {
		return "", s.errorAt(s.at, "the file ends before the closing %s", end)
	}
	s.at += len(before) + len(end)
	return before, nil
}

func (s *xmlScanner) name() string {
	start, end := s.at, s.at
	for ; end < len(s.text); end++ {
		if c := s.text[end]; c <= '>' && (c <= '\'' || c == '/' || c >= '<') {
			break
		}
	}
	s.at = end
	return s.text[start:end]
}

func (s *xmlScanner) startTag() (element, error) {
	e := element{start: s.at}
	s.at++
	name := s.name()
	if e.name = name[strings.IndexByte(name, ':')+1:]; e.name == "" {
		return e, s.expected("the name of an element")
	}
	s.attributes = s.attributes[:0]
	for c := s.peek(); c != '>' && c != '/'; c = s.peek() {
		if err := s.readAttribute(); err != nil {
			return e, err
		}
	}
	if !s.take('/') {
		s.open = append(s.open, name)
		e.depth = len(s.open)
	}
	if !s.take('>') {
		return e, s.expected(">")
	}
	if len(s.open) > maxDepth {
		return e, s.tooDeep()
	}
	s.elements++
	return e, s.interrupted(s.elements)
}

func (s *xmlScanner) readAttribute() error {
	name := s.name()
	if name == "" || !s.take('=') {
		return s.expected("an attribute or the end of the tag")
	}
	quote := s.peek()
	length := -1
	if quote == '"' || quote == '\'' {
		length = strings.IndexByte(s.text[s.at+1:], quote)
	}
	if length < 0 {
		return s.expected("a value in quotes")
	}
	text, err := s.unescape(s.text[s.at+1:][:length], length+2, true)
	s.attributes = append(s.attributes, xmlAttribute{name, text})
	return err
}

func (s *xmlScanner) endTag() error {
	start := s.at
	s.at += len("</")
	if name := s.name(); len(s.open) == 0 || name != s.open[len(s.open)-1] || !s.take('>') {
		if s.at = start; len(s.open) == 0 {
			return s.expected("an element")
		}
		return s.expected("the end of the element " + excerpt(s.open[len(s.open)-1]))
	}
	s.open = s.open[:len(s.open)-1]
	return nil
}

// unescape gives the meaning of text, and moves on by length.
func (s *xmlScanner) unescape(text string, length int, inAttribute bool) (string, error) {
	special := false
	for i := 0; i < len(text) && !special; i++ {
		special = text[i] == '&' || text[i] == '\r' || inAttribute && text[i] < ' '
	}
	if special {
		if text = plainLineEnds(text); inAttribute {
			text = strings.ReplaceAll(strings.ReplaceAll(text, "\n", " "), "\t", " ")
		}
		var ok bool
		if text, ok = replaceEntities(text); !ok {
			return "", s.errorAt(s.at, "%s has an & that starts no known entity", excerpt(text)).WithHint("write it as &amp;")
		}
	}
	s.at += length
	return text, nil
}

func plainLineEnds(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

// replaceEntities replaces the likes of &amp; and &#233;, and reports whether every & started one.
func replaceEntities(text string) (string, bool) {
	if !strings.Contains(text, "&") {
		return text, true
	}
	const longestEntity = 34
	out, all := make([]byte, 0, len(text)), true
	for {
		before, rest, found := strings.Cut(text, "&")
		if out, text = append(out, before...), rest; !found {
			return asString(out), all
		}
		name, _, closed := strings.Cut(rest[:min(len(rest), longestEntity)], ";")
		if meaning := entity(name); closed && meaning != "" {
			out, text = append(out, meaning...), rest[len(name)+1:]
		} else {
			out, all = append(out, '&'), false
		}
	}
}

func entity(name string) string {
	if number, numeric := strings.CutPrefix(name, "#"); numeric {
		base := 10
		if strings.HasPrefix(number, "x") {
			number, base = number[1:], 16
		}
		if code, err := strconv.ParseUint(number, base, 31); err == nil && utf8.ValidRune(rune(code)) {
			return string(rune(code))
		}
	} else if meaning := html.UnescapeString("&" + name + ";"); !strings.HasSuffix(meaning, ";") {
		return meaning
	}
	return ""
}

// attribute returns an attribute of the element that began last.
func (s *xmlScanner) attribute(name string) (text string, found bool) {
	for _, a := range s.attributes {
		if a.name == name {
			return a.value, true
		}
	}
	return "", false
}

// attributeText is attribute for those that may as well be empty as absent.
func (s *xmlScanner) attributeText(name string) string {
	text, _ := s.attribute(name)
	return text
}

// children calls visit for each element directly inside parent, and skips whatever visit leaves unread.
func (s *xmlScanner) children(parent element, visit func(element) error) error {
	for parent.depth > 0 && len(s.open) >= parent.depth {
		direct := len(s.open) == parent.depth
		s.peek()
		child, _, err := s.next()
		if err == nil && direct && child.name != "" {
			err = visit(child)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// content returns the text inside an element. If it holds elements, as yEd's do, it returns that of the first label.
func (s *xmlScanner) content(e element) (text string, nested bool, err error) {
	var pieces []string
	label := ""
	for e.depth > 0 && len(s.open) >= e.depth {
		child, piece, err := s.next()
		switch {
		case err != nil:
			return "", false, err
		case child.name != "":
			if nested = true; label == "" && child.name == "Label" {
				label = s.attributeText("Text")
			}
		case nested && label == "" && len(s.open) > 0:
			if inside := s.open[len(s.open)-1]; strings.HasSuffix(inside, "Label") || strings.HasSuffix(inside, "Label.Text") {
				label = strings.TrimSpace(piece)
			}
		case nested || piece == "":
		case text == "":
			text = piece
		default:
			pieces = append(pieces, piece)
		}
	}
	if nested {
		return label, true, nil
	}
	return text + strings.Join(pieces, ""), false, nil
}
