package store

import (
	"errors"

	"rig/rig"
)

// HandedSince returns the plain messages that a seat has been handed, from the one with this id on.
func (s *Store) HandedSince(seat string, id int64) ([]rig.Message, error) {
	return list(s, func(m *rig.Message) []any { return []any{&m.From, &m.Text} },
		"SELECT sender, text FROM messages NOT INDEXED WHERE id >= ? AND seat = ? AND task = 0 AND state = 'delivered' ORDER BY id", id, seat)
}

// OpenBrief is the text of the last brief that a seat was handed, or "" if its assignment is over.
func (s *Store) OpenBrief(seat string) (string, error) {
	brief, err := s.LastBrief(seat)
	if errors.Is(err, ErrNotFound) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	task, err := s.Task(brief.Task)
	if a, open := task.AssignmentOf(seat); !open || a.ID != brief.Assignment {
		return "", err
	}
	return one[string](s, "SELECT text FROM messages WHERE task > 0 AND task = ? AND assignment = ? AND "+handed+" ORDER BY id DESC LIMIT 1", brief.Task, brief.Assignment)
}
