package tui

import (
	"fmt"
	"strings"
	"text/tabwriter"

	tea "charm.land/bubbletea/v2"

	"rig/rig"
	"rig/rig/api"
)

// statsPane is `rig stats`, as it was when the pane was opened.
type statsPane struct {
	scroll
	rows []string
}

func openStats(m *model) tea.Cmd {
	m.show(&m.stats, true)
	return call(m, api.Stats, api.None{}, func(m *model, pairings []rig.Pairing, err error) tea.Cmd {
		var text strings.Builder
		table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
		for _, pairing := range pairings {
			// One fact on each row, since the whole of a pairing is wider than most screens.
			row := pairing.Row()
			fmt.Fprintf(table, "\n %s reviewed by %s\n", row[0], row[1])
			for i, name := range strings.Fields(strings.ToLower(rig.PairingHeader))[2:] {
				fmt.Fprintf(table, "   %s\t%v\n", strings.ReplaceAll(name, "-", " "), row[i+2])
			}
		}
		_ = table.Flush()
		m.stats.rows = strings.Split(strings.TrimRight(text.String(), "\n"), "\n")[min(len(pairings), 1):]
		return m.tell("", err)
	})
}

func (p *statsPane) draw(_ *model, width, height int) (string, []string) {
	if len(p.rows) < 2 {
		return bold("Stats"), hint("No task has been reviewed yet.", width)
	}
	about := hint("First pass is the share approved at first sight. Rounds, time and tokens are means for one task.", width)
	return bold("Stats"), p.window(append(append(about, ""), p.rows...), height)
}
