package tui

import (
	"fmt"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
)

// cursor is a chosen row in a list, and the part of the list that is on screen.
type cursor struct{ at, top int }

func clamp(n, length int) int { return max(min(n, length-1), 0) }

func (c *cursor) step(rows, length int) { c.at = clamp(c.at+rows, length) }

// window returns the rows to draw, scrolling no more than keeps the cursor among them.
func (c *cursor) window(length, height int) (from, to int) {
	height = max(height, 1)
	c.at = clamp(c.at, length)
	c.top = max(min(c.top, c.at, length-height), c.at-height+1, 0)
	return c.top, min(c.top+height, length)
}

// mark draws a row of a list: with a pointer if it is chosen, and inverted if its pane has the focus too.
func mark(row string, width int, chosen, focused bool) string {
	switch {
	case chosen && focused:
		return inverse(fit("▸"+ansi.Strip(row), width))
	case chosen:
		return strong("▸") + row
	}
	return " " + row
}

// scroll is the position in a pane that has no cursor.
type scroll struct{ offset int }

func (s *scroll) move(_ *model, rows int) tea.Cmd {
	s.offset = max(s.offset+rows, 0)
	return nil
}

func (s *scroll) window(rows []string, height int) []string {
	s.offset = max(min(s.offset, len(rows)-height), 0)
	shown := rows[s.offset:min(s.offset+height, len(rows))]
	if left := len(rows) - s.offset - height; left > 0 && height > 2 {
		shown = append(shown[:height-1:height-1], faint(fmt.Sprintf(" ↓ %d more lines", left+1)))
	}
	return shown
}
