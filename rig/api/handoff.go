package api

import "rig/rig"

// The methods that carry a task between computers. A refusal is a result, not an error.
var (
	HandoffWrite  = Method[HandoffWriteParams, Handoff]{"handoff_write", Decide, true}
	HandoffResume = Method[HandoffResumeParams, Handoff]{"handoff_resume", Decide, true}
)

// HandoffWriteParams names a task and, if not the usual one, its branch.
type HandoffWriteParams struct {
	Task   rig.TaskID `json:"task"`
	Branch string     `json:"branch"`
}

// HandoffResumeParams names a branch as the user does. Key is as in AddParams.
type HandoffResumeParams struct {
	Key    string `json:"key"`
	Branch string `json:"branch"`
}

// HandoffStatus says whether a handoff command did what it was asked.
type HandoffStatus string

// The statuses.
const (
	HandoffPass    HandoffStatus = "PASS"
	HandoffBlocked HandoffStatus = "BLOCKED"
)

// Handoff is the outcome of a handoff command. Its first fields are those of AI Development Harness.
type Handoff struct {
	Status     HandoffStatus `json:"status"`
	ReasonCode string        `json:"reasonCode"`
	// A handoff never licenses going on with the old run, so these are always false and null.
	SafeToResume bool    `json:"safeToResume"`
	NextCommand  *string `json:"nextCommand"`

	Message  string     `json:"message,omitempty"` // why it was refused, and what to do
	Branch   string     `json:"branch,omitempty"`
	Commit   string     `json:"commit,omitempty"`
	Base     string     `json:"base,omitempty"`
	Title    string     `json:"title,omitempty"`
	StepID   string     `json:"stepId,omitempty"`
	Task     rig.TaskID `json:"task,omitempty"`
	Push     string     `json:"push,omitempty"`
	Warnings []string   `json:"warnings,omitempty"`
}
