package rig

import (
	"cmp"
	"slices"
)

// Kind says what a message to a seat asks of it.
type Kind string

// The kinds of message. All but the first are briefs.
const (
	KindMessage    Kind = "message"
	KindTriage     Kind = "triage"
	KindQuestion   Kind = "question"
	KindSummary    Kind = "summary"
	KindPlan       Kind = "plan"
	KindPlanReview Kind = "plan_review"
	KindImplement  Kind = "implement"
	KindFix        Kind = "fix"
	KindReview     Kind = "review"
)

// Writes reports whether the kind is an owner's work on the files.
func (k Kind) Writes() bool { return k == KindImplement || k == KindFix }

// Slot says who may take an assignment: a role and, if it matters, a seat or its key in the rig file.
type Slot struct {
	Role  Role   `json:"role,omitempty"`
	Group string `json:"group,omitempty"`
}

func (s Slot) admits(seat Seat) bool {
	if s.Group == "" {
		return seat.Role == s.Role && !seat.Specialist
	}
	return seat.Role == s.Role && (s.Group == seat.Group || s.Group == seat.Name || s.Role == RoleOwner && s.Group == seat.Preset)
}

// Assignment is one stage of one task, for one seat.
type Assignment struct {
	ID        int    `json:"id"`
	Kind      Kind   `json:"kind"`
	Round     int    `json:"round"`
	Seat      string `json:"seat,omitempty"`  // empty while it waits for one
	Brief     int    `json:"brief,omitempty"` // the effect that last briefed the seat
	Reminders int    `json:"reminders,omitempty"`
	Slot
	Cross bool `json:"cross,omitempty"` // a second look, with the other reviewers' findings
}

// Taker is who may take the assignment. Only a review's slot has to name its role.
func (a Assignment) Taker() Slot {
	role := RoleOwner
	switch a.Kind {
	case KindTriage, KindQuestion, KindSummary:
		role = RoleLead
	case KindPlan:
		role = RolePlanner
	case KindPlanReview, KindReview:
		role = RoleChecker
	default:
	}
	return Slot{cmp.Or(a.Role, role), a.Group}
}

// Tool is the tool whose call finishes the assignment.
func (t Task) Tool(a Assignment) string {
	switch {
	case a.Kind.Writes():
		return "submit"
	case a.Kind == KindSummary, a.Kind == KindReview && t.Rules.Report:
		return "report"
	case a.Kind == KindReview, a.Kind == KindPlanReview:
		return "verdict"
	case a.Kind == KindQuestion:
		return "answer"
	}
	return string(a.Kind)
}

// AssignmentOf returns the seat's open assignment on this task.
func (t Task) AssignmentOf(seat string) (Assignment, bool) {
	i := slices.IndexFunc(t.Open, func(a Assignment) bool { return a.Seat == seat })
	if i < 0 || seat == "" {
		return Assignment{}, false
	}
	return t.Open[i], true
}
