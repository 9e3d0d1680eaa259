package daemon

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"rig/rig"
	"rig/rig/api"
	"rig/rig/brief"
	"rig/rig/handoff"
	"rig/rig/repo"
	"rig/rig/store"
)

func (d *Daemon) resumeHandoff(ctx context.Context, _ api.Caller, p api.HandoffResumeParams) (api.Handoff, error) {
	handing.Lock()
	defer handing.Unlock()
	result, err := d.about(rig.Task{}).resume(ctx, p)
	return handoff.Outcome(result, err, handoff.Resumed, handoff.StateInvalid), ctx.Err()
}

func (j job) resume(ctx context.Context, p api.HandoffResumeParams) (result api.Handoff, _ error) {
	proof, err := handoff.Check(ctx, j.place.repo, p.Branch)
	if err != nil {
		return result, err
	}
	result = proof.Result()
	copies, err := j.localCopies(ctx, proof, p.Key)
	if err != nil {
		return result, err
	}
	if j.task, err = j.arrive(proof, p.Key, copies, &result); err != nil {
		return result, err
	}
	// After a crash, the same request may find its task made.
	if _, err = j.store.TaskByUUID(p.Key); errors.Is(err, store.ErrNotFound) {
		j.task, err = j.bringWork(ctx, proof, &result)
	}
	if err != nil {
		return result, err
	}

	j.mu.Lock()
	defer j.mu.Unlock()
	for _, old := range copies {
		if now, err := j.Daemon.task(old.ID); err != nil || proof.Yields(now) != nil {
			return result, cmp.Or(err, proof.Yields(now))
		}
	}
	for _, other := range j.tasks {
		if proof.StepID != "" && other.StepID() == proof.StepID && !other.State.Finished() && other.Origin() != proof.TaskID {
			return result, handoff.Refuse(handoff.LocalProgress,
				"%s is queued here already, as %s, and local progress wins. To start from the handoff instead, first `rig cancel %[2]s`.", proof.StepID, other.ID)
		}
	}
	if !j.config.Up {
		result.Warnings = append(result.Warnings, "The rig is down, so the task waits for `rig up`.")
	}
	if result.Task, err = j.create(j.task, proof.Task); err != nil {
		return result, err
	}
	for _, old := range copies {
		if !old.Away() {
			continue
		}
		// The old task goes last, so that nothing ever waits for one that is cancelled.
		var moves []rig.Move
		event := rig.Superseded{Old: old.ID, New: result.Task}
		for _, other := range j.tasks {
			if other.ID != old.ID {
				moves = append(moves, rig.Move{Task: other.ID, Event: event})
			}
		}
		if err := j.move(append(moves, rig.Move{Task: old.ID, Event: event})); err != nil {
			return result, err
		}
		result.Warnings = append(result.Warnings, fmt.Sprintf("It takes the place of %s, which is now cancelled.", old.ID))
	}
	return result, nil
}

// localCopies finds the tasks here that are the handoff's own, and refuses it if one has gone further.
func (j job) localCopies(ctx context.Context, proof handoff.Proof, key string) ([]rig.Task, error) {
	copies, err := j.store.TasksFrom(proof.TaskID)
	if err != nil {
		return nil, err
	}
	copies = slices.DeleteFunc(copies, func(t rig.Task) bool { return t.UUID == key })
	for _, old := range slices.Backward(copies) {
		if err := proof.Yields(old); err != nil {
			return nil, err
		}
		if j.task = old; !old.Away() || old.Base == "" {
			continue
		}
		if _, tree, err := j.latestFiles(ctx); err != nil || tree != old.Handoff.Tree {
			return nil, cmp.Or(err, handoff.Refuse(handoff.LocalProgress,
				"The worktree of %s has been edited since %s was handed off, and local progress wins. To start from the handoff instead, first `rig cancel %[2]s`.", old.LastOwner, old.ID))
		}
	}
	return copies, nil
}

// arrive makes the new task. Its rules are this computer's: the document only names a template, and can only raise the level.
func (j job) arrive(proof handoff.Proof, key string, copies []rig.Task, result *api.Handoff) (rig.Task, error) {
	task, _, err := j.newTask(api.AddParams{Key: key, NewTask: api.NewTask{Text: proof.Task, Template: proof.Facts.Template}})
	if err != nil || task.Rules.Report {
		result.Warnings = append(result.Warnings, fmt.Sprintf("There is no usable template %q here, so the task has the template %s.", proof.Facts.Template, brief.DefaultTemplate))
		task, _, err = j.newTask(api.AddParams{Key: key, NewTask: api.NewTask{Text: proof.Task, Template: brief.DefaultTemplate}})
	}
	if task.Level = max(task.Rules.Level, proof.Facts.Level); proof.Plan != "" {
		task.Level = max(task.Level, rig.DefaultLevel)
	}
	task.Branch = j.spec.Branch
	task.Handoff = &rig.Handoff{Origin: proof.TaskID, Branch: proof.Branch.Name, Commits: rig.Following(proof.Source.Follows, proof.Branch.Commit),
		Arrival: &rig.Arrival{Commit: proof.Branch.Commit, Harnesses: proof.Facts.Harnesses, Plan: proof.Plan, Findings: proof.Findings}}
	if proof.StepID != "" {
		task.Step = &rig.StepRef{ID: proof.StepID, Replan: true}
	}
	// This much is known here first hand, so a seat that wrote some of it still may not review it.
	for _, old := range copies {
		task.Authors, task.Writers = handoff.Union(task.Authors, old.Authors), handoff.Union(task.Writers, old.Harnesses())
		if old.Away() {
			task.Branch, task.Parent = old.Branch, old.Parent
		}
	}
	return task, err
}

// bringWork returns the new task with the handoff's work on the tip of its branch.
func (j job) bringWork(ctx context.Context, proof handoff.Proof, result *api.Handoff) (rig.Task, error) {
	git, task := j.place.repo, j.task
	tip, err := git.Tip(ctx, task.Branch)
	if err != nil {
		return task, err
	}
	change, err := proof.Change(ctx, git, repo.Branch{Name: task.Branch, Commit: tip})
	if err != nil || change.Commit == "" {
		return task, err
	}
	task.Base = tip
	tree, conflicts, err := j.replay(ctx, change.Commit, tip)
	if err != nil {
		return task, err
	}
	if left, err := git.Stat(ctx, tip, tree); err != nil || len(left)+len(conflicts) == 0 {
		return task, cmp.Or(err, handoff.Refuse(handoff.LocalProgress, "%s has all of this handoff's work already, so there is nothing to resume. Send a new task for what is left.", task.Branch))
	}
	if task.Handoff.Arrival.Unpushed = change.Unpushed; len(change.Unpushed) > 0 {
		result.Warnings = append(result.Warnings, fmt.Sprintf(
			"The work stands on commits that %s lacks, and that were never pushed to it. They are now part of the task, and are reviewed with it: %s", task.Branch, strings.Join(change.Unpushed, ", ")))
	}
	if len(conflicts) > 0 {
		task.Back = &rig.Back{Cause: rig.CauseConflict, Detail: strings.Join(conflicts, ", ")}
		result.Warnings = append(result.Warnings, fmt.Sprintf("The work conflicts with %s in %s, which its owner will resolve.", task.Branch, task.Back.Detail))
	}
	task.Work, err = keepWork(ctx, git, task, tip, tree)
	return task, err
}
