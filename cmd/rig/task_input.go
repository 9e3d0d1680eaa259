package main

import (
	"github.com/spf13/cobra"

	"rig/rig"
	"rig/rig/api"
)

// taskInput is a task as the command line gives it.
type taskInput struct {
	api.AddParams
	file string
}

func (task *taskInput) flags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVarP(&task.file, "file", "f", "", "read the text from a `FILE`")
	flags.StringVar(&task.Template, "template", "", "the `KIND` of task: code, bugfix, refactor, test, optimize, architect, research, review, audit, or the project's own")
	flags.StringVar(&task.Step, "step", "", "queue the STEP `ID` of the project's documents; TEXT is then optional")
	flags.IntVar(&task.Level, "level", 0, "1: no plan and one review; 2: a plan and two; 3: you confirm the plan, and all reviewers rule")
	flags.StringSliceVar(&task.After, "after", nil, "build on the task `ID`, and land after it")
	flags.IntVar(&task.Priority, "priority", 0, "go before tasks with a lower `N`")
	flags.StringVar(&task.Role, "role", "", "have the owner seat `NAME`, or one with that key or role in rig.yaml, write it")
	flags.BoolVar(&task.NoDebate, "no-debate", false, "take the plan without a checker's attack")
	flags.BoolVar(&task.NoAudit, "no-audit", false, "drop the second review")
	flags.StringVar(&task.Research, "inject-plan", "", "build on the research in `DIR`")
	flags.StringVar(&task.Range, "range", "", "review or audit the commits `A..B`")
	flags.BoolVar(&task.Uncommitted, "uncommitted", false, "review or audit your uncommitted changes")
}

// text is the one argument, or the file.
func (task *taskInput) text(a *app, what string, args []string) (string, error) {
	switch {
	case len(args) > 0 && task.file != "":
		return "", rig.Invalidf("Give the text as an argument or with --file, not both.")
	case len(args) > 0:
		return a.text(what, args[0])
	}
	return a.textFile(what, task.file)
}

func (task *taskInput) read(a *app, cmd *cobra.Command, args []string) (params api.AddParams, err error) {
	switch params = task.AddParams; {
	case task.Level == 0 && cmd.Flags().Changed("level"):
		err = rig.Invalidf("There is no level 0. Use 1, 2 or 3.")
	case len(args) > 0 || task.file != "":
		params.Text, err = task.text(a, "task", args)
	case task.Step == "":
		err = rig.Invalidf(`The task is missing. Use: %s "what you want done"`, cmd.CommandPath())
	}
	return params, err
}
