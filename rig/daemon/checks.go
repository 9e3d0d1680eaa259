package daemon

import (
	"context"
	"errors"
	"slices"

	"rig/rig"
	"rig/rig/workspace"
)

// brokenSetup returns err if it is a failure of `setup` that the base does not share.
func (j job) brokenSetup(ctx context.Context, w *workspace.Workspace, base string, err error) *workspace.SetupError {
	setup, ok := errors.AsType[*workspace.SetupError](err)
	if ok && w.LayOut(ctx, j.revision(base)) == nil {
		return setup
	}
	return nil
}

// runChecks runs commands on a commit that builds on the task's base. If the commit breaks `setup`, that is its one result.
func (j job) runChecks(ctx context.Context, w *workspace.Workspace, commit string, commands []string) ([]rig.Check, error) {
	runs, err := w.Check(ctx, j.revision(commit), commands)
	if broken := j.brokenSetup(ctx, w, j.task.Base, err); broken != nil {
		return []rig.Check{{Command: broken.Command, Candidate: commit, Setup: true, Log: broken.Error()}}, nil
	}
	checks := make([]rig.Check, len(runs))
	for i, run := range runs {
		checks[i] = rig.Check{Command: run.Command, Candidate: commit, Passed: run.Passed, Log: run.Log, Millis: run.Took.Milliseconds()}
	}
	return checks, err
}

func (j job) check(ctx context.Context) (rig.Event, error) {
	event := rig.Checked{Effect: j.ID}
	trees, err := j.place.repo.TreesOf(ctx, j.task.Base, j.task.Candidate)
	if err != nil {
		return nil, err
	}
	base, candidate, history := trees[0], trees[1], &j.place.project.History
	j.recallChecks()
	err = j.inSlot(ctx, func(ctx context.Context, w *workspace.Workspace) (err error) {
		if event.Results, err = j.runChecks(ctx, w, j.task.Candidate, j.Commands); err != nil {
			return err
		}
		// A failure on the base is not taken from an earlier run: the user may have removed its cause since.
		var suspects []string
		for _, result := range event.Results {
			// A STEP's own commands verify its work, so they may well fail without it.
			own := !slices.Contains(j.spec.Checks, result.Command)
			if !result.Passed && !own && !history.Of(base, result.Command).Passed && !slices.Contains(j.task.Waived, result.Command) {
				suspects = append(suspects, result.Command)
			}
		}
		if len(suspects) == 0 {
			return nil
		}
		runs, err := w.Check(ctx, j.revision(j.task.Base), suspects)
		for _, run := range runs {
			if !run.Passed {
				event.OnBase = append(event.OnBase, run.Command)
			}
		}
		return err
	})
	for i, result := range event.Results {
		event.Results[i].Flaky = history.Of(candidate, result.Command).Flaky() || history.Of(base, result.Command).Flaky()
	}
	return event, err
}

// recallChecks adds the task's earlier results to the history, which does not outlive a daemon.
func (j job) recallChecks() {
	for _, version := range j.task.Versions {
		for _, check := range j.task.Checks {
			if check.Candidate == version.Candidate && version.Tree != "" && !check.Setup {
				j.place.project.History.Record(version.Tree, check.Command, check.Passed)
			}
		}
	}
}
