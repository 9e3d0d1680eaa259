package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"rig/rig"
	"rig/rig/api"
)

func (a *app) reportCommand() *cobra.Command {
	return a.withJSON(&cobra.Command{
		Use:     "report ID",
		Short:   "Print a task's evidence, as Markdown",
		Long:    "Print a task's outcome, plan, diff size, checks, reviews, open opinions, how to verify it,\nand the tokens and time that it took.",
		Example: "  rig report T1\n  rig report T1 --json",
		Args:    takes(1, 1),
		RunE: onTask(func(ctx context.Context, id rig.TaskID, _ []string) error {
			return report(a, a.printReport)(call(ctx, a, api.Show, id))
		}),
	})
}

func (a *app) printReport(t api.TaskInfo) { a.say("%s", strings.TrimSpace(t.Report())) }
