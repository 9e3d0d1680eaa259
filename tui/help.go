package tui

import (
	"strings"

	tea "charm.land/bubbletea/v2"
)

const (
	helpColumn = 66
	keysWidth  = 20
	legend     = "A task's strip is plan, write, check, review, land: ● done, ▶ under way, ○ queued, ◆ ready for you, ! needs you, x cancelled, · to come, - skipped."
)

type helpPane struct{ scroll }

func (p *helpPane) move(_ *model, rows int) tea.Cmd {
	p.offset = max(p.offset+rows, 0)
	return nil
}

func (p *helpPane) draw(_ *model, width, height int) (string, []string) {
	var lines []string
	section := ""
	for _, b := range bindings() {
		if b.section != section {
			if section = b.section; len(lines) > 0 {
				lines = append(lines, "")
			}
			lines = append(lines, " "+bold(section))
		}
		lines = append(lines, " "+strong(fit(strings.Join(b.keys, " "), keysWidth))+b.does)
	}
	columns := max(width/(helpColumn-8), 1)
	tall := (len(lines) + columns - 1) / columns
	rows := make([]string, tall)
	for i, line := range lines {
		rows[i%tall] += fit(line, min(helpColumn, width/columns))
	}
	return bold("Keys"), p.window(append(append(hint(legend, width), ""), rows...), height)
}
