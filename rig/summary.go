package rig

import "time"

// Summary is a task's row in a list. Its JSON is both public and stored.
type Summary struct {
	ID        TaskID    `json:"id"`
	Title     string    `json:"title"`
	State     State     `json:"state"`
	Level     int       `json:"level"`
	Seat      string    `json:"seat"`
	LastSeat  string    `json:"last_seat"`
	Round     int       `json:"round"`
	Candidate string    `json:"candidate"`
	After     []TaskID  `json:"after"`
	Created   time.Time `json:"created"`
	Updated   time.Time `json:"updated"`
}

// Summary is the task's row in a list.
func (t Task) Summary() Summary {
	return Summary{
		ID: t.ID, Title: t.Title, State: t.State, Level: t.Level, Seat: t.Seat(), LastSeat: t.LastSeat, Round: t.Round,
		Candidate: t.Candidate, After: append([]TaskID{}, t.After...), Created: t.Created, Updated: t.Updated,
	}
}
