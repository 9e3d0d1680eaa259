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
					a.say("%s\n%s", strings.Join(head, "  "), indent(item.Text+"\n"+item.Advice()))
				}
			})(call(cmd.Context(), a, api.Inbox, api.None{}))
		},
	})
}
