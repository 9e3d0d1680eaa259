// Package seats is a seat's life: it starts a harness in tmux, watches it, brings
// it its mail, and restarts it for new work. It knows nothing of tasks.
package seats

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"rig/adapters"
	"rig/proc"
	"rig/rig"
	"rig/tmux"
)

// recordPart is the name under which a seat's record is stored.
const recordPart = "run"

// Store is what a seat needs to have kept.
type Store interface {
	SaveSeat(name, part string, record any) error
	SaveSeatWithUsage(u rig.Usage, part string, record any) error
	LoadSeat(name, part string, into any) error
	NextMessage(seat string, userOnly bool) (rig.Message, bool, error)
	Dispatch(m rig.Message, room int) ([]string, error)
	Advance(seat string, id int64, to rig.Delivery) (bool, error)
	Unsent(seat string) (int, error)
	OpenBrief(seat string) (string, error)
	Append(entries ...rig.Entry) error
}

// Config is what the seat's next launch is made from.
type Config struct {
	Adapter adapters.Adapter
	Launch  adapters.Launch // without Probe and Memo
	Server  tmux.Server
	Session string
	Mark    string // the prefix of its processes' marks
	// Print changes whenever a running harness would have to be restarted.
	Print string
	// Fallback says that Launch has the seat's fallback in place of its own harness.
	Fallback bool
	Borrowed *Borrowed
}

// Borrowed is a pane of the user's in which the seat lives. It is kept out of the record, which lists what rig may end.
type Borrowed struct {
	Pane    tmux.Pane
	Process proc.ID
}

// record is what outlives the daemon. Its JSON is a stored format.
type record struct {
	Mark    string        `json:"mark"`
	Pane    tmux.Pane     `json:"pane"`
	Roots   []proc.ID     `json:"roots"`           // the pane's process and its helpers
	Tools   []proc.ID     `json:"tools,omitempty"` // the harness's own runs of `rig seat mcp`
	Memo    adapters.Memo `json:"memo"`
	Print   string        `json:"print"`
	Harness rig.Harness   `json:"harness"`
	Role    rig.Role      `json:"role"`
	Dir     string        `json:"dir,omitempty"` // in which the conversation was begun
	// Topic is what the conversation is about, Base the commit that it was begun on.
	Topic    string        `json:"topic"`
	Base     string        `json:"base"`
	Used     bool          `json:"used"` // it has had a turn
	Ending   Ending        `json:"ending"`
	Failure  string        `json:"failure"`           // why it is not running, if that is not rig's doing
	Crashes  int           `json:"crashes,omitempty"` // in a row
	Resumed  bool          `json:"resumed,omitempty"` // this launch took up the conversation of the last
	Account  rig.Account   `json:"account,omitzero"`
	Limit    Limit         `json:"limit,omitzero"` // that ended the last turn
	Backoff  time.Duration `json:"backoff,omitempty"`
	Fallback bool          `json:"fallback,omitempty"`
	// Due says that this launch is to be replaced, and Fresh that its conversation is too.
	Due   bool `json:"due,omitempty"`
	Fresh bool `json:"fresh,omitempty"`
	// Parked is a conversation about no task, which the seat's own harness goes back to after a fallback.
	Parked adapters.Memo `json:"parked,omitzero"`
}

// Ending is how the seat's last turn ended.
type Ending string

// The endings. The zero value is a turn that ended by itself, or none.
const (
	Interrupted Ending = "interrupted"
	Cut         Ending = "cut" // by a restart, a usage limit or a lapsed login
)

// Status is a seat at one moment.
type Status struct {
	State  rig.SeatState
	Since  time.Time
	Detail string
	Ending Ending
	Error  string // of the last turn
	// Waiting is why its mail or its next task waits; Stuck, that only a person can change that.
	Waiting string
	Stuck   bool
	// Taking is the message last handed to it while it was idle, whose receipt is due at once.
	Taking int64
	Deaf   bool // its harness confirms no message
	Failed bool // it has exited by itself, or could not start
	Pane   tmux.Pane
	// Launching tells a seat that is on its way up from one that shows as starting because it has lost its tools.
	Launching bool
	// Prompt is what it has put to the user, and Prompted when that or its state last changed.
	Prompt   adapters.Prompt
	Prompted time.Time
	Seen     time.Time // its last sign of life
	Limit    Limit
	Unasked  bool // its harness has started the turn by itself
	Account  rig.Account
	// Harness is the one that was last launched; Used says that its conversation has had a turn.
	Harness       rig.Harness
	Used, Resumed bool
}

// Seat is one member of the team.
type Seat struct {
	name     string
	store    Store
	launcher *Launcher
	changed  func()
	// turn is held by whoever starts or stops the harness.
	turn chan struct{}
	seen atomic.Int64

	mu     sync.Mutex
	config Config
	record record
	run    *run // nil between launches
	status Status
	// phase is what the adapter last reported, or the launch's own progress; hold overrides it.
	phase, hold condition
	tool        string
	prompt      adapters.Prompt
	prepare     Prepare
	starts      int           // counts those asked for, of which only the last is wanted
	generation  int           // counts the runs that have been retired
	spent       rig.Usage     // counted by the record's memo, and not stored yet
	closed      bool          // to mail, during a handover
	typing      bool          // a handover waits for a person
	signal      chan struct{} // closed at each change
}

type condition struct {
	state  rig.SeatState
	detail string
}

