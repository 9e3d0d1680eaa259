package main

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"rig/rig/api"
)

// exitWait bounds the wait for the daemon's own processes, which end just after they have answered.
const exitWait = 10 * time.Second

func (a *app) downCommand() *cobra.Command {
	return a.withJSON(&cobra.Command{
		Use:     "down",
		Short:   "Stop everything that rig started, and keep all state",
		Long:    "Stop the seats, the checks, the dashboard and the daemon. Tasks, messages, conversations\nand uncommitted edits are kept, and `rig up` goes on from there.",
		Example: "  rig down",
		Args:    takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			return report(a, func(notes []string) {
				for _, note := range notes {
					a.say("%s", note)
				}
				a.say("The rig is down. `rig up` brings it back as it was.")
			})(a.down(cmd.Context()))
		},
	})
}

func (a *app) down(ctx context.Context) (notes []string, _ error) {
	stopped, err := call(ctx, a, api.Down, api.None{})
	ctx, cancel := context.WithTimeout(ctx, exitWait)
	defer cancel()
	for _, id := range stopped.Processes {
		if err == nil {
			err = id.Wait(ctx)
		}
	}
	return append([]string{}, stopped.Notes...), err
}
