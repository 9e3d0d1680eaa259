package api

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"rig/proc"
	"rig/rig"
)

// SeatInfo is a row of `rig ps`.
type SeatInfo struct {
	Seat    string        `json:"seat"`
	Role    rig.Role      `json:"role"`
	Harness rig.Harness   `json:"harness"`
	Model   string        `json:"model"`
	State   rig.SeatState `json:"state"`
	Since   time.Time     `json:"since"`
	Detail  string        `json:"detail"` // what it needs, or the tool that it is running
	Task    rig.TaskID    `json:"task"`
	Mail    int           `json:"mail"`    // messages that it does not have yet
	Waiting string        `json:"waiting"` // why those, or its next task, wait
	Session string        `json:"session"`
	PID     int           `json:"pid"`
	Dir     string        `json:"dir"`
	Group   string        `json:"group"` // its key in the rig file
	Pod     string        `json:"pod"`
	Shell   bool          `json:"shell"`   // it would run a message as commands
	Adopted bool          `json:"adopted"` // its session is the user's
	// Began is "resumed" or "afresh"; `rig up` says "running" of a seat that it has left alone.
	Began   string      `json:"began"`
	Account rig.Account `json:"account"`
	// Spending is all that the seat has used, and OnTask the part of that for its present task.
	rig.Spending
	OnTask rig.Spending `json:"on_task"`
	// FallbackFor is the harness that this one stands in for. ResetsAt is the end of that one's limit, or of its own.
	FallbackFor rig.Harness `json:"fallback_for"`
	ResetsAt    time.Time   `json:"resets_at,omitzero"`
}

// Remark says in a few words what the seat is doing or waiting for.
func (s SeatInfo) Remark() string {
	remark := cmp.Or(s.Waiting, rig.Title(s.Detail))
	if s.Adopted {
		remark = strings.TrimSuffix(fmt.Sprintf("adopted from %s; %s", s.Session, remark), "; ")
	}
	if s.FallbackFor != "" {
		remark = strings.TrimSuffix(fmt.Sprintf("in place of %s; %s", s.FallbackFor, remark), "; ")
	}
	return remark
}

// TaskInfo is `rig show`.
type TaskInfo struct {
	rig.Summary
	UUID      string        `json:"uuid"`
	Text      string        `json:"text"`
	Branch    string        `json:"branch"`
	Base      string        `json:"base"`
	Approved  string        `json:"approved"` // the commit that was reviewed; after a rebase, not the candidate
	Landed    string        `json:"landed"`
	Message   string        `json:"message"`
	Reason    string        `json:"reason"`
	Authors   []string      `json:"authors"`
	Harnesses []rig.Harness `json:"harnesses"` // that wrote the change
	Versions  []rig.Version `json:"versions"`
	Notes     []rig.Note    `json:"notes"`
	Checks    []rig.Check   `json:"checks"`
	Reviews   []rig.Review  `json:"reviews"`
	// Unchecked says that no check has run on the candidate, since the rig has none.
	Unchecked bool `json:"unchecked"`
	Forced    bool `json:"forced"` // by the user's override

	// Arrival is what came with it from another computer.
	Arrival *rig.Arrival `json:"handoff,omitempty"`

	// Contract is the task's STEP, with its manual items and the context that seats have asked for.
	Contract *rig.StepRef `json:"contract"`

	ReviewLevel int           `json:"review_level"`
	Plan        *rig.Plan     `json:"plan"`
	Debate      []rig.Review  `json:"debate"`
	Survey      rig.Survey    `json:"diff"`
	Proof       string        `json:"proof"`
	Disputes    []rig.Dispute `json:"disputes"`
	// Defects and Opinions are what the last reviews leave open, merged.
	Defects    []rig.Finding `json:"defects"`
	Opinions   []rig.Finding `json:"opinions"`
	Parts      []rig.Summary `json:"parts"`
	Conclusion string        `json:"conclusion"`
	FollowUp   rig.TaskID    `json:"follow_up"`
	// EndsInReport says that its reviews are readings of what is there, and nothing is to land.
	EndsInReport bool        `json:"ends_in_report"`
	URL          string      `json:"url"`
	Tokens       []rig.Usage `json:"tokens"`
	Seconds      float64     `json:"seconds"` // from its sending to its last change
}

// Manual lists what only a person can check before the task lands.
func (t TaskInfo) Manual() []string { return cmp.Or(t.Contract, &rig.StepRef{}).Manual }

