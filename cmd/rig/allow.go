package main

import (
	"github.com/spf13/cobra"

	"rig/rig"
	"rig/rig/api"
)

func (a *app) allowCommand() *cobra.Command {
	var remove bool
	cmd := &cobra.Command{
		Use:   "allow [COMMAND]",
		Short: "List or change the commands that seats may run unasked",
		Long: `Let this rig's seats run exactly COMMAND in their worktrees without asking, as the
answer "always" does. Without COMMAND, list those allowed. For a command with any
arguments, use the key allow in rig.yaml.`,
		Example: "  rig allow \"npm install\"\n  rig allow --remove \"npm install\"",
		Args:    takes(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			show := report(a, func(commands []string) {
				if len(commands) == 0 {
					a.say("No command is allowed beyond those of rig.yaml.")
				}
				for _, command := range commands {
					a.say("%s", command)
				}
			})
			switch {
			case len(args) > 0:
				return show(call(cmd.Context(), a, api.Allow, api.AllowParams{Command: args[0], Remove: remove}))
			case remove:
				return rig.Invalidf("Name the command to remove. `rig allow` lists them.")
			}
			return show(call(cmd.Context(), a, api.Allowed, api.None{}))
		},
	}
	cmd.Flags().BoolVar(&remove, "remove", false, "have seats ask about COMMAND again")
	return a.withJSON(cmd)
}
