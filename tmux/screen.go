package tmux

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

const screenFormat = "#{cursor_x} #{cursor_y} #{cursor_flag} #{pane_in_mode} #{pane_width} #{alternate_on}"

// Screen is what a pane shows.
type Screen struct {
	Rows             []string // with colours, which may run on from one row into the next
	Width            int
	CursorX, CursorY int
	CursorShown      bool
	FullScreen       bool // the program is on the alternate screen, which has no scrollback
	CopyMode         bool
}

// Screen captures the pane.
func (p Pane) Screen(ctx context.Context) (Screen, error) { return p.screen(ctx, "-pe") }

func (p Pane) screen(ctx context.Context, flags string) (Screen, error) {
	out, err := p.run(ctx,
		command{"capture-pane", flags, "-t", p.target()},
		command{"display-message", "-p", "-t", p.target(), screenFormat})
	if err != nil {
		return Screen{}, err
	}
	lines := strings.Split(strings.TrimSuffix(out, "\n"), "\n")
	last := len(lines) - 1
	s := Screen{Rows: lines[:last]}
	var modes int
	if _, err := fmt.Sscan(lines[last], &s.CursorX, &s.CursorY, &s.CursorShown, &modes, &s.Width, &s.FullScreen); err != nil {
		return Screen{}, fmt.Errorf("tmux described the pane as %q: %w", lines[last], err)
	}
	s.CopyMode = modes > 0
	for i, row := range s.Rows {
		s.Rows[i] = ExpandTabs(row, s.Width)
	}
	return s, nil
}

// ExpandTabs puts back the cells that a tab has passed over in a captured row.
// tmux 3.6 prints the tab itself, and the last column is a stop too.
func ExpandTabs(row string, width int) string {
	const stop = 8
	for {
		before, after, found := strings.Cut(row, "\t")
		if !found {
			return row
		}
		x := ansi.StringWidth(before)
		row = before + strings.Repeat(" ", max(min(stop-x%stop, width-1-x), 1)) + after
	}
}

// Text is the screen without colours and without the empty rows at its end.
func (s Screen) Text() string {
	return strings.TrimRight(ansi.Strip(strings.Join(s.Rows, "\n")), " \n")
}

// Scrollback returns the pane's rows with their colours, from the oldest that tmux has kept.
func (p Pane) Scrollback(ctx context.Context) ([]string, error) {
	const most = "-10000"
	out, err := p.run(ctx, command{"capture-pane", "-p", "-e", "-S", most, "-t", p.target()})
	return strings.Split(out, "\n"), err
}

// Capture returns the pane's text, with up to history lines of scrollback before it.
func (p Pane) Capture(ctx context.Context, history int) (string, error) {
	out, err := p.run(ctx, command{"capture-pane", "-p", "-J", "-S", strconv.Itoa(-history), "-t", p.target()})
	lines := strings.Split(out, "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " ")
	}
	return strings.Trim(strings.Join(lines, "\n"), "\n"), err
}
