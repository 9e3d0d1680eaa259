package daemon

import (
	"context"
	"errors"
	"slices"

	"rig/rig"
	"rig/rig/api"
)

// summaries lists the unfinished tasks and the newest finished ones, under the lock.
func (d *Daemon) summaries(finished int) ([]rig.Summary, error) {
	rows, err := d.store.Finished(finished)
	rows = slices.Grow(rows, len(d.tasks))
	for i := range d.tasks {
		if task := &d.tasks[i]; finished != 0 || !task.State.Finished() {
			rows = append(rows, d.summary(task))
		}
	}
	slices.SortFunc(rows, rig.Summary.Sooner)
	return rows, err
}

func (d *Daemon) list(_ context.Context, _ api.Caller, p api.TasksParams) ([]rig.Summary, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	switch {
	case p.All:
		return nil, errors.New("This program is older than the rig's daemon, and cannot list all tasks. Start it again.")
	case p.Recent:
		return d.summaries(api.RecentTasks)
	}
	return d.summaries(0)
}

// listAll holds neither the lock nor the database for more than a page.
func (d *Daemon) listAll(_ context.Context, _ api.Caller, _ api.None, send func([]rig.Summary) error) error {
	for last := rig.TaskID(0); ; {
		page, err := d.store.Summaries(last)
		if err != nil || len(page) == 0 {
			return err
		}
		d.mu.Lock()
		for i := range page {
			last = page[i].ID
			if at, active := d.index(last); active {
				page[i] = d.summary(&d.tasks[at]) // an older rig may have stored it with fewer fields
			}
		}
		d.mu.Unlock()
		if err := send(page); err != nil {
			return err
		}
	}
}

func (d *Daemon) stats(context.Context, api.Caller, api.None) ([]rig.Pairing, error) {
	stats, err := d.store.Stats()
	return stats.Pairings(), err
}
