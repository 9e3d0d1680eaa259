package tui

import (
	"slices"
	"strings"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"

	"rig/rig/api"
)

// screen is a seat's screen in rows that each open and close their own colours.
type screen struct {
	rows       []string
	empty      []bool
	fullScreen bool
}

// newScreen keeps text and colours, and nothing else that a program may have left in a pane.
func newScreen(from api.Screen) screen {
	s := screen{fullScreen: from.FullScreen}
	var style uv.Style
	parser := ansi.GetParser()
	defer ansi.PutParser(parser)
	for _, row := range from.Rows {
		var out strings.Builder
		empty, drawn := true, uv.Style{}
		for row = even(row); row != ""; {
			text, width, n, _ := ansi.DecodeSequence(row, ansi.NormalState, parser)
			row = row[max(n, 1):]
			if text == "\t" {
				text, width = tabStop, len(tabStop)
			}
			if width == 0 {
				if ansi.HasCsiPrefix(text) && parser.Command() == 'm' {
					uv.ReadStyle(parser.Params(), &style)
				}
				continue
			}
			if !style.Equal(&drawn) {
				out.WriteString(style.Diff(&drawn))
				drawn = style
			}
			out.WriteString(text)
			empty = empty && text == " "
		}
		if !drawn.IsZero() {
			out.WriteString(ansi.ResetStyle)
		}
		s.rows, s.empty = append(s.rows, out.String()), append(s.empty, empty)
	}
	for len(s.rows) > 0 && s.empty[len(s.rows)-1] {
		s.rows = s.rows[:len(s.rows)-1]
	}
	return s
}

// tail returns the last rows that fit. Where some do not, empty stretches give way first.
func (s screen) tail(width, height int) []string {
	spare := len(s.rows) - height
	var rows []string
	for y := len(s.rows) - 1; y >= 0 && len(rows) < height; y-- {
		if spare > 0 && y > 0 && s.empty[y] && s.empty[y-1] {
			spare--
			continue
		}
		rows = append(rows, fitWith(s.rows[y], width, ""))
	}
	slices.Reverse(rows)
	return rows
}
