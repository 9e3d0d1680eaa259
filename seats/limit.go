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
	// An outage is usually short, so the waits start and stay shorter.
	outageBackoff, maxOutageBackoff = 10 * time.Second, 10 * time.Minute
	// afterReset allows for clocks that differ.
	afterReset = 5 * time.Second
	// clockCheck is how often a wait for a reset looks at the clock. Timers stand still while a laptop sleeps.
	clockCheck = time.Minute
)

// Limit is a usage limit, or an outage of the provider, that has ended a turn. Its JSON is a stored format.
type Limit struct {
	Until time.Time `json:"until"`
	Text  string    `json:"text"`
	// Message is the first that the turn had been given, or 0 if a person typed it.
	Message int64 `json:"message,omitempty"`
	Outage  bool  `json:"outage,omitempty"`
}

// Cause says why the seat waits, in words that follow its name.
func (l Limit) Cause() string {
	if l.Outage {
		return "is waiting out an outage of its provider"
	}
	return "is at its usage limit"
}

// limit holds the seat until its usage limit lifts, or its provider is worth another try. It is called under the lock.
func (r *run) limit(data adapters.Data) {
	record := &r.seat.record
	until := data.ResetsAt.Add(afterReset)
	outage, first, longest := !data.Limit, limitBackoff, maxBackoff
	if outage {
		first, longest = outageBackoff, maxOutageBackoff
	}
	if outage || !data.ResetsAt.After(time.Now()) {
		record.Backoff = min(max(2*record.Backoff, first), longest)
		until = time.Now().Add(record.Backoff).Round(0)
	}
	record.Ending, record.Limit = Cut, Limit{until, rig.Title(data.Text), r.received, outage}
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
