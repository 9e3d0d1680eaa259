package store

import (
	"errors"
	"time"

	"rig/rig"
)

const (
	unsent = "state IN ('queued', 'sending')"
	handed = "state IN ('sending', 'delivered', 'typed')"

	messageColumns = "id, seat, sender, kind, task, candidate, assignment, state, text"
	// maxBatch is the most messages in one delivery.
	maxBatch = 100
)

func messageFields(m *rig.Message) []any {
	return []any{&m.ID, &m.Seat, &m.From, &m.Kind, &m.Task, &m.Candidate, &m.Assignment, &m.State, &m.Text}
}

// Post queues a message. A second one with the same key is the first again; an empty key matches nothing.
func (s *Store) Post(key string, m rig.Message) (int64, error) {
	return one[int64](s, `INSERT INTO messages VALUES (NULL, nullif(?, ''), ?, ?, ?, ?, ?, ?, 'queued', ?, ?)
		ON CONFLICT (key) DO UPDATE SET key = key RETURNING id`,
		key, m.Seat, m.From, m.Kind, m.Task, m.Candidate, m.Assignment, time.Now().UnixMilli(), m.Text)
}

// NextMessage returns the message in flight to a seat or else its oldest waiting
// one, counting only the user's if userOnly.
func (s *Store) NextMessage(seat string, userOnly bool) (rig.Message, bool, error) {
	found, err := list(s, messageFields, "SELECT "+messageColumns+` FROM messages WHERE id = (
			SELECT id FROM messages WHERE seat = ? AND `+unsent+` AND (state = 'sending' OR NOT ? OR sender = ?)
			ORDER BY state = 'queued', id LIMIT 1)`, seat, userOnly, rig.FromUser)
	if err != nil || len(found) == 0 {
		return rig.Message{}, false, err
	}
	return found[0], true, nil
}

// Advance moves an unsent message of the seat's to another state, and reports whether there was one.
// The messages in flight to a seat are one delivery, so they move together.
func (s *Store) Advance(seat string, id int64, to rig.Delivery) (bool, error) {
	moved, err := list(s, func(id *int64) []any { return []any{id} },
		"UPDATE messages SET state = ?1 WHERE seat = ?3 AND "+unsent+` AND (id = ?2 OR state = 'sending'
			AND (SELECT state FROM messages WHERE id = ?2 AND seat = ?3) = 'sending') RETURNING id`, to, id, seat)
	return len(moved) > 0, err
}

// Dispatch puts m in flight, with as many of the same sender's plain messages right behind it as fit in room
// bytes, and returns their texts: none if m has been settled or withdrawn. Once in flight, they stay the same.
func (s *Store) Dispatch(m rig.Message, room int) (texts []string, err error) {
	err = s.Atomically(func(tx *Store) error {
		var last int64
		for next := m.ID; len(texts) < maxBatch && (len(texts) == 0 || m.Kind == rig.KindMessage); next = last + 1 {
			behind, err := first(list(tx, messageFields, "SELECT "+messageColumns+" FROM messages WHERE seat = ? AND "+unsent+" AND id >= ? ORDER BY id LIMIT 1", m.Seat, next))
			if err != nil && !errors.Is(err, ErrNotFound) {
				return err
			}
			room -= len(behind.Text)
			joins := last != 0 && behind.Kind == m.Kind && behind.From == m.From && behind.State == m.State && (room >= 0 || m.State == rig.MailSending)
			if behind.ID != m.ID && !joins {
				break
			}
			texts, last = append(texts, behind.Text), behind.ID
		}
		return tx.exec("UPDATE messages SET state = 'sending' WHERE seat = ? AND "+unsent+" AND id BETWEEN ? AND ?", m.Seat, m.ID, last)
	})
	return texts, err
}

// Unsent counts the messages that a seat does not have yet.
func (s *Store) Unsent(seat string) (int, error) {
	return one[int](s, "SELECT count(*) FROM messages WHERE seat = ? AND "+unsent, seat)
}

// Delivery is how far a message has come.
func (s *Store) Delivery(id int64) (rig.Delivery, error) {
	return one[rig.Delivery](s, "SELECT state FROM messages WHERE id = ?", id)
}

// Waiting finds a message with this very text that is still on its way.
func (s *Store) Waiting(m rig.Message) (int64, error) {
	return one[int64](s, "SELECT id FROM messages WHERE seat = ? AND "+unsent+" AND sender = ? AND text = ?", m.Seat, m.From, m.Text)
}

// Withdraw takes back the unsent briefs of an assignment.
func (s *Store) Withdraw(task rig.TaskID, assignment int) error {
	return s.exec("UPDATE messages SET state = 'withdrawn' WHERE task > 0 AND task = ? AND assignment = ? AND "+unsent, task, assignment)
}

// Briefed reports whether a brief of the assignment has been handed to its seat.
func (s *Store) Briefed(task rig.TaskID, assignment int) (bool, error) {
	return one[bool](s, "SELECT count(*) > 0 FROM messages WHERE task > 0 AND task = ? AND assignment = ? AND "+handed, task, assignment)
}

// LastBrief is the task and assignment of the last brief that a seat was handed.
func (s *Store) LastBrief(seat string) (rig.Message, error) {
	return first(list(s, func(m *rig.Message) []any { return []any{&m.Task, &m.Assignment} },
		"SELECT task, assignment FROM messages INDEXED BY messages_handed WHERE seat = ? AND task > 0 AND "+handed+" ORDER BY id DESC LIMIT 1", seat))
}

// LastFrom is the id of the last message to a seat from one of the senders since a time, or 0.
func (s *Store) LastFrom(seat string, senders []string, since time.Time) (int64, error) {
	return one[int64](s, `SELECT coalesce(max(id), 0) FROM messages INDEXED BY messages_created
		WHERE created >= ? AND seat = ? AND sender IN (SELECT value FROM json_each(?))`, since.UnixMilli(), seat, document{senders})
}

// Chatter counts a seat's messages since a time, or since the user or rig last wrote to it if that is later.
func (s *Store) Chatter(seat string, since time.Time) (int, error) {
	return one[int](s, `SELECT count(*) FROM messages WHERE created > ?1 AND sender = ?2 AND id > coalesce(
		(SELECT max(id) FROM messages INDEXED BY messages_created WHERE created > ?1 AND seat = ?2 AND sender IN (?3, ?4)), 0)`,
		since.UnixMilli(), seat, rig.FromUser, rig.FromRig)
}

// WithdrawQueued takes back those briefs of an assignment that have not been handed over, before a newer one.
func (s *Store) WithdrawQueued(task rig.TaskID, assignment int) error {
	return s.exec("UPDATE messages SET state = 'withdrawn' WHERE task > 0 AND task = ? AND assignment = ? AND state = 'queued'", task, assignment)
}

// UnsentBySeat is Unsent for every seat that has such mail.
func (s *Store) UnsentBySeat() (map[string]int, error) {
	type row struct {
		seat  string
		count int
	}
	rows, err := list(s, func(r *row) []any { return []any{&r.seat, &r.count} },
		"SELECT seat, count(*) FROM messages WHERE "+unsent+" GROUP BY seat")
	counts := map[string]int{}
	for _, r := range rows {
		counts[r.seat] = r.count
	}
	return counts, err
}
