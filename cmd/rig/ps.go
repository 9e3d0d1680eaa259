package main

import (
	"github.com/spf13/cobra"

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
				table(a, "SEAT ROLE HARNESS STATE TASK MAIL ACCOUNT TOKENS ON-TASK DETAIL", seats, func(s api.SeatInfo) []any {
					return []any{s.Seat, s.Role, s.Harness, s.State, s.Task, s.Mail, s.Account.Billing, s.Brief(), s.OnTask.Brief(), s.Remark()}
				})
			})(call(cmd.Context(), a, api.Ps, api.None{}))
		},
	})
}
