package spec

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"mvdan.cc/sh/v3/syntax"
)

// maxShellLine bounds the shell parser's recursion.
const maxShellLine = 64 << 10

// expands ends the text of a word at the point where the shell would expand
// something. No real word can hold it.
const expands = "\x00"

func parseShell(line string, lang syntax.LangVariant) (*syntax.File, error) {
	if len(line) > maxShellLine {
		return nil, errors.New("it is too long")
	}
	return syntax.NewParser(syntax.Variant(lang), syntax.KeepComments(true)).Parse(strings.NewReader(line), "")
}

// Allowed reports whether a shell line is exactly one simple command of literal
// words that starts with one of the prefixes. It looks through one wrapper such
// as `/bin/bash -lc '...'`, which is how Codex reports commands.
func Allowed(line string, prefixes [][]string) bool {
	matches := func(words []string) bool {
		return slices.ContainsFunc(prefixes, func(prefix []string) bool {
			return len(prefix) > 0 && len(prefix) <= len(words) && slices.Equal(prefix, words[:len(prefix)])
		})
	}
	return matches(simpleCommand(line)) || matches(simpleCommand(Unwrapped(line)))
}

// Unwrapped is what a line such as `/bin/bash -lc '...'` has its shell run. Any other line is left as it is.
func Unwrapped(line string) string {
	if words := simpleCommand(line); len(words) == 3 && isSystemShell(words[0]) && among(words[1], "-c -lc") {
		return words[2]
	}
	return line
}

// isSystemShell leaves out a "./bash" that a seat could have written itself.
func isSystemShell(program string) bool {
	dir, name := path.Split(program)
	return among(name, "sh bash zsh") && (dir == "" ||
		among(dir, "/bin/ /usr/bin/ /usr/local/bin/ /opt/homebrew/bin/ /opt/local/bin/ /run/current-system/sw/bin/"))
}

// Words splits one `allow:` entry into its literal words.
func Words(entry string) ([]string, error) {
	words := simpleCommand(entry)
	if len(words) == 0 || words[0] == "" {
		return nil, fmt.Errorf("%.60q is not one plain command; give only its first words, such as \"go test\", with no wildcard, variable, pipe or redirect", entry)
	}
	return words, nil
}

// simpleCommand returns the words of a line that is one command of literal
// words and nothing else, or nil.
func simpleCommand(line string) []string {
	// Shells and the parser disagree on carriage returns and the like.
	line = strings.TrimRight(line, "\n")
	if strings.ContainsFunc(line, func(r rune) bool { return unicode.IsControl(r) && r != '\t' }) {
		return nil
	}
	file, err := parseShell(line, syntax.LangBash)
	if err != nil || len(file.Stmts) != 1 || len(file.Last) > 0 {
		return nil
	}
	stmt := file.Stmts[0]
	call, ok := stmt.Cmd.(*syntax.CallExpr)
	if !ok || stmt.Negated || stmt.Semicolon.IsValid() || len(stmt.Redirs)+len(stmt.Comments)+len(call.Assigns) > 0 {
		return nil
	}
	if words := callWords(call); !slices.ContainsFunc(words, isExpanded) {
		return words
	}
	return nil
}

func isExpanded(word string) bool { return strings.Contains(word, expands) }

func callWords(call *syntax.CallExpr) []string {
	words := make([]string, len(call.Args))
	for i, arg := range call.Args {
		words[i] = unquote(arg.Parts, false)
	}
	return words
}

// unquote returns what a program would receive for a word, with expands in
// place of whatever the shell decides at run time. The library's expand package
// would carry the expansions out instead, and compiles regexps at start-up.
func unquote(parts []syntax.WordPart, quoted bool) string {
	var text strings.Builder
	for i, part := range parts {
		piece := expands
		switch part := part.(type) {
		case *syntax.Lit:
			piece = unescape(part.Value, quoted, i == len(parts)-1)
		case *syntax.SglQuoted:
			if !part.Dollar {
				piece = part.Value
			}
		case *syntax.DblQuoted:
			if !part.Dollar {
				piece = unquote(part.Parts, true)
			}
		}
		text.WriteString(piece)
	}
	return text.String()
}

func unescape(raw string, quoted, last bool) string {
	var text strings.Builder
	for i := 0; i < len(raw); i++ {
		c, atEnd := raw[i], i == len(raw)-1
		switch {
		case c == '\\' && !atEnd && (!quoted || strings.IndexByte("$`\"\\", raw[i+1]) >= 0):
			i++
			c = raw[i]
		case c == '$' && (!atEnd || !last): // zsh expands more forms than the parser knows
			return text.String() + expands
		case quoted:
		case strings.IndexByte(`*?[{\`, c) >= 0,
			c == '=' && i == 0, // zsh's =program
			c == '~' && (i == 0 || raw[i-1] == '=' || raw[i-1] == ':'):
			return text.String() + expands
		}
		text.WriteByte(c)
	}
	return text.String()
}

// among reports whether word is in a space-separated list. Constant lists cost nothing at start-up.
func among(word, list string) bool {
	return slices.Contains(strings.Fields(list), word)
}
