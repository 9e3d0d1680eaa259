package main

import (
	"context"

	"github.com/spf13/cobra"

	"rig/rig/api"
)

func (a *app) tuiCommand() *cobra.Command {
	var shared bool
	cmd := &cobra.Command{
		Use:     "tui",
		Short:   "Open the dashboard",
		Long:    "Open the dashboard in this terminal or, with --shared, the one that lives in tmux,\nwhich several people can watch and tmux's detach key leaves running.",
		Example: "  rig tui\n  rig tui --shared",
		Args:    takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			home, err := a.home()
			switch {
			case err != nil:
				return err
			case !a.interactive():
				return errNoTerminal
			case shared:
				return a.sharedDashboard(cmd.Context(), home)
			}
			return a.dashboard(cmd.Context(), home)
		},
	}
	cmd.Flags().BoolVar(&shared, "shared", false, "attach to the dashboard that lives in tmux")
	return cmd
}

func (a *app) sharedDashboard(ctx context.Context, home api.Home) error {
	session, err := api.Dashboard.Call(ctx, a.client(home), api.None{})
	if err != nil {
		return err
	}
	return a.attach(ctx, session)
}

func (a *app) dashboard(ctx context.Context, home api.Home) error {
	return nil
}
