package adapters

import (
	"time"

	"rig/rig"
)

// Meter is how far the tokens of a conversation have been counted. Its JSON is a stored format.
type Meter struct {
	// Counted is the harness's running total when it was last read.
	Counted rig.Usage `json:"counted,omitzero"`
	// Since is when the seat took up the conversation. What is older was counted before, or is not the seat's.
	Since time.Time `json:"since,omitzero"`
	// Files is by name, for a harness that has no total. A stored map is shared: replace it, never change it.
	Files map[string]Bookmark `json:"files,omitempty"`
}

// Bookmark is a place in a transcript, with the last reply before it, of which more may follow.
type Bookmark struct {
	Offset  int64     `json:"offset"`
	Reply   string    `json:"reply"`
	Time    time.Time `json:"time"`
	Counted rig.Usage `json:"counted"` // of that reply
}

// Growth is how much a running total has grown, in each of its parts.
func Growth(was, now rig.Usage) rig.Usage {
	return rig.Usage{Input: max(now.Input-was.Input, 0), Cached: max(now.Cached-was.Cached, 0), Output: max(now.Output-was.Output, 0)}
}

// Sum is a and b together, for a's seat.
func Sum(a, b rig.Usage) rig.Usage {
	return rig.Usage{Seat: a.Seat, Input: a.Input + b.Input, Cached: a.Cached + b.Cached, Output: a.Output + b.Output, Cost: a.Cost + b.Cost}
}
