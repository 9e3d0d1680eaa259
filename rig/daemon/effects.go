package daemon

import (
	"context"
	"errors"
	"fmt"
	"log/slog"

	"rig/proc"
	"rig/rig"
	"rig/rig/workspace"
)

type effectID struct {
	task   rig.TaskID
	effect int
}

// job is one effect, with the task and the rig as they were when it started.
type job struct {
	*Daemon
	rig.Effect
	task  rig.Task
	spec  rig.Spec
	place place
}

// about is a job for the task as it stands, outside any effect.
func (d *Daemon) about(task rig.Task) job {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.aboutLocked(task)
}

func (d *Daemon) aboutLocked(task rig.Task) job {
	return job{Daemon: d, task: task, spec: d.config.Spec, place: d.place}
}

// startEffects starts each stored effect that is not running. After a crash that is all of them.
func (d *Daemon) startEffects() {
	for i := range d.tasks {
		task := &d.tasks[i]
		for _, effect := range task.Pending {
			id := effectID{task.ID, effect.ID}
			// A rig that is down does only what the user's command asks for.
			wanted := d.config.Up || effect.Do == rig.DoRelease || d.landers > 0 && (task.State == rig.Landing || task.Approved())
			if _, running := d.running[id]; running || !wanted || d.life.Err() != nil {
				continue
			}
			ctx, cancel := context.WithCancel(d.life)
			d.running[id] = cancel
			j := job{d, effect, *task, d.config.Spec, d.place}
			d.work.Go(func() {
				j.run(ctx)
				cancel()
				d.mu.Lock()
				delete(d.running, id)
				d.mu.Unlock()
				d.poke()
			})
		}
	}
}

func (j job) run(ctx context.Context) {
	j.boundary("before")
	event, also, err := j.carryOut(ctx)
	j.boundary("after")
	if err != nil && ctx.Err() != nil {
		return // it is no longer wanted, or stays stored for the next daemon
	}
	// Whatever came of it may be the doing of a full disk, so it is done again. A landing
	// says so itself, and a check's result stands, since one that the disk has stopped has none.
	checked := j.Do == rig.DoCheck && err == nil
	if j.Do != rig.DoLand && (j.awaitStorage(ctx) && !checked || errors.Is(err, workspace.ErrDiskFull)) {
		return
	}
	if err != nil {
		event, also = rig.Failed{Effect: j.ID, Cause: err.Error()}, nil
	}
	if err := j.apply(j.task.ID, event, also); err != nil && !errors.Is(err, rig.ErrStale) {
		slog.Error("storing an effect's result", "task", j.task.ID, "effect", j.Do, "error", err)
		if !j.awaitStorage(ctx) {
			proc.Pause(ctx, retryPause)
		}
	}
}

func (j job) carryOut(ctx context.Context) (event rig.Event, also writes, err error) {
	switch j.Do {
	case rig.DoBrief:
		return j.brief(ctx)
	case rig.DoRelease:
		event, err = j.release(ctx)
	case rig.DoCommit:
		event, err = j.commit(ctx)
	case rig.DoCheck:
		event, err = j.check(ctx)
	case rig.DoRebase:
		event, err = j.rebase(ctx)
	case rig.DoProve:
		event, err = j.prove(ctx)
	case rig.DoAdmit:
		event, err = j.admitStep(ctx)
	case rig.DoRecord:
		event, err = j.recordStep(ctx)
	case rig.DoSpawn:
		event, err = j.spawn(ctx)
	case rig.DoPublish:
		event, err = j.publish(ctx)
	case rig.DoLand:
		event, err = j.land(context.WithoutCancel(ctx))
	default:
		err = fmt.Errorf("This rig does not know the effect %q. Upgrade it.", j.Do)
	}
	return event, nil, err
}
