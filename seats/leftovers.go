package seats

import (
	"time"

	"rig/proc"
)

// noteTask records that the processes which start from now on may be a task's.
func (r *run) noteTask() {
	r.seat.mu.Lock()
	defer r.seat.mu.Unlock()
	if r.tasked.IsZero() {
		r.tasked = time.Now()
	}
}

// EndLeftovers ends what the seat has put in the background for its assignment, such as a server on the tests' port.
// caller is the process through which it is calling rig, or 0.
func (s *Seat) EndLeftovers(caller int) {
	s.mu.Lock()
	var since time.Time
	if s.run != nil && s.config.Borrowed == nil {
		since, s.run.tasked = s.run.tasked, since
	}
	program := proc.Program{Mark: s.config.Mark, Roots: s.record.Roots}
	s.mu.Unlock()
	if !since.IsZero() {
		program.EndLeftovers(since, caller)
	}
}
