package main

import (
	"github.com/spf13/cobra"

	"rig/rig"
	"rig/rig/api"
)

func (a *app) statsCommand() *cobra.Command {
	return a.withJSON(&cobra.Command{
		Use:     "stats",
		Short:   "Show what each reviewer catches, and what it costs",
		Long:    "For each pairing of an owner and a reviewer: the share of tasks approved at first sight, the\ndefects caught, and the mean fix rounds, time and tokens for one task.",
		Example: "  rig stats",
		Args:    takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			return report(a, func(pairings []rig.Pairing) {
				if len(pairings) == 0 {
					a.say("No task has been reviewed yet.")
					return
				}
				table(a, rig.PairingHeader, pairings, rig.Pairing.Row)
			})(call(cmd.Context(), a, api.Stats, api.None{}))
		},
	})
}
