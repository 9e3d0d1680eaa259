package daemon

import (
	"cmp"
	"context"
	"fmt"
	"sync"

	"rig/proc"
	"rig/rig"
	"rig/rig/api"
	"rig/rig/handoff"
)

// handing is held while a handoff is written or resumed, so that two never decide on the same facts.
var handing sync.Mutex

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
	tree, err = j.atOwners(ctx, task, base)
	// What was submitted may since have been reshaped by a hook.
	if err == nil && (tree == "" || tree == task.Tree && !task.Hold.ToOwner) {
		tree, err = j.place.repo.TreeOf(ctx, cmp.Or(task.Work, base))
	}
	return base, tree, err
}
