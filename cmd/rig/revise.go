package main

import (
	"context"

	"github.com/spf13/cobra"

	"rig/rig"
	"rig/rig/api"
)

func (a *app) reviseCommand() *cobra.Command {
	return a.withJSON(&cobra.Command{
		Use:     "revise ID TEXT",
		Short:   "Send a task back to an owner with your changes",
		Long:    "Send a task back to an owner, with TEXT (or - for standard input) added to it.\nThe result is checked and reviewed anew, with a full set of fix rounds.",
		Example: `  rig revise T1 "Also accept dates without a time"`,
		Args:    takes(2, 2),
		RunE: onTask(func(ctx context.Context, id rig.TaskID, rest []string) error {
			text, err := a.text("revision", rest[0])
			if err != nil {
				return err
			}
			return report(a, func(rig.Summary) { a.say("%s goes back to an owner.", id) })(call(ctx, a, api.Revise, api.TextParams{Task: id, Text: text}))
		}),
	})
}
