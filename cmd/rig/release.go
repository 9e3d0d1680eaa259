package main

import (
	"github.com/spf13/cobra"

	"rig/rig/api"
)

func (a *app) releaseCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "release SEAT",
		Short:   "Let an adopted session go, and leave it running",
		Long:    "Let an adopted session go, and leave it running. If it stood in a seat of the rig file, the next `rig up` starts that seat.",
		Example: "  rig release scratch",
		Args:    takes(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			client, seat, err := a.seatAddress(args[0])
			if err == nil {
				_, err = api.Release.Call(cmd.Context(), client, seat)
			}
			if err == nil {
				a.say("%s is released, and its session runs on.", seat)
			}
			return err
		},
	}
}
