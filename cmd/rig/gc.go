package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"rig/rig/api"
)

func (a *app) gcCommand() *cobra.Command {
	var p api.GCParams
	cmd := &cobra.Command{
		Use:   "gc [NAME...]",
		Short: "Free what has landed, or what you name",
		Long: `With no NAME, free what holds nobody's work: the refs of tasks that have landed,
the worktrees of seats that have left with nothing unsaved, spare check worktrees
and old message files. All else is listed, with the command that would free it.

A NAME is discarded for good, with any work in it: a finished task, a seat that
has left, or a ref or folder from that list. An unfinished task and a seat of the
team are never freed. Tasks stay on record, and git's own gc reclaims the room.`,
		Example: "  rig gc --dry-run\n  rig gc\n  rig gc T4 owner-2",
		RunE: func(cmd *cobra.Command, names []string) error {
			p.Names = names
			done, err := call(cmd.Context(), a, api.GC, p)
			if err := report(a, a.showCollected)(done, err); err != nil || len(done.Failed) == 0 {
				return err
			}
			return fmt.Errorf("%s could not be freed. Remove the cause, then run this again.", done.Failed[0].Name)
		},
	}
	cmd.Flags().BoolVarP(&p.DryRun, "dry-run", "n", false, "only say what would be freed")
	return a.withJSON(cmd)
}

func (a *app) showCollected(done api.Collected) {
	section := func(title string, items []api.Leftover) {
		if len(items) > 0 {
			a.say("%s:", title)
		}
		for _, item := range items {
			a.say("  %s: %s", item.Name, item.Reason)
			if item.Command != "" {
				a.say("    To discard it: %s", item.Command)
			}
		}
	}
	switch {
	case len(done.Freed)+len(done.Failed) == 0:
		a.say("There is nothing to free.")
	case done.DryRun:
		section("Would free", done.Freed)
	default:
		section("Freed", done.Freed)
	}
	section("Kept", done.Kept)
	section("Failed", done.Failed)
}
