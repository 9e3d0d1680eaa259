package main

import (
	"context"
	"errors"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"rig/rig"
	"rig/rig/api"
)

func (a *app) captureCommand() *cobra.Command {
	var history, lines uint
	var of audience
	capture := func(ctx context.Context, client api.Client, seat string) (api.Captured, error) {
		c, err := api.Capture.Call(ctx, client, api.CaptureParams{Seat: seat, History: int(min(max(history, lines), math.MaxInt32))})
		if rows := strings.Split(c.Text, "\n"); lines > 0 && lines < uint(len(rows)) {
			c.Text = strings.Join(rows[len(rows)-int(lines):], "\n")
		}
		return c, err
	}
	cmd := &cobra.Command{
		Use:     "capture [SEAT]",
		Short:   "Print what a seat's screen shows",
		Long:    "Print what a seat's screen shows. With --pod or --rig in place of SEAT, print the screen of each of those seats.",
		Example: "  rig capture owner --lines 20\n  rig capture checker@shop --history 500\n  rig capture --pod dev",
		Args:    takes(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx := cmd.Context()
			if (len(args) == 0) == (of == audience{}) {
				return rig.Invalidf("Name one seat, or several with --pod or --rig. Use: rig capture SEAT, or SEAT@RIG")
			}
			if len(args) == 1 {
				client, seat, err := a.seatAddress(args[0])
				if err != nil {
					return err
				}
				return report(a, func(c api.Captured) { a.say("%s", c.Text) })(capture(ctx, client, seat))
			}
			client, seats, err := of.seats(ctx, a)
			screens, errs := []api.Captured{}, []error{}
			for _, seat := range seats {
				if c, err := capture(ctx, client, seat.Seat); err != nil {
					errs = append(errs, err)
				} else {
					screens = append(screens, c)
				}
			}
			return errors.Join(append(errs, report(a, func(screens []api.Captured) {
				for _, c := range screens {
					a.say("==> %s <==\n%s\n", c.Seat, c.Text)
				}
			})(screens, err))...)
		},
	}
	cmd.Flags().UintVar(&lines, "lines", 0, "print only the last `N` lines, from the scrollback too")
	cmd.Flags().UintVar(&history, "history", 0, "include `N` lines of scrollback")
	of.flags(cmd)
	return a.withJSON(cmd)
}
