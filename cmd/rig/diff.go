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
	return &cobra.Command{
		Use:     "diff ID",
		Short:   "Show a task's change",
		Long:    "Show the candidate against its base or, before the first submit, the owner's edits so far.\nInto a pipe or a file, it is a patch that `git apply` takes.",
		Example: "  rig diff T1\n  rig diff T1 | less",
		Args:    takes(1, 1),
		RunE: onTask(func(ctx context.Context, id rig.TaskID, _ []string) error {
			patch, err := call(ctx, a, api.Diff, id)
			if err != nil {
				return err
			}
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
}

func diffColour(row string) string {
	for _, kind := range [][2]string{{"diff ", "1"}, {"+++ ", "1"}, {"--- ", "1"}, {"+", "32"}, {"-", "31"}, {"@@", "36"}} {
		if strings.HasPrefix(row, kind[0]) {
			return kind[1]
		}
	}
	return ""
}
