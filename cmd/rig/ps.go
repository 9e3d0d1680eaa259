package main

import (
	"github.com/spf13/cobra"

	"rig/rig/api"
)

const seatColumns = "SEAT ROLE HARNESS STATE TASK MAIL ACCOUNT TOKENS ON-TASK DETAIL"

func seatRow(s api.SeatInfo) []any {
	return []any{s.Seat, s.Role, s.Harness, s.State, s.Task, s.Mail, s.Account.Billing, s.Brief(), s.OnTask.Brief(), s.Remark()}
}

func (a *app) psCommand() *cobra.Command {
	var everywhere bool
	var name string
	cmd := &cobra.Command{
		Use:     "ps",
		Short:   "List the seats and what they are doing",
		Example: "  rig ps\n  rig ps -A\n  rig ps --rig shop --json",
		Args:    takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if everywhere {
				return report(a, func(seats []rigSeat) {
					table(a, "RIG ID "+seatColumns, seats, func(s rigSeat) []any { return append([]any{s.Rig, s.RigID}, seatRow(s.SeatInfo)...) })
				})(a.everySeat(cmd.Context()))
			}
			home, err := a.homeNamed(name)
			if err != nil {
				return err
			}
			return report(a, func(seats []api.SeatInfo) { table(a, seatColumns, seats, seatRow) })(
				api.Ps.Call(cmd.Context(), a.client(home), api.None{}))
		},
	}
	cmd.Flags().BoolVarP(&everywhere, "all-rigs", "A", false, "list the seats of every rig, from anywhere, and start no daemon")
	cmd.Flags().StringVar(&name, "rig", "", "list those of the `RIG` with this name or id, from anywhere")
	cmd.Flags().Bool("nodes", false, "changes nothing: seats are always listed")
	cmd.MarkFlagsMutuallyExclusive("all-rigs", "rig")
	return a.withJSON(cmd)
}
