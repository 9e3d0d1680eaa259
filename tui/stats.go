package tui

import (
	"fmt"
	"slices"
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
		fmt.Fprint(table, "\t"+strings.Join(strings.Fields(rig.PairingHeader)[2:], "\t"))
		for _, pairing := range pairings {
			fmt.Fprintln(table)
			for _, figure := range pairing.Row()[2:] {
				fmt.Fprint(table, "\t", figure)
			}
		}
		_ = table.Flush()
		// The names get a row of their own, since the whole of a pairing is wider than most screens.
		figures := strings.Split(text.String(), "\n")
		m.stats.rows = []string{" " + faint(figures[0])}
		for i, pairing := range pairings {
			names := pairing.Row()
			m.stats.rows = append(m.stats.rows, bold(fmt.Sprintf(" %s reviewed by %s", names[0], names[1])), " "+figures[i+1])
		}
		return m.tell("", err)
	})
}

func (p *statsPane) draw(m *model, width, height int) (string, []string) {
	rows := hint("No task has been reviewed yet.", width)
	if p.rows == nil {
		rows = hint("Counting…", width)
	} else if len(p.rows) > 1 {
		about := hint("First pass is the share approved at first sight. Rounds, time and tokens are means for one task.", width)
		rows = slices.Concat(about, []string{""}, p.rows)
	}
	rows = append(rows, "")
	for _, seat := range m.seats.all {
		if text := "uses " + billed(seat); seat.OnTask.Tokens > 0 {
			rows = append(rows, fmt.Sprintf(" %s %s; on %s, %s", bold(seat.Seat), safe(text), seat.Task, seat.OnTask))
		} else if billed(seat) != "" {
			rows = append(rows, " "+bold(seat.Seat)+" "+safe(text))
		}
	}
	return bold("Stats"), p.window(rows, height)
}
