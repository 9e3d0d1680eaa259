package daemon

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"rig/proc"
	"rig/rig"
	"rig/rig/repo"
)

// makeCommit commits tree under the hooks and signing of base, and keeps the result. If the
// content is at fault, not the user's set-up, it returns what to tell the owner instead.
func (j job) makeCommit(ctx context.Context, w *repo.Worktree, base, tree string) (commit, refusal string, err error) {
	commit, err = w.Commit(ctx, base, tree, j.task.Message, j.spec.CommitTimeout)
	if hook, ok := errors.AsType[*repo.HookError](err); ok {
		return "", hook.Log + "\n", nil
	}
	if broken := brokenSetup(ctx, w, base, err); broken != nil {
		return "", broken.Error(), nil
	}
	if err != nil {
		return "", "", err
	}
	return commit, "", j.place.repo.SetRef(ctx, candidateRef(j.task, commit), commit)
}

// brokenSetup returns err if it is a failure of `setup` that the base does not share.
func brokenSetup(ctx context.Context, w *repo.Worktree, base string, err error) *repo.SetupError {
	setup, ok := errors.AsType[*repo.SetupError](err)
	if !ok {
		return nil
	}
	if _, err := w.Check(ctx, base, nil); err == nil {
		return setup
	}
	return nil
}

func (j job) commit(ctx context.Context, w *repo.Worktree) (rig.Event, error) {
	steering := proc.Beside(func() func(string) bool { return j.place.repo.Steering(ctx, j.place.file) })
	commit, refusal, err := j.makeCommit(ctx, w, j.task.Base, j.task.Work+"^{tree}")
	if refusal != "" {
		return rig.HookRefused{Effect: j.ID, Log: refusal}, nil
	}
	if err != nil {
		return nil, err
	}
	event := rig.Committed{Effect: j.ID, Candidate: commit}
	changes, err := j.place.repo.Stat(ctx, j.task.Base, commit)
	steers := steering()
	for _, change := range changes {
		event.Changes = append(event.Changes, rig.Change{Path: change.Path, Added: change.Added, Removed: change.Removed, Steers: steers(change.Path)})
	}
	return event, cmp.Or(err, j.markRecords(ctx, event.Changes))
}

func runChecks(ctx context.Context, w *repo.Worktree, base, commit string, commands []string) ([]rig.Check, error) {
	runs, err := w.Check(ctx, commit, commands)
	if broken := brokenSetup(ctx, w, base, err); broken != nil {
		return []rig.Check{{Command: broken.Command, Candidate: commit, Log: broken.Error()}}, nil
	}
	checks := make([]rig.Check, len(runs))
	for i, run := range runs {
		checks[i] = rig.Check{Command: run.Command, Candidate: commit, Passed: run.Passed, Log: run.Log, Millis: run.Took.Milliseconds()}
	}
	return checks, err
}

func (j job) check(ctx context.Context, w *repo.Worktree) (rig.Event, error) {
	results, err := runChecks(ctx, w, j.task.Base, j.task.Candidate, j.Commands)
	if err != nil {
		return nil, err
	}
	event := rig.Checked{Effect: j.ID, Results: results}
	for _, result := range results {
		key := [2]string{j.task.Base, result.Command}
		// A STEP's own commands verify its work, so they may well fail without it.
		own := !slices.Contains(j.spec.Checks, result.Command)
		if _, known := j.slots.passesOnBase.Load(key); known || own || result.Passed || slices.Contains(j.task.Waived, result.Command) {
			continue
		}
		runs, err := w.Check(ctx, j.task.Base, []string{result.Command})
		switch {
		case err != nil:
			return nil, err
		case runs[0].Passed:
			j.slots.passesOnBase.Store(key, true)
		default:
			event.OnBase = append(event.OnBase, result.Command)
		}
	}
	return event, nil
}

// footing is the commit that the task is to stand on.
func (j job) footing(ctx context.Context) (string, error) {
	if j.task.Onto != "" {
		return j.task.Onto, nil
	}
	return j.place.repo.Tip(ctx, j.task.Branch)
}

func (j job) rebase(ctx context.Context, w *repo.Worktree) (rig.Event, error) {
	git, task := j.place.repo, j.task
	tip, err := j.footing(ctx)
	event := rig.Rebased{Effect: j.ID, Base: tip}
	change, unfinished := task.Candidate, task.State == rig.Queued
	if unfinished {
		change = task.Work
	}
	if err != nil || tip == task.Base || unfinished && change == "" {
		return event, err
	}
	tree, conflicts, err := w.Replay(ctx, change, tip)
	if err != nil {
		return nil, err
	}
	if len(conflicts) > 0 {
		event.Problem = &rig.Back{Cause: rig.CauseConflict, Detail: strings.Join(conflicts, ", ")}
	} else if !unfinished {
		if left, err := git.Stat(ctx, tip, tree); err != nil || len(left) == 0 {
			return nil, cmp.Or(err, fmt.Errorf("%s has all of this change already, so there is nothing to land. Drop the task with `rig cancel %s`.", task.Branch, task.ID))
		}
		var refusal string
		if event.Commit, refusal, err = j.makeCommit(ctx, w, tip, tree); err != nil {
			return nil, err
		}
		if refusal == "" {
			event.Same, err = git.SameChange(ctx, task.Base, task.Candidate, tip, event.Commit)
			return event, err
		}
		event.Problem = &rig.Back{Cause: rig.CauseHook, Detail: refusal}
	}
	event.Commit, err = keepWork(ctx, git, task, tip, tree)
	return event, err
}
