package main

import (
	"context"
	"errors"
	"syscall"

	"github.com/spf13/cobra"

	"rig/rig/api"
	"rig/tmux"
)

var errNoTerminal = errors.New("This needs a terminal. In a script, use `rig ps`, `rig log -f` or `rig capture SEAT`.")

func (a *app) attachCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "attach SEAT",
		Short:   "Step into a seat's own terminal",
		Long:    "Step into a seat's tmux session. Ctrl-q or tmux's detach key brings you back to where\nyou were, inside tmux or outside it, and leaves the seat running.",
		Example: "  rig attach owner",
		Args:    takes(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			client, seat, err := a.seatAddress(args[0])
			if err != nil {
				return err
			}
			session, err := api.Locate.Call(cmd.Context(), client, seat)
			if err != nil {
				return err
			}
			return a.attach(cmd.Context(), session)
		},
	}
}

// attach becomes a tmux client of the session, unless the present one can be moved there.
func (a *app) attach(ctx context.Context, session api.Session) error {
	if !a.interactive() {
		return errNoTerminal
	}
	argv, env, err := tmux.Server{Socket: session.Socket, Env: a.env}.Attach(ctx, session.Name)
	if err != nil || argv == nil {
		return err
	}
	pauseProgress()
	return syscall.Exec(argv[0], argv, env)
}
