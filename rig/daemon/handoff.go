package daemon

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync"

	"rig/proc"
	"rig/rig"
	"rig/rig/api"
	"rig/rig/brief"
	"rig/rig/handoff"
	"rig/rig/repo"
	"rig/rig/store"
)

// handing is held while a handoff is written or resumed, so that two never decide on the same facts.
var handing sync.Mutex

func handoffRef(t rig.Task) string { return taskRefs + t.UUID + "/handoff" }

// about is a job for the task as it stands, outside any effect.
func (d *Daemon) about(task rig.Task) job {
	d.mu.Lock()
	defer d.mu.Unlock()
	return job{Daemon: d, task: task, spec: d.config.Spec, place: d.place}
}

func (d *Daemon) writeHandoff(ctx context.Context, _ api.Caller, p api.HandoffWriteParams) (api.Handoff, error) {
	handing.Lock()
	defer handing.Unlock()
	result, err := d.handOff(ctx, p)
	if err != nil {
		if task, _ := d.lookUp(p.Task); task.Shelved() {
			err = fmt.Errorf("%w\n%s is paused; `rig retry %[2]s` goes on with it here.", err, task.ID)
		}
	}
	return handoff.Outcome(result, err, handoff.Written, handoff.NotPublishable), ctx.Err()
}

func (d *Daemon) handOff(ctx context.Context, p api.HandoffWriteParams) (result api.Handoff, _ error) {
	task, err := d.portable(p.Task)
	if err != nil {
		return result, err
	}
	git := d.git()
	target, err := handoff.Aim(ctx, git, task, p.Branch)
	if err != nil {
		return result, err
	}
	if _, err := d.decide(task.ID, rig.Shelved{}); err != nil {
		return result, err
	}
	if err := d.await(ctx, func() (_ bool, err error) {
		task, err = d.task(task.ID)
		return !task.Doing(rig.DoRelease), cmp.Or(err, d.store.Trouble())
	}); err != nil {
		return result, err
	}
	if !task.Shelved() {
		return result, fmt.Errorf("%s went on before its handoff was written. Run `rig handoff write %[1]s` again.", task.ID)
	}
	j := d.about(task)
	work := handoff.Work{Task: task}
	if work.Text, err = d.store.Text(task.ID); err != nil {
		return result, err
	}
	if work.Base, work.Tree, err = j.latestFiles(ctx); err != nil {
		return result, err
	}
	commit, err := target.Commit(ctx, git, work, j.spec.CommitTimeout)
	if err != nil {
		return result, err
	}
	// The task learns of the commit before the branch moves: after a kill between the two, the branch is still known to be its own.
	if err := git.SetRef(ctx, handoffRef(task), commit); err != nil {
		return result, err
	}
	if err := d.apply(task.ID, rig.HandedOff{Pause: task.Hold.ID, Branch: target.Name, Commit: commit, Tree: work.Tree}, nil); err != nil {
		return result, err
	}
	if err := git.MoveBranch(ctx, target.Name, target.Local, commit); err != nil {
		return result, err
	}
	result = api.Handoff{Task: task.ID, Branch: target.Name, Commit: commit, Base: work.Base, Title: task.Title, StepID: task.StepID(),
		Push: proc.Line("git", "push", cmp.Or(target.Remote, "origin"), target.Name)}
	result.Warnings, err = target.Warnings(ctx, git, work.Base)
	return result, err
}

// portable finds a task that can be handed off.
func (d *Daemon) portable(id rig.TaskID) (rig.Task, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	task, err := d.task(id)
	if err != nil {
		return task, err
	}
	if ahead := rig.Lookup(d.find).Ahead(&task); ahead != nil && task.Base == "" && task.Portable() == nil {
		return task, fmt.Errorf("%s has not begun, and comes after %s, which has not landed. Hand off or land that one.", id, ahead.ID)
	}
	return task, task.Portable()
}

// latestFiles returns the task's base, and the newest of its work: that in the last owner's worktree, unless it has moved on from there.
func (j job) latestFiles(ctx context.Context) (base, tree string, err error) {
	task := j.task
	if base = task.Base; base == "" {
		if base, err = j.place.repo.Tip(ctx, task.Branch); err != nil {
			return "", "", err
		}
	}
	if task.LastOwner != "" {
		err = j.atDesk(task.LastOwner, func(k *desk, worktree *repo.Worktree) (err error) {
			if _, gone := os.Stat(worktree.Dir()); k.holds.Key == ownerKey(task, base) && !errors.Is(gone, fs.ErrNotExist) {
				tree, err = worktree.Snapshot(ctx, base)
			}
			return err
		})
	}
	// What was submitted may since have been reshaped by a hook.
	if err == nil && (tree == "" || tree == task.Tree && !task.Hold.ToOwner) {
		tree, err = j.place.repo.TreeOf(ctx, cmp.Or(task.Work, base))
	}
	return base, tree, err
}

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
func (j job) localCopies(ctx context.Context, proof handoff.Proof, key string) (copies []rig.Task, _ error) {
	if err := j.store.EachTask(func(t rig.Task) {
		if t.Origin() == proof.TaskID && t.UUID != key {
			copies = append(copies, t)
		}
	}); err != nil {
		return nil, err
	}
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
	var conflicts []string
	j.task.Base, task.Base = tip, tip
	tree, err := inSlot(ctx, j, func(ctx context.Context, w *repo.Worktree) (tree string, err error) {
		tree, conflicts, err = w.Replay(ctx, change.Commit, tip)
		return tree, err
	})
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
