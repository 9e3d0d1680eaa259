package main

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"rig/rig"
	"rig/rig/api"
)

func (a *app) waitCommand() *cobra.Command {
	var timeout time.Duration
	var unattended bool
	cmd := &cobra.Command{
		Use:   "wait ID",
		Short: "Wait until a task is ready or needs you",
		Long: `Wait until a task is ready or done, or has landed under "land: auto".
It exits 0 then, 3 if the task needs you, is held or is cancelled, and 124 on time-out.
On a terminal, it says so if a seat that the task needs is waiting for you, and goes on waiting.`,
		Example: "  rig wait T1 --timeout 30m && rig land T1",
		Args:    takes(1, 1),
		RunE: onTask(func(ctx context.Context, id rig.TaskID, _ []string) error {
			if err := checkTimeout(timeout); err != nil {
				return err
			}
			waited, err := a.await(ctx, id, timeout, unattended)
			return a.conclude(waited, err, a.sayOutcome)
		}),
	}
	cmd.Flags().DurationVar(&timeout, "timeout", 0, "give up after this long, such as 90s or 30m")
	cmd.Flags().BoolVar(&unattended, "unattended", false, "also exit 3 when a seat that the task needs is waiting for you")
	return a.withJSON(cmd)
}

// checkTimeout refuses what a script gets by subtracting from a deadline that has passed, which would mean no limit.
func checkTimeout(timeout time.Duration) error {
	if timeout < 0 {
		return rig.Invalidf("The time-out %s is negative. Give one such as 90s or 30m, or none to wait for good.", timeout)
	}
	return nil
}

// await waits for a task. A seat that holds it up ends an unattended wait; someone at a terminal is told of it, once.
func (a *app) await(ctx context.Context, id rig.TaskID, timeout time.Duration, unattended bool) (api.Waited, error) {
	if timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, timeout)
		defer cancel()
	}
	method := api.Wait
	if unattended || isTerminal(a.stderr) {
		method = api.Outcome
	}
	waited, err := call(ctx, a, method, id)
	if err == nil && waited.Stuck && !unattended && isTerminal(a.stderr) {
		if task, err := call(ctx, a, api.Show, id); err == nil && task.Reason != waited.Reason {
			a.warn("%s is waiting for you:\n%s", id, indent(waited.Reason))
		}
		waited, err = call(ctx, a, api.Wait, id)
	}
	if err != nil && ctx.Err() != nil {
		err = &exitError{exitTimeout, fmt.Sprintf("%s is still under way after %s. Go on waiting with `rig wait %[1]s`; see `rig show %[1]s` and `rig inbox`.", id, timeout)}
	}
	return waited, err
}

// conclude prints how a wait has ended, and gives the exit code for it.
func (a *app) conclude(waited api.Waited, err error, show func(api.TaskInfo)) error {
	if err = report(a, show)(waited.TaskInfo, err); err == nil && waited.Stuck {
		return &exitError{code: exitStuck}
	}
	return err
}

func (a *app) sayOutcome(t api.TaskInfo) {
	unchecked := ""
	if t.Unchecked {
		unchecked = " (unchecked)"
	}
	a.say("%s", strings.TrimSpace(fmt.Sprintf("%s %s %s%s\n%s", t.ID, t.State, cmp.Or(t.URL, rig.Short(cmp.Or(t.Landed, t.Candidate))), unchecked, t.Reason)))
	if len(t.Survey.Steering) > 0 {
		a.warn("%s: %s", api.SteeringRemark, strings.Join(t.Survey.Steering, ", "))
	}
	if t.State == rig.Ready && t.Reason == "" {
		a.warnManual(t)
	}
	if t.EndsInReport && t.State == rig.Done {
		a.say("%s and %s; see `rig report %s`.", rig.Count(len(t.Defects), "defect"), rig.Count(len(t.Opinions), "opinion"), t.ID)
	}
}
