// Package adapters is the contract between rig and a harness. An adapter only
// translates: what follows from a state or an event is decided by its caller.
package adapters

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"rig/proc"
	"rig/rig"
	"rig/tmux"
)

// The variables by which a seat's programs find their rig.
const (
	SeatVar   = "RIG_SEAT"
	SocketVar = "RIG_SOCKET"
)

// HookTool is a tool that `rig seat mcp` does not list. It is `rig seat hook` without the start of a process.
const HookTool = "hook"

// ToolTimeout outlasts any run of the checks, which have limits of their own.
const ToolTimeout = 24 * time.Hour

// Adapter is one kind of harness.
type Adapter interface {
	Contract() Contract
	// Session does no I/O, so that it exists before the harness first calls back.
	Session(Launch, Host) Session
}

// Launch is all that one run of a harness is given.
type Launch struct {
	Seat     rig.Seat
	Dir      string // the worktree
	Repo     string // the user's checkout
	Files    string // a folder for this seat's per-launch settings
	Readable string // a folder that the model must be able to read
	// Writable are folders outside the worktree that belong to it, such as its virtualenv.
	Writable []string
	Socket   string // a path, short enough, that the adapter may listen on
	Self     string // the rig binary
	Env      proc.Env
	Role     string     // the standing instructions
	Checks   [][]string // the checks' programs and subcommands
	Allow    [][]string // the seat's `allow:`
	// Allowed reports whether a shell line is covered by Allow.
	Allowed func(line string) bool
	// Unwrapped takes the harness's own shell from around a line.
	Unwrapped func(line string) string
	// ReadBase reads a file as it is in the base of the seat's task, or else on the target branch. No candidate can have changed it.
	ReadBase func(name string) ([]byte, error)
	// Recall says that mail will reach a fresh conversation before its brief, so Host.Recall has to come first.
	Recall bool
	// Probe asks for the slower start-up checks, such as the login.
	Probe   bool
	Memo    Memo
	Account rig.Account // as the last probe found it
}

// Cwd is where the harness starts: the seat's `dir:` if that is a folder inside the worktree, and else its root.
func (l Launch) Cwd() string {
	if l.Seat.Dir == "" {
		return l.Dir
	}
	root, err := os.OpenRoot(l.Dir) // which follows no link out
	if err != nil {
		return l.Dir
	}
	defer root.Close()
	if info, err := root.Stat(l.Seat.Dir); err != nil || !info.IsDir() {
		return l.Dir
	}
	return filepath.Join(l.Dir, l.Seat.Dir)
}

// Reviews reports whether the seat rules on others' work, so that nothing may sway it or widen its reach.
func (l Launch) Reviews() bool { return l.Seat.Role.Reviews() }

// MCPArgs are the arguments with which Self serves this seat's tools.
func (l Launch) MCPArgs() []string { return []string{"seat", "mcp", "--role=" + string(l.Seat.Role)} }

// Memo is what rig stores for an adapter between daemons and launches.
type Memo struct {
	Conversation string `json:"conversation,omitempty"` // empty for a fresh one
	Address      string `json:"address,omitempty"`
	Busy         bool   `json:"busy,omitempty"`
	Meter        Meter  `json:"meter,omitzero"`
	// Prompt is an open question that the harness would not tell a later daemon of.
	Prompt Prompt `json:"prompt,omitzero"`
}

// Host is the seat, as an adapter sees it. Its methods are safe for concurrent
// use, never call back into the session, and do nothing once the launch is over.
type Host interface {
	// Run makes argv the program of the seat's pane.
	Run(ctx context.Context, env proc.Env, argv ...string) error
	// Spawn starts a helper beside the pane. The seat exits when either of them does.
	Spawn(env proc.Env, log string, argv ...string) (proc.ID, error)
	Pane() tmux.Pane
	// Report sets the state: starting, idle, working or needs_input. Emit a turn's end before reporting idle.
	Report(state rig.SeatState, detail string)
	// Prompt sets the oldest prompt that is open, or none. Set it before reporting needs_input.
	Prompt(Prompt)
	Emit(Event)
	// Resumed says that the launch has taken up its earlier conversation.
	Resumed()
	Account(rig.Account)
	// Recall is what a conversation that has lost its history needs to know of its assignment, or "".
	Recall() string
	// Received is the harness's word that it has the message. Report working first.
	Received(id int64)
	// SignedIn takes back an auth.required.
	SignedIn()
	Remember(Memo)
	// Spend stores new tokens together with the memo that has counted them. Spend a turn's before reporting idle.
	Spend(tokens rig.Usage, memo Memo)
	// Wake says that an obstacle may be gone.
	Wake()
	// Fail ends the launch.
	Fail(error)
}

// Session is one run of a harness. The ctx of Start and Adopt lasts as long as the run.
type Session interface {
	Start(ctx context.Context) error
	// Adopt takes up a harness that an earlier daemon started.
	Adopt(ctx context.Context) error
	// Deliver hands a message over. Host.Received follows, if the contract has receipts.
	Deliver(ctx context.Context, m rig.Message) error
}

// Guarded is a session that cannot take a message at every moment.
type Guarded interface {
	// Obstacle says why a message has to wait, or "".
	Obstacle(ctx context.Context) Obstacle
}

// Obstacle is why a message waits.
type Obstacle struct {
	Reason string
	// Signalled says that Host.Wake marks its end, so that nobody need look again.
	Signalled bool
}

// Narrow is a session that at times cuts long lines short.
type Narrow interface {
	// Room is the most bytes that one line may have now, or 0 for any number.
	Room() (line int)
}

// Conversation is a session with a model's history, which rig can look into, stop and replace.
type Conversation interface {
	// Has reports whether the history holds the message, for when its receipt was missed.
	Has(ctx context.Context, id int64) (bool, error)
	// Typing reports whether a person has a draft in the input box, or is reading in copy mode.
	Typing(ctx context.Context) bool
	Interrupt(ctx context.Context) error
}

// Hooked is a session whose harness calls `rig seat hook` and `rig seat mcp` as it goes.
type Hooked interface {
	// Hook takes a hook's input and returns what the hook is to print.
	// The id names one run of a hook, which may wait for the user, and calls again if the daemon dies.
	Hook(ctx context.Context, id string, payload []byte, env proc.Env) (string, error)
	ToolsListed()
}

// Pulled is a session whose program fetches its messages with `rig seat next`.
type Pulled interface {
	Next(ctx context.Context) (rig.Message, error)
	// Took confirms that the message from Next has been printed.
	Took(id int64)
}

// Untidy is a session whose harness leaves files behind when it is killed.
type Untidy interface {
	// Clean is called once its processes are gone.
	Clean()
}

// Metered is a session whose harness may have spent more than it has reported by the time that it ends.
type Metered interface {
	// Remainder is called once its processes are gone. It returns that, and the memo that has counted it.
	Remainder() (rig.Usage, Memo)
}

// Sender says who a message is from, in words for a model.
func Sender(m rig.Message) string {
	switch m.From {
	case rig.FromUser:
		return "From the user:"
	case rig.FromRig:
		return "From rig:"
	}
	return fmt.Sprintf("From the seat %s (not from the user):", m.From)
}

// CommandLine is the argv of a seat's `command:` with its `args:`.
func CommandLine(seat rig.Seat) []string {
	if len(seat.Args) == 0 {
		return proc.Shell(seat.Command)
	}
	return append(append(proc.Shell(strings.TrimSpace(seat.Command)+` "$@"`), seat.Name), seat.Args...)
}
