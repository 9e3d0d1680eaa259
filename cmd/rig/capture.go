package main

import (
	"github.com/spf13/cobra"

	"rig/rig/api"
)

func (a *app) captureCommand() *cobra.Command {
	var history uint
	cmd := &cobra.Command{
		Use:     "capture SEAT",
		Short:   "Print what a seat's screen shows",
		Example: "  rig capture owner\n  rig capture checker@shop --history 500",
		Args:    takes(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			client, seat, err := a.seatAddress(args[0])
			if err != nil {
				return err
			}
			return report(a, func(c api.Captured) { a.say("%s", c.Text) })(
				api.Capture.Call(cmd.Context(), client, api.CaptureParams{Seat: seat, History: int(history)}))
		},
	}
	cmd.Flags().UintVar(&history, "history", 0, "include `N` lines of scrollback")
	return a.withJSON(cmd)
}
