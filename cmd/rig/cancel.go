package main

import (
	"context"

	"github.com/spf13/cobra"

	"rig/rig"
	"rig/rig/api"
)

func (a *app) cancelCommand() *cobra.Command {
	return a.withJSON(&cobra.Command{
		Use:     "cancel ID",
		Short:   "Stop a task, and keep its work",
		Example: "  rig cancel T1",
		Args:    takes(1, 1),
		RunE: onTask(func(ctx context.Context, id rig.TaskID, _ []string) error {
			return report(a, func(rig.Summary) {
				a.say("%s is cancelled. Its work is kept, and `rig retry %[1]s` brings it back.", id)
			})(call(ctx, a, api.Cancel, id))
		}),
	})
}
