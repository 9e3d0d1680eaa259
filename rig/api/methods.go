package api

import (
	"encoding/json"

	"rig/proc"
	"rig/rig"
)

// The methods that look.
var (
	Ps    = Method[None, []SeatInfo]{"ps", Look, true}
	Tasks = Listing{Method[TasksParams, []rig.Summary]{"tasks", Look, true}, Method[None, []rig.Summary]{"every_task", Look, true}}
	Show  = Method[rig.TaskID, TaskInfo]{"show", Look, true}
	Diff  = Method[rig.TaskID, Patch]{"diff", Look, true}
	// Edits is Diff, with what an owner has changed since the candidate.
	Edits   = Method[rig.TaskID, Patch]{"edits", Look, true}
	Allowed = Method[None, []string]{"allowed", Look, true}
	// Interdiff is what the last round changed.
	Interdiff = Method[rig.TaskID, Patch]{"interdiff", Look, true}
	// Scrollback is a seat's screen with the lines that have left it.
	Scrollback = Method[string, Screen]{"scrollback", Look, true}
	Inbox      = Method[None, []rig.Item]{"inbox", Look, true}
	Log        = Method[LogParams, []rig.Entry]{"log", Look, true}
	Wait       = Method[rig.TaskID, Waited]{"wait", Look, true}
	// Outcome is Wait, which also ends when a seat that the task needs is waiting for the user.
	Outcome = Method[rig.TaskID, Waited]{"outcome", Look, true}
	Stats   = Method[None, []rig.Pairing]{"stats", Look, true}
	Capture = Method[CaptureParams, Captured]{"capture", Look, true}
	Locate  = Method[string, Session]{"locate", Look, true} // a seat's session
	// Watch is the event stream: the whole state first, then what changes.
	Watch = Method[None, Update]{"watch", Look, true}
	// Output streams a seat's screen.
	Output = Method[OutputParams, Screen]{"output", Look, true}
)

// The methods that change something.
var (
	Up        = Method[UpParams, []SeatInfo]{"up", Decide, true}
	Down      = Method[None, Stopped]{"down", Decide, true}
	Dashboard = Method[None, Session]{"dashboard", Decide, true}
	Land      = Method[LandParams, TaskInfo]{"land", Decide, true} // streams the task until there is an outcome
	Revise    = Method[TextParams, rig.Summary]{"revise", Decide, false}
	Answer    = Method[AnswerParams, Answered]{"answer", Decide, false}
	Allow     = Method[AllowParams, []string]{"allow", Decide, false}
	Retry     = Method[rig.TaskID, rig.Summary]{"retry", Decide, false}
	Cancel    = Method[rig.TaskID, rig.Summary]{"cancel", Decide, true}
	Move      = Method[MoveParams, []rig.Summary]{"move", Decide, false}
	Interrupt = Method[string, SeatInfo]{"interrupt", Decide, false}
	Restart   = Method[string, SeatInfo]{"restart", Decide, false}
	Page      = Method[PageParams, None]{"page", Decide, false}
	Add       = Method[AddParams, Added]{"add", Queue, true}
	Tell      = Method[TellParams, Told]{"tell", Queue, true}
)

// The methods of a seat's own programs.
var (
	Fetch       = Method[string, Exec]{"fetch", Launch, false} // by ticket
	Call        = Method[CallParams, CallResult]{"call", Seat, true}
	Next        = Method[None, rig.Message]{"next", Seat, true}
	Took        = Method[int64, None]{"took", Seat, true}
	Hook        = Method[HookParams, string]{"hook", Seat, false}
	WaitingHook = Method[HookParams, string]{"waiting_hook", Seat, true} // one that waits for the user
	ToolsListed = Method[None, None]{"tools_listed", Seat, true}
)

// UpParams is a rig as `rig up` has read and checked it.
type UpParams struct {
	Spec     rig.Spec            `json:"spec"`
	SeatEnv  map[string][]string `json:"seat_env"`
	File     string              `json:"file"`
	Checkout string              `json:"checkout"`
	GitDir   string              `json:"git_dir"`
	Env      proc.Env            `json:"env"`
	Notes    []string            `json:"notes"` // for the log
	Fresh    []string            `json:"fresh"` // the seats that are to start without their conversations
	Adopt    []Binding           `json:"adopt"`
	// Settle holds the answer until each seat is ready or says what it needs.
	Settle bool `json:"settle"`
}

// TasksParams selects tasks: the unfinished ones, and All the others or the Recent ones too.
type TasksParams struct {
	All    bool `json:"all"`
	Recent bool `json:"recent,omitempty"`
}

// LogParams selects the last Limit entries (all, if negative), of one Task or of all.
type LogParams struct {
	Task   rig.TaskID `json:"task"`
	Limit  int        `json:"limit"`
	Follow bool       `json:"follow"`
}

// CaptureParams asks for a seat's screen, with History lines of scrollback.
type CaptureParams struct {
	Seat    string `json:"seat"`
	History int    `json:"history"`
}

// OutputParams asks for a seat's screen. A size fits the pane to it, unless someone is attached.
type OutputParams struct {
	Seat   string `json:"seat"`
	Width  int    `json:"width"`
	Height int    `json:"height"`
}

// LandParams lands a task, and only if Candidate, where given, is its commit.
type LandParams struct {
	Task      rig.TaskID `json:"task"`
	Candidate string     `json:"candidate"`
	Force     bool       `json:"force"`
	Checked   bool       `json:"checked"` // the user vouches for the STEP's manual items
}

// MoveParams moves a waiting task in the queue.
type MoveParams struct {
	Task rig.TaskID    `json:"task"`
	To   rig.Direction `json:"to"`
}

// PageParams scrolls a program that keeps its own scrollback by a page.
type PageParams struct {
	Seat string `json:"seat"`
	Back bool   `json:"back"`
}

// TextParams is words about a task.
type TextParams struct {
	Task rig.TaskID `json:"task"`
	Text string     `json:"text"`
}

// AnswerParams answers an inbox item, named by its id or by its task's.
type AnswerParams struct {
	Item string `json:"item"`
	Text string `json:"text"`
}

// AllowParams lets seats run one exact command unasked, or no longer.
type AllowParams struct {
	Command string `json:"command"`
	Remove  bool   `json:"remove"`
}

// AddParams queues a task. Key is a fresh UUID, which makes the call safe to repeat.
type AddParams struct {
	Key string `json:"key"`
	NewTask
	Priority int    `json:"priority"`
	Role     string `json:"role"`
	NoDebate bool   `json:"no_debate"`
	NoAudit  bool   `json:"no_audit"`
	Step     string `json:"step"`     // the STEP that the task is, to which Text only adds
	Research string `json:"research"` // a folder, by its absolute path
	// For a task that ends in a report: the commits to read, or the user's uncommitted changes.
	Range       string `json:"range"`
	Uncommitted bool   `json:"uncommitted"`
}

// TellParams messages a seat. Key is as in AddParams.
type TellParams struct {
	Key  string `json:"key"`
	Seat string `json:"seat"`
	Text string `json:"text"`
}

// CallParams calls a seat tool. Key is as in AddParams.
type CallParams struct {
	Key  string          `json:"key"`
	Tool string          `json:"tool"`
	Args json.RawMessage `json:"args"`
}

// HookParams is one run of a harness's hook.
type HookParams struct {
	Key     string          `json:"key"`
	Payload json.RawMessage `json:"payload"`
	Env     proc.Env        `json:"env"`
}
