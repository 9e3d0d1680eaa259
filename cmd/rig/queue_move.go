package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"rig/rig"
	"rig/rig/api"
)

func (a *app) queueMoveCommand() *cobra.Command {
	return a.withJSON(&cobra.Command{
		Use:     "move ID top|up|down|bottom",
		Short:   "Change when a queued task starts",
		Long:    "Move a queued task among the others. Work that has come back for a fix still goes before new tasks.",
		Example: "  rig queue move T7 top",
		Args:    takes(2, 2),
		RunE: onTask(func(ctx context.Context, id rig.TaskID, rest []string) error {
			return report(a, a.showQueue)(call(ctx, a, api.Move, api.MoveParams{Task: id, To: rig.Direction(strings.ToLower(rest[0]))}))
		}),
	})
}
