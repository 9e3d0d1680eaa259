package daemon

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"rig/rig"
	"rig/rig/store"
)

// writes is more to store in the transaction of an event, if the pipeline takes it.
type writes func(tx *store.Store, t rig.Task) error

// apply feeds one event to the pipeline.
func (d *Daemon) apply(id rig.TaskID, event rig.Event, also writes) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.applyLocked(id, event, also)
}

func (d *Daemon) applyLocked(id rig.TaskID, event rig.Event, also writes) error {
	task, err := d.task(id)
	if err == nil {
		_, err = d.step(task, event, also)
	}
	return err
}

// step applies an event to a task, under the lock, and returns the task as it then is.
func (d *Daemon) step(before rig.Task, event rig.Event, also writes) (rig.Task, error) {
	c, err := d.changeOf(before, event, also)
	if err == nil {
		err = d.enact(c)
	}
	if err != nil {
		return before, err
	}
	return c.Task, nil
}

// move applies events in order, under the lock, and passes over those that are stale.
// They are stored together, up to one whose task has changed already.
func (d *Daemon) move(moves []rig.Move) error {
	var changes []change
	changed := map[rig.TaskID]bool{}
	for i, move := range moves {
		if changed[move.Task] {
			if err := d.enact(changes...); err != nil {
				return err
			}
			return d.move(moves[i:])
		}
		task, err := d.task(move.Task)
		var c change
		if err == nil {
			c, err = d.changeOf(task, move.Event, nil)
		}
		if err == nil {
			changes, changed[move.Task] = append(changes, c), true
		} else if !errors.Is(err, rig.ErrStale) {
			return errors.Join(d.enact(changes...), err)
		}
	}
	return d.enact(changes...)
}

// change is a step of the pipeline that is yet to be stored.
type change struct {
	rig.Outcome
	before rig.Task
	also   writes
}

func (d *Daemon) changeOf(before rig.Task, event rig.Event, also writes) (change, error) {
	out, err := rig.Step(d.spec, before, event, time.Now())
	return change{out, before, also}, cmp.Or(err, d.stillKept(before, event))
}

// enact stores changes to different tasks as one, and only then acts on them.
func (d *Daemon) enact(changes ...change) error {
	if len(changes) == 0 {
		return nil
	}
	err := d.store.Atomically(func(tx *store.Store) (err error) {
		for i := 0; i < len(changes) && err == nil; i++ {
			err = changes[i].save(tx)
		}
		return err
	})
	if err != nil {
		return fmt.Errorf("That could not be stored, so nothing has changed. %w", err)
	}
	for i := range changes {
		d.actOn(&changes[i])
	}
	d.poke()
	return nil
}

// save stores the next task with its effects, its log and its inbox item.
func (c *change) save(tx *store.Store) error {
	errs := []error{tx.SaveTask(c.Task), tx.Append(c.Log...), fileHold(tx, c.before, c.Task)}
	for _, a := range c.before.Open {
		if a.Seat != "" && !slices.ContainsFunc(c.Task.Open, func(b rig.Assignment) bool { return b.ID == a.ID }) {
			errs = append(errs, tx.Withdraw(c.Task.ID, a.ID))
		}
	}
	if c.also != nil {
		errs = append(errs, c.also(tx, c.Task))
	}
	return errors.Join(errs...)
}

func (d *Daemon) actOn(c *change) {
	before, task := c.before, c.Task
	delete(d.finished, task.ID)
	switch i, listed := d.index(task.ID); {
	case listed && task.Active():
		d.tasks[i] = task
	case listed:
		d.tasks = slices.Delete(d.tasks, i, i+1)
	case task.Active():
		d.tasks = slices.Insert(d.tasks, i, task)
	}
	for _, effect := range before.Pending {
		if cancel, ok := d.running[effectID{task.ID, effect.ID}]; ok && !task.Awaits(effect.ID) {
			cancel()
		}
	}
	for _, name := range before.Seats() {
		if m, ok := d.team[name]; ok {
			m.Wake()
		}
	}
	for w := range d.watchers {
		w.tasks[task.ID] = d.summary(&task)
	}
}
