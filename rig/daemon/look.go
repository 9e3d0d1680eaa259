package daemon

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"rig/rig"
	"rig/rig/api"
	"rig/tmux"
)

func (d *Daemon) ps(context.Context, api.Caller, api.None) ([]api.SeatInfo, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.seatInfos()
}

// summaries lists the unfinished tasks and the newest finished ones, under the lock.
func (d *Daemon) summaries(finished int) ([]rig.Summary, error) {
	rows, err := d.store.Finished(finished)
	rows = slices.Grow(rows, len(d.tasks))
	for i := range d.tasks {
		if task := &d.tasks[i]; finished != 0 || !task.State.Finished() {
			rows = append(rows, task.Summary())
		}
	}
	slices.SortFunc(rows, rig.Summary.Sooner)
	return rows, err
}

func (d *Daemon) list(_ context.Context, _ api.Caller, p api.TasksParams, send func([]rig.Summary) error) error {
	if p.All {
		return d.listAll(send)
	}
	finished := 0
	if p.Recent {
		finished = api.RecentTasks
	}
	rows, err := d.rows(finished)
	if err != nil {
		return err
	}
	return send(rows)
}

// rows is summaries, for those who do not hold the lock.
func (d *Daemon) rows(finished int) ([]rig.Summary, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.summaries(finished)
}

// listAll holds neither the lock nor the database for more than a page.
func (d *Daemon) listAll(send func([]rig.Summary) error) error {
	for last := rig.TaskID(0); ; {
		page, err := d.store.Summaries(last)
		if err != nil || len(page) == 0 {
			return err
		}
		d.mu.Lock()
		for i := range page {
			last = page[i].ID
			if at, active := d.index(last); active {
				page[i] = d.tasks[at].Summary() // an older rig may have stored it with fewer fields
			}
		}
		d.mu.Unlock()
		if err := send(page); err != nil {
			return err
		}
	}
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
	standing := t.LatestReviews()
	info := api.TaskInfo{
		Summary: t.Summary(), UUID: t.UUID, Branch: t.Branch, Base: t.Base, Landed: t.Landed, Message: t.Message, Reason: t.Reason(),
		Authors: list(t.Authors), Harnesses: list(t.Harnesses()), Notes: list(t.Notes), Versions: list(t.Versions), Checks: list(t.Checks), Reviews: list(t.Reviews),
		Contract: t.Step, EndsInReport: t.Rules.Report, ReviewLevel: t.ReviewLevel(), Plan: t.Plan, Debate: list(t.Debate), Survey: t.Survey, Disputes: list(t.Disputes),
		Defects: list(rig.Findings(standing, rig.Defect)), Opinions: list(rig.Findings(standing, rig.Opinion)), Parts: []rig.Summary{},
		Arrival: t.Arrival(), Conclusion: t.Conclusion, FollowUp: t.FollowUp, URL: t.URL, Seconds: t.Updated.Sub(t.Created).Round(time.Millisecond).Seconds(),
	}
	if t.Approval != nil {
		if info.Forced = t.Approval.Forced; !info.Forced {
			info.Approved = t.Approval.Reviewed
		}
	}
	if t.Proof != nil && t.Proof.Version == len(t.Versions) {
		info.Proof = t.Proof.Text
	}
	pastChecks := !t.Rules.Report && (t.Approval != nil || t.State == rig.Reviewing ||
		slices.ContainsFunc(t.Reviews, func(r rig.Review) bool { return r.Candidate == t.Candidate }))
	info.Unchecked = pastChecks && t.State != rig.Landing && t.State != rig.Checking && len(t.LatestChecks()) == 0
	var errs [3]error
	info.Text, errs[0] = d.store.Text(t.ID)
	info.Tokens, errs[1] = d.store.Usage(t.ID)
	for _, id := range t.Children {
		child, err := d.lookUp(id)
		usage, usageErr := d.store.Usage(id)
		info.Parts, info.Tokens, errs[2] = append(info.Parts, child.Summary()), append(info.Tokens, usage...), cmp.Or(errs[2], err, usageErr)
		if child.State != rig.Cancelled {
			info.Survey.Steering = append(info.Survey.Steering, child.Survey.Steering...)
			info.Survey.Files += child.Survey.Files
			info.Survey.Added += child.Survey.Added
			info.Survey.Removed += child.Survey.Removed
		}
	}
	return info, cmp.Or(errs[:]...)
}

// list is never nil, which JSON would print as null.
func list[T any](items []T) []T { return append([]T{}, items...) }

func (d *Daemon) stats(context.Context, api.Caller, api.None) ([]rig.Pairing, error) {
	stats, err := d.store.Stats()
	return stats.Pairings(), err
}

func (d *Daemon) diff(ctx context.Context, from api.Caller, id rig.TaskID) (api.Patch, error) {
	task, err := d.lookUp(id)
	if err != nil {
		return api.Patch{}, err
	}
	if len(task.Children) > 0 {
		var whole api.Patch
		for _, child := range task.Children {
			if len(whole.Diff) > rig.MaxDiff {
				whole.Diff = fmt.Appendf(whole.Diff, "\\ rig left out %s here. See it with: rig diff %[1]s\n", child)
			} else if part, _ := d.lookUp(child); part.State != rig.Cancelled && part.Candidate != "" && !part.Rules.Report {
				patch, failed := d.diff(ctx, from, child)
				whole.Diff, err = append(whole.Diff, patch.Diff...), cmp.Or(err, failed)
			}
		}
		return whole, err
	}
	if task.Candidate == "" {
		return d.workSoFar(ctx, task)
	}
	return d.patch(ctx, task, task.Candidate)
}

func (d *Daemon) patch(ctx context.Context, task rig.Task, to string) (api.Patch, error) {
	var diff bytes.Buffer
	err := d.git().Diff(ctx, task.Base, to, &diff)
	return api.Patch{Candidate: task.Candidate, Unsubmitted: to != task.Candidate, Diff: diff.Bytes()}, err
}

// edits is diff, with whatever an owner has changed since the candidate.
func (d *Daemon) edits(ctx context.Context, from api.Caller, id rig.TaskID) (api.Patch, error) {
	task, err := d.lookUp(id)
	if err == nil && task.Stage() == rig.StageWrite && len(task.Children) == 0 {
		return d.workSoFar(ctx, task)
	}
	return d.diff(ctx, from, id)
}

func (d *Daemon) workSoFar(ctx context.Context, task rig.Task) (api.Patch, error) {
	to, err := d.atOwners(ctx, task, task.Base)
	if to = cmp.Or(to, task.Work); err != nil || to == "" {
		return api.Patch{}, cmp.Or(err, fmt.Errorf("%s is %s, and nothing has been written for it yet.", task.ID, task.State))
	}
	unchanged := func() bool {
		changes, err := d.git().Stat(ctx, task.Candidate, to)
		return err == nil && len(changes) == 0
	}
	if task.Candidate != "" && (to == task.Tree || unchanged()) {
		to = task.Candidate
	}
	return d.patch(ctx, task, to)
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
	return api.Session{Socket: pane.Socket, Name: pane.Session, Adopted: pane.Borrowed}, err
}
