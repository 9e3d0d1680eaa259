package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"rig/adapters"
	"rig/rig"
	"rig/rig/api"
)

func (a *app) runCommand() *cobra.Command {
	var task taskInput
	var timeout time.Duration
	cmd := &cobra.Command{
		Use:   "run TEXT",
		Short: "Start the team if need be, run one task, and print its report",
		Long: `Start the team if it is down, queue a task as rig send does, show its progress on standard
error, and print its report. It exits 0 once the task is ready or done (or has landed under
"land: auto"), 3 if it needs you, 124 on time-out and 130 on Ctrl-C. Once the task is
queued, it is kept whatever the exit, and the team goes on, until rig down.

Without a terminal, it also exits 3 when a seat that the task needs asks for permission,
is logged out or has exited.`,
		Example: "  rig run \"bugfix: ParseDate takes 2023-02-29\" && rig land T1\n  rig run --file issue.md --timeout 30m --json",
		Args:    takes(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if a.env.Get(adapters.SeatVar) != "" {
				return errors.New("A seat cannot wait for its own team. Do the work yourself, or use the tool add_task.")
			}
			params, err := task.read(a, cmd, args)
			if err = cmp.Or(err, checkTimeout(timeout)); err != nil {
				return err
			}
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			context.AfterFunc(ctx, stop) // a second one ends it, even before the task is queued
			return a.runTask(ctx, params, timeout)
		},
	}
	task.flags(cmd)
	cmd.Flags().DurationVar(&timeout, "timeout", 0, "stop waiting after this long, such as 90s or 30m")
	return a.withJSON(cmd)
}

func (a *app) runTask(ctx context.Context, params api.AddParams, timeout time.Duration) error {
	began := time.Now().Truncate(time.Millisecond) // as the log keeps times
	// Standard output is for the report alone.
	aside := *a
	aside.stdout, aside.json = a.stderr, false
	// A task that has been typed is not dropped half way.
	steady := context.WithoutCancel(ctx)
	if seats, err := call(steady, a, api.Ps, api.None{}); err != nil || !slices.ContainsFunc(seats, func(s api.SeatInfo) bool { return s.State != rig.SeatExited }) {
		if _, err := aside.up(steady, "", false); err != nil {
			return err
		}
	}
	id, err := aside.queue(steady, params, func(api.Added) {})
	if err != nil {
		return err
	}
	parts := map[rig.TaskID]bool{0: false, id: true}
	following, stop := context.WithCancel(ctx)
	followed := make(chan struct{})
	go func() {
		defer close(followed)
		_ = aside.log(following, api.LogParams{Limit: defaultLogLines, Follow: true}, func() {}, func(e rig.Entry) error { // the wait says why it ends
			if _, known := parts[e.Task]; !known && e.Task > id {
				other, _ := call(following, a, api.Show, e.Task)
				parts[e.Task] = other.Parent == id
			}
			if parts[e.Task] || e.Task == 0 && (rig.Need(e.Kind).StopsSeat() || e.Kind == string(rig.NeedLimit)) && e.Time.After(began) {
				a.warn("%s  %-4s %-12s %s", e.Time.Local().Format(time.TimeOnly), e.Task, e.Kind, strings.TrimSpace(e.Seat+"  "+rig.Ends(e.Text, shownLog)))
			}
			return nil
		})
	}()
	// On a terminal they can answer a seat in another window.
	waited, err := a.await(ctx, id, timeout, !a.interactive())
	stop()
	if <-followed; ctx.Err() != nil {
		return &exitError{exitInterrupted, fmt.Sprintf("%s goes on. Come back to it with `rig wait %[1]s`, or stop it with `rig cancel %[1]s`.", id)}
	}
	const kept = "%s is kept, so do not send it again. Once that is dealt with: rig wait %[1]s"
	if _, timedOut := errors.AsType[*exitError](err); err != nil && !timedOut {
		return fmt.Errorf("%w\n%s", err, fmt.Sprintf(kept, id))
	}
	if err == nil && waited.State == rig.Ready && !waited.Stuck {
		defer a.warn("Next: rig diff %s && rig land %[1]s", id)
	} else if err == nil && waited.Stuck && waited.State != rig.NeedsYou && waited.State != rig.Cancelled {
		defer a.warn(kept, id)
	}
	return a.conclude(waited, err, a.printReport)
}
