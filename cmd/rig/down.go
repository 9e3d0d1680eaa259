package main

import (
	"context"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"rig/rig/api"
)

// exitWait bounds the wait for the daemon's own processes, which end just after they have answered.
const exitWait = 10 * time.Second

func (a *app) downCommand() *cobra.Command {
	return a.withJSON(&cobra.Command{
		Use:     "down [RIG]",
		Short:   "Stop everything that rig started, and keep all state",
		Long:    "Stop the seats, the checks, the dashboard and the daemon. Tasks, messages, conversations\nand uncommitted edits are kept, and `rig up` goes on from there. An adopted session is left running.\n\nRIG is a name or id from `rig ls`, and works from anywhere.",
		Example: "  rig down\n  rig down shop",
		Args:    takes(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return report(a, func(notes []string) {
				for _, note := range notes {
					a.say("%s", note)
				}
				a.say("The rig is down. `rig up` brings it back as it was.")
			})(a.down(cmd.Context(), strings.Join(args, "")))
		},
	})
}

func (a *app) down(ctx context.Context, name string) (notes []string, _ error) {
	home, err := a.homeNamed(name)
	if err != nil {
		return nil, err
	}
	stopped, err := api.Down.Call(ctx, a.client(home), api.None{})
	ctx, cancel := context.WithTimeout(ctx, exitWait)
	defer cancel()
	for _, id := range stopped.Processes {
		if err == nil {
			err = id.Wait(ctx)
		}
	}
	return append([]string{}, stopped.Notes...), err
}
