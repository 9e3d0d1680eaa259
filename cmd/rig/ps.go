package main

import (
	"cmp"

	"github.com/spf13/cobra"

	"rig/rig"
	"rig/rig/api"
)

func (a *app) psCommand() *cobra.Command {
	return a.withJSON(&cobra.Command{
		Use:     "ps",
		Short:   "List the seats and what they are doing",
		Example: "  rig ps\n  rig ps --json",
		Args:    takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			return report(a, func(seats []api.SeatInfo) {
				table(a, "SEAT ROLE HARNESS STATE TASK MAIL DETAIL", seats, func(s api.SeatInfo) []any {
					return []any{s.Seat, s.Role, s.Harness, s.State, s.Task, s.Mail, cmp.Or(s.Waiting, rig.Title(s.Detail))}
				})
			})(call(cmd.Context(), a, api.Ps, api.None{}))
		},
	})
}
