package repl

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/cgdb/cgdb"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/query"
)

// complete returns what can replace the end of typed, and the head that stays. Earlier lines of the statement are pending.
func (s *Shell) complete(pending, typed string) (head string, choices []string) {
	if head, pasted := strings.CutSuffix(typed, pasteMark); pasted || strings.TrimSpace(typed) == "" {
		return head, []string{spellTab(pending + head)}
	}
	schema, _ := s.db.Schema(context.Background()) // without it there are just fewer choices
	procedures, _ := s.db.Procedures(context.Background())
	c := completer{schema: schema, procedures: procedures, params: s.options.Params, topics: topics(procedures)}
	var word string
	if command := strings.TrimLeft(typed, " "); pending == "" && strings.HasPrefix(command, ".") {
		word, choices = c.command(command)
	} else {
		word, choices = c.statement(pending + typed)
	}
	if len(word) > len(typed) {
		return typed, nil
	}
	return typed[:len(typed)-len(word)], matching(word, choices)
}

// matching keeps the choices that start with word; in another letter case only if there are no others.
func matching(word string, choices []string) []string {
	var exact, loose []string
	for _, choice := range choices {
		switch {
		case diag.Printable(choice) != choice:
		case strings.HasPrefix(choice, word):
			exact = append(exact, choice)
		case strings.HasPrefix(strings.ToLower(strings.TrimLeft(choice, "`\"")), strings.ToLower(word)):
			loose = append(loose, choice)
		}
	}
	if exact == nil {
		exact = loose
		// liner replaces the word with what the choices share, which must not be less than it.
		if len(loose) > 1 && slices.ContainsFunc(loose, func(c string) bool { return !strings.HasPrefix(c, loose[0][:min(len(word), len(loose[0]))]) }) {
			return nil
		}
	}
	slices.Sort(exact)
	return slices.Compact(exact)
}

type completer struct {
	schema     cgdb.Schema
	procedures []cgdb.Procedure
	params     cgdb.Params
	topics     []string
}

var lastArgument = regexp.MustCompile(`(?:\B"[^"]*|\S*)$`)

func (c completer) command(typed string) (word string, choices []string) {
	word = lastArgument.FindString(typed)
	if strings.Count(typed, `"`)%2 == 0 {
		word = typed[strings.LastIndex(typed, " ")+1:]
	}
	before := argument.FindAllString(typed[:len(typed)-len(word)], -1)
	if len(before) == 0 {
		return word, dotNames()
	}
	d, found := findDot(before[0])
	switch previous := before[len(before)-1]; {
	case !found:
	case strings.HasPrefix(word, "-"):
		for _, flag := range d.parser(d.blank()).Model.Flags {
			choices = append(choices, "--"+flag.Name)
		}
	case previous == "--by", d.name == "draw" && len(before) == 2:
		choices = c.schema.Properties
	case strings.HasPrefix(d.arguments, "FILE"):
		choices = files(strings.TrimPrefix(word, `"`), strings.HasPrefix(word, `"`))
	case d.name == "help":
		choices = c.topics
	case d.name == "format":
		choices = Formats()
	case d.name == "timer":
		choices = []string{"on", "off"}
	case d.name == "param":
		choices = slices.Collect(maps.Keys(c.params))
	}
	return word, choices
}

// files lists the directory in which a partly typed path ends. A directory's quote is left open, to go on from.
func files(path string, quote bool) (paths []string) {
	dir, stem := filepath.Split(path)
	entries, _ := os.ReadDir(filepath.Clean(expandHome(dir)))
	entries = slices.DeleteFunc(entries, func(e os.DirEntry) bool {
		return !strings.HasPrefix(e.Name(), stem) || stem == "" && strings.HasPrefix(e.Name(), ".")
	})
	quote = quote || slices.ContainsFunc(entries, func(e os.DirEntry) bool { return strings.ContainsAny(e.Name(), " ;'") })
	for _, entry := range entries {
		path, ending := dir+entry.Name(), ""
		if quote {
			path, ending = `"`+path, `"`
		}
		if entry.IsDir() {
			ending = string(filepath.Separator)
		}
		paths = append(paths, path+ending)
	}
	return paths
}

