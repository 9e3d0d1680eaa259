package seats

import (
	"fmt"
	"time"

	"rig/adapters"
	"rig/proc"
	"rig/rig"
)

const (
	// A limit that names no reset time is tried again after limitBackoff, which doubles up to maxBackoff.
	limitBackoff, maxBackoff = time.Minute, time.Hour
	// afterReset allows for clocks that differ.
	afterReset = 5 * time.Second
	// clockCheck is how often a wait for a reset looks at the clock. Timers stand still while a laptop sleeps.
	clockCheck = time.Minute
)

// Limit is a usage limit that has ended a turn. Its JSON is a stored format.
type Limit struct {
	Until time.Time `json:"until"`
	Text  string    `json:"text"`
	// Message is the first that the turn had been given, or 0 if a person typed it.
	Message int64 `json:"message,omitempty"`
}

// limit holds the seat until its usage limit lifts. It is called under the lock.
func (r *run) limit(data adapters.Data) {
	record := &r.seat.record
	until := data.ResetsAt.Add(afterReset)
	if !data.ResetsAt.After(time.Now()) {
		record.Backoff = min(max(2*record.Backoff, limitBackoff), maxBackoff)
		until = time.Now().Add(record.Backoff).Round(0)
	}
	record.Ending, record.Limit = Cut, Limit{until, rig.Title(data.Text), r.received}
	r.awaitReset()
}

// awaitReset holds the seat for what is left of its limit. It is called under the lock.
func (r *run) awaitReset() {
	limit := r.seat.record.Limit
	if !limit.Until.After(time.Now()) {
		return
	}
	hold := condition{rig.SeatLimited, fmt.Sprintf("until %s (%s)", Clock(limit.Until), limit.Text)}
	r.seat.hold = hold
	go func() {
		for time.Now().Before(limit.Until) {
			if !proc.Pause(r.ctx, min(time.Until(limit.Until), clockCheck)) {
				return
			}
		}
		r.update(func(s *Seat) {
			if s.hold == hold {
				s.hold = condition{}
			}
		})
	}()
}

// Clock writes a time within the next week.
func Clock(t time.Time) string { return t.Local().Format("Mon 15:04") }
