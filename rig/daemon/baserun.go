package daemon

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"rig/rig"
	"rig/rig/workspace"
)

const (
	// baseDelay keeps a run on the base from starting for an owner that submits at once.
	baseDelay = time.Second
	// baseLog is how much of a failed check's output the inbox shows.
	baseLog = 600
)

// baseRun is the run of the checks on a commit that an owner is working on. It finds
// a broken base before more tokens go into it, and warms the caches for the candidate.
type baseRun struct {
	project *workspace.Project
	task    rig.TaskID
	due     time.Time
	cancel  context.CancelFunc // set once it has started
	failure string
}

// checkBases starts and stops those runs. It is part of a pass.
func (d *Daemon) checkBases() {
	wanted := map[string]*rig.Task{}
	for i := range d.tasks {
		t := &d.tasks[i]
		if t.State == rig.Implementing && t.Base != "" && len(t.Versions) == 0 && wanted[t.Base] == nil && d.config.Up && len(d.spec.Checks) > 0 {
			wanted[t.Base] = t
		}
	}
	maps.DeleteFunc(d.baseRuns, func(base string, run *baseRun) bool {
		over := wanted[base] == nil || run.project != d.place.project
		if over && run.cancel != nil {
			run.cancel()
		}
		return over
	})
	for base, task := range wanted {
		if d.baseRuns[base] == nil {
			d.baseRuns[base] = &baseRun{project: d.place.project, due: time.Now().Add(baseDelay)}
		}
		run := d.baseRuns[base]
		run.task = task.ID
		if run.cancel == nil && d.due(run.due) && d.slots.Idle() && d.life.Err() == nil {
			d.startBaseRun(run, d.aboutLocked(*task))
		}
	}
}

func (d *Daemon) startBaseRun(run *baseRun, j job) {
	ctx, cancel := context.WithCancel(d.life)
	run.cancel = cancel
	d.work.Go(func() {
		defer cancel()
		failure, err := j.checkBase(ctx)
		d.mu.Lock()
		defer d.mu.Unlock()
		// Any other error is left for the candidate's own run to report.
		if run.failure = failure; errors.Is(err, workspace.ErrBusy) {
			run.cancel, run.due = nil, time.Now().Add(baseDelay)
		}
		d.poke()
	})
}

// checkBase runs the checks that have never run on the task's base, and describes those that fail there.
func (j job) checkBase(ctx context.Context) (failure string, _ error) {
	tree, err := j.place.repo.TreeOf(ctx, j.task.Base)
	if err != nil {
		return "", err
	}
	history := &j.place.project.History
	unknown := slices.DeleteFunc(slices.Clone(j.spec.Checks), func(command string) bool { return history.Of(tree, command) != workspace.Outcomes{} })
	var runs []workspace.CheckRun
	if len(unknown) > 0 {
		err = j.slots.Use(ctx, j.place.project, 1, workspace.Claim{Priority: workspace.Background}, func(ctx context.Context, w *workspace.Workspace) (err error) {
			runs, err = w.Check(ctx, j.revision(j.task.Base), unknown)
			return err
		})
	}
	failed := slices.DeleteFunc(slices.Clone(j.spec.Checks), func(command string) bool { return history.Of(tree, command) != workspace.Outcomes{Failed: true} })
	if err != nil || len(failed) == 0 {
		return "", err
	}
	failure = fmt.Sprintf("%s already fails on %s at %s, in a fresh clone.", rig.Quoted(failed), j.task.Branch, rig.Short(j.task.Base))
	if i := slices.IndexFunc(runs, func(run workspace.CheckRun) bool { return !run.Passed }); i >= 0 {
		failure += "\n" + rig.Tail(runs[i].Log, baseLog)
	}
	return failure, nil
}

// baseNeed is the inbox item for a base on which a check fails, while an owner is still writing on it.
func (d *Daemon) baseNeed() need {
	for _, base := range slices.Sorted(maps.Keys(d.baseRuns)) {
		if run := d.baseRuns[base]; run.failure != "" {
			return need{key: base, Item: rig.Item{Kind: rig.NeedBaseFailing, Task: run.task, Text: fmt.Sprintf(
				"%s\n%s goes on, and stops at its checks unless its change fixes that. Fix the branch, `checks`, `setup` or `copy` meanwhile, or save tokens with `rig cancel %[2]s`.",
				run.failure, run.task)}}
		}
	}
	return need{}
}