// quotedFiles is files for a path in a statement's string, which a file's name closes.
func quotedFiles(path, quote string) []string {
	paths := files(path, true)
	for i, quoted := range paths {
		name, isFile := strings.CutSuffix(quoted[1:], `"`)
		paths[i] = strings.ReplaceAll(filepath.ToSlash(name), quote, `\`+quote)
		if isFile {
			paths[i] += quote
		}
	}
	return paths
}

// functionsIn lists the rest of each function whose name starts as the dotted name at the end of typed does, as truncate
// for datetime.tr. A variable may be named date too, so there must be a word to go by.
func functionsIn(typed, word string) (choices []string) {
	dotted := lastDottedName.FindString(typed)
	for _, function := range cgdb.Functions() {
		if word != "" && strings.HasPrefix(function, dotted) {
			choices = append(choices, function[len(dotted)-len(word):]+"(")
		}
	}
	return choices
}

var (
	lastDottedName = regexp.MustCompile(`[\pL\pN\pM_.]*$`)
	lastName       = regexp.MustCompile(`[\pL\pN\pM_]*$`)
	procedureName  = regexp.MustCompile(`(?i)\bCALL\s+([\w.]*)$`)
)

func (c completer) statement(typed string) (word string, choices []string) {
	if match := procedureName.FindStringSubmatch(typed); match != nil {
		for _, p := range c.procedures {
			choices = append(choices, p.Name)
		}
		return match[1], choices
	}
	word = lastName.FindString(typed)
	open, tokens := unfinishedToken(typed[:len(typed)-len(word)])
	at := c.placeAfter(tokens)
	switch {
	case open != "" && open[0] == '`':
		word = open + word
	case open != "" && open[0] != '/' && at.inCall:
		return open[1:] + word, slices.Concat(c.schema.Properties, c.schema.Labels, c.schema.Types)
	case open != "" && open[0] != '/' && at.previous == "FROM":
		return open[1:] + word, quotedFiles(open[1:]+word, open[:1])
	case open != "":
		return word, nil
	case strings.HasSuffix(typed, "$"+word):
		return word, slices.Collect(maps.Keys(c.params))
	}
	startsEntry := at.previous == "{" || at.previous == "," && at.bracket == "{"
	switch {
	case startsEntry && at.inCall:
		for _, option := range at.procedure.Options {
			choices = append(choices, option.Name+": ")
		}
	case at.previous == "." && len(functionsIn(typed, word)) > 0:
		choices = functionsIn(typed, word)
	case startsEntry, at.previous == ".":
		choices = quoteAll(c.schema.Properties)
	case at.bracket == "[" && (at.previous == ":" || at.previous == "|"):
		choices = quoteAll(c.schema.Types)
	case at.previous == ":" && at.bracket != "{":
		choices = quoteAll(c.schema.Labels)
	case at.inYield && (at.previous == "YIELD" || at.previous == ","):
		for _, column := range at.procedure.Columns {
			choices = append(choices, column.Name)
		}
	case word != "":
		choices = words(word, tokens)
	}
	return word, choices
}

// place is where in a statement the cursor is.
type place struct {
	previous        string         // the token before it, in upper case
	bracket         string         // the innermost one that is open
	procedure       cgdb.Procedure // the last one called
	inCall, inYield bool           // among its arguments, or its columns
}

func (c completer) placeAfter(tokens []query.Token) (at place) {
	var brackets []string
	var name strings.Builder // of a procedure, while it is being spelt
	naming, callDepth := false, 0
	for _, token := range tokens {
		text := strings.ToUpper(token.Text)
		switch {
		case text == "(" || text == "[" || text == "{":
			if i := slices.IndexFunc(c.procedures, func(p cgdb.Procedure) bool { return strings.EqualFold(p.Name, name.String()) }); naming && i >= 0 {
				at.procedure, at.inCall, callDepth = c.procedures[i], true, len(brackets)
			}
			brackets, naming = append(brackets, text), false
		case text == ")" || text == "]" || text == "}":
			brackets = brackets[:max(len(brackets)-1, 0)]
			at.inCall = at.inCall && len(brackets) > callDepth
		case naming:
			name.WriteString(text)
		case text == "CALL":
			name.Reset()
			naming = true
		case token.Kind == query.Keyword && text != "AS":
			at.inYield = text == "YIELD"
		}
		at.previous = text
	}
	if len(brackets) > 0 {
		at.bracket = brackets[len(brackets)-1]
	}
	return at
}

// words lists the keywords, in the letter case being typed, the functions, and the variables already used.
func words(word string, tokens []query.Token) []string {
	choices := query.Keywords()
	if word == strings.ToLower(word) {
		for i, keyword := range choices {
			choices[i] = strings.ToLower(keyword)
		}
	}
	for _, function := range cgdb.Functions() {
		choices = append(choices, function+"(")
	}
	for i, token := range tokens {
		if token.Kind == query.Word && (i == 0 || tokens[i-1].Text != "." && tokens[i-1].Text != ":") {
			choices = append(choices, token.Text)
		}
	}
	return choices
}

func quoteAll(names []string) []string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = query.Quote(name)
	}
	return quoted
}
