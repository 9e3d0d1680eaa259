package daemon

import (
	"cmp"
	"context"
	"slices"

	"rig/rig"
	"rig/rig/api"
)

func (d *Daemon) wait(ctx context.Context, _ api.Caller, id rig.TaskID) (api.Waited, error) {
	return d.waitUntil(ctx, id, func(t rig.Task) (string, error) { return t.Reason(), nil })
}

// outcome is wait for a caller that nobody stands behind, so it also ends at what holds up the task's seats.
func (d *Daemon) outcome(ctx context.Context, from api.Caller, id rig.TaskID) (api.Waited, error) {
	return d.waitUntil(ctx, id, func(t rig.Task) (string, error) {
		items, err := d.inbox(ctx, from, api.None{})
		if i := slices.IndexFunc(items, func(item rig.Item) bool { return d.stops(item, t, items) }); i >= 0 && t.Reason() == "" {
			return items[i].Text + "\n" + items[i].Advice(), err
		}
		return t.Reason(), err
	})
}

// stops reports whether the task has to wait for the user to deal with an item. It is called under the lock.
func (d *Daemon) stops(item rig.Item, t rig.Task, items []rig.Item) bool {
	switch {
	case item.Kind == rig.NeedLimit, item.Kind == rig.NeedBaseFailing:
		return false
	case item.Task == t.ID, item.Task == 0 && item.Seat == "":
		return true
	case slices.ContainsFunc(t.Children, func(part rig.TaskID) bool { return d.stops(item, *d.find(part), items) }):
		return true
	}
	// It waits for a seat, and all those of that role wait for the user.
	own, _ := d.spec.Seat(item.Seat)
	able := func(seat rig.Seat) bool {
		return seat.Role == own.Role && !slices.ContainsFunc(items, func(other rig.Item) bool { return other.Seat == seat.Name && other.Kind.StopsSeat() })
	}
	return item.Kind.StopsSeat() && slices.ContainsFunc(t.Open, func(a rig.Assignment) bool { return a.Seat == "" && a.Taker().Role == own.Role }) && !slices.ContainsFunc(d.spec.Seats, able)
}

// waitUntil waits for a task to arrive, or for a reason why it cannot.
func (d *Daemon) waitUntil(ctx context.Context, id rig.TaskID, stopped func(rig.Task) (string, error)) (waited api.Waited, err error) {
	var task rig.Task
	reason := ""
	err = d.await(ctx, func() (done bool, err error) {
		if task, err = d.task(id); err != nil {
			return false, err
		}
		if task.State == rig.Landed || task.State == rig.Done || task.State == rig.Ready && d.config.Spec.Land == rig.LandAsk {
			reason = ""
			return true, nil
		}
		if reason, err = stopped(task); reason == "" && !d.config.Up {
			err = cmp.Or(err, errDown)
		}
		return reason != "", err
	})
	if err == nil {
		waited.TaskInfo, err = d.taskInfo(task)
		waited.Stuck, waited.Reason = reason != "", cmp.Or(reason, waited.Reason)
	}
	return waited, err
}
