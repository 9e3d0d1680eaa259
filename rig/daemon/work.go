package daemon

import (
	"context"
	"time"

	"rig/rig"
	"rig/rig/repo"
	"rig/rig/workspace"
)

// lastEdits bounds the wait for a turn to end before the work of a held task is stored.
const lastEdits = 10 * time.Minute

// release takes a task from a seat in the middle of its stage, and keeps an owner's edits.
func (j job) release(ctx context.Context) (rig.Event, error) {
	switch m, err := j.member(j.Seat); {
	case err != nil:
	case j.Interrupt:
		if err := m.Interrupt(ctx); err != nil {
			j.note("error", j.Seat, "its turn could not be interrupted: "+err.Error())
		}
	default:
		// A seat that has asked a question may go on editing until its turn ends.
		patient, cancel := context.WithTimeout(ctx, lastEdits)
		_ = j.await(patient, func() (bool, error) {
			task, err := j.Daemon.task(j.task.ID)
			return m.Status().State != rig.SeatWorking || task.State != rig.NeedsYou && task.Asking == nil, err
		})
		cancel()
	}
	j.endLeftovers(j.Seat, 0)
	event := rig.Released{Effect: j.ID}
	err := j.atDesk(j.Seat, func(k *desk, tree *workspace.Workspace) (err error) {
		if k.holds.Key == ownerKey(j.task, j.task.Base) {
			event.Work, _, err = j.takeWork(ctx, k, tree, nil)
		}
		return err
	})
	return event, err
}

// endLeftovers ends what a seat has left running for its assignment. caller is the process through which it calls rig, or 0.
func (d *Daemon) endLeftovers(seat string, caller int) {
	if m, err := d.member(seat); err == nil {
		m.EndLeftovers(caller)
	}
}

// takeWork stores an owner's files as the task's work, unless vet refuses them.
func (j job) takeWork(ctx context.Context, k *desk, worktree *workspace.Workspace, vet func(ctx context.Context, base, tree string) error) (work, tree string, err error) {
	if k.holds.Key != ownerKey(j.task, j.task.Base) {
		return "", "", errNotWriting
	}
	if tree, err = worktree.Snapshot(ctx, j.task.Base); err != nil {
		return "", "", err
	}
	if vet != nil {
		if err := vet(ctx, j.task.Base, tree); err != nil {
			return "", "", err
		}
	}
	if work, err = keepWork(ctx, j.place.repo, j.task, j.task.Base, tree); err != nil {
		return "", "", err
	}
	return work, tree, k.set(contents{Key: k.holds.Key, Task: j.task.ID, Kept: work})
}

// keepWork stores a tree as the task's work in progress.
func keepWork(ctx context.Context, git *repo.Repo, task rig.Task, base, tree string) (string, error) {
	commit, err := git.Wrap(ctx, base, tree)
	if err != nil {
		return "", err
	}
	return commit, git.SetRef(ctx, workRef(task), commit)
}
