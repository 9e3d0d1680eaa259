package main

import (
	"context"

	"github.com/spf13/cobra"

	"rig/rig"
	"rig/rig/api"
)

func (a *app) retryCommand() *cobra.Command {
	return a.withJSON(&cobra.Command{
		Use:     "retry ID",
		Short:   "Let a stopped, paused or cancelled task go on",
		Example: "  rig retry T1",
		Args:    takes(1, 1),
		RunE: onTask(func(ctx context.Context, id rig.TaskID, _ []string) error {
			return report(a, func(t rig.Summary) { a.say("%s goes on (%s).", id, t.State) })(call(ctx, a, api.Retry, id))
		}),
	})
}
