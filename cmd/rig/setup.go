package main

import (
	"bytes"
	"errors"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"rig/rig"
	"rig/rig/api"
	"rig/rig/setup"
)

func (a *app) setupCommand() *cobra.Command {
	var dryRun, undo, yes bool
	cmd := &cobra.Command{
		Use:   "setup",
		Short: "Add the rig skill to Claude Code and Codex, and completions to your shell",
		Long: `Optional, and the one command that writes to your home outside rig's state folder: a skill
for Claude Code and one for Codex, installed or not, and completions for your shell. It lists
each change and asks first. It overwrites no file of yours, and --undo takes back just what it wrote.`,
		Example: "  rig setup --dry-run\n  rig setup --yes\n  rig setup --undo",
		Args:    takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if !filepath.IsAbs(a.env.Get("HOME")) {
				return errors.New("HOME is not set to a folder, so there is nowhere to set rig up.")
			}
			root, err := api.Root(a.env)
			if err != nil {
				return err
			}
			ledger, err := setup.Open(root)
			if err != nil {
				return err
			}
			changes, apply, done := ledger.PlanUndo(), ledger.Undo, "Undone."
			if !undo {
				completions, err := a.completionFile(cmd.Root())
				if err != nil {
					return err
				}
				changes, apply = ledger.Plan(append(setup.Skills(a.env), completions...)), ledger.Write
				done = "Done; new shells and agent sessions have it. `rig setup --undo` takes it back, by the list in " + ledger.Path() + "."
			}
			if err := report(a, a.showSetup)(changes, nil); err != nil || dryRun {
				return err
			}
			switch acts := slices.ContainsFunc(changes, setup.Change.Acts); {
			case !acts && undo:
				return apply(changes)
			case !acts:
				return nil
			case yes:
			case !a.interactive():
				return rig.Invalidf("Nothing was changed, since there is no terminal to ask on. Add --yes.")
			case !a.confirm("Make these changes?"):
				return errors.New("Nothing was changed.")
			}
			if err = apply(changes); err == nil && !a.json {
				a.say("%s", done)
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "only list the changes")
	cmd.Flags().BoolVar(&undo, "undo", false, "remove what it has written")
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "do not ask")
	return a.withJSON(cmd)
}

func (a *app) showSetup(changes []setup.Change) {
	for _, c := range changes {
		a.say("%-7s  %s\n         %s", c.Action, c.Path, c.About)
	}
	if !slices.ContainsFunc(changes, setup.Change.Acts) {
		a.say("There is nothing to change.")
	}
}

// completionFile is where the user's shell finds completions, if it is one that has them.
func (a *app) completionFile(root *cobra.Command) (_ []setup.Change, err error) {
	var script bytes.Buffer
	data, shell := a.env.Folder("XDG_DATA_HOME", ".local", "share"), filepath.Base(a.env.Get("SHELL"))
	file := setup.Change{About: "completions for " + shell}
	switch shell {
	case "bash", "sh", ".":
		file.Path, file.About = filepath.Join(data, "bash-completion", "completions", "rig"), "completions for bash"
		err = root.GenBashCompletionV2(&script, true)
	case "fish":
		file.Path = filepath.Join(a.env.Folder("XDG_CONFIG_HOME", ".config"), "fish", "completions", "rig.fish")
		err = root.GenFishCompletion(&script, true)
	case "zsh":
		file.Path = filepath.Join(data, "zsh", "site-functions", "_rig")
		file.About += "; put its folder in your fpath, before compinit"
		err = root.GenZshCompletion(&script)
	default:
		return nil, nil
	}
	file.Content = script.Bytes()
	return []setup.Change{file}, err
}
