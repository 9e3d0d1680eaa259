package daemon

import (
	"context"
	"errors"

	"rig/rig"
	"rig/rig/api"
)

// decide applies a decision of the user's. One that has been made already is no error.
func (d *Daemon) decide(id rig.TaskID, event rig.Event) (rig.Summary, error) {
	task, err := d.apply(id, event, nil)
	if errors.Is(err, rig.ErrStale) {
		err = nil
	}
	return task.Summary(), err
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
	asked, err := d.decide(p.Task, rig.LandRequested{Candidate: p.Candidate})
	var task rig.Task
	for shown := asked.Candidate; err == nil; shown = task.Candidate {
		err = d.await(ctx, func() (_ bool, err error) {
			task, err = d.task(p.Task)
			return task.State != rig.Landing || task.Candidate != shown, err
		})
		var info api.TaskInfo
		if err == nil {
			info, err = d.taskInfo(task)
		}
		if err == nil {
			err = send(info)
		}
		if task.State != rig.Landing {
			break
		}
	}
	return err
}

// count adds one to a counter that the coordinator goes by while the rig is down, until the function that it returns is called.
func (d *Daemon) count(counter *int) func() {
	add := func(n int) {
		d.mu.Lock()
		defer d.mu.Unlock()
		if *counter += n; !d.config.Up {
			d.poke()
		}
	}
	add(1)
	return func() { add(-1) }
}
