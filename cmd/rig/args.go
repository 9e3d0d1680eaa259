package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"rig/rig"
	"rig/rig/api"
)

// onTask makes the body of a command whose first argument is a task's id.
func onTask(run func(ctx context.Context, id rig.TaskID, rest []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		id, err := rig.ParseTaskID(args[0])
		if err != nil {
			return err
		}
		return run(cmd.Context(), id, args[1:])
	}
}

// onSeat makes the body of a command that does one thing to one seat.
func (a *app) onSeat(method api.Method[string, api.SeatInfo], done string) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		client, seat, err := a.seatAddress(args[0])
		if err != nil {
			return err
		}
		return report(a, func(seat api.SeatInfo) { a.say(done, seat.Seat) })(method.Call(cmd.Context(), client, seat))
	}
}

// takes checks the number of arguments, and shows the command's own form when it is wrong.
func takes(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) < least:
			return fmt.Errorf("An argument is missing. Use: %s", cmd.UseLine())
		case len(args) > most:
			return fmt.Errorf("%q is one argument too many; put text in quotes. Use: %s", rig.Title(args[most]), cmd.UseLine())
		}
		return nil
	}
}

// withJSON gives a command the --json flag.
func (a *app) withJSON(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().BoolVar(&a.json, "json", false, "print JSON")
	return cmd
}
