package daemon

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"rig/rig"
	"rig/rig/api"
	"rig/rig/store"
)

// The sources of inbox items. Each has one at most.
const (
	fromTask     = "task/"
	fromSeat     = "seat/"
	fromBudget   = "budget"
	fromBase     = "base"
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

func (d *Daemon) inbox(context.Context, api.Caller, api.None) ([]rig.Item, error) {
	filed, err := d.store.Inbox()
	items := d.troubles()
	if len(items) > 0 {
		err = nil // that is what it says
	}
	for _, f := range filed {
		items = append(items, f.Item)
	}
	return items, err
}

func (d *Daemon) answer(ctx context.Context, _ api.Caller, p api.AnswerParams) (api.Answered, error) {
	text, err := rig.CleanText("answer", p.Text)
	if err != nil {
		return api.Answered{}, err
	}
	if err := d.await(ctx, func() (bool, error) { return len(d.inherited) == 0, nil }); err != nil {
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
		i = slices.IndexFunc(filed, func(f store.Filed) bool {
			return f.Task != 0 && f.Task.String() == name && f.Kind != rig.NeedPermission
		})
	}
	if i < 0 {
		return api.Answered{}, fmt.Errorf("The inbox has no item %s. `rig inbox` lists what is open.", p.Item)
	}
	item := filed[i]
	switch {
	case strings.HasPrefix(item.Source, fromTask):
		err := d.applyLocked(item.Task, rig.Answered{Text: text}, nil)
		return api.Answered{Item: item.ID, Task: item.Task}, err
	case item.Source == fromBudget:
		err := d.grantDay(text)
		return api.Answered{Item: item.ID, Outcome: "The team goes on."}, cmp.Or(err, d.fileNeeds())
	case strings.HasPrefix(item.Source, fromSeat) && (item.Kind == rig.NeedPermission || item.Kind == rig.NeedQuestion):
		outcome, err := d.answerPrompt(item.Seat, item.Key, text)
		return api.Answered{Item: item.ID, Seat: item.Seat, Outcome: outcome}, cmp.Or(err, d.fileNeeds())
	case !item.Kind.Answerable():
		return api.Answered{}, fmt.Errorf("%s cannot be answered from here. %s", item.ID, item.Text)
	case item.Kind != rig.NeedResume:
		text = fmt.Sprintf("You said: %s\nThe answer: %s", item.Text, text)
	}
	_, err = d.post("", rig.Message{Seat: item.Seat, From: rig.FromUser, Text: text}, item.Source)
	return api.Answered{Item: item.ID, Seat: item.Seat}, err
}
