package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/google/uuid"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"rig/proc"
	"rig/rig"
	"rig/rig/api"
	"rig/rig/repo"
)

func (a *app) sendCommand() *cobra.Command {
	var task taskInput
	cmd := &cobra.Command{
		Use:   "send [SEAT] TEXT",
		Short: "Queue a task, or message a seat",
		Long: `With TEXT alone, queue a task and print its id. With a SEAT before it, message
that seat (SEAT@RIG works from anywhere) and print whether it has the message or
why that waits. TEXT may be - for standard input, or come from --file; its limit is 1 MB.

A task may open with its template or level, as in "bugfix: …" or "L3: …". With
neither, the lead decides, if the rig has one.`,
		Example: `  rig send "Add ParseDate, for ISO 8601 dates"
  rig send --template bugfix --after T1 --file issue.md
  rig send --step STEP-001
  rig send --uncommitted "review: before I commit this"
  rig send owner "Use the time package, not a regular expression"`,
		Args: takes(0, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 || len(args) == 1 && task.file == "" {
				params, err := task.read(a, cmd, args)
				if err == nil {
					_, err = a.queue(cmd.Context(), params, func(added api.Added) { a.say("%s", added.ID) })
				}
				return err
			}
			forTasks := ""
			cmd.Flags().Visit(func(flag *pflag.Flag) {
				if flag.Name != "file" && flag.Name != "json" {
					forTasks = flag.Name
				}
			})
			if forTasks != "" {
				return rig.Invalidf("Options such as --%s are for tasks, not for a message to a seat.", forTasks)
			}
			text, err := task.text(a, "message", args[1:])
			if err != nil {
				return err
			}
			return a.tell(cmd.Context(), args[0], text)
		},
	}
	task.flags(cmd)
	return a.withJSON(cmd)
}

// queue sends a task, and has show tell of it before any warning.
func (a *app) queue(ctx context.Context, task api.AddParams, show func(api.Added)) (rig.TaskID, error) {
	location, home, err := a.locateRig()
	if task.Key = cmp.Or(task.Key, uuid.NewString()); err == nil && task.Research != "" {
		task.Research, err = filepath.Abs(task.Research)
	}
	if err != nil {
		return 0, err
	}
	dirty := proc.Ahead(func() (bool, error) { return repo.Open(location, a.env).Dirty(ctx) })
	added, err := api.Add.Call(ctx, a.client(home), task)
	if err = report(a, show)(added, err); err != nil {
		return 0, err
	}
	if !added.Up {
		a.warn("The rig is down, so %s waits for `rig up`.", added.ID)
	}
	if edits, _ := dirty(); edits && !added.Reads { // only a hint, so its failure is none
		a.warn("You have uncommitted edits, which the team will not see: it works from your last commit.")
	}
	return added.ID, nil
}

func (a *app) tell(ctx context.Context, address, text string) error {
	client, seat, err := a.seatAddress(address)
	if err != nil {
		return err
	}
	told, err := api.Tell.Call(ctx, client, api.TellParams{Key: uuid.NewString(), Seat: seat, Text: text})
	if _, unknown := errors.AsType[*rig.InvalidError](err); unknown {
		return fmt.Errorf("%w To queue a task, put all of its text in one pair of quotes.", err)
	}
	return report(a, func(told api.Told) { a.say("%s", told) })(told, err)
}