// New loads a seat that is not running yet. changed must not block, nor call the seat.
func New(config Config, store Store, launcher *Launcher, changed func()) (*Seat, error) {
	s := &Seat{
		name: config.Launch.Seat.Name, store: store, launcher: launcher, changed: changed, config: config,
		turn: make(chan struct{}, 1), signal: make(chan struct{}),
	}
	err := store.LoadSeat(s.name, recordPart, &s.record)
	s.record.Pane.Server = config.Server
	s.phase = condition{rig.SeatExited, s.record.Failure}
	s.publish()
	return s, err
}

// Status is the seat now.
func (s *Seat) Status() Status {
	s.mu.Lock()
	defer s.mu.Unlock()
	status := s.status
	status.Seen = time.Unix(0, max(s.seen.Load(), status.Since.UnixNano()))
	if s.typing {
		status.Waiting, status.Stuck = "its next task needs a fresh conversation, but someone has a draft or copy mode open in it", true
	}
	return status
}

// Touch notes a sign of life.
func (s *Seat) Touch() {
	const news = int64(time.Second) // a stream of them is not passed on one by one
	if now := time.Now().UnixNano(); now-s.seen.Swap(now) > news {
		s.changed()
	}
}

// Configure sets what later launches are made from, and reports whether the running one is out of date.
func (s *Seat) Configure(config Config) (stale bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.config = config
	return s.record.Print != config.Print
}

// Stale reports whether the running launch was made from other settings.
func (s *Seat) Stale(settings string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.record.Print != settings
}

// update changes the seat under its lock, and tells everyone who waits.
func (s *Seat) update(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
	s.publish()
}

func (s *Seat) publish() {
	now := s.phase
	if s.run != nil {
		now = cmp.Or(s.hold, s.run.lack, now)
	}
	if want, got := s.config.Launch.Seat.Billing, s.record.Account; now.state == rig.SeatIdle && !s.recast() && want != "" && got.Billing != "" && got.Billing != want {
		now = condition{rig.SeatAuthRequired, fmt.Sprintf(
			"%s is set to `billing: %s`, but the login of %s is %s, so it takes no work. Change one of them, then run `rig up`.", s.name, want, s.record.Harness, got)}
	}
	if s.status.State != now.state || s.status.Prompt != s.prompt {
		s.status.Prompt, s.status.Prompted = s.prompt, time.Now()
	}
	if now.state == rig.SeatWorking && now.detail == "" {
		now.detail = s.tool
	}
	if s.status.State != now.state {
		s.status.Since = time.Now()
	}
	s.status.State, s.status.Detail, s.status.Pane = now.state, now.detail, s.record.Pane
	if s.config.Borrowed != nil && s.run != nil { // once it has ended, its id may be another pane's
		s.status.Pane = s.config.Borrowed.Pane
	}
	s.status.Ending, s.status.Failed = s.record.Ending, s.record.Failure != "" && now.state == rig.SeatExited
	s.status.Launching = s.phase.state == rig.SeatStarting
	s.status.Limit, s.status.Account = s.record.Limit, s.record.Account
	s.status.Harness, s.status.Used, s.status.Resumed = s.record.Harness, s.record.Used, s.record.Resumed
	close(s.signal)
	s.signal = make(chan struct{})
	s.changed()
}

// save stores the record. The harness goes on if that fails: at worst a later daemon restarts it.
func (s *Seat) save() {
	var err error
	if s.spent.Seat = s.name; s.spent.Spending() != (rig.Spending{}) {
		err = s.store.SaveSeatWithUsage(s.spent, recordPart, s.record)
	} else {
		err = s.store.SaveSeat(s.name, recordPart, s.record)
	}
	if err != nil {
		slog.Error("saving a seat", "seat", s.name, "error", err)
		return
	}
	s.spent = rig.Usage{}
}

// log adds a line to the rig's log.
func (s *Seat) log(kind, text string) {
	if err := s.store.Append(rig.Entry{Time: time.Now(), Kind: kind, Seat: s.name, Text: text}); err != nil {
		slog.Error("writing the log", "error", err)
	}
	s.changed()
}

// watch returns the status, and a channel that is closed at the next change.
func (s *Seat) watch() (Status, *run, <-chan struct{}) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.status, s.run, s.signal
}

// Wake tells the seat that its mailbox has changed.
func (s *Seat) Wake() { s.update(func() {}) }

// current returns the run under way, if mark is that launch's or is unknown.
func (s *Seat) current(mark string) *run {
	if _, r, _ := s.watch(); r != nil && (mark == "" || proc.Under(mark, r.mark)) {
		return r
	}
	return nil
}

// Session returns the current run's side of a contract.
func Session[T any](s *Seat, mark string) (session T, err error) {
	r := s.current(mark)
	if r == nil {
		return session, fmt.Errorf("This run of the seat %s is over.", s.name)
	}
	session, ok := r.session.(T)
	if !ok {
		return session, fmt.Errorf("That is not for a %s seat such as %s.", r.contract.Harness, s.name)
	}
	return session, nil
}

// Interrupt ends the seat's turn, where its harness has a way to.
func (s *Seat) Interrupt(ctx context.Context) error {
	if _, r, _ := s.watch(); r != nil {
		if conversation, ok := r.session.(adapters.Conversation); ok {
			return conversation.Interrupt(ctx)
		}
	}
	return nil
}
