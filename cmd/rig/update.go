package main

import (
	"github.com/spf13/cobra"

	"rig/rig/scaffold"
)

func (a *app) updateCommand() *cobra.Command {
	var dryRun bool
	var keep []string
	cmd := &cobra.Command{
		Use:   "update",
		Short: "Bring the files that rig wrote up to date",
		Long: `Merge this rig's texts and your tiers into the files that "rig init --project" and
"rig roles export" wrote. Your edits stay, and so do your models and efforts.
On a conflict it changes nothing and exits 1. It makes no commit.`,
		Example: "  rig update --dry-run\n  rig update --keep AGENTS.md",
		Args:    takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := a.edit(dryRun, func(c checkout, plan *scaffold.Plan) error {
				tiers, err := c.tiers()
				if err != nil {
					return err
				}
				return plan.Update(tiers, func(base, ours, theirs string) (string, bool, error) {
					return c.git.MergeText(cmd.Context(), base, ours, theirs)
				}, keep)
			})
			return err
		},
	}
	cmd.Flags().StringArrayVar(&keep, "keep", nil, "settle a conflict by keeping your `FILE` as it is")
	return a.withJSON(withDryRun(cmd, &dryRun))
}
