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
