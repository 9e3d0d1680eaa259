package store

import (
	"errors"

	"rig/rig"
)

// Message returns a message, whatever has become of it.
func (s *Store) Message(id int64) (rig.Message, error) {
	return first(list(s, func(m *rig.Message) []any { return []any{&m.From, &m.Kind, &m.Text} }, "SELECT sender, kind, text FROM messages WHERE id = ?", id))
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
