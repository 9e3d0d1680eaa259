package daemon

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"rig/rig"
	"rig/rig/api"
	"rig/rig/store"
)

const (
	// maxSeatMessages keeps agents from talking to each other all night.
	maxSeatMessages = 20
	chatterWindow   = 24 * time.Hour
	// receiptWait is how long `rig send SEAT` waits to be able to say "delivered".
	receiptWait = 5 * time.Second
)

// post queues a message and, in the same step, settles the inbox item that it answers. It is called under the lock.
func (d *Daemon) post(key string, m rig.Message, answers string) (id int64, err error) {
	m.Kind = rig.KindMessage
	err = d.store.Atomically(func(tx *store.Store) error {
		if id, err = tx.Post(key, m); err != nil {
			return err
		}
		entry := rig.Entry{Time: time.Now(), Kind: "message", Seat: m.Seat, Text: "from " + strings.Trim(m.From, "()") + ": " + rig.Title(m.Text)}
		return errors.Join(tx.Append(entry), tx.Settle(answers))
	})
	if to, ok := d.team[m.Seat]; ok {
		to.Wake()
	}
	d.poke()
	return id, err
}

// greet queues a seat's start-up messages, less those that still wait from an earlier start. It is called under the lock.
func (d *Daemon) greet(seat rig.Seat) error {
	var errs []error
	for _, text := range seat.Startup {
		m := rig.Message{Seat: seat.Name, From: rig.FromRig, Kind: rig.KindMessage, Text: text}
		if seat.Shell() {
			m.From = rig.FromUser // a shell takes no one else's words, and only their own rig file gives it any
		}
		_, err := d.store.Waiting(m)
		if errors.Is(err, store.ErrNotFound) {
			_, err = d.post("", m, "")
		}
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}

// send queues a message from the user or from a seat.
func (d *Daemon) send(from api.Caller, p api.TellParams) (told api.Told, err error) {
	text, err := rig.CleanText("message", p.Text)
	if err != nil {
		return told, err
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	to, err := d.findSeat(p.Seat)
	if err != nil {
		return told, err
	}
	told = api.Told{Seat: to.Name, State: rig.MailQueued}
	m := rig.Message{Seat: to.Name, From: cmp.Or(from.Seat, rig.FromUser), Text: text}
	if from.Seat != "" {
		if told.ID, err = d.store.Waiting(m); !errors.Is(err, store.ErrNotFound) {
			return told, err
		}
		if err := d.maySend(from.Seat, to); err != nil {
			return told, err
		}
	} else if task := d.holdings()[to.Name]; task != 0 {
		if err := d.move([]rig.Move{{Task: task, Event: rig.Heard{}}}); err != nil {
			return told, err
		}
	}
	told.ID, err = d.post(p.Key, m, "")
	return told, err
}

func (d *Daemon) maySend(from string, to rig.Seat) error {
	switch {
	case to.Name == from:
		return errors.New("That is your own seat. Just go on with your work.")
	case to.Shell():
		return fmt.Errorf("%s is a shell, which would run your words as commands, so only the user can message it.", to.Name)
	}
	// A review is worth something only if the author cannot talk to the reviewer.
	if task, a, open := d.assignment(to.Name); open && a.Kind == rig.KindReview && slices.Contains(task.Authors, from) {
		return fmt.Errorf("%s is reviewing your work, and goes by the commit alone. End your turn.", to.Name)
	}
	if d.overspent.Day != "" {
		return errors.New("The day's budget is spent, so seats cannot message each other. End your turn.")
	}
	// A task has a bound of its own, which a new brief does not renew.
	if held := d.holdings(); cmp.Or(held[from], held[to.Name]) != 0 {
		return d.applyLocked(cmp.Or(held[from], held[to.Name]), rig.Talked{}, nil)
	}
	count, err := d.store.Chatter(from, time.Now().Add(-chatterWindow))
	if count >= maxSeatMessages {
		return fmt.Errorf("You have sent %d messages since you last heard from rig or the user, which is the limit. Finish your work, or use `ask`.", count)
	}
	return err
}

// tell sends a message, and waits for its receipt as long as one is to be expected soon.
func (d *Daemon) tell(ctx context.Context, from api.Caller, p api.TellParams) (api.Told, error) {
	told, err := d.send(from, p)
	if err != nil {
		return told, err
	}
	soon, cancel := context.WithTimeout(ctx, receiptWait)
	defer cancel()
	err = d.await(soon, func() (bool, error) {
		m, ok := d.team[told.Seat]
		if !ok {
			told.Reason = "the rig is down"
			return true, nil
		}
		// The status first: a seat is working a moment before its message counts as delivered.
		status := m.Status()
		state, err := d.store.Delivery(told.ID)
		switch {
		case state.Taken():
			told.State, told.Reason = state, ""
		case status.State == rig.SeatIdle && status.Waiting == "", status.Taking == told.ID:
			told.Reason = "its harness has not confirmed it yet"
			return false, err
		case status.State == rig.SeatIdle:
			told.Reason = status.Waiting
		case status.State == rig.SeatNeedsInput:
			told.Reason = fmt.Sprintf("it needs you (%s); see `rig attach %s`", status.Detail, told.Seat)
		case status.State == rig.SeatExited && !status.Failed:
			told.Reason = "the seat has exited, and is being restarted"
		case status.State == rig.SeatExited:
			told.Reason = "the seat has exited; `rig up` starts it again"
		default:
			told.Reason = "the seat is " + string(status.State)
		}
		return true, err
	})
	if soon.Err() != nil {
		err = ctx.Err()
	}
	return told, err
}
