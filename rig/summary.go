package rig

import (
	"cmp"
	"time"
)

// Stage is a stretch of a task's way.
type Stage string

// The stages.
const (
	StagePlan   Stage = "plan"
	StageWrite  Stage = "write"
	StageCheck  Stage = "check"
	StageReview Stage = "review"
	StageLand   Stage = "land"
)

// Stages lists the stages in order.
var Stages = []Stage{StagePlan, StageWrite, StageCheck, StageReview, StageLand}

// Stage is where the task is, or where it would go on if it has stopped.
func (t Task) Stage() Stage {
	switch {
	case t.Rules.Report:
		return StageReview
	case len(t.Children) > 0 && (t.State == Ready || t.State == Landing):
		return StageLand
	case t.Untriaged || t.State == Planning || t.Plan != nil && t.Plan.Status != PlanLocked || len(t.Open) > 0 && t.Open[0].Kind == KindPlan:
		return StagePlan
	case t.withOwner():
		return StageWrite
	case t.State == Checking || t.Submitted:
		return StageCheck
	case t.Approved():
		return StageLand
	case t.State == Reviewing || len(t.LatestChecks()) > 0:
		return StageReview
	}
	return StageCheck
}

// Summary is a task's row in a list. Its JSON is both public and stored.
type Summary struct {
	ID       TaskID   `json:"id"`
	Title    string   `json:"title"`
	State    State    `json:"state"`
	Stage    Stage    `json:"stage"`
	Rank     int64    `json:"rank"`
	Template string   `json:"template"`
	Step     string   `json:"step"`
	Priority int      `json:"priority"`
	Parent   TaskID   `json:"parent"`
	Children []TaskID `json:"children"`
	Held     bool     `json:"held"` // by another task that has stopped
	// Waiting says which other task's command keeps this one's checks from running. It is never stored.
	Waiting string `json:"waiting,omitempty"`
	// Skipped lists the stages that are not on its way.
	Skipped   []Stage   `json:"skipped"`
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
		ID: t.ID, Title: t.Title, State: t.State, Stage: t.Stage(), Rank: t.Rank(),
		Level: t.Level, Seat: t.Seat(), LastSeat: t.LastSeat, Round: t.Round,
		Candidate: t.Candidate, After: append([]TaskID{}, t.After...), Created: t.Created, Updated: t.Updated,
		Step: t.StepID(), Template: t.Template, Priority: t.Priority, Parent: t.Parent, Children: append([]TaskID{}, t.Children...), Held: t.Held != "", Skipped: t.skipped(),
	}
}

func (t Task) skipped() []Stage {
	switch {
	case t.Rules.Report:
		return []Stage{StagePlan, StageWrite, StageCheck, StageLand}
	case t.Plan == nil && t.Stage() != StagePlan && len(t.Children) == 0:
		return []Stage{StagePlan}
	}
	return []Stage{}
}

// Sooner orders waiting tasks: by priority, and then by their places in the queue.
func (s Summary) Sooner(other Summary) int {
	return cmp.Or(cmp.Compare(other.Priority, s.Priority), cmp.Compare(s.Rank, other.Rank), cmp.Compare(s.ID, other.ID))
}
