package daemon

import (
	"cmp"
	"context"
	"maps"
	"reflect"
	"slices"
	"time"

	"rig/proc"
	"rig/rig"
	"rig/rig/api"
)

const (
	// recentLog is how much of the log a new watcher is sent.
	recentLog = 200
	// updatePause gathers a burst of changes into one update.
	updatePause = 10 * time.Millisecond
)

// watcher collects the tasks that have changed since a client was last told. A slow client gets fewer updates, and never holds up the rig.
type watcher struct{ tasks map[rig.TaskID]rig.Summary }

func (d *Daemon) watch(ctx context.Context, from api.Caller, _ api.None, send func(api.Update) error) error {
	w := &watcher{tasks: map[rig.TaskID]rig.Summary{}}
	defer func() {
		d.mu.Lock()
		defer d.mu.Unlock()
		delete(d.watchers, w)
	}()
	var last api.Update
	var seq int64
	for first := true; first || proc.Pause(ctx, updatePause); first = false {
		update := api.Update{Backlog: first}
		err := d.await(ctx, func() (news bool, err error) {
			spec, limit := d.config.Spec, -1
			update.Rig = api.RigInfo{Name: spec.Name, Branch: spec.Branch, Up: d.config.Up, Land: spec.Land, Rounds: spec.Rounds, Checks: spec.Checks}
			update.Tasks = slices.SortedFunc(maps.Values(w.tasks), func(a, b rig.Summary) int { return cmp.Compare(a.ID, b.ID) })
			clear(w.tasks)
			var errs [4]error
			if first {
				d.watchers[w], limit = true, recentLog
				update.Tasks, errs[0] = d.summaries(api.RecentTasks)
			}
			update.Seats, errs[1] = d.seatInfos()
			update.Inbox, errs[2] = d.inbox(ctx, from, api.None{})
			update.Log, errs[3] = d.store.Log(0, seq, limit)
			last.Tasks, last.Log, last.Backlog = update.Tasks, update.Log, first
			return first || len(update.Tasks) > 0 || len(update.Log) > 0 || !reflect.DeepEqual(update, last), cmp.Or(errs[:]...)
		})
		if err == nil {
			err = sendInParts(update, send)
		}
		if err != nil {
			return err
		}
		if last = update; len(update.Log) > 0 {
			seq = update.Log[len(update.Log)-1].Seq
		}
		if !update.Rig.Up {
			return errDown
		}
	}
	return ctx.Err()
}

// sendInParts holds back the far end of a long queue, so that a client can draw its first screen without reading all of it.
func sendInParts(update api.Update, send func(api.Update) error) error {
	const firstScreen = 100
	head, rest := update.Tasks[:0:0], make([]rig.Summary, 0, len(update.Tasks))
	queued := 0
	for _, task := range update.Tasks {
		if task.State == rig.Queued {
			queued++
		}
		if update.Backlog && task.State == rig.Queued && queued > firstScreen {
			rest = append(rest, task)
		} else {
			head = append(head, task)
		}
	}
	update.Tasks = head
	if err := send(update); err != nil || len(rest) == 0 {
		return err
	}
	update.Tasks, update.Log = rest, nil
	return send(update)
}

func (d *Daemon) log(ctx context.Context, _ api.Caller, p api.LogParams, send func([]rig.Entry) error) error {
	if p.Task != 0 {
		if _, err := d.lookUp(p.Task); err != nil {
			return err
		}
	}
	entries, err := d.store.Log(p.Task, 0, p.Limit)
	for seq := int64(0); err == nil; {
		if err := send(entries); err != nil || !p.Follow {
			return err
		}
		if len(entries) > 0 {
			seq = entries[len(entries)-1].Seq
		}
		err = d.await(ctx, func() (_ bool, err error) {
			if entries, err = d.store.Log(p.Task, seq, -1); len(entries) == 0 && !d.config.Up {
				err = errDown
			}
			return len(entries) > 0, err
		})
	}
	return err
}
