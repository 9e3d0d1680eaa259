package daemon

import (
	"errors"
	"log/slog"
	"time"

	"rig/rig"
	"rig/seats"
)

const (
	// retryPause paces a step that the database refused, as when the disk is full.
	retryPause = 5 * time.Second
	// After quietTime with nothing to do, the garbage of the last burst goes back to the system. Go would keep it for minutes.
	quietTime = time.Second
	// longestNap bounds the wait for an alarm, since timers stand still while a laptop sleeps.
	longestNap = time.Minute
)

// coordinate makes a pass whenever a task, a seat or a call has changed. A pass
// works from how things stand, not from what happened, so no event can be missed.
func (d *Daemon) coordinate() {
	tidy := time.AfterFunc(quietTime, d.tidy)
	var alarm <-chan time.Time
	for {
		select {
		case <-d.nudge:
			tidy.Reset(quietTime)
		case <-alarm:
		case <-d.life.Done():
			return
		}
		d.mu.Lock()
		alarm, d.alarm = nil, time.Time{}
		if err := d.pass(); err != nil {
			slog.Error("coordinating", "error", err)
			d.wakeAt(time.Now().Add(retryPause))
		}
		if !d.alarm.IsZero() {
			alarm = time.After(min(time.Until(d.alarm), longestNap))
		}
		close(d.signal)
		d.signal = make(chan struct{})
		d.mu.Unlock()
	}
}

func (d *Daemon) pass() error {
	var errs []error
	if d.config.Up || d.landers > 0 {
		errs = append(errs, d.grantAllowed(), d.meetLimits(), d.meterDay(), d.move(d.turnEnds()),
			d.move(rig.Schedule(d.spec, d.tasks, d.idle(), d.find)), d.keepBudgets())
	}
	d.startEffects()
	d.checkBases()
	d.explainWaits()
	if !d.config.Up && d.calls == 0 && len(d.running) == 0 {
		d.end(errDown)
	}
	return errors.Join(append(errs, d.fileNeeds())...)
}

// wakeAt asks, during a pass, for another at that time.
func (d *Daemon) wakeAt(at time.Time) {
	if d.alarm.IsZero() || at.Before(d.alarm) {
		d.alarm = at
	}
}

// due reports whether a time has come, and otherwise asks for a pass then.
func (d *Daemon) due(at time.Time) bool {
	if time.Now().Before(at) {
		d.wakeAt(at)
		return false
	}
	return true
}

func (d *Daemon) idle() []string {
	var names []string
	for name, m := range d.team {
		if m.Status().State == rig.SeatIdle && d.overspent.Day == "" {
			names = append(names, name)
		}
	}
	return names
}

// find is the scheduler's rig.Lookup. Finished tasks are remembered, since it asks for the same ones at each pass.
func (d *Daemon) find(id rig.TaskID) *rig.Task {
	const remembered = 1000
	if i, ok := d.index(id); ok {
		return &d.tasks[i]
	}
	if task, ok := d.finished[id]; ok {
		return task
	}
	t, err := d.store.Task(id)
	task := &rig.Task{ID: id, State: t.State, Candidate: t.Candidate, Landed: t.Landed, URL: t.URL, After: t.After, Children: t.Children, Updated: t.Updated}
	if err != nil {
		return task // what cannot be read is not known to have landed
	}
	if d.finished == nil || len(d.finished) >= remembered {
		d.finished = map[rig.TaskID]*rig.Task{}
	}
	d.finished[id] = task
	return task
}

// turnEnds finds the seats that have had their brief and gone idle with the assignment open.
func (d *Daemon) turnEnds() []rig.Move {
	var moves []rig.Move
	for i := range d.tasks {
		task := &d.tasks[i]
		for _, a := range task.Open {
			m, ok := d.team[a.Seat]
			if !ok || task.Awaits(a.Brief) {
				continue
			}
			status, resting := d.resting(m)
			if resting && (status.Ending == seats.Cut || status.Ending == "" && m.contract.Receipts) {
				moves = append(moves, rig.Move{Task: task.ID, Event: rig.TurnEnded{Brief: a.Brief, Cut: status.Ending == seats.Cut, Error: status.Error}})
			}
		}
	}
	return moves
}

// resting reports whether a seat is idle with no mail to wake it.
func (d *Daemon) resting(m *member) (seats.Status, bool) {
	if m.Status().State != rig.SeatIdle {
		return seats.Status{}, false
	}
	// The mail first: a seat is working before its message counts as delivered.
	unsent, err := d.store.Unsent(m.spec.Name)
	status := m.Status()
	return status, err == nil && unsent == 0 && status.State == rig.SeatIdle
}

// holdings maps each seat to the task that it is on.
func (d *Daemon) holdings() map[string]rig.TaskID {
	held := map[string]rig.TaskID{}
	for i := range d.tasks {
		if task := &d.tasks[i]; task.LastSeat != "" {
			for _, seat := range task.Seats() {
				held[seat] = task.ID
			}
		}
	}
	return held
}

// assignment finds a seat's open assignment, under the lock.
func (d *Daemon) assignment(seat string) (rig.Task, rig.Assignment, bool) {
	if i, ok := d.index(d.holdings()[seat]); ok {
		a, open := d.tasks[i].AssignmentOf(seat)
		return d.tasks[i], a, open
	}
	return rig.Task{}, rig.Assignment{}, false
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
