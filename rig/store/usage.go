package store

import (
	"errors"
	"time"

	"rig/rig"
)

// AddUsage adds tokens to the task that their seat is spending on, or to task 0.
func (s *Store) AddUsage(u rig.Usage) error {
	task, err := s.spendingOn(u.Seat)
	if err != nil {
		return err
	}
	const add = ` VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE
		SET input = input + excluded.input, cached = cached + excluded.cached, output = output + excluded.output, cost = cost + excluded.cost`
	return s.retally(task, func(tx *Store) error {
		return errors.Join(
			tx.exec("INSERT INTO usage"+add, task, u.Seat, u.Input, u.Cached, u.Output, u.Cost),
			tx.exec("INSERT INTO daily_usage"+add, Day(time.Now()), u.Seat, u.Input, u.Cached, u.Output, u.Cost))
	})
}

// Day names the day, by the machine's own clock, that tokens are counted under.
func Day(t time.Time) string { return t.Local().Format(time.DateOnly) }

// UsageSince returns what each seat has spent from the start of a day on; "" is before all days.
func (s *Store) UsageSince(day string) ([]rig.Usage, error) {
	return list(s, usageColumns, "SELECT seat, sum(input), sum(cached), sum(output), sum(cost) FROM daily_usage WHERE day >= ? GROUP BY seat", day)
}

// SaveSeatWithUsage is AddUsage and SaveSeat in one transaction. The record says
// how far the seat has counted, so a crash between the two would count twice.
func (s *Store) SaveSeatWithUsage(u rig.Usage, part string, record any) error {
	return s.Atomically(func(tx *Store) error {
		return errors.Join(tx.AddUsage(u), tx.SaveSeat(u.Seat, part, record))
	})
}

// spendingOn is the task of a seat's last brief, unless the seat has since been handed
// a plain message that was sent after the log had that task as ready or finished.
func (s *Store) spendingOn(seat string) (rig.TaskID, error) {
	task, err := one[rig.TaskID](s, `SELECT iif(EXISTS (
			SELECT 1 FROM messages INDEXED BY messages_handed WHERE id > brief.id AND seat = ?1 AND `+handed+` AND created >= (
				SELECT min(time) FROM log WHERE task > 0 AND task = brief.task AND time >= brief.created AND kind IN (?2, ?3, ?4, ?5))
		), 0, brief.task) FROM (
			SELECT id, task, created FROM messages INDEXED BY messages_handed WHERE seat = ?1 AND task > 0 AND `+handed+` ORDER BY id DESC LIMIT 1
		) AS brief`, seat, rig.Ready, rig.Landed, rig.Done, rig.Cancelled)
	if errors.Is(err, ErrNotFound) {
		return 0, nil
	}
	return task, err
}

// Usage returns what each seat has spent on a task, in order of seat.
func (s *Store) Usage(task rig.TaskID) ([]rig.Usage, error) {
	return list(s, usageColumns, "SELECT seat, input, cached, output, cost FROM usage WHERE task = ? ORDER BY seat", task)
}

func usageColumns(u *rig.Usage) []any { return []any{&u.Seat, &u.Input, &u.Cached, &u.Output, &u.Cost} }
