package function

import (
	"hash/maphash"
	"regexp"
	"strings"
	"sync/atomic"
	"unicode"

	"github.com/google/uuid"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
)

func stringFunctions() []*Function {
	randomUUID := scalar("randomUUID", text, func(*Env, []value.Value) (value.Value, error) { return value.String(uuid.NewString()), nil })
	randomUUID.Volatile = true
	return []*Function{
		ofString("toLower", strings.ToLower), ofString("lower", strings.ToLower),
		ofString("toUpper", strings.ToUpper), ofString("upper", strings.ToUpper),
		ofString("trim", strings.TrimSpace),
		trimming("bTrim", strings.TrimFunc), trimming("lTrim", strings.TrimLeftFunc), trimming("rTrim", strings.TrimRightFunc),
		simple("char_length", integer, size, text), simple("character_length", integer, size, text),
		scalar("left", text, left, text, integer),
		scalar("right", text, right, text, integer),
		scalar("substring", text, substring, text, integer, integer).withOptional(1),
		scalar("replace", text, replace, text, text, text),
		scalar("split", list, split, text, text),
		randomUUID,
	}
}

func ofString(name string, apply func(string) string) *Function {
	return simple(name, text, func(v value.Value) value.Value { return value.String(apply(v.Text())) }, text)
}

// trimming declares a function that trims white space, or else the characters of its second argument.
func trimming(name string, trim func(string, func(rune) bool) string) *Function {
	return scalar(name, text, func(_ *Env, args []value.Value) (value.Value, error) {
		unwanted := unicode.IsSpace
		if len(args) > 1 {
			characters := map[rune]bool{}
			for _, r := range args[1].Text() {
				characters[r] = true
			}
			unwanted = func(r rune) bool { return characters[r] }
		}
		return value.String(trim(args[0].Text(), unwanted)), nil
	}, text, text).withOptional(1)
}

// cut divides s after count characters.
func cut(s string, count int64) (before, after string, err error) {
	if count < 0 {
		return "", "", outOfRange("a position or length in a string cannot be negative, but is %d", count)
	}
	for offset := range s {
		if count == 0 {
			return s[:offset], s[offset:], nil
		}
		count--
	}
	return s, "", nil
}

func left(_ *Env, args []value.Value) (value.Value, error) {
	before, _, err := cut(args[0].Text(), args[1].Int())
	return value.String(before), err
}

func right(_ *Env, args []value.Value) (value.Value, error) {
	skip := args[1].Int() // cut refuses it if it is negative
	if skip >= 0 {
		skip = max(size(args[0]).Int()-skip, 0)
	}
	_, after, err := cut(args[0].Text(), skip)
	return value.String(after), err
}

func substring(_ *Env, args []value.Value) (value.Value, error) {
	_, part, err := cut(args[0].Text(), args[1].Int())
	if err == nil && len(args) > 2 {
		part, _, err = cut(part, args[2].Int())
	}
	return value.String(part), err
}

func replace(env *Env, args []value.Value) (value.Value, error) {
	s, old, replacement := args[0].Text(), args[1].Text(), args[2].Text()
	if err := env.reserve(uint64(len(s)+strings.Count(s, old)*(len(replacement)-len(old))), 1); err != nil {
		return value.Null, err
	}
	return value.String(strings.ReplaceAll(s, old, replacement)), nil
}

func split(env *Env, args []value.Value) (value.Value, error) {
	s, separator := args[0].Text(), args[1].Text()
	count := strings.Count(s, separator) + 1
	if err := env.reserve(uint64(count), valueBytes); err != nil {
		return value.Null, err
	}
	parts := make([]value.Value, 0, count)
	for part := range strings.SplitSeq(s, separator) {
		parts = append(parts, value.String(part))
	}
	return value.List(parts), nil
}

// maxRegexpBytes bounds a pattern, which takes over a hundred times its length once compiled.
const maxRegexpBytes = 64 << 10

// matches is =~, which must match the whole string.
func matches(_ *Env, subject, pattern value.Value) (value.Value, error) {
	if subject.Kind() != value.KindString || pattern.Kind() != value.KindString {
		return value.Null, nil
	}
	if len(pattern.Text()) > maxRegexpBytes {
		return value.Null, diag.New(diag.Limit, "", "a regular expression may be at most %d KB long", maxRegexpBytes>>10)
	}
	expression, err := compileRegexp(pattern.Text())
	if err != nil {
		return value.Null, diag.New(diag.Argument, "InvalidArgumentValue", "%w", err)
	}
	return value.Bool(expression.MatchString(subject.Text())), nil
}

type compiledRegexp struct {
	pattern string
	whole   *regexp.Regexp
}

// recentRegexps spares compiling a pattern for each row. A pattern has one slot, chosen by its hash.
var (
	recentRegexps [64]atomic.Pointer[compiledRegexp]
	regexpSeed    = maphash.MakeSeed()
)

func compileRegexp(pattern string) (*regexp.Regexp, error) {
	slot := &recentRegexps[maphash.String(regexpSeed, pattern)%uint64(len(recentRegexps))]
	if recent := slot.Load(); recent != nil && recent.pattern == pattern {
		return recent.whole, nil
	}
	// Compile it alone first: "a)|(b" would be valid once wrapped.
	if _, err := regexp.Compile(pattern); err != nil {
		return nil, err
	}
	whole, err := regexp.Compile(`\A(?:` + pattern + `)\z`)
	if err == nil {
		slot.Store(&compiledRegexp{strings.Clone(pattern), whole})
	}
	return whole, err
}
