package store

import (
	"slices"

	"rig/rig"
)

// NextTaskID is the id that the next new task gets.
func (s *Store) NextTaskID() (rig.TaskID, error) {
	return one[rig.TaskID](s, "SELECT coalesce(max(id), 0) + 1 FROM tasks")
}

// SaveTask stores a task, with its outstanding effects.
func (s *Store) SaveTask(t rig.Task) error {
	return s.retally(t.ID, func(tx *Store) error {
		return tx.exec(`INSERT INTO tasks VALUES (?, ?, ?, ?, ?, ?)
			ON CONFLICT (id) DO UPDATE SET active = excluded.active, summary = excluded.summary, doc = excluded.doc`,
			t.ID, t.UUID, t.Active(), t.AddedBy, document{t.Summary()}, document{t})
	})
}

// SaveText stores a new task's text.
func (s *Store) SaveText(id rig.TaskID, text string) error {
	return s.exec("INSERT INTO task_texts VALUES (?, ?)", id, text)
}

// Text returns a task's text.
func (s *Store) Text(id rig.TaskID) (string, error) {
	return one[string](s, "SELECT text FROM task_texts WHERE id = ?", id)
}

// Task returns one task.
func (s *Store) Task(id rig.TaskID) (rig.Task, error) {
	return first(documents[rig.Task](s, "SELECT doc FROM tasks WHERE id = ?", id))
}

// TasksFrom returns the tasks with this rig.Task.Origin, in order of id.
func (s *Store) TasksFrom(origin string) ([]rig.Task, error) {
	mentioning, err := documents[rig.Task](s, "SELECT doc FROM tasks WHERE instr(doc, ?) ORDER BY id", origin)
	return slices.DeleteFunc(mentioning, func(t rig.Task) bool { return t.Origin() != origin }), err
}

// TaskByUUID finds the task that an earlier try of the same request made.
func (s *Store) TaskByUUID(uuid string) (rig.TaskID, error) {
	return one[rig.TaskID](s, "SELECT id FROM tasks WHERE uuid = ?", uuid)
}

// Fate is as much of a task as says whether its work is still wanted.
type Fate struct {
	ID             rig.TaskID
	UUID           string
	Active         bool
	State          rig.State
	Branch, Landed string
}

// FateOf is that of a task in hand.
func FateOf(t rig.Task) Fate { return Fate{t.ID, t.UUID, t.Active(), t.State, t.Branch, t.Landed} }

// Fates returns those of the tasks with these UUIDs. It reads a page at a time, so that other calls get their turn.
func (s *Store) Fates(uuids []string) (fates []Fate, _ error) {
	columns := func(f *Fate) []any { return []any{&f.ID, &f.UUID, &f.Active, &f.State, &f.Branch, &f.Landed} }
	for page := range slices.Chunk(uuids, 200) {
		err := each(s, columns, func(f Fate) { fates = append(fates, f) },
			`SELECT id, uuid, active, doc ->> 'state', coalesce(doc ->> 'branch', ''), coalesce(doc ->> 'landed', '')
			FROM tasks WHERE uuid IN (SELECT value FROM json_each(?))`, document{page})
		if err != nil {
			return nil, err
		}
	}
	return fates, nil
}

// ActiveTaskByText finds an unfinished task that a seat has added with this very text.
func (s *Store) ActiveTaskByText(seat, text string) (rig.TaskID, error) {
	return one[rig.TaskID](s, "SELECT id FROM tasks JOIN task_texts USING (id) WHERE active = 1 AND added_by = ? AND text = ?", seat, text)
}

// AddedBySeats counts the tasks that seats have added since the user last sent one.
func (s *Store) AddedBySeats() (int, error) {
	return one[int](s, `SELECT count(*) FROM tasks
		WHERE added_by != '(rig)' AND id > coalesce((SELECT id FROM tasks WHERE added_by = '' ORDER BY id DESC LIMIT 1), 0)`)
}

// ActiveTasks returns the tasks that the coordinator has work for, in order of id.
func (s *Store) ActiveTasks() ([]rig.Task, error) {
	return documents[rig.Task](s, "SELECT doc FROM tasks WHERE active = 1 ORDER BY id")
}

// Finished returns the newest of the other tasks.
func (s *Store) Finished(limit int) ([]rig.Summary, error) {
	return list(s, summaryColumn, "SELECT summary FROM tasks WHERE active = 0 ORDER BY id DESC LIMIT ?", limit)
}

// Summaries returns a page of the tasks after this one, in order of id.
func (s *Store) Summaries(after rig.TaskID) ([]rig.Summary, error) {
	return list(s, summaryColumn, "SELECT summary FROM tasks WHERE id > ? ORDER BY id LIMIT 200", after)
}

func summaryColumn(row *rig.Summary) []any { return []any{listed{row}} }