// Landing says how a request to land the task has ended. It is an error unless the task landed.
func (t TaskInfo) Landing() (string, error) {
	switch {
	case t.URL != "":
		return fmt.Sprintf("%s is in a pull request: %s", t.ID, t.URL), nil
	case t.State == rig.Done:
		return fmt.Sprintf("%s is done.", t.ID), nil
	case t.State == rig.Landed && t.Forced:
		return fmt.Sprintf("%s landed on %s as %s, on record as your override.", t.ID, t.Branch, rig.Short(t.Landed)), nil
	case t.State == rig.Landed && t.Unchecked:
		return fmt.Sprintf("%s landed on %s as %s, unchecked.", t.ID, t.Branch, rig.Short(t.Landed)), nil
	case t.State == rig.Landed:
		return fmt.Sprintf("%s landed on %s as %s.", t.ID, t.Branch, rig.Short(t.Landed)), nil
	case t.Reason != "":
		return "", fmt.Errorf("%s has not landed. %s", t.ID, t.Reason)
	case len(t.Children)+len(t.After) > 0:
		return "", fmt.Errorf("%s has not landed, or not all of it: it, a part, or a task before it has to be seen to. See `rig queue list` and `rig inbox`.", t.ID)
	}
	return "", fmt.Errorf("%s has not landed: on the new tip of %s it needs an owner and another review. See `rig log %[1]s`, and `rig wait %[1]s`.", t.ID, t.Branch)
}

// Waited is a task that has come to rest. Stuck says that it fell short, and needs the user.
type Waited struct {
	TaskInfo
	Stuck bool `json:"stuck"`
}

// Patch is a task's change against its base.
type Patch struct {
	Candidate   string `json:"candidate"`   // empty for work that has not been submitted
	Since       string `json:"since"`       // the earlier candidate, if the diff is against that
	Unsubmitted bool   `json:"unsubmitted"` // it holds edits that are in no candidate
	Diff        []byte `json:"diff"`
}

// Captured is `rig capture`.
type Captured struct {
	Seat string `json:"seat"`
	Text string `json:"text"`
}

// Screen is what a seat's pane shows. Colours may run on from one row into the next.
type Screen struct {
	Rows []string `json:"rows"`
	// FullScreen marks a program that keeps its own scrollback, so that tmux has none of it.
	FullScreen bool `json:"full_screen"`
}

// Session is a place in tmux.
type Session struct {
	Socket string `json:"socket"`
	Name   string `json:"name"`
	// Adopted marks a session of the user's, which a client of another size would resize.
	Adopted bool `json:"adopted,omitempty"`
}

// RigInfo is the rig as a whole.
type RigInfo struct {
	Name   string       `json:"name"`
	Branch string       `json:"branch"`
	Up     bool         `json:"up"`
	Land   rig.LandMode `json:"land"`
	Rounds int          `json:"rounds"`
	Checks []string     `json:"checks"`
}

// RecentTasks is how many finished tasks the event stream starts with.
const RecentTasks = 200

// Update is one step of the event stream. Rig, Seats and Inbox are whole; Tasks and Log hold
// what is new. The stream starts with the Backlog: the unfinished tasks and the recent past.
type Update struct {
	Backlog bool          `json:"backlog"`
	Rig     RigInfo       `json:"rig"`
	Seats   []SeatInfo    `json:"seats"`
	Inbox   []rig.Item    `json:"inbox"`
	Tasks   []rig.Summary `json:"tasks"`
	Log     []rig.Entry   `json:"log"`
}

// Stopped is `rig down`. The daemon's own processes end just after it is sent.
type Stopped struct {
	Notes     []string  `json:"notes"`
	Processes []proc.ID `json:"processes"`
}

// Added is a queued task.
type Added struct {
	ID    rig.TaskID `json:"id"`
	Up    bool       `json:"up"` // false if it waits for `rig up`
	Yours bool       `json:"-"`  // the owner that added it is to write it
	// Reads says that the task is about the sender's uncommitted changes.
	Reads bool `json:"uncommitted,omitempty"`
}

// Told is how far a message has come.
type Told struct {
	ID     int64        `json:"id"`
	Seat   string       `json:"seat"`
	State  rig.Delivery `json:"state"` // delivered, typed or queued
	Reason string       `json:"reason"`
}

func (t Told) String() string {
	switch t.State {
	case rig.MailDelivered:
		return "delivered to " + t.Seat
	case rig.MailTyped:
		return "typed into " + t.Seat
	default:
		return fmt.Sprintf("queued for %s: %s", t.Seat, t.Reason)
	}
}

// Answered is an inbox item that has its answer: a task goes on, or a seat gets a message.
type Answered struct {
	Item    string     `json:"item"`
	Task    rig.TaskID `json:"task"`
	Seat    string     `json:"seat"`
	Outcome string     `json:"outcome,omitempty"`
}

func (a Answered) String() string {
	if a.Outcome != "" {
		return a.Outcome
	}
	if a.Task != 0 {
		return a.Task.String() + " goes on."
	}
	return "The answer is on its way to " + a.Seat + "."
}

// Exec is the program that a pane is to become.
type Exec struct {
	Path string   `json:"path"`
	Argv []string `json:"argv"`
	Env  proc.Env `json:"env"`
	Dir  string   `json:"dir"`
}

// CallResult is a tool's answer, in words, as JSON, or both: a model gets the words, a script the JSON.
type CallResult struct {
	Text string          `json:"text,omitempty"`
	Data json.RawMessage `json:"data,omitempty"`
}
