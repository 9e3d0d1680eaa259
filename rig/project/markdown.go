package project

import (
	"strings"
	"sync"
	"unicode"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/util"

	"rig/rig"
)

// blockParser knows CommonMark's blocks and nothing within a line, since text is only ever passed on as it is.
var blockParser = sync.OnceValue(func() parser.Parser {
	var blocks []util.PrioritizedValue[parser.BlockParser]
	for rank, block := range []parser.BlockParser{
		parser.NewSetextHeadingParser(), parser.NewThematicBreakParser(), parser.NewListParser(), parser.NewListItemParser(),
		parser.NewCodeBlockParser(), parser.NewATXHeadingParser(), parser.NewFencedCodeBlockParser(),
		parser.NewBlockquoteParser(), parser.NewHTMLBlockParser(), parser.NewParagraphParser(),
	} {
		blocks = append(blocks, util.Prioritized(block, rank))
	}
	return parser.New(parser.WithDefaultParsers(false), parser.WithBlockParsers(blocks...))
})

// heading is one that is in no list, quote or fence. Lines count from 0.
type heading struct {
	text        string
	level, line int
	underlined  bool
}

func headings(text string) []heading {
	// Some keyboards type a no-break space after a #, and nobody can see it.
	text = strings.ReplaceAll(text, "#\u00A0", "# ")
	var found []heading
	line, counted := 0, 0
	for node := range blockParser().ParseStringSource(text).Children() {
		if h, ok := node.(*ast.Heading); ok {
			at := h.Pos()
			if source := h.Source(); len(source) > 0 {
				at = source[0].Start
			}
			line, counted = line+strings.Count(text[counted:at], "\n"), at
			found = append(found, heading{sourceOf(h, text), h.Level, line, h.HeadingKind == ast.HeadingKindSetext})
		}
	}
	return found
}

// sourceOf is a paragraph's or a heading's text, on one line.
func sourceOf(block ast.BlockNode, text string) string {
	var lines []string
	for _, segment := range block.Source() {
		lines = append(lines, strings.TrimSpace(text[segment.Start:segment.Stop]))
	}
	return strings.Join(lines, " ")
}

// normalise is the form of a text that is hashed: no trailing white space, and no blank lines around it.
func normalise(text string) string {
	lines := strings.Split(rig.UnixText(text), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRightFunc(line, unicode.IsSpace)
	}
	return strings.Trim(strings.Join(lines, "\n"), "\n")
}

// slug is a heading's anchor, and a title's part of a file name.
func slug(text string) string {
	kept := strings.Map(func(r rune) rune {
		switch {
		case r == '-' || unicode.IsSpace(r):
			return ' '
		case r == '_' || unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark):
			return unicode.ToLower(r)
		}
		return -1
	}, text)
	return strings.Join(strings.Fields(kept), "-")
}

// oneLine makes any text fit in a list item or a heading.
func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
