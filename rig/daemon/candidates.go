package daemon

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"rig/proc"
	"rig/rig"
	"rig/rig/repo"
	"rig/rig/workspace"
)

// makeCommit commits tree under the hooks and signing of base, and keeps the result. If the
// content is at fault, not the user's set-up, it returns what to tell the owner instead.
func (j job) makeCommit(ctx context.Context, base, tree string) (commit, refusal string, err error) {
	hooked, err := j.place.repo.HasCommitHooks(ctx)
	// Work that breaks the recipe has to fail somewhere, even in a rig with no checks.
	untried := len(j.spec.Setup)+len(j.spec.Copy) > 0 && len(j.task.Commands(j.spec)) == 0
	message := j.task.Message
	if err == nil && (hooked || untried) {
		err = j.inSlot(ctx, func(ctx context.Context, w *workspace.Workspace) (err error) {
			staged := j.revision(base)
			staged.Files = tree
			tree, message, err = w.RunHooks(ctx, staged, message, j.spec.CommitTimeout)
			if hook, ok := errors.AsType[*repo.HookError](err); ok {
				refusal = hook.Log + "\n"
			} else if broken := j.brokenSetup(ctx, w, base, err); broken != nil {
				refusal = broken.Error()
			}
			return err
		})
	}
	if refusal != "" {
		return "", refusal, nil
	}
	if err == nil {
		commit, err = j.place.repo.Commit(ctx, tree, message, j.spec.CommitTimeout, base)
	}
	if err != nil {
		return "", "", err
	}
	return commit, "", j.place.repo.SetRef(ctx, candidateRef(j.task, commit), commit)
}

// replay applies a commit's own change onto another, and returns the resulting tree and the paths that conflict.
func (j job) replay(ctx context.Context, change, onto string) (tree string, conflicts []string, err error) {
	if tree, ok := j.place.repo.ReplayTrees(ctx, change, onto); ok {
		return tree, nil, nil
	}
	err = j.inSlot(ctx, func(ctx context.Context, w *workspace.Workspace) (err error) {
		tree, conflicts, err = w.Replay(ctx, change, j.revision(onto))
		return err
	})
	return tree, conflicts, err
}

func (j job) commit(ctx context.Context) (rig.Event, error) {
	steering := proc.Beside(func() func(string) bool { return j.place.repo.Steering(ctx, j.place.file) })
	commit, refusal, err := j.makeCommit(ctx, j.task.Base, j.task.Work+"^{tree}")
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

// footing is the commit that the task is to stand on.
func (j job) footing(ctx context.Context) (string, error) {
	if j.task.Onto != "" {
		return j.task.Onto, nil
	}
	return j.place.repo.Tip(ctx, j.task.Branch)
}

func (j job) rebase(ctx context.Context) (rig.Event, error) {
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
	tree, conflicts, err := j.replay(ctx, change, tip)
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
		if event.Commit, refusal, err = j.makeCommit(ctx, tip, tree); err != nil {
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
