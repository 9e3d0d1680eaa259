package main

import (
	"context"
	"encoding/json"
	"time"

	"github.com/spf13/cobra"

	"rig/rig"
	"rig/rig/api"
)

const defaultLogLines = 200

func (a *app) logCommand() *cobra.Command {
	var params api.LogParams
	cmd := &cobra.Command{
		Use:     "log [ID]",
		Short:   "Show what has happened, to all tasks or to one",
		Long:    "Show what has happened. --json prints a list, or with -f one entry on each line.",
		Example: "  rig log -f\n  rig log T1 --json",
		Args:    takes(0, 1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if len(args) > 0 {
				if params.Task, err = rig.ParseTaskID(args[0]); err != nil {
					return err
				}
			}
			if a.json && !params.Follow {
				return report[[]rig.Entry](a, nil)(call(cmd.Context(), a, api.Log, params))
			}
			// From the first answer on, a silence is the rig's and not a wait.
			return a.log(cmd.Context(), params, pauseProgress, a.printEntry)
		},
	}
	cmd.Flags().BoolVarP(&params.Follow, "follow", "f", false, "keep printing until the rig goes down")
	cmd.Flags().IntVarP(&params.Limit, "lines", "n", defaultLogLines, "start with the last `N` entries; -1 for all")
	return a.withJSON(cmd)
}

// log hands each entry to take once, even if the stream starts over. It calls answered before each batch, which may be empty.
func (a *app) log(ctx context.Context, params api.LogParams, answered func(), take func(rig.Entry) error) error {
	home, err := a.home()
	if err != nil {
		return err
	}
	var last int64
	return api.Log.Stream(ctx, a.client(home), params, func(entries []rig.Entry) error {
		answered()
		for _, entry := range entries {
			if entry.Seq <= last {
				continue
			}
			last = entry.Seq
			if err := take(entry); err != nil {
				return err
			}
		}
		return nil
	})
}

func (a *app) printEntry(e rig.Entry) error {
	if a.json {
		return json.NewEncoder(a.stdout).Encode(e)
	}
	a.say("%s  %-4s %-12s %-9s %s", e.Time.Local().Format(time.DateTime), e.Task, e.Kind, e.Seat, firstLine(e.Text))
	return nil
}
