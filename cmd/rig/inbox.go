package main

import (
	"strings"

	"github.com/spf13/cobra"

	"rig/rig"
	"rig/rig/api"
)

func (a *app) inboxCommand() *cobra.Command {
	return a.withJSON(&cobra.Command{
		Use:     "inbox",
		Short:   "List what cannot go on without you",
		Example: "  rig inbox\n  rig answer I1 \"Use UTC\"",
		Args:    takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			return report(a, func(items []rig.Item) {
				if len(items) == 0 {
					a.say("Nothing needs you.")
				}
				for _, item := range items {
					head := strings.Fields(strings.Join([]string{item.ID, string(item.Kind), item.Task.String(), item.Seat}, " "))
					a.say("%s\n%s", strings.Join(head, "  "), indent(item.Text))
					switch {
					case item.Kind == rig.NeedQuestion, item.Kind == rig.NeedBlocked:
						a.say("  Reply with: rig answer %s TEXT", item.ID)
					case item.Kind == rig.NeedPermission:
						a.say("  Reply with: rig answer %s yes|always|no, or with why not. Or there: rig attach %s", item.ID, item.Seat)
					case item.Kind == rig.NeedBudget && item.Task == 0:
						a.say("  Reply with: rig answer %s yes", item.ID)
					}
				}
			})(call(cmd.Context(), a, api.Inbox, api.None{}))
		},
	})
}
