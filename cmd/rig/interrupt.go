package main

import (
	"github.com/spf13/cobra"

	"rig/rig/api"
)

func (a *app) interruptCommand() *cobra.Command {
	return a.withJSON(&cobra.Command{
		Use:     "interrupt SEAT",
		Short:   "End a seat's turn, as Esc would",
		Long:    "End a seat's turn. Its edits stay, and its task is paused until you message it or run `rig retry`.",
		Example: "  rig interrupt owner",
		Args:    takes(1, 1),
		RunE:    a.onSeat(api.Interrupt, "%s is interrupted."),
	})
}

// onSeat makes the body of a command that does one thing to one seat.
func (a *app) onSeat(method api.Method[string, api.SeatInfo], done string) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		client, seat, err := a.seatAddress(args[0])
		if err != nil {
			return err
		}
		defer a.working(cmd.Context())()
		return report(a, func(seat api.SeatInfo) { a.say(done, seat.Seat) })(method.Call(cmd.Context(), client, seat))
	}
}
