package api

import "rig/rig"

// Release lets an adopted session go, by its seat's name.
var Release = Method[string, None]{"release", Decide, false}

// Preview says what Up would do to each seat.
var Preview = Method[UpParams, []SeatPlan]{"preview", Decide, true}

// Binding makes a pane of the user's a seat.
type Binding struct {
	Seat   string `json:"seat"`
	Socket string `json:"socket"`
	PID    int    `json:"pid"` // of the pane's process
}

// Change is what `rig up` does to a seat.
type Change string

// The changes.
const (
	Starts   Change = "start"
	Stays    Change = "keep"
	Restarts Change = "restart"
	Leaves   Change = "stop"
)

// SeatPlan is a row of `rig up --plan`.
type SeatPlan struct {
	Seat    string      `json:"seat"`
	Change  Change      `json:"change"`
	Role    rig.Role    `json:"role"`
	Harness rig.Harness `json:"harness"`
	Model   string      `json:"model"`
	Dir     string      `json:"dir"` // in its worktree
}

// PlanOf is a seat's row.
func PlanOf(seat rig.Seat, change Change) SeatPlan {
	return SeatPlan{seat.Name, change, seat.Role, seat.Harness, seat.Model, seat.Dir}
}
