package main

import (
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/sys/unix"

	"rig/rig/api"
	"rig/rig/daemon"
)

func (a *app) daemonCommand() *cobra.Command {
	var dir string
	var serve, crashed bool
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
			if dir == "" {
				if home, err = a.home(); err != nil {
					return err
				}
				listening = func() { a.say("Listening on %s", home.Socket()) }
			}
			self, err := os.Executable()
			if err != nil {
				return err
			}
			return daemon.Supervise(home, listening, func(crashed bool) []string {
				argv := []string{self, "daemon", "--serve", "--home", string(home)}
				if crashed {
					argv = append(argv, "--crashed")
				}
				return argv
			})
		},
	}
	cmd.Flags().StringVar(&dir, "home", "", "")
	cmd.Flags().BoolVar(&serve, "serve", false, "")
	cmd.Flags().BoolVar(&crashed, "crashed", false, "")
	for _, internal := range []string{"home", "serve", "crashed"} {
		cmd.Flags().Lookup(internal).Hidden = true
	}
	return cmd
}

// releaseStarter closes the pipe on which the command that started the daemon waits, by putting the null device from stdout in its place.
func releaseStarter() { _ = unix.Dup2(unix.Stdout, unix.Stderr) }
