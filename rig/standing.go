package rig

// Readiness says whether work on a STEP can begin.
type Readiness string

// The kinds of readiness.
const (
	StepReady   Readiness = "ready"
	StepBlocked Readiness = "blocked"
	StepClosed  Readiness = "closed" // completed, deferred or cancelled
)

// StepStanding is how one STEP stands, going by the project's documents alone.
type StepStanding struct {
	ID        string    `json:"id"`
	Title     string    `json:"title"`
	Status    string    `json:"status"`
	Priority  string    `json:"priority"`
	Readiness Readiness `json:"readiness"`
	Causes    []string  `json:"causes"`  // why it is blocked
	HoldsUp   int       `json:"holdsUp"` // how many open STEPs wait for it, directly or not
}

// NoSteps is what to say of a project that has none.
const NoSteps = "There is no STEP yet. Start one with `rig new step TITLE`, or set the project up with `rig init --project`."
