package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"rig/adapters/all"
	"rig/proc"
	"rig/rig"
	"rig/rig/repo"
	"rig/rig/scaffold"
	"rig/rig/spec"
)

func (a *app) initCommand() *cobra.Command {
	var project, dryRun bool
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Write rig.yaml, and with --project the files that agents work from",
		Long: `Write rig.yaml from the harnesses that are installed and the project's usual test command.

--project adds AGENTS.md, a CLAUDE.md that imports it, a skill and the document folders,
and offers a first task: to draft requirements and steps from the code. No file is overwritten.`,
		Example: "  rig init\n  rig init --project --dry-run",
		Args:    takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			changes, err := a.edit(dryRun, func(c checkout, plan *scaffold.Plan) error {
				err := a.planRigFile(c, plan, project)
				if err == nil && project {
					err = plan.Project()
				}
				return err
			})
			switch {
			case err != nil || dryRun || a.json:
				return err
			case project:
				return a.offerFirstTask(cmd.Context(), changes)
			}
			a.say("\nLook it over, then start the team with `rig up`.")
			return nil
		},
	}
	cmd.Flags().BoolVar(&project, "project", false, "add instructions, skills and document folders")
	return a.withJSON(withDryRun(cmd, &dryRun))
}

func (a *app) planRigFile(c checkout, plan *scaffold.Plan, project bool) error {
	// A new rig.yaml would take the place of a file by another name.
	if file, _, err := rigFile("", c.Name(), c.last); err != nil || file != "" {
		plan.Kept(strings.TrimPrefix(file, c.Name()+"/"))
		return err
	}
	team, err := spec.Default(filepath.Base(c.Name()), all.Installed(a.env), c.FS())
	if err != nil {
		return err
	}
	if project {
		team.Seats = append(team.Seats, rig.Seat{Name: scaffold.Initializer, Harness: team.Seats[0].Harness})
	}
	return plan.RigFile(team)
}

// firstTask is the commands that set the team to draft the documents. It sees only what is committed.
func (a *app) firstTask(ctx context.Context, changes []scaffold.Change) (commands [][]string, _ error) {
	c, err := a.openCheckout()
	if err != nil {
		return nil, err
	}
	defer c.Close()
	_, team, err := a.readSpec("", c.Name(), c.last)
	if err != nil || !team.Has(rig.RoleOwner) {
		return nil, err
	}
	var files []string
	for _, change := range changes {
		if !filepath.IsLocal(change.Path) {
			continue
		}
		switch state, err := c.git.Tracking(ctx, change.Path); {
		case err != nil:
			return nil, err
		case state == repo.Ignored:
			a.warn("git ignores %s, so it will not reach the seats' worktrees or another clone.", change.Path)
		case change.Writes() || state == repo.Untracked:
			files = append(files, change.Path)
		}
	}
	if git := []string{"git"}; len(files) > 0 {
		if here, _ := filepath.Abs(a.dir); here != c.Name() {
			git = append(git, "-C", c.Name())
		}
		commands = [][]string{slices.Concat(git, []string{"add"}, files), slices.Concat(git, []string{"commit", "-m", "Add the files that agents work from"}, files)}
	}
	send := []string{"rig", "send"}
	if i := slices.IndexFunc(team.Seats, func(s rig.Seat) bool { return s.Preset == scaffold.Initializer }); i >= 0 {
		send = append(send, "--role", team.Seats[i].Group)
	} else {
		a.warn("The team has no %s seat, so an owner would take the first task.", scaffold.Initializer)
	}
	return append(commands, []string{"rig", "up", "-d"}, append(send, scaffold.FirstTask)), nil
}

func (a *app) offerFirstTask(ctx context.Context, changes []scaffold.Change) error {
	commands, err := a.firstTask(ctx, changes)
	if err != nil || commands == nil {
		return err
	}
	var lines []string
	for _, argv := range commands {
		lines = append(lines, proc.Line(argv...))
	}
	if a.say("\nTo have requirements and first steps drafted from the code, run:\n%s", indent(strings.Join(lines, " &&\n"))); !a.interactive() || !a.confirm("Run that now?") {
		return nil
	}
	pauseProgress()
	for _, argv := range commands {
		program := argv[0]
		if self, err := os.Executable(); err == nil && program == "rig" {
			program = self
		}
		// On the user's terminal, where signing a commit may ask for a passphrase.
		cmd := exec.CommandContext(ctx, program, argv[1:]...)
		cmd.Dir, cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = a.dir, a.env, a.stdin, a.stdout, a.stderr
		if err := cmd.Run(); err != nil {
			return fmt.Errorf("The files are written, but this failed (%w): %s\nMend the cause, then run `rig init --project` again.", err, proc.Line(argv...))
		}
	}
	return nil
}
