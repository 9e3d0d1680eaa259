package main

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"rig/rig"
	"rig/rig/api"
)

func (a *app) landCommand() *cobra.Command {
	var params api.LandParams
	var cmd *cobra.Command
	cmd = &cobra.Command{
		Use:   "land ID",
		Short: "Fast-forward the branch to an approved task",
		Long: `Fast-forward the branch to exactly the commit that passed the checks and the review.
If the branch has moved, rig rebases and runs the checks again first. Your own
uncommitted work is left alone. It waits for the outcome, and exits 1 unless the task landed.
On a task that the lead has split, it lands the parts in order.`,
		Example: "  rig land T1\n  rig land T1 --candidate 3f2a9c1d04",
		Args:    takes(1, 1),
		RunE: onTask(func(ctx context.Context, id rig.TaskID, _ []string) error {
			home, err := a.home()
			if err != nil {
				return err
			}
			task, err := api.Show.Call(ctx, a.client(home), id)
			if err != nil {
				return err
			}
			if params.Task = id; len(task.Manual()) > 0 && (task.State == rig.Ready || params.Force) {
				if a.warnManual(task); !cmd.Flags().Changed("checked") && a.interactive() {
					// The yes is for the commit that was there when the question was put.
					params.Candidate = cmp.Or(params.Candidate, task.Candidate)
					if params.Checked = a.confirm("Have you checked these, and is it to land?"); !params.Checked {
						return fmt.Errorf("%s has not landed. To land it with these left open: rig land %[1]s --checked=false", id)
					}
				}
			}
			err = api.Land.Stream(ctx, a.client(home), params, func(now api.TaskInfo) error {
				if task = now; task.State == rig.Landing && task.Reason == "" {
					a.warn("%s has moved: %s is rebased as %s, and is being checked again.", task.Branch, id, rig.Short(task.Candidate))
				}
				return nil
			})
			if err == nil && a.json {
				err = a.printJSON(task)
			}
			if err != nil {
				return err
			}
			outcome, err := task.Landing()
			if err == nil && !a.json {
				a.say("%s", outcome)
			}
			return err
		}),
	}
	cmd.Flags().BoolVar(&params.Force, "force", false, "land an escalated task as it is, on record as your override")
	cmd.Flags().BoolVar(&params.Checked, "checked", false, "record that you have checked the STEP's manual items")
	cmd.Flags().StringVar(&params.Candidate, "candidate", "", "land only if the task's commit is `HASH`")
	return a.withJSON(cmd)
}

func (a *app) warnManual(task api.TaskInfo) {
	if manual := task.Manual(); len(manual) > 0 {
		a.warn("%s leaves these for you to check:\n- %s", task.Step, strings.Join(manual, "\n- "))
	}
}
