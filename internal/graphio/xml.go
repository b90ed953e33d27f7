package graphio

import (
	"encoding/xml"
	"io"
	"strings"

	"github.com/tdewolff/parse/v2"
	lex "github.com/tdewolff/parse/v2/xml"

	"github.com/cgdb/cgdb/internal/graphio/input"
	"github.com/cgdb/cgdb/internal/graphio/records"
)

// xmlScanner walks the elements of a document. It ignores namespaces, and never reads a DTD or expands a declared
// entity. Its tokens come from a lexer ten times as fast as encoding/xml, which alone is slower than igraph's reader.
type xmlScanner struct {
	*input.Document
	source     *parse.Input
	lexer      *lex.Lexer
	open       []string       // the names of the elements that it is inside
	attributes []xmlAttribute // of the last element that began
}

type xmlAttribute struct{ name, value string }

// element is an element that has just begun.
type element struct {
	name  string // without a prefix
	start int
	depth int // len(open) inside it, or 0 for an empty element
}

func newXMLScanner(doc *input.Document) *xmlScanner {
	source := parse.NewInputBytes(doc.Bytes)
	return &xmlScanner{Document: doc, source: source, lexer: lex.NewLexer(source)}
}

// readXML reads GraphML or GEXF, whichever the root element says.
func readXML(in *input.File) error {
	doc, err := in.Document(declaredEncoding(in.Stream.Start))
	if err != nil {
		return err
	}
	s, found := newXMLScanner(doc), false
	for {
		root, text, err := s.next()
		switch {
		case err != nil:
			return err
		case strings.TrimSpace(text) != "" || found && root.name != "":
			return s.ErrorAt(s.At, "there is something outside the root element")
		case root.name == "graphml":
			in.Format, err = "graphml", readGraphML(s, root)
		case root.name == "gexf":
			in.Format, err = "gexf", readGEXF(s, root)
		case root.name != "":
			return s.ErrorAt(root.start, "the root element is %s, not graphml or gexf", input.Excerpt(root.name))
		case s.At == len(s.Text) && !found:
			return s.Expected("a graphml or gexf element")
		case s.At == len(s.Text):
			return nil
		}
		found = found || root.name != ""
		if err != nil {
			return err
		}
	}
}

// declaredEncoding reads the XML declaration. One that can be read as ASCII is not UTF-16, whatever it says.
func declaredEncoding(start string) (name string) {
	decoder := xml.NewDecoder(strings.NewReader(start))
	decoder.CharsetReader = func(declared string, rest io.Reader) (io.Reader, error) {
		if !strings.HasPrefix(strings.ToLower(declared), "utf") {
			name = declared
		}
		return rest, nil
	}
	_, _ = decoder.RawToken() // any error is met again when the file is read
	return name
}

// token reads one token, and returns where it starts.
func (s *xmlScanner) token() (kind lex.TokenType, start int) {
	kind, _ = s.lexer.Next()
	start, s.At = s.At, s.source.Offset()
	return kind, start
}

// skipIndent spares the lexer a token between each two elements.
func (s *xmlScanner) skipIndent() {
	if s.At == len(s.Text) || s.Text[s.At] != '\n' {
		return
	}
	s.Peek()
	s.source.Move(s.At - s.source.Offset())
	s.source.Skip()
}

// next reads one piece: the start of an element, some text, or something that gives neither, such as an end tag.
func (s *xmlScanner) next() (e element, text string, err error) {
	kind, start := s.token()
	content := records.AsString(s.lexer.Text())
	switch kind {
	case lex.StartTagToken:
		e, err = s.startTag(content, start)
	case lex.EndTagToken:
		err = s.endTag(content, start)
	case lex.TextToken:
		text, err = s.unescape(content, start)
	case lex.CDATAToken:
		text = content
	case lex.DOCTYPEToken:
		if strings.Contains(content, "[") {
			err = s.ErrorAt(start, "a DOCTYPE with declarations of its own is not supported")
		}
	case lex.ErrorToken:
		if len(s.open) > 0 || s.At < len(s.Text) {
			err = s.misplaced(s.At)
		}
	default: // a comment, or part of a processing instruction
	}
	return e, text, err
}

func (s *xmlScanner) startTag(name string, start int) (element, error) {
	e := element{name: name[strings.IndexByte(name, ':')+1:], start: start}
	if e.name == "" {
		return e, s.Expected("the name of an element")
	}
	if rest := s.Text[s.At:]; strings.HasPrefix(rest, " ") || strings.HasPrefix(rest, "\n") {
		s.LineAt(s.At + strings.IndexByte(rest, '<')) // now, as the lexer overwrites the line ends in attributes
	}
	s.attributes = s.attributes[:0]
	kind, at := s.token()
	for ; kind == lex.AttributeToken; kind, at = s.token() {
		quoted := records.AsString(s.lexer.AttrVal())
		if len(quoted) < 2 || quoted[0] != quoted[len(quoted)-1] || quoted[0] != '"' && quoted[0] != '\'' {
			s.At = at
			return e, s.Expected("an attribute with a value in quotes")
		}
		text, err := s.unescape(quoted[1:len(quoted)-1], at)
		if err != nil {
			return e, err
		}
		s.attributes = append(s.attributes, xmlAttribute{records.AsString(s.lexer.Text()), text})
	}
	if kind == lex.StartTagCloseToken {
		s.open = append(s.open, name)
		e.depth = len(s.open)
	} else if kind != lex.StartTagCloseVoidToken {
		return e, s.Expected("the end of the tag")
	}
	if len(s.open) > input.MaxDepth {
		return e, s.TooDeep()
	}
	return e, s.Interrupted()
}

func (s *xmlScanner) endTag(name string, start int) error {
	if len(s.open) == 0 || name != s.open[len(s.open)-1] {
		return s.misplaced(start)
	}
	s.open = s.open[:len(s.open)-1]
	return nil
}

// misplaced says what should have stood at an offset.
func (s *xmlScanner) misplaced(at int) error {
	s.At = at
	if len(s.open) == 0 {
		return s.Expected("an element")
	}
	return s.Expected("the end of the element " + input.Excerpt(s.open[len(s.open)-1]))
}

var angleBrackets = strings.NewReplacer("<", "&lt;", ">", "&gt;")

// unescape replaces the likes of &amp; and &#233; in text that stands at an offset.
func (s *xmlScanner) unescape(text string, at int) (string, error) {
	if strings.IndexByte(text, '&') < 0 {
		return text, nil
	}
	decoder := xml.NewDecoder(strings.NewReader(angleBrackets.Replace(text)))
	decoder.Entity = xml.HTMLEntity
	token, _ := decoder.RawToken()
	if meaning, ok := token.(xml.CharData); ok {
		return records.AsString(meaning), nil
	}
	return "", s.ErrorAt(at, "%s has an & that starts no known entity, or a character that XML forbids", input.Excerpt(text)).
		WithHint("write & as &amp;")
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
		s.skipIndent()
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
			nested = true
			if label == "" && child.name == "Label" {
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
