package daemon

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"time"

	"rig/rig"
	"rig/rig/store"
	"rig/seats"
)

// dialogGrace is how long a harness gets to say what its dialog is about, or to close one that has been answered.
const dialogGrace = time.Second

// adoptionTime is how long a seat gets to tell a new daemon of a prompt that is still open, so that its item keeps its id.
const adoptionTime = 3 * time.Second

// need is an inbox item that stands for a state of affairs. Its key tells one such state from the next.
type need struct {
	rig.Item
	key string
}

// fileNeeds keeps the items of the seats, the day's budget and a failing base in step with how things stand.
func (d *Daemon) fileNeeds() error {
	held := d.holdings()
	now := map[string]need{fromBudget: d.budgetNeed(), fromBase: d.baseNeed()}
	for source := range d.needs {
		if _, known := now[source]; !known {
			now[source] = need{}
		}
	}
	for name, m := range d.team {
		n := d.needOf(m, held[name])
		n.Seat, n.Task = name, held[name]
		now[fromSeat+name] = n
	}
	var errs []error
	for source, n := range now {
		key := cmp.Or(n.key, n.Text)
		if until, ok := d.inherited[source]; ok && d.config.Up && (key == "" || n.Kind == rig.NeedInput) && !d.due(until) {
			continue
		}
		if delete(d.inherited, source); key == d.needs[source] {
			continue
		}
		err := d.store.Atomically(func(tx *store.Store) error {
			if key == "" {
				return tx.Settle(source)
			}
			return errors.Join(tx.Raise(source, key, n.Item),
				tx.Append(rig.Entry{Time: time.Now(), Kind: string(n.Kind), Task: n.Task, Seat: n.Seat, Text: n.Text}))
		})
		if errs = append(errs, err); err == nil {
			d.needs[source] = key
		}
	}
	return errors.Join(errs...)
}

func (d *Daemon) needOf(m *member, task rig.TaskID) need {
	status, name := m.Status(), m.spec.Name
	item := func(kind rig.Need, format string, args ...any) need {
		return need{Item: rig.Item{Kind: kind, Text: fmt.Sprintf(format, args...)}}
	}
	prompt, dialog := status.Prompt, status.State == rig.SeatNeedsInput
	asked := func(verb string) need {
		return need{item(prompt.Kind, "%s asks%s%s", name, verb, prompt.Text).Item, prompt.ID}
	}
	switch {
	case prompt.Kind == rig.NeedPermission:
		return asked(" to ")
	case dialog && prompt.Kind == rig.NeedQuestion:
		return asked(": ")
	case dialog && prompt.ID == "" && m.spec.Harness.Vendor() && !d.due(status.Prompted.Add(dialogGrace)):
		return need{}
	case dialog:
		return item(rig.NeedInput, "%s is waiting for you: %s. Answer there: `rig attach %[1]s`.", name, cmp.Or(prompt.Text, status.Detail))
	case status.State == rig.SeatAuthRequired:
		return item(rig.NeedLogin, "%s", status.Detail)
	case status.State == rig.SeatLimited && d.covers[name].For != "" && d.covers[name].Until.Before(status.Limit.Until):
		return item(rig.NeedLimit, "%s and its fallback are both held up by a usage limit or an outage. It goes on by itself at %s.", name, seats.Clock(d.covers[name].Until))
	case status.State == rig.SeatLimited:
		return item(rig.NeedLimit, "%s %s %s. It goes on by itself then.", name, status.Limit.Cause(), status.Detail)
	case status.Failed && m.spec.Adopted:
		return item(rig.NeedRestart, "%s\nIts messages are kept. Put another in its place with `rig adopt --bind %s=SESSION`, or let it go with `rig release %[2]s`.", status.Detail, name)
	case status.Failed:
		return item(rig.NeedRestart, "%s\nIts task and messages are kept. Start it again with `rig up`, or without its conversation with `rig up --fresh %s`.", status.Detail, name)
	case status.Stuck:
		return item(rig.NeedRoom, "%s is held up: %s. Look with `rig attach %[1]s`.", name, status.Waiting)
	case d.stalled(m, status, task):
		return item(rig.NeedStalled, "%s has given no sign of life for %s. Look with `rig capture %[1]s`; `rig restart %[1]s` keeps its conversation and edits.", name, d.spec.StallTimeout)
	case status.Ending == seats.Interrupted && task != 0:
		if _, resting := d.resting(m); resting {
			if t, a, open := d.assignment(name); open && !t.Awaits(a.Brief) {
				return item(rig.NeedResume, "%s was interrupted, so %s is paused. Tell it what to do with `rig send %[1]s TEXT`, or go on with `rig retry %[2]s`.", name, task)
			}
		}
	}
	if prompt.Kind == rig.NeedQuestion {
		return asked(": ")
	}
	return need{}
}

// stalled reports whether a seat that ought to be at work has been silent for too long.
func (d *Daemon) stalled(m *member, status seats.Status, task rig.TaskID) bool {
	atWork := status.State == rig.SeatWorking
	if task != 0 && status.State == rig.SeatIdle && !m.contract.Receipts {
		t, a, open := d.assignment(m.spec.Name)
		atWork = open && !t.Awaits(a.Brief)
	}
	limit := d.spec.StallTimeout
	if d.calling[m.spec.Name] > 0 {
		status.Seen = time.Now()
	}
	if !atWork || limit == 0 || !d.due(status.Seen.Add(limit)) {
		return false
	}
	if m.spec.Harness.Vendor() {
		return true // its screen moves even while it hangs
	}
	// Of any other program, output is a sign of life. No event tells of the next.
	d.wakeAt(time.Now().Add(min(limit, time.Minute)))
	tty, err := os.Stat(status.Pane.TTY)
	return err != nil || d.due(tty.ModTime().Add(limit))
}
