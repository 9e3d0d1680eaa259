package main

import (
	"bufio"
	"context"
	"strings"

	"github.com/spf13/cobra"

	"rig/rig"
	"rig/rig/api"
)

func (a *app) diffCommand() *cobra.Command {
	var lastRound, candidate bool
	cmd := &cobra.Command{
		Use:     "diff ID",
		Short:   "Show a task's change",
		Long:    "Show the candidate against its base or, while the task is with an owner, all its edits so far.",
		Example: "  rig diff T1\n  rig diff T1 --last-round | less",
		Args:    takes(1, 1),
		RunE: onTask(func(ctx context.Context, id rig.TaskID, _ []string) error {
			method := api.Edits
			if lastRound {
				method = api.Interdiff
			} else if candidate {
				method = api.Diff
			}
			patch, err := call(ctx, a, method, id)
			if err != nil {
				return err
			}
			if patch.Unsubmitted && patch.Candidate != "" {
				a.warn("This includes edits that have not been submitted. `rig diff %s --candidate` shows only the commit %s.", id, rig.Short(patch.Candidate))
			}
			pauseProgress()
			if !isTerminal(a.stdout) {
				_, err = a.stdout.Write(patch.Diff)
				return err
			}
			out := bufio.NewWriter(a.stdout)
			for row := range strings.Lines(rig.Harmless(string(patch.Diff))) {
				if colour := diffColour(row); colour != "" && a.env.Get("NO_COLOR") == "" {
					row = "\x1b[" + colour + "m" + strings.TrimSuffix(row, "\n") + "\x1b[m\n"
				}
				_, _ = out.WriteString(row) // Flush reports it
			}
			return out.Flush()
		}),
	}
	cmd.Flags().BoolVar(&lastRound, "last-round", false, "show only what has changed since the candidate before")
	cmd.Flags().BoolVar(&candidate, "candidate", false, "leave out what has been edited since the last submit")
	return cmd
}

func diffColour(row string) string {
	for _, kind := range [][2]string{{"diff ", "1"}, {"+++ ", "1"}, {"--- ", "1"}, {"+", "32"}, {"-", "31"}, {"@@", "36"}} {
		if strings.HasPrefix(row, kind[0]) {
			return kind[1]
		}
	}
	return ""
}
