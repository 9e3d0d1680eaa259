package daemon

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"rig/rig"
	"rig/rig/api"
	"rig/rig/store"
	"rig/seats"
)

// The sources of inbox items. Each has one at most.
const (
	fromTask     = "task/"
	fromSeat     = "seat/"
	fromQuestion = "question/" // asked by a seat that has no assignment
)

// fileHold keeps a task's inbox item in step with the task.
func fileHold(tx *store.Store, before, task rig.Task) error {
	source := fromTask + task.ID.String()
	switch hold := task.Hold; {
	case hold == before.Hold:
		return nil
	case hold == nil || task.State.Finished():
		return tx.Settle(source)
	default:
		return tx.Raise(source, strconv.Itoa(hold.ID), rig.Item{Kind: hold.Need, Task: task.ID, Seat: hold.Seat, Text: hold.Text})
	}
}

// fileSeats keeps the seats' inbox items in step with their states.
func (d *Daemon) fileSeats() error {
	held := d.holdings()
	var errs []error
	for name := range d.needs {
		if _, ok := d.team[name]; !ok {
			errs = append(errs, d.store.Settle(fromSeat+name))
			delete(d.needs, name)
		}
	}
	for name, m := range d.team {
		item := d.needOf(m, held[name])
		if item.Text == d.needs[name] {
			continue
		}
		item.Seat, item.Task = name, held[name]
		errs = append(errs, d.store.Atomically(func(tx *store.Store) error {
			if item.Text == "" {
				return tx.Settle(fromSeat + name)
			}
			return errors.Join(tx.Raise(fromSeat+name, item.Text, item),
				tx.Append(rig.Entry{Time: time.Now(), Kind: string(item.Kind), Task: item.Task, Seat: name, Text: item.Text}))
		}))
		d.needs[name] = item.Text
	}
	return errors.Join(errs...)
}

func (d *Daemon) needOf(m *member, task rig.TaskID) rig.Item {
	status, name := m.Status(), m.spec.Name
	need := func(kind rig.Need, format string, args ...any) rig.Item {
		return rig.Item{Kind: kind, Text: fmt.Sprintf(format, args...)}
	}
	switch {
	case status.State == rig.SeatNeedsInput:
		return need(rig.NeedInput, "%s is waiting for you: %s. Answer there: `rig attach %[1]s`.", name, status.Detail)
	case status.State == rig.SeatAuthRequired:
		return need(rig.NeedLogin, "%s", status.Detail)
	case status.State == rig.SeatLimited:
		return need(rig.NeedLimit, "%s is at its usage limit %s. It goes on by itself then.", name, status.Detail)
	case status.State == rig.SeatExited && status.Failed:
		return need(rig.NeedRestart, "%s\nIts task and messages are kept. Start it again with `rig up`.", status.Detail)
	case status.Stuck:
		return need(rig.NeedRoom, "%s is held up: %s. Look with `rig attach %[1]s`.", name, status.Waiting)
	case status.Ending == seats.Interrupted && task != 0:
		if _, resting := d.resting(m); resting {
			if t, a, open := d.assignment(name); open && !t.Awaits(a.Brief) {
				return need(rig.NeedResume, "%s was interrupted, so %s is paused. Tell it what to do, or go on with `rig retry %[2]s`.", name, task)
			}
		}
	}
	return rig.Item{}
}

func (d *Daemon) inbox(context.Context, api.Caller, api.None) ([]rig.Item, error) {
	filed, err := d.store.Inbox()
	items := make([]rig.Item, len(filed))
	for i, f := range filed {
		items[i] = f.Item
	}
	return items, err
}

func (d *Daemon) answer(_ context.Context, _ api.Caller, p api.AnswerParams) (api.Answered, error) {
	text, err := rig.CleanText("answer", p.Text)
	if err != nil {
		return api.Answered{}, err
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	filed, err := d.store.Inbox()
	if err != nil {
		return api.Answered{}, err
	}
	name := strings.ToUpper(p.Item)
	i := slices.IndexFunc(filed, func(f store.Filed) bool { return f.ID == name || f.ID == "I"+name || f.Source == fromTask+name })
	if i < 0 {
		return api.Answered{}, fmt.Errorf("The inbox has no item %s. `rig inbox` lists what is open.", p.Item)
	}
	item := filed[i]
	switch {
	case strings.HasPrefix(item.Source, fromTask):
		err := d.applyLocked(item.Task, rig.Answered{Text: text}, nil)
		return api.Answered{Item: item.ID, Task: item.Task}, err
	case !item.Kind.Answerable():
		return api.Answered{}, fmt.Errorf("%s cannot be answered from here. %s", item.ID, item.Text)
	case item.Kind != rig.NeedResume:
		text = fmt.Sprintf("You said: %s\nThe answer: %s", item.Text, text)
	}
	_, err = d.post("", rig.Message{Seat: item.Seat, From: rig.FromUser, Text: text}, item.Source)
	return api.Answered{Item: item.ID, Seat: item.Seat}, err
}
