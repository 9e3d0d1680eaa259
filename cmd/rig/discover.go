package main

import (
	"context"

	"github.com/spf13/cobra"

	"rig/rig/api"
	"rig/tmux"
)

// otherPane is a row of `rig discover`.
type otherPane struct {
	Session string `json:"session"`
	Pane    string `json:"pane"`
	Active  bool   `json:"active"`
	Program string `json:"program"`
	PID     int    `json:"pid"`
	Dir     string `json:"dir"`
	Seat    string `json:"seat"` // its address, if it is adopted

	socket, rigID string
}

func (a *app) otherPanes(ctx context.Context) []otherPane {
	panes := []otherPane{}
	for _, f := range (tmux.Server{Env: a.env}).Others(ctx) {
		panes = append(panes, otherPane{
			Session: f.Session, Pane: f.Pane.ID, Active: f.Active, Program: f.Program, PID: f.Pane.PID, Dir: f.Dir, socket: f.Pane.Socket,
		})
	}
	return panes
}

// discover is otherPanes, with the seats that they are.
func (a *app) discover(ctx context.Context) ([]otherPane, error) {
	if err := tmux.Installed(a.env); err != nil {
		return nil, err
	}
	panes := a.otherPanes(ctx)
	seats, err := a.everySeat(ctx)
	for i, pane := range panes {
		for _, seat := range seats {
			if pane.is(seat.SeatInfo) {
				panes[i].Seat, panes[i].rigID = seat.address(), seat.RigID
			}
		}
	}
	return panes, err
}

func (a *app) discoverCommand() *cobra.Command {
	return a.withJSON(&cobra.Command{
		Use:     "discover",
		Short:   "List the tmux sessions that rig did not start",
		Long:    "List the panes of the tmux sessions that rig did not start, with the seat of any that is adopted. It changes nothing.",
		Example: "  rig discover\n  rig discover --json",
		Args:    takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			return report(a, func(panes []otherPane) {
				if len(panes) == 0 {
					a.say("tmux has no session but rig's own.")
					return
				}
				table(a, "SESSION PANE PROGRAM SEAT FOLDER", panes, func(p otherPane) []any { return []any{p.Session, p.Pane, p.Program, p.Seat, p.Dir} })
				a.say("\nMake one a seat with: rig adopt SESSION")
			})(a.discover(cmd.Context()))
		},
	})
}

func (p otherPane) is(seat api.SeatInfo) bool { return seat.Adopted && seat.PID == p.PID }
