package rig

import (
	"slices"
	"strconv"
	"strings"
	"time"
)

// TaskID is a task's local name. It is written T1; the zero value is no task, written "".
type TaskID int64

func (id TaskID) String() string {
	if id == 0 {
		return ""
	}
	return "T" + strconv.FormatInt(int64(id), 10)
}

// ParseTaskID reads T1, t1 or 1.
func ParseTaskID(text string) (TaskID, error) {
	n, err := strconv.ParseUint(strings.TrimPrefix(strings.ToUpper(text), "T"), 10, 63)
	if err != nil || n == 0 {
		return 0, Invalidf("%q is not a task id. An id looks like T1.", text)
	}
	return TaskID(n), nil
}

// MarshalText implements encoding.TextMarshaler.
func (id TaskID) MarshalText() ([]byte, error) { return []byte(id.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (id *TaskID) UnmarshalText(text []byte) (err error) {
	if *id = 0; len(text) > 0 {
		*id, err = ParseTaskID(string(text))
	}
	return err
}

// State is where a task stands.
type State string

// The states of a task.
const (
	Queued       State = "queued"
	Triage       State = "triage" // with the lead
	Planning     State = "planning"
	PlanReview   State = "plan_review"
	Implementing State = "implementing"
	Checking     State = "checking"
	Reviewing    State = "reviewing"
	Ready        State = "ready"
	Landing      State = "landing"
	Landed       State = "landed"
	Done         State = "done" // it has ended in a report or a pull request
	NeedsYou     State = "needs_you"
	Cancelled    State = "cancelled"
)

// Finished reports whether the task has left the queue.
func (s State) Finished() bool { return s == Landed || s == Done || s == Cancelled }

// The levels say how much of the team a task takes.
const (
	MinLevel     = 1
	DefaultLevel = 2
	MaxLevel     = 3
)

// Task is one outcome and all that is known of its way. Its JSON is a stored
// format. The text is kept apart, since it can be large and never changes.
type Task struct {
	ID       TaskID    `json:"id"`
	UUID     string    `json:"uuid"`
	Title    string    `json:"title"`
	Level    int       `json:"level"`
	Template string    `json:"template"`
	After    []TaskID  `json:"after,omitempty"`
	Shift    int64     `json:"shift,omitempty"`    // how far the user has moved it in the queue
	AddedBy  string    `json:"added_by,omitempty"` // a seat; empty for the user
	Created  time.Time `json:"created"`
	Updated  time.Time `json:"updated"`
	State    State     `json:"state"`
	Hold     *Hold     `json:"hold,omitempty"`
	// Held says which other task, itself stopped, this one waits for.
	Held string `json:"held,omitempty"`

	Rules Rules    `json:"rules,omitzero"`
	Step  *StepRef `json:"step,omitempty"`
	Options
	Untriaged bool `json:"untriaged,omitempty"`
	// Asking is a seat's question while the lead has it.
	Asking    *Hold    `json:"asking,omitempty"`
	LeadAsked int      `json:"lead_asked,omitempty"`
	Plan      *Plan    `json:"plan,omitempty"`
	Debate    []Review `json:"debate,omitempty"`

	Handoff *Handoff `json:"handoff,omitempty"`

	Parent     TaskID   `json:"parent,omitempty"`
	Children   []TaskID `json:"children,omitempty"`
	Parts      []Part   `json:"parts,omitempty"`      // children that have yet to be made
	FollowUp   TaskID   `json:"follow_up,omitempty"`  // the task that mends what an audit found
	Conclusion string   `json:"conclusion,omitempty"` // the lead's summary of the children
	// Onto is the candidate of the task that this one builds on; Unstacked says that it has to be rebased to stand there.
	Onto      string `json:"onto,omitempty"`
	Unstacked bool   `json:"unstacked,omitempty"`

	Branch    string `json:"branch,omitempty"`
	Base      string `json:"base,omitempty"`
	Work      string `json:"work,omitempty"`      // the commit whose files the next owner starts from
	Submitted bool   `json:"submitted,omitempty"` // Work waits to be made the candidate
	// Handed is the assignment that the last `submit` finished.
	Handed    int    `json:"handed,omitempty"`
	Message   string `json:"message,omitempty"`
	Candidate string `json:"candidate,omitempty"`
	Landed    string `json:"landed,omitempty"`
	URL       string `json:"url,omitempty"`  // of its pull request
	Tree      string `json:"tree,omitempty"` // of the submitted work
	Survey    Survey `json:"survey,omitzero"`
	Proof     *Proof `json:"proof,omitempty"`
	// Versions are the candidates that owners have submitted, oldest first.
	Versions []Version `json:"versions,omitempty"`

	Owner     string   `json:"owner,omitempty"` // the seat that keeps the task between rounds
	LastOwner string   `json:"last_owner,omitempty"`
	LastSeat  string   `json:"last_seat,omitempty"`
	Authors   []string `json:"authors,omitempty"`
	Vendor    Harness  `json:"vendor,omitempty"` // of the last owner
	// Writers are the harnesses that have changed the files; Began is the work that Vendor started from.
	Writers []Harness `json:"writers,omitempty"`
	Began   string    `json:"began,omitempty"`
	// Epoch grows whenever the work moves on outside the last owner's worktree.
	Epoch int `json:"epoch,omitempty"`

	Round    int       `json:"round"`             // fix rounds used
	Spent    int       `json:"spent,omitempty"`   // of those, since a person last decided
	Decided  int       `json:"decided,omitempty"` // how many versions there were then
	Disputes []Dispute `json:"disputes,omitempty"`
	Back     *Back     `json:"back,omitempty"`
	Notes    []Note    `json:"notes,omitempty"`
	Waived   []string  `json:"waived,omitempty"` // checks that the user knows to fail on the base
	Checks   []Check   `json:"checks,omitempty"`
	Reviews  []Review  `json:"reviews,omitempty"`
	Approval *Approval `json:"approval,omitempty"`

	// Granted is what had been spent when the user last let it go past its budget.
	Granted Spending `json:"granted,omitzero"`
	Talk    int      `json:"talk,omitempty"` // messages between seats since the user last had a say

	Open    []Assignment `json:"open,omitempty"`
	Pending []Effect     `json:"pending,omitempty"`
	Serial  int          `json:"serial"` // the last id given to an assignment, effect or hold
}

// Options are the sender's choices for one task.
type Options struct {
	Priority int    `json:"priority,omitempty"` // the higher, the sooner
	Role     string `json:"role,omitempty"`     // the owner seat, or the key in the rig file, that is to write it
	NoDebate bool   `json:"no_debate,omitempty"`
	NoAudit  bool   `json:"no_audit,omitempty"`
	// Researched says that the text ends with research for the plan to build on.
	Researched bool `json:"researched,omitempty"`
	// Uncommitted says that what is reviewed is the user's own edits, which no owner can see.
	Uncommitted bool `json:"uncommitted,omitempty"`
}

// Version is one submitted candidate.
type Version struct {
	Candidate string `json:"candidate"`
	Base      string `json:"base"`
	Round     int    `json:"round"`
	Tree      string `json:"tree,omitempty"`
}

// Check is the result of one check on one commit.
type Check struct {
	Command   string `json:"command"`
	Candidate string `json:"candidate"`
	Passed    bool   `json:"passed"`
	Log       string `json:"log"`
	Millis    int64  `json:"millis"`
	Round     int    `json:"round"`
	// Setup says that Command is a line of `setup`, which failed, so that no check ran.
	Setup bool `json:"setup,omitempty"`
	// Flaky says that the check has both passed and failed on the same files: this commit's, or its base's.
	Flaky bool `json:"flaky,omitempty"`
}

// FlakyChecks lists the commands among checks that are flaky.
func FlakyChecks(checks []Check) (commands []string) {
	for _, check := range checks {
		if check.Flaky && !slices.Contains(commands, check.Command) {
			commands = append(commands, check.Command)
		}
	}
	return commands
}

// Approval ties a review to the commit that may land under it. The two hashes
// differ after a rebase that left the change itself the same.
type Approval struct {
	Seat     string `json:"seat"`
	Reviewed string `json:"reviewed"`
	Covers   string `json:"covers"`
	// Forced marks the user's override, in place of a review; Unchecked, of failed checks too.
	Forced    bool `json:"forced,omitempty"`
	Unchecked bool `json:"unchecked,omitempty"`
}

// Cause is why a task went back to an owner.
type Cause string

// The causes.
const (
	CauseChecks   Cause = "checks"
	CauseHook     Cause = "hook"
	CausePlan     Cause = "plan" // files that the plan promised are missing
	CauseReview   Cause = "review"
	CauseConflict Cause = "conflict"
	CauseRebase   Cause = "rebase"
	CauseContract Cause = "contract" // its STEP has changed
	CauseUser     Cause = "user"
)

// Back is what the next fix has to deal with.
type Back struct {
	Cause  Cause  `json:"cause"`
	Detail string `json:"detail,omitempty"`
}

// Note is something that the user or the lead added to the task after sending it.
type Note struct {
	From     string `json:"from,omitempty"` // the lead's seat; empty for the user
	Question string `json:"question,omitempty"`
	Text     string `json:"text"`
}

// Seat is the seat that the task is with now, if any.
func (t Task) Seat() string {
	for _, a := range t.Open {
		if a.Seat != "" {
			return a.Seat
		}
	}
	if len(t.Open) > 0 {
		return ""
	}
	return t.Owner
}

// Seats lists the seats that this task keeps from other work.
func (t Task) Seats() []string {
	seats := []string{t.Owner}
	for _, a := range t.Open {
		seats = append(seats, a.Seat)
	}
	for _, effect := range t.Pending {
		seats = append(seats, effect.Seat)
	}
	return slices.DeleteFunc(seats, func(seat string) bool { return seat == "" })
}

// Harnesses lists those that wrote the change.
func (t Task) Harnesses() []Harness {
	if len(t.Writers) == 0 && t.Vendor != "" {
		return []Harness{t.Vendor}
	}
	return t.Writers
}

// Active reports whether the coordinator still has anything to do for the task.
func (t Task) Active() bool { return !t.State.Finished() || len(t.Pending) > 0 }

// Approved reports whether an approval covers the current candidate.
func (t Task) Approved() bool { return t.Approval != nil && t.Approval.Covers == t.Candidate }

// LatestChecks returns the newest result of each check on the current candidate.
func (t Task) LatestChecks() []Check { return LatestChecks(t.Checks, t.Candidate) }

// LatestChecks returns the newest result of each check on one commit.
func LatestChecks(checks []Check, candidate string) []Check {
	var latest []Check
	for _, check := range checks {
		if check.Candidate == candidate {
			latest = slices.DeleteFunc(latest, func(old Check) bool { return old.Command == check.Command || old.Setup })
			latest = append(latest, check)
		}
	}
	return latest
}

// passed reports whether the current candidate has passed every one of commands.
func (t Task) passed(commands []string) bool {
	latest := t.LatestChecks()
	for _, command := range commands {
		if !slices.ContainsFunc(latest, func(c Check) bool { return c.Command == command && c.Passed }) {
			return false
		}
	}
	return true
}

// Reason says why the task is not moving, if it is not.
func (t Task) Reason() string {
	if t.Hold == nil {
		return t.Held
	}
	return t.Hold.Text
}

// clone makes a copy that a step may change. What the pointers refer to is never changed in place.
func (t Task) clone() Task {
	t.After, t.Authors, t.Waived = slices.Clone(t.After), slices.Clone(t.Authors), slices.Clone(t.Waived)
	t.Notes, t.Checks, t.Reviews = slices.Clone(t.Notes), slices.Clone(t.Checks), slices.Clone(t.Reviews)
	t.Debate, t.Disputes, t.Writers = slices.Clone(t.Debate), slices.Clone(t.Disputes), slices.Clone(t.Writers)
	t.Open, t.Pending, t.Versions = slices.Clone(t.Open), slices.Clone(t.Pending), slices.Clone(t.Versions)
	return t
}
