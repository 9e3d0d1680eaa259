package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"rig/rig"
)

// rigRow is a row of `rig ls`.
type rigRow struct {
	knownRig
	State   string `json:"state"`
	Seats   int    `json:"seats"`
	Running int    `json:"running"`
	Tasks   int    `json:"tasks"`
	Inbox   int    `json:"inbox"`
	Error   string `json:"error"`
}

func (a *app) lsCommand() *cobra.Command {
	return a.withJSON(&cobra.Command{
		Use:   "ls",
		Short: "List your rigs, in all repositories",
		Long: `List every rig with its running seats, unfinished tasks and inbox items. It works from anywhere, and starts nothing.

A rig is up, down, interrupted (it was up when its daemon was killed or the machine stopped) or unknown (it cannot be read).
Where two clones have one name, the id stands for either: in ` + "`rig up ID`, `rig down ID`, `--rig ID` and `SEAT@ID`.",
		Example: "  rig ls\n  rig ls --json",
		Args:    takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			rigs, err := a.glances(cmd.Context())
			rows := []rigRow{}
			for _, r := range rigs {
				rows = append(rows, r.row())
			}
			return report(a, a.showRigs)(rows, err)
		},
	})
}

func (g glance) row() rigRow {
	row := rigRow{knownRig: g.knownRig, State: "down", Seats: len(g.Seats), Tasks: len(g.Tasks), Inbox: len(g.Inbox)}
	switch {
	case g.err != nil:
		row.State, row.Error = "unknown", g.err.Error()
	case g.Rig.Up && g.running:
		row.State = "up"
	case g.Rig.Up:
		row.State = "interrupted"
	}
	for _, seat := range g.Seats {
		if seat.State != rig.SeatExited {
			row.Running++
		}
	}
	return row
}

func (a *app) showRigs(rows []rigRow) {
	if len(rows) == 0 {
		a.say("There is no rig yet. Start one with `rig up` in a git repository.")
		return
	}
	table(a, "NAME ID STATE SEATS TASKS INBOX REPOSITORY", rows, func(r rigRow) []any {
		place := r.Checkout
		if r.Gone {
			place += " (gone)"
		}
		return []any{r.Name, r.ID, r.State, fmt.Sprintf("%d/%d", r.Running, r.Seats), r.Tasks, r.Inbox, place}
	})
	for _, r := range rows {
		if r.Error != "" {
			a.warn("%s (%s) cannot be read: %s", r.Name, r.ID, r.Error)
		}
		if r.Gone {
			a.warn("%s", r.goneAdvice())
		}
	}
}
