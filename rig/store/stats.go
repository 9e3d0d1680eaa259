package store

import "rig/rig"

// talliedSince is the format that brought the table of tallies. Only Go can fill it.
const talliedSince = 4

func tallyColumns(t *rig.Tally) []any {
	return []any{&t.Owner, &t.OwnerHarness, &t.Checker, &t.CheckerHarness, &t.Tasks, &t.FirstPass, &t.Defects, &t.Rounds, &t.Millis, &t.OwnerTokens, &t.CheckerTokens}
}

// Stats adds up every task. Those that are not active are kept summed, so their number makes no difference.
func (s *Store) Stats() (rig.Stats, error) {
	stats := rig.Stats{}
	return stats, s.reading(func(tx *Store) error {
		kept, err := list(tx, tallyColumns, "SELECT * FROM tallies")
		if stats.Add(1, kept...); err != nil {
			return err
		}
		return tx.count(stats, 1, "active = 1")
	})
}

// count adds the tasks that meet a condition to stats, that many times.
func (s *Store) count(stats rig.Stats, times int64, condition string, args ...any) error {
	type row struct {
		task  rig.Task
		usage []rig.Usage
	}
	return each(s, func(r *row) []any { return []any{document{&r.task}, document{&r.usage}} },
		func(r row) { stats.Add(times, r.task.Tallies(r.usage)...) },
		`SELECT doc, (SELECT json_group_array(json_object('seat', seat, 'input', input, 'output', output)) FROM usage WHERE task = id)
			FROM tasks WHERE `+condition, args...)
}

// retally runs change, which alters a task or its usage, and keeps the sums true to it.
func (s *Store) retally(id rig.TaskID, change func(tx *Store) error) error {
	return s.Atomically(func(tx *Store) error {
		const settled = "id = ? AND active = 0"
		difference := rig.Stats{}
		if err := tx.count(difference, -1, settled, id); err != nil {
			return err
		}
		if err := change(tx); err != nil {
			return err
		}
		return tx.tally(difference, settled, id)
	})
}

// tally adds to the sums both difference and the tasks that meet a condition.
func (s *Store) tally(difference rig.Stats, condition string, args ...any) error {
	if err := s.count(difference, 1, condition, args...); err != nil {
		return err
	}
	for _, t := range difference {
		if err := s.exec(`INSERT INTO tallies VALUES (?, ?, ?, ?, ?5, ?6, ?7, ?8, ?9, ?10, ?11) ON CONFLICT DO UPDATE SET
			tasks = tasks + ?5, first_pass = first_pass + ?6, defects = defects + ?7, rounds = rounds + ?8,
			millis = millis + ?9, owner_tokens = owner_tokens + ?10, checker_tokens = checker_tokens + ?11`, tallyColumns(&t)...); err != nil {
			return err
		}
	}
	return nil
}
