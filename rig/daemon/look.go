package daemon

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"

	"rig/rig"
	"rig/rig/api"
	"rig/rig/repo"
	"rig/tmux"
)

func (d *Daemon) ps(context.Context, api.Caller, api.None) ([]api.SeatInfo, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.seatInfos()
}

// summaries lists the unfinished tasks and the newest finished ones, under the lock.
func (d *Daemon) summaries(finished int) ([]rig.Summary, error) {
	list, err := d.store.Finished(finished)
	list = slices.Grow(list, len(d.tasks))
	for i := range d.tasks {
		if task := &d.tasks[i]; finished != 0 || !task.State.Finished() {
			list = append(list, task.Summary())
		}
	}
	slices.SortFunc(list, func(a, b rig.Summary) int { return cmp.Or(cmp.Compare(a.Rank, b.Rank), cmp.Compare(a.ID, b.ID)) })
	return list, err
}

func (d *Daemon) list(_ context.Context, _ api.Caller, p api.TasksParams) ([]rig.Summary, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if p.All {
		return d.summaries(-1)
	}
	return d.summaries(0)
}

func (d *Daemon) lookUp(id rig.TaskID) (rig.Task, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.task(id)
}

func (d *Daemon) show(_ context.Context, _ api.Caller, id rig.TaskID) (api.TaskInfo, error) {
	task, err := d.lookUp(id)
	if err != nil {
		return api.TaskInfo{}, err
	}
	return d.taskInfo(task)
}

func (d *Daemon) taskInfo(t rig.Task) (api.TaskInfo, error) {
	text, err := d.store.Text(t.ID)
	info := api.TaskInfo{
		Summary: t.Summary(), UUID: t.UUID, Text: text, Template: t.Template, Branch: t.Branch, Base: t.Base,
		Landed: t.Landed, Message: t.Message, Reason: t.Reason(),
		Authors: append([]string{}, t.Authors...), Notes: append([]rig.Note{}, t.Notes...),
		Versions: append([]rig.Version{}, t.Versions...),
		Checks:   append([]rig.Check{}, t.Checks...), Reviews: append([]rig.Review{}, t.Reviews...),
	}
	if t.Approval != nil {
		info.Approved = t.Approval.Reviewed
	}
	pastChecks := t.State == rig.Reviewing || t.State == rig.Ready || t.State == rig.Landed
	info.Unchecked = pastChecks && len(t.LatestChecks()) == 0
	return info, err
}

func (d *Daemon) diff(ctx context.Context, _ api.Caller, id rig.TaskID) (api.Patch, error) {
	task, err := d.lookUp(id)
	if err != nil {
		return api.Patch{}, err
	}
	to := cmp.Or(task.Candidate, task.Work)
	if task.Candidate == "" && task.LastOwner != "" {
		err = d.atDesk(task.LastOwner, func(k *desk, tree *repo.Worktree) (err error) {
			if k.holds.Key == ownerKey(task, task.Base) {
				to, err = tree.Snapshot(ctx, task.Base)
			}
			return err
		})
	}
	if err != nil || to == "" {
		return api.Patch{}, cmp.Or(err, fmt.Errorf("%s is %s, and nothing has been written for it yet.", id, task.State))
	}
	var diff bytes.Buffer
	err = d.git().Diff(ctx, task.Base, to, &diff)
	return api.Patch{Candidate: task.Candidate, Diff: diff.Bytes()}, err
}

// interdiff compares the last two candidates that were submitted.
func (d *Daemon) interdiff(ctx context.Context, _ api.Caller, id rig.TaskID) (api.Patch, error) {
	task, err := d.lookUp(id)
	if err != nil || len(task.Versions) < 2 {
		return api.Patch{}, cmp.Or(err, fmt.Errorf("%s has no earlier round to compare with.", id))
	}
	last := task.Versions[len(task.Versions)-2:]
	// Across a rebase, files that the task never touched differ too.
	var paths []string
	for _, version := range last {
		if last[0].Base == last[1].Base {
			break
		}
		changes, err := d.git().Stat(ctx, version.Base, version.Candidate)
		if err != nil {
			return api.Patch{}, err
		}
		for _, change := range changes {
			paths = append(paths, change.Path)
		}
	}
	var diff bytes.Buffer
	err = d.git().Diff(ctx, last[0].Candidate, last[1].Candidate, &diff, paths...)
	return api.Patch{Candidate: task.Candidate, Since: last[0].Candidate, Diff: diff.Bytes()}, err
}

func (d *Daemon) wait(ctx context.Context, _ api.Caller, id rig.TaskID) (waited api.Waited, err error) {
	var task rig.Task
	err = d.await(ctx, func() (done bool, err error) {
		task, err = d.task(id)
		arrived := task.State == rig.Landed || task.State == rig.Ready && d.config.Spec.Land != rig.LandAuto
		waited.Stuck = !arrived && task.Hold != nil
		if done = arrived || waited.Stuck; !done && !d.config.Up {
			err = cmp.Or(err, errDown)
		}
		return done, err
	})
	if err == nil {
		waited.TaskInfo, err = d.taskInfo(task)
	}
	return waited, err
}

// pane is where a seat can be seen.
func (d *Daemon) pane(name string) (tmux.Pane, error) {
	m, err := d.member(name)
	if err != nil {
		return tmux.Pane{}, err
	}
	status := m.Status()
	if status.State == rig.SeatExited && !status.Pane.Exists(d.life) {
		return status.Pane, fmt.Errorf("%s has exited, and has no screen. See why with `rig inbox`, and start it again with `rig up`.", m.spec.Name)
	}
	if status.Pane.ID == "" {
		return status.Pane, fmt.Errorf("%s has no screen yet: it is %s. See `rig ps`.", m.spec.Name, status.State)
	}
	return status.Pane, nil
}

func (d *Daemon) capture(ctx context.Context, _ api.Caller, p api.CaptureParams) (api.Captured, error) {
	pane, err := d.pane(p.Seat)
	if err != nil {
		return api.Captured{}, err
	}
	text, err := pane.Capture(ctx, p.History)
	return api.Captured{Seat: p.Seat, Text: text}, err
}

func (d *Daemon) scrollback(ctx context.Context, _ api.Caller, seat string) (api.Screen, error) {
	pane, err := d.pane(seat)
	if err != nil {
		return api.Screen{}, err
	}
	rows, err := pane.Scrollback(ctx)
	return api.Screen{Rows: rows}, err
}

// locate is asked by someone who is about to step in, so it sets up the key that brings them back.
func (d *Daemon) locate(ctx context.Context, _ api.Caller, seat string) (api.Session, error) {
	pane, err := d.pane(seat)
	if err == nil {
		_ = pane.AddKeys(ctx, d.keyTable()) // tmux's own detach key works either way
		err = pane.Front(ctx)
	}
	return api.Session{Socket: pane.Socket, Name: pane.Session}, err
}
