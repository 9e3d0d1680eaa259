package daemon

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"rig/rig"
	"rig/rig/api"
)

// decide applies a decision of the user's. One that has been made already is no error.
// A decision on a split task is one on its parts too, wherever the pipeline takes it.
func (d *Daemon) decide(id rig.TaskID, event rig.Event) (rig.Summary, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	before, err := d.task(id)
	if request, landing := event.(rig.LandRequested); landing && err == nil {
		err = d.mayLand(&before, request)
	}
	if err != nil {
		return rig.Summary{}, err
	}
	task, err := d.step(before, event, nil)
	if errors.Is(err, rig.ErrStale) {
		err = nil
	}
	for _, child := range task.Children {
		if err == nil {
			err = d.decidePart(id, *d.find(child), event)
		}
	}
	return task.Summary(), err
}

// decidePart passes a decision on a split task on to one of its parts.
func (d *Daemon) decidePart(parent rig.TaskID, part rig.Task, event rig.Event) (err error) {
	switch event.(type) {
	case rig.Dropped:
		if !part.State.Finished() {
			err = d.applyLocked(part.ID, rig.Dropped{With: parent}, nil)
		}
	case rig.Retried:
		if part, err = d.task(part.ID); err == nil && part.State == rig.Cancelled && part.Hold.With == parent {
			err = d.applyLocked(part.ID, event, nil)
		}
	case rig.LandRequested:
		if part.State == rig.Ready {
			err = d.applyLocked(part.ID, rig.LandRequested{}, nil)
		}
	}
	return err
}

// mayLand refuses at once what the merge queue would only hand back.
func (d *Daemon) mayLand(t *rig.Task, request rig.LandRequested) error {
	if t.State == rig.Landing || t.State != rig.Ready && !t.Approved() && !request.Force {
		return nil
	}
	find, parts := rig.Lookup(d.find), t.Children
	if len(parts) == 0 {
		parts = []rig.TaskID{t.ID}
	}
	for _, id := range parts {
		part := find(id)
		if ahead := find.Ahead(part); ahead != nil && !part.State.Finished() && ahead.State != rig.Landing && !slices.Contains(parts, ahead.ID) {
			return fmt.Errorf("%s comes after %s, which is %s. Land that first.", t.ID, ahead.ID, ahead.State)
		}
	}
	return nil
}

func (d *Daemon) revise(_ context.Context, _ api.Caller, p api.TextParams) (rig.Summary, error) {
	text, err := rig.CleanText("revision", p.Text)
	if err != nil {
		return rig.Summary{}, err
	}
	return d.decide(p.Task, rig.Revised{Text: text})
}

func (d *Daemon) retry(_ context.Context, _ api.Caller, id rig.TaskID) (rig.Summary, error) {
	return d.decide(id, rig.Retried{})
}

func (d *Daemon) cancel(_ context.Context, _ api.Caller, id rig.TaskID) (rig.Summary, error) {
	return d.decide(id, rig.Dropped{})
}

// land asks for a task to land, and sends the task at each new candidate and at the outcome.
func (d *Daemon) land(ctx context.Context, _ api.Caller, p api.LandParams, send func(api.TaskInfo) error) error {
	defer d.count(&d.landers)()
	asked, err := d.decide(p.Task, rig.LandRequested{Candidate: p.Candidate, Force: p.Force, Checked: p.Checked})
	var task rig.Task
	for shown := asked.Candidate; err == nil; shown = task.Candidate {
		err = d.await(ctx, func() (_ bool, err error) {
			task, err = d.task(p.Task)
			if err == nil && underWay(task) {
				err = d.store.Trouble()
			}
			return !underWay(task) || task.Candidate != shown, err
		})
		var info api.TaskInfo
		if err == nil {
			info, err = d.taskInfo(task)
		}
		if err == nil {
			err = send(info)
		}
		if !underWay(task) {
			break
		}
	}
	return err
}

// underWay reports whether a landing has yet to have an outcome.
func underWay(t rig.Task) bool { return t.State == rig.Landing && t.Held == "" }
