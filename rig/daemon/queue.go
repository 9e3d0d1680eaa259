package daemon

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"rig/rig"
	"rig/rig/api"
	"rig/rig/brief"
	"rig/rig/spec"
	"rig/rig/store"
)

const (
	// The bounds that keep agents from setting each other to work all night.
	maxSeatTasks, maxSeatMessages = 20, 20
	chatterWindow                 = 24 * time.Hour
	// receiptWait is how long `rig send SEAT` waits to be able to say "delivered".
	receiptWait = 5 * time.Second
)

func (d *Daemon) add(_ context.Context, from api.Caller, p api.AddParams) (api.Added, error) {
	text, err := rig.CleanText("task", p.Text)
	if err != nil {
		return api.Added{}, err
	}
	task, err := newTask(p, text)
	if err != nil {
		return api.Added{}, err
	}
	task.AddedBy = from.Seat

	d.mu.Lock()
	defer d.mu.Unlock()
	added := api.Added{Up: d.config.Up}
	added.ID, err = d.store.TaskByUUID(task.UUID)
	if errors.Is(err, store.ErrNotFound) && from.Seat != "" {
		added.ID, err = d.store.ActiveTaskByText(from.Seat, text)
	}
	if !errors.Is(err, store.ErrNotFound) {
		return added, err
	}
	if err := d.mayAdd(task, text); err != nil {
		return added, err
	}
	if task.ID, err = d.store.NextTaskID(); err != nil {
		return added, err
	}
	_, err = d.step(task, rig.Created{}, func(tx *store.Store, t rig.Task) error { return tx.SaveText(t.ID, text) })
	added.ID = task.ID
	return added, err
}

func newTask(p api.AddParams, text string) (rig.Task, error) {
	task := rig.Task{
		UUID: p.Key, Title: rig.Title(text), Level: cmp.Or(p.Level, rig.DefaultLevel),
		Template: strings.ToLower(cmp.Or(p.Template, brief.DefaultTemplate)),
	}
	// It becomes part of a ref's name.
	if id, err := uuid.Parse(p.Key); err != nil || id.String() != p.Key {
		return task, rig.Invalidf("The request's key is not a UUID.")
	}
	if task.Level < rig.MinLevel || task.Level > rig.MaxLevel {
		return task, rig.Invalidf("There is no level %d. Use 1, 2 or 3.", task.Level)
	}
	if names := brief.Templates(); !slices.Contains(names, task.Template) {
		if near := spec.Nearest(task.Template, names); near != "" {
			return task, rig.Invalidf("There is no template %q. Did you mean %q?", p.Template, near)
		}
		return task, rig.Invalidf("There is no template %q. The templates are: %s.", p.Template, strings.Join(names, ", "))
	}
	for _, name := range p.After {
		id, err := rig.ParseTaskID(name)
		if err != nil {
			return task, err
		}
		task.After = append(task.After, id)
	}
	return task, nil
}

func (d *Daemon) mayAdd(task rig.Task, text string) error {
	name, _, _ := strings.Cut(strings.ToLower(text), "@")
	if !strings.ContainsAny(text, " \t\n") && slices.ContainsFunc(d.config.Spec.Seats, func(s rig.Seat) bool { return s.Name == name || s.Group == name }) {
		return rig.Invalidf("%q is a seat, not a task. To message it, add the text: rig send %[1]s \"…\"", text)
	}
	if !d.config.Spec.Has(rig.RoleOwner) {
		return errors.New("This rig has no owner seat, so it takes no tasks. Add an owner and a checker to rig.yaml, or message a seat with `rig send SEAT TEXT`.")
	}
	for _, id := range task.After {
		if _, err := d.task(id); err != nil {
			return rig.Invalidf("%v", err)
		}
	}
	if task.AddedBy == "" {
		return nil
	}
	if err := d.mayCall(task.AddedBy, toolAddTask); err != nil {
		return err
	}
	count, err := d.store.AddedBySeats()
	if count >= maxSeatTasks {
		return fmt.Errorf("Seats have added %d tasks since the user last sent one, which is the limit. Use `ask` to put this to the user.", count)
	}
	return err
}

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
	}
	told.ID, err = d.post(p.Key, m, "")
	return told, err
}

func (d *Daemon) maySend(from string, to rig.Seat) error {
	program, _, _ := strings.Cut(strings.TrimPrefix(to.Command, "exec "), " ")
	shells := []string{".", "sh", "bash", "zsh", "fish", "dash", "ksh", "nu", "$SHELL"} // "." is no command at all
	switch {
	case to.Name == from:
		return errors.New("That is your own seat. Just go on with your work.")
	case to.Harness == rig.HarnessTerminal && slices.Contains(shells, filepath.Base(program)):
		return fmt.Errorf("%s is a shell, which would run your words as commands, so only the user can message it.", to.Name)
	}
	// A review is worth something only if the author cannot talk to the reviewer.
	if task, a, open := d.assignment(to.Name); open && a.Kind == rig.KindReview && slices.Contains(task.Authors, from) {
		return fmt.Errorf("%s is reviewing your work, and goes by the commit alone. End your turn.", to.Name)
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
