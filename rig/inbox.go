package rig

import (
	"slices"
	"time"
)

// Need is the kind of an inbox item.
type Need string

// What a task can need from the user.
const (
	NeedRounds    Need = "rounds"     // the fix rounds are used up
	NeedDispute   Need = "dispute"    // owner and reviewers, or the reviewers themselves, disagree
	NeedPlan      Need = "plan"       // the debate has not settled it
	NeedConfirm   Need = "confirm"    // a plan of level 3
	NeedBaseCheck Need = "base_check" // a check fails without the change too
	// NeedBaseFailing stops nothing. It warns, while an owner is still writing, that a check fails on its base.
	NeedBaseFailing Need = "base_failing"
	NeedQuestion    Need = "question"
	NeedBlocked     Need = "blocked"
	NeedSilent      Need = "silent" // a seat keeps ending its turn without the tool call that finishes it
	NeedLanding     Need = "landing"
	NeedDependency  Need = "dependency"
	NeedSeat        Need = "no_seat"
	NeedStep        Need = "step" // its STEP lacks context, or waits for a decision or a dependency
	NeedManual      Need = "manual"
	NeedHandoff     Need = "handoff" // paused by `rig handoff write`
	NeedError       Need = "error"
	NeedBudget      Need = "budget" // the task's, or the day's
)

// What a seat can need from the user.
const (
	NeedPermission Need = "permission"
	NeedInput      Need = "input" // a dialog that can only be answered in the seat
	NeedStalled    Need = "stalled"
	NeedLogin      Need = "login"
	NeedLimit      Need = "limit"
	NeedRestart    Need = "exited"
	NeedResume     Need = "paused"
	NeedRoom       Need = "waiting" // something for the seat cannot be delivered
)

// NeedStorage is the rig's own need, when it cannot store anything. So its item is never stored.
const NeedStorage Need = "storage"

// Answerable reports whether words from the user meet the need. The others want something done.
func (n Need) Answerable() bool {
	return !slices.Contains([]Need{NeedBaseFailing, NeedLanding, NeedHandoff, NeedManual, NeedInput, NeedLogin, NeedLimit, NeedRestart, NeedRoom, NeedStalled, NeedStorage}, n)
}

// StopsSeat reports whether the need keeps a seat from all work until the user meets it.
func (n Need) StopsSeat() bool {
	return slices.Contains([]Need{NeedPermission, NeedInput, NeedStalled, NeedLogin, NeedRestart, NeedResume}, n)
}

// Hold is a task's entry in the inbox.
type Hold struct {
	ID   int    `json:"id"`
	Need Need   `json:"need"`
	Seat string `json:"seat,omitempty"`
	Text string `json:"text"`
	// Question is the seat's own words, which an answer is filed with.
	Question string `json:"question,omitempty"`
	// With is the split task that this one was cancelled with, and comes back with.
	With TaskID `json:"with,omitempty"`
	// ToOwner says that the task goes on before the gate: with the lead, a planner or an owner.
	ToOwner bool `json:"to_owner,omitempty"`
	// After is what the task still comes after, if it goes on without a cancelled one.
	After []TaskID `json:"after,omitempty"`
	// Before is what the task already waited for when it was paused for a handoff.
	Before *Hold `json:"before,omitempty"`
	// Spent is what the task had used when it reached its budget.
	Spent Spending `json:"spent,omitzero"`
}

// Item is something that cannot go on without the user.
type Item struct {
	ID      string    `json:"id"`
	Kind    Need      `json:"kind"`
	Task    TaskID    `json:"task"`
	Seat    string    `json:"seat"`
	Text    string    `json:"text"`
	Created time.Time `json:"created"`
}

// Advice says how to answer an item whose text does not, or is "".
func (i Item) Advice() string {
	switch {
	case i.Kind == NeedQuestion, i.Kind == NeedBlocked:
		return "Reply with: rig answer " + i.ID + " TEXT"
	case i.Kind == NeedPermission:
		return "Reply with: rig answer " + i.ID + " yes|always|no, or with why not. Or there: rig attach " + i.Seat
	case i.Kind == NeedBudget && i.Task == 0:
		return "Reply with: rig answer " + i.ID + " yes"
	}
	return ""
}

// Entry is one line of the rig's log.
type Entry struct {
	Seq  int64     `json:"seq"`
	Time time.Time `json:"time"`
	Kind string    `json:"kind"`
	Task TaskID    `json:"task"`
	Seat string    `json:"seat"`
	Text string    `json:"text"`
}
