package rig

import (
	"cmp"
	"fmt"
	"slices"
)

// Direction is where the user moves a task in the queue.
type Direction string

// The directions.
const (
	ToTop    Direction = "top"
	Up       Direction = "up"
	Down     Direction = "down"
	ToBottom Direction = "bottom"
)

// Rank is the task's place in the queue: the lower, the sooner.
func (t Task) Rank() int64 { return int64(t.ID) + t.Shift }

func sooner(a, b *Task) int {
	return Summary{Priority: a.Priority, Rank: a.Rank()}.Sooner(Summary{Priority: b.Priority, Rank: b.Rank()})
}

// Ranked gives a task another place in the queue.
type Ranked struct {
	Priority int
	Rank     int64
}

func (e Ranked) apply(s *step) error {
	s.Priority, s.Shift = e.Priority, e.Rank-int64(s.ID)
	return nil
}

// Reorder moves one of the queued tasks among the others. No rank rises
// above the highest id, so a task that is sent later still comes last.
func Reorder(tasks []Task, id TaskID, to Direction) ([]Move, error) {
	var queue []*Task
	for i := range tasks {
		if tasks[i].State == Queued {
			queue = append(queue, &tasks[i])
		}
	}
	slices.SortStableFunc(queue, sooner)
	from := slices.IndexFunc(queue, func(t *Task) bool { return t.ID == id })
	if from < 0 {
		return nil, fmt.Errorf("%s is not waiting in the queue, so it cannot be moved. See `rig queue list`.", id)
	}
	place, ok := map[Direction]int{ToTop: 0, Up: max(from-1, 0), Down: min(from+1, len(queue)-1), ToBottom: len(queue) - 1}[to]
	switch {
	case !ok:
		return nil, Invalidf("%q is not a direction. Use top, up, down or bottom.", to)
	case place == from:
		return nil, nil
	case to == ToTop:
		return []Move{{id, Ranked{queue[0].Priority, queue[0].Rank() - 1}}}, nil
	}
	// The tasks that it passes each step into the place before.
	moves := []Move{{id, Ranked{queue[place].Priority, queue[place].Rank()}}}
	for step := cmp.Compare(place, from); from != place; from += step {
		moves = append(moves, Move{queue[from+step].ID, Ranked{queue[from].Priority, queue[from].Rank()}})
	}
	return moves, nil
}
