package store

import "rig/rig"

// Append adds entries to the log.
func (s *Store) Append(entries ...rig.Entry) error {
	for _, e := range entries {
		if err := s.exec("INSERT INTO log VALUES (NULL, ?, ?, ?, ?, ?)", e.Time.UnixMilli(), e.Kind, e.Task, e.Seat, rig.Cut(e.Text, rig.MaxEntry)); err != nil {
			return err
		}
	}
	return nil
}

// Log returns the last entries after seq, oldest first: up to limit of them, or all
// if that is negative. A task other than zero selects that task's.
func (s *Store) Log(task rig.TaskID, after int64, limit int) ([]rig.Entry, error) {
	filter := "?1 = 0"
	if task != 0 {
		filter = "task > 0 AND task = ?1"
	}
	return list(s, func(e *rig.Entry) []any {
		return []any{&e.Seq, instant{&e.Time}, &e.Kind, &e.Task, &e.Seat, &e.Text}
	}, "SELECT * FROM (SELECT * FROM log WHERE "+filter+" AND seq > ?2 ORDER BY seq DESC LIMIT ?3) ORDER BY seq", task, after, limit)
}
