package daemon

import (
	"bytes"
	"cmp"
	"context"
	"fmt"

	"rig/rig"
	"rig/rig/api"
)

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
