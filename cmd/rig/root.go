package main

import "github.com/spf13/cobra"

// command is made only when it is wanted: making them all would be a tenth of a quick one's time.
type command struct {
	name string
	make func() *cobra.Command
}

// group is a part of the help. One without a title comes last.
type group struct {
	title    string
	commands []command
}

func (a *app) groups() []group {
	return []group{
		{"Run", []command{
			{"up", a.upCommand}, {"send", a.sendCommand}, {"run", a.runCommand}, {"broadcast", a.broadcastCommand},
			{"down", a.downCommand}, {"demo", a.demoCommand},
		}},
		{"Look", []command{
			{"tui", a.tuiCommand}, {"attach", a.attachCommand}, {"ps", a.psCommand}, {"ls", a.lsCommand},
			{"whoami", a.whoamiCommand}, {"queue", a.queueCommand}, {"show", a.showCommand}, {"diff", a.diffCommand},
			{"report", a.reportCommand}, {"stats", a.statsCommand}, {"verify", a.verifyCommand}, {"inbox", a.inboxCommand},
			{"log", a.logCommand}, {"capture", a.captureCommand}, {"wait", a.waitCommand},
		}},
		{"Decide", []command{
			{"land", a.landCommand}, {"revise", a.reviseCommand}, {"answer", a.answerCommand}, {"allow", a.allowCommand},
			{"retry", a.retryCommand}, {"cancel", a.cancelCommand}, {"interrupt", a.interruptCommand}, {"restart", a.restartCommand},
			{"handoff", a.handoffCommand}, {"gc", a.gcCommand},
		}},
		{"Project", []command{
			{"new", a.newCommand}, {"state", a.stateCommand}, {"context", a.contextCommand},
		}},
		{"Set up", []command{
			{"doctor", a.doctorCommand}, {"setup", a.setupCommand}, {"mcp", a.userMCPCommand}, {"init", a.initCommand},
			{"roles", a.rolesCommand}, {"update", a.updateCommand}, {"import", a.importCommand}, {"schema", a.schemaCommand},
		}},
		{"Your own tmux sessions", []command{
			{"discover", a.discoverCommand}, {"adopt", a.adoptCommand}, {"release", a.releaseCommand},
		}},
		{"", []command{
			{"seat", a.seatCommand}, {"adapters", a.adaptersCommand}, {"daemon", a.daemonCommand}, {"version", a.versionCommand},
		}},
	}
}

// root makes the tree of commands: only the branch that is called for, if that is one of them.
func (a *app) root(called string) *cobra.Command {
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use:   "rig",
		Short: "Run Claude Code and Codex as one team",
		Long: `rig runs Claude Code and Codex as one team. One seat writes a change, rig runs
your checks on that commit, another seat reviews it, and you land it.`,
		Example: `  rig up
  rig send "Add ParseDate, for ISO 8601 dates"
  rig diff T1 && rig land T1`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	groups := a.groups()
	for _, g := range groups {
		for _, c := range g.commands {
			if c.name == called {
				root.AddCommand(c.make())
				return root
			}
		}
	}
	for _, g := range groups {
		if g.title != "" {
			root.AddGroup(&cobra.Group{ID: g.title, Title: g.title + ":"})
		}
		for _, c := range g.commands {
			cmd := c.make()
			cmd.GroupID = g.title
			root.AddCommand(cmd)
		}
	}
	return root
}
