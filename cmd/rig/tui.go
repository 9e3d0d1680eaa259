package main

import (
	"context"
	"os/exec"

	"github.com/spf13/cobra"

	"rig/proc"
	"rig/rig/api"
	"rig/rig/daemon"
	"rig/tmux"
	"rig/tui"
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
	// Unlike rig's other children these have the person's terminal, so they stay in its session.
	command := func(env proc.Env, argv ...string) *exec.Cmd {
		cmd := proc.Command(ctx, env, "", argv...)
		cmd.SysProcAttr, cmd.Cancel = nil, func() error { return cmd.Process.Kill() }
		return cmd
	}
	client := a.client(home)
	client.Replaced = func(string) {} // it is in the log, and on stderr would spoil the screen
	options := tui.Options{
		Client: client, Env: a.env, In: a.stdin, Out: a.stdout,
		Embed: func(session api.Session) *exec.Cmd {
			argv, env := tmux.Server{Socket: session.Socket, Env: a.env}.Client(session.Name)
			return command(env.With("TERM", "xterm-256color"), argv...)
		},
		Visit: func(ctx context.Context, session api.Session) (*exec.Cmd, error) {
			argv, env, err := tmux.Server{Socket: session.Socket, Env: a.env}.Attach(ctx, session.Name)
			if argv == nil {
				return nil, err
			}
			return command(env, argv...), err
		},
		Edit: func(path string) *exec.Cmd {
			return command(a.env, append(proc.Shell(a.editor()+` "$1"`), "sh", path)...)
		},
	}
	if daemon.IsSharedDashboard(home, a.env) {
		options.Leave = tmux.Server{Env: a.env}.Detach
	}
	pauseProgress()
	defer resumeProgress()
	return tui.Run(ctx, options)
}
