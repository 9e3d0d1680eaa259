package main

import (
	"cmp"
	"context"
	"fmt"

	"github.com/google/uuid"
	"github.com/spf13/cobra"

	"rig/rig"
	"rig/rig/api"
	"rig/rig/handoff"
	"rig/rig/repo"
)

func (a *app) handoffCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "handoff",
		Short: "Carry an unfinished task to another computer",
		Long: `Carries a task's text, work and plan on a git branch, which you push and fetch
yourself. No approval goes with it: the other computer plans, checks and reviews anew.`,
		Example: `  rig handoff write T1 && git push origin rig/T1     # here
  git pull && rig handoff resume origin/rig/T1       # there`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(a.handoffWriteCommand(), a.handoffCheckCommand(), a.handoffResumeCommand())
	return cmd
}

func (a *app) handoffWriteCommand() *cobra.Command {
	var branch string
	cmd := &cobra.Command{
		Use:   "write ID",
		Short: "Pause a task, and commit its work and plan on a branch",
		Long: `Pauses the task, commits its latest edits and its plan on the branch rig/ID, and
prints the command that pushes it. It uses no network and leaves your checkout
alone. A task that has been handed off or resumed before keeps its branch.`,
		Example: "  rig handoff write T1\n  rig handoff write T1 --branch rig/dates",
		Args:    takes(1, 1),
		RunE: onTask(func(ctx context.Context, id rig.TaskID, _ []string) error {
			return a.showHandoff(func(h api.Handoff) {
				a.say("%s is paused, and its work is on the branch %s. Push it:\n  %s", id, h.Branch, h.Push)
				a.say("Then, on the other computer:\n  git pull && rig handoff resume origin/%s\nTo go on here instead: rig retry %s", h.Branch, id)
			})(call(ctx, a, api.HandoffWrite, api.HandoffWriteParams{Task: id, Branch: branch}))
		}),
	}
	cmd.Flags().StringVar(&branch, "branch", "", "write to the branch `NAME`")
	return a.withJSON(cmd)
}

func (a *app) handoffCheckCommand() *cobra.Command {
	return a.withJSON(&cobra.Command{
		Use:   "check BRANCH",
		Short: "See that a fetched handoff is as it was written",
		Long: `Proves that the branch holds a handoff with nothing changed or added since, or
exits 1 with a reason code. It needs no rig, uses no network and changes nothing.`,
		Example: "  git fetch && rig handoff check origin/rig/T1",
		Args:    takes(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			proof, err := a.checkHandoff(cmd.Context(), args[0])
			return a.showHandoff(func(h api.Handoff) {
				a.say("%s: %s is as it was written, on %s: %s", h.ReasonCode, h.Branch, rig.Short(h.Base), h.Title)
				a.say("That proves no approval. Start a task from it with `rig handoff resume %s`.", h.Branch)
			})(handoff.Outcome(proof.Result(), err, handoff.Proven, handoff.ProofUnavailable), nil)
		},
	})
}

func (a *app) checkHandoff(ctx context.Context, branch string) (handoff.Proof, error) {
	if _, err := a.env.LookPath("git"); err != nil {
		return handoff.Proof{}, handoff.Refuse(handoff.GitUnavailable, "git is not on your PATH. Install it, then try again.")
	}
	location, err := repo.Locate(a.dir)
	if err != nil {
		return handoff.Proof{}, handoff.Refuse(handoff.StateInvalid, "%v", err)
	}
	return handoff.Check(ctx, repo.Open(location, a.env), branch)
}

func (a *app) handoffResumeCommand() *cobra.Command {
	return a.withJSON(&cobra.Command{
		Use:   "resume BRANCH",
		Short: "Start a new task from a fetched handoff",
		Long: `Checks the handoff, starts a new task from its work, and prints the task's id.
It is refused if the same task has gone further on this computer.`,
		Example: "  git pull && rig handoff resume origin/rig/T1",
		Args:    takes(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.showHandoff(func(h api.Handoff) { a.say("%s", h.Task) })(
				call(cmd.Context(), a, api.HandoffResume, api.HandoffResumeParams{Key: uuid.NewString(), Branch: args[0]}))
		},
	})
}

// showHandoff is report, for an outcome that may be a refusal.
func (a *app) showHandoff(show func(api.Handoff)) func(api.Handoff, error) error {
	return func(h api.Handoff, err error) error {
		if err != nil {
			h = handoff.Outcome(h, err, "", handoff.StateInvalid)
		}
		switch blocked := h.Status == api.HandoffBlocked; {
		case a.json && blocked:
			return cmp.Or[error](a.printJSON(h), &exitError{code: exitFailure})
		case blocked:
			return fmt.Errorf("%s (%s): %s", h.Status, h.ReasonCode, h.Message)
		}
		err = report(a, show)(h, nil)
		for _, warning := range h.Warnings {
			a.warn("%s", warning)
		}
		return err
	}
}
