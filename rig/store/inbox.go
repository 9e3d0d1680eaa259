package store

import (
	"time"

	"rig/rig"
)

// Raise makes item the one that source has in the inbox. It keeps its id for as
// long as key stays the same, so an answer never reaches a later question.
func (s *Store) Raise(source, key string, item rig.Item) error {
	if err := s.exec("DELETE FROM inbox WHERE source = ? AND key != ?", source, key); err != nil {
		return err
	}
	return s.exec(`INSERT INTO inbox SELECT NULL, ?1, ?2, ?3, ?4, ?5, ?6, ?7 WHERE NOT EXISTS (SELECT 1 FROM inbox WHERE source = ?1)`,
		source, key, item.Kind, item.Task, item.Seat, rig.Cut(item.Text, rig.MaxEntry), time.Now().UnixMilli())
}

// Settle takes a source's item out of the inbox.
func (s *Store) Settle(source string) error {
	return s.exec("DELETE FROM inbox WHERE source = ?", source)
}

// Filed is an inbox item with its source.
type Filed struct {
	rig.Item
	Source, Key string
}

// Inbox returns what needs the user, oldest first.
func (s *Store) Inbox() ([]Filed, error) {
	return list(s, func(f *Filed) []any {
		return []any{&f.ID, &f.Source, &f.Key, &f.Kind, &f.Task, &f.Seat, &f.Text, instant{&f.Created}}
	}, "SELECT 'I' || id, source, key, kind, task, seat, text, created FROM inbox ORDER BY inbox.id")
}
