package main

import (
	"github.com/spf13/cobra"

	"rig/rig"
	"rig/rig/api"
)

func (a *app) queueCommand() *cobra.Command {
	queue := a.queueListCommand()
	queue.Use, queue.Short = "queue", "List the tasks"
	show := a.showCommand()
	show.Example = "  rig queue show T1"
	queue.AddCommand(a.queueListCommand(), a.queueCreateCommand(), show, a.queueMoveCommand())
	return queue
}

func (a *app) queueListCommand() *cobra.Command {
	var params api.TasksParams
	cmd := &cobra.Command{
		Use:     "list",
		Short:   "List the unfinished tasks",
		Example: "  rig queue list\n  rig queue list --all --json",
		Args:    takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			return report(a, a.showQueue)(call(cmd.Context(), a, api.Tasks, params))
		},
	}
	cmd.Flags().BoolVarP(&params.All, "all", "a", false, "include finished tasks")
	return a.withJSON(cmd)
}

// showQueue lists tasks in the order in which they were sent, or have been moved to.
func (a *app) showQueue(tasks []rig.Summary) {
	if len(tasks) == 0 {
		a.say(`No task is waiting. Queue one with: rig send "what you want done"`)
		return
	}
	table(a, "ID STATE SEAT ROUND CANDIDATE TITLE", tasks, func(t rig.Summary) []any {
		state := string(t.State)
		if t.Held {
			state += " (held)"
		} else if t.Waiting != "" {
			state += " (waiting)"
		}
		return []any{t.ID, state, t.Seat, t.Round, rig.Short(t.Candidate), t.Title}
	})
	for _, t := range tasks {
		if t.Waiting != "" {
			a.say("\n%s: %s", t.ID, t.Waiting)
		}
	}
}
