package main

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/google/uuid"
	"github.com/spf13/cobra"

	"rig/rig"
	"rig/rig/api"
)

// audience is several seats of one rig.
type audience struct{ rig, pod string }

func (to *audience) flags(cmd *cobra.Command) {
	cmd.Flags().StringVar(&to.rig, "rig", "", "take the seats of the `RIG` with this name or id, from anywhere")
	cmd.Flags().StringVar(&to.pod, "pod", "", "take only the seats of this `POD`, or under this key of rig.yaml")
}

func (to audience) seats(ctx context.Context, a *app) (api.Client, []api.SeatInfo, error) {
	home, err := a.homeNamed(to.rig)
	if err != nil {
		return api.Client{}, nil, err
	}
	client := a.client(home)
	seats, err := api.Ps.Call(ctx, client, api.None{})
	if err != nil || to.pod == "" {
		return client, seats, err
	}
	var pods []string
	seats = slices.DeleteFunc(seats, func(s api.SeatInfo) bool {
		if pod := cmp.Or(s.Pod, s.Group); !slices.Contains(pods, pod) {
			pods = append(pods, pod)
		}
		return !strings.EqualFold(to.pod, s.Pod) && !strings.EqualFold(to.pod, s.Group)
	})
	if len(seats) == 0 {
		err = rig.Invalidf("There is no pod %q. Use one of: %s.", to.pod, strings.Join(pods, ", "))
	}
	return client, seats, err
}

func (a *app) broadcastCommand() *cobra.Command {
	var to audience
	cmd := &cobra.Command{
		Use:   "broadcast TEXT",
		Short: "Message every seat",
		Long: `Message every seat, and print for each whether it has the message or why that waits. TEXT may be - for standard input.

A seat that is a shell is passed over, since it would run the words. Each agent spends a turn on the message.`,
		Example: "  rig broadcast \"The API is frozen until Monday\"\n  rig broadcast --rig shop --pod dev \"Rebuild before you test\"",
		Args:    takes(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			text, err := a.text("message", args[0])
			if err != nil {
				return err
			}
			return a.broadcast(cmd.Context(), to, text)
		},
	}
	to.flags(cmd)
	return a.withJSON(cmd)
}

func (a *app) broadcast(ctx context.Context, to audience, text string) error {
	client, seats, err := to.seats(ctx, a)
	if err != nil {
		return err
	}
	seats = slices.DeleteFunc(seats, func(s api.SeatInfo) bool {
		if s.Shell {
			a.warn("%s is a shell, so it is passed over. To type into it: rig send %[1]s TEXT", s.Seat)
		}
		return s.Shell || s.Seat == client.Seat
	})
	if len(seats) == 0 {
		return errors.New("No seat is left to take the message, so it was not sent.")
	}
	told, errs := make([]api.Told, len(seats)), make([]error, len(seats))
	var all sync.WaitGroup
	for i, seat := range seats {
		all.Go(func() {
			told[i], errs[i] = api.Tell.Call(ctx, client, api.TellParams{Key: uuid.NewString(), Seat: seat.Seat, Text: text})
		})
	}
	all.Wait()
	told = slices.DeleteFunc(told, func(t api.Told) bool { return t.ID == 0 })
	return errors.Join(append(errs, report(a, func(told []api.Told) {
		for _, t := range told {
			a.say("%s", t)
		}
	})(told, nil))...)
}
