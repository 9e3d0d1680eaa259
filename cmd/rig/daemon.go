package main

import (
	"github.com/spf13/cobra"
	"golang.org/x/sys/unix"

	"rig/rig/api"
	"rig/rig/daemon"
)

func (a *app) daemonCommand() *cobra.Command {
	var dir string
	var serve, crashed bool
	var inherit []int
	cmd := &cobra.Command{
		Use:     "daemon",
		Short:   "Run the coordinator (other commands start it when they need it)",
		Long:    "Run this rig's coordinator in the foreground, under a small parent that restarts it.\nIt ends when the rig is down and nobody is calling.",
		Example: "  rig daemon",
		Args:    takes(0, 0),
		RunE: func(*cobra.Command, []string) (err error) {
			home, listening := api.Home(dir), releaseStarter
			if serve {
				return daemon.Serve(home, crashed)
			}
			if len(inherit) == 2 {
				return daemon.Inherit(home, inherit[0], inherit[1])
			}
			if dir == "" {
				if home, err = a.home(); err != nil {
					return err
				}
				listening = func() { a.say("Listening on %s", home.Socket()) }
			}
			return daemon.Supervise(home, listening)
		},
	}
	cmd.Flags().StringVar(&dir, "home", "", "")
	cmd.Flags().BoolVar(&serve, "serve", false, "")
	cmd.Flags().BoolVar(&crashed, "crashed", false, "")
	cmd.Flags().IntSliceVar(&inherit, "inherit", nil, "")
	for _, internal := range []string{"home", "serve", "crashed", "inherit"} {
		cmd.Flags().Lookup(internal).Hidden = true
	}
	return cmd
}

// releaseStarter closes the pipe on which the command that started the daemon waits, by putting the null device from stdout in its place.
func releaseStarter() { _ = unix.Dup2(unix.Stdout, unix.Stderr) }
