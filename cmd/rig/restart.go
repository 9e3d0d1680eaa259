package main

import (
	"github.com/spf13/cobra"

	"rig/rig/api"
)

func (a *app) restartCommand() *cobra.Command {
	return a.withJSON(&cobra.Command{
		Use:     "restart SEAT",
		Short:   "Restart a seat's harness",
		Long:    "End all that a seat is running, and start its harness again. Its conversation, edits,\ntask and messages are kept.",
		Example: "  rig restart checker",
		Args:    takes(1, 1),
		RunE:    a.onSeat(api.Restart, "%s is restarting."),
	})
}
