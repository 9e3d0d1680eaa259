package main

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"rig/adapters"
)

// identity is `rig whoami`.
type identity struct {
	rigSeat
	Address string   `json:"address"`
	Peers   []string `json:"peers"`
}

func (a *app) whoamiCommand() *cobra.Command {
	return a.withJSON(&cobra.Command{
		Use:     "whoami",
		Short:   "Say which seat this is",
		Long:    "Say which seat this is run in, with its role, task and team. That may be an adopted session. Anywhere else it exits 1.",
		Example: "  rig whoami\n  rig whoami --json",
		Args:    takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			return report(a, func(me identity) {
				a.say("%s\nrole     %s\nharness  %s\ntask     %s\nfolder   %s\npeers    %s",
					me.Address, me.Role, me.Harness, cmp.Or(me.Task.String(), "-"), me.Dir, cmp.Or(strings.Join(me.Peers, ", "), "-"))
			})(a.whoami(cmd.Context()))
		},
	})
}

func (a *app) whoami(ctx context.Context) (identity, error) {
	seats, err := a.everySeat(ctx)
	mine := func(s rigSeat) bool {
		return s.Seat == a.env.Get(adapters.SeatVar) && s.home.Socket() == a.env.Get(adapters.SocketVar)
	}
	if pane := a.env.Get("TMUX_PANE"); pane != "" && a.env.Get(adapters.SeatVar) == "" {
		panes := a.otherPanes(ctx)
		mine = func(s rigSeat) bool {
			return slices.ContainsFunc(panes, func(p otherPane) bool { return p.Pane == pane && p.is(s.SeatInfo) })
		}
	}
	i := slices.IndexFunc(seats, mine)
	if i < 0 {
		return identity{}, cmp.Or(err, errors.New("This is not a seat, so you are the user. `rig ps -A` lists the seats."))
	}
	me := identity{seats[i], seats[i].address(), []string{}}
	for _, s := range seats {
		if s.RigID == me.RigID && s.Seat != me.Seat {
			me.Peers = append(me.Peers, s.Seat)
		}
	}
	return me, nil
}
