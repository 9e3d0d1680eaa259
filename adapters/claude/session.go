package claude

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"sync"
	"time"

	"github.com/google/uuid"
	"golang.org/x/time/rate"

	"rig/adapters"
	"rig/rig"
)

const (
	// The inbox silently drops what exceeds a burst of 30, refilled once in 2 s.
	inboxBurst, inboxPace = 28, 2100 * time.Millisecond
	inboxTimeout          = 5 * time.Second
	// inputPrompt starts the input box.
	inputPrompt = "❯"
)

// Session implements adapters.Adapter.
func (a Adapter) Session(launch adapters.Launch, host adapters.Host) adapters.Session {
	return &session{
		launch: launch, host: host, contract: a.Contract(), memo: launch.Memo,
		pace: rate.NewLimiter(rate.Every(inboxPace), inboxBurst), inboxKnown: make(chan struct{}), tried: make(chan struct{}, 1),
	}
}

type session struct {
	launch     adapters.Launch
	host       adapters.Host
	contract   adapters.Contract
	pace       *rate.Limiter
	inboxKnown chan struct{}
	tried      chan struct{} // the receipt of the trial message

	mu         sync.Mutex
	memo       adapters.Memo
	transcript string // its path, once it exists
	written    written
	// A message may go in only once all three are true: it would otherwise reach a model without rig's tools.
	started, tools, probed bool
	status                 status
	turn                   string // the prompt under way, until its end has been emitted
	turnBegan, turnEnded   time.Time
	ending                 *adapters.Event // how that turn ended, by its hook
	handedIn               bool            // the turn has called a tool that finishes an assignment
	background             time.Time       // until when the commands or agents that a turn has left running count as work
	question               string
	trying                 bool // the trial message has no receipt yet
	dialogs                []*dialog
	unused                 bool // no turn has begun since the conversation was taken up
	lastReceipt            int64
	silence                *time.Timer
}

func (s *session) Start(ctx context.Context) error {
	s.mu.Lock()
	if s.memo.Address = ""; s.memo.Conversation == "" {
		s.memo = adapters.Memo{Conversation: uuid.NewString(), Meter: adapters.Meter{Since: time.Now()}}
	}
	s.probed, s.unused = !s.launch.Probe, true
	memo := s.memo
	s.mu.Unlock()
	s.host.Remember(memo)
	launch, saved := s.launch, transcript(s.launch.Env, memo.Conversation) != ""
	if launch.Env = s.billed(ctx); saved {
		s.host.Resumed()
	}
	env, argv, err := command(launch, memo.Conversation, saved)
	if err == nil {
		err = s.host.Run(ctx, env, argv...)
	}
	if err != nil {
		return err
	}
	if s.launch.Probe {
		go s.probeLogin(ctx, env)
	}
	go s.watchStart(ctx)
	go s.watchStatus(ctx)
	return nil
}

func (s *session) Adopt(ctx context.Context) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.memo.Address == "" {
		return errors.New("Claude Code had not finished starting")
	}
	s.tools, s.probed = true, true
	s.begin()
	if s.readStatus(); s.status.SessionID != "" {
		s.moveTo(s.status.SessionID, s.lastReply()) // a /clear may have been missed
		s.unused = false
		s.host.Remember(s.memo)
	}
	if s.turn == "" && (s.status.Status == statusBusy || s.status.Status == statusWaiting) {
		s.turn = s.memo.Conversation // it began under the last daemon, and Escape may yet end it
	}
	s.report()
	go s.watchStatus(ctx)
	return nil
}

// locked makes a change to a session that is up to date, and reports the result.
func (s *session) locked(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.readStatus()
	change()
	s.report()
}

// begin notes that the session has started and its inbox is known.
func (s *session) begin() {
	if !s.started {
		s.started = true
		close(s.inboxKnown)
	}
}

func (s *session) event(kind adapters.EventType, data adapters.Data) adapters.Event {
	return s.contract.Event(kind, s.memo.Conversation, s.turn, data)
}

func (s *session) emit(kind adapters.EventType, text string) {
	s.host.Emit(s.event(kind, adapters.Data{Text: text}))
}

// marker opens a message. The inbox drops a repeat of the same text, so each attempt adds its own number.
func marker(id int64) string { return fmt.Sprintf(markerFormat, id) }

const markerFormat = "[rig m%d."

func (s *session) Obstacle(context.Context) adapters.Obstacle {
	if s.pace.Tokens() < 1 {
		return adapters.Obstacle{Reason: "Claude Code takes one message in two seconds after a burst"}
	}
	return adapters.Obstacle{}
}

func (s *session) Deliver(ctx context.Context, m rig.Message) error {
	s.mu.Lock()
	inbox := s.memo.Address
	s.mu.Unlock()
	s.pace.Allow()
	conn, err := (&net.Dialer{Timeout: inboxTimeout}).DialContext(ctx, "unix", inbox)
	if err != nil {
		return fmt.Errorf("Claude Code's inbox is closed: %w", err)
	}
	defer conn.Close()
	_ = conn.SetDeadline(time.Now().Add(inboxTimeout))
	type message struct {
		Role    string `json:"role"`
		Content string `json:"content"`
	}
	text := fmt.Sprintf("%s%d] %s\n%s", marker(m.ID), time.Now().Unix()%100, adapters.Sender(m), m.Text)
	return json.NewEncoder(conn).Encode(struct {
		Type    string  `json:"type"`
		Message message `json:"message"`
	}{"user", message{"user", text}})
}

func (s *session) Has(_ context.Context, id int64) (bool, error) {
	s.mu.Lock()
	conversation := s.memo.Conversation
	s.mu.Unlock()
	return inTranscript(transcript(s.launch.Env, conversation), marker(id))
}

func (s *session) Typing(ctx context.Context) bool {
	return adapters.Typing(ctx, s.host.Pane(), inputPrompt)
}

// Interrupt sends one Escape, and only into a running turn: at other times the key opens or answers dialogs.
func (s *session) Interrupt(ctx context.Context) error {
	s.mu.Lock()
	running := s.turn != "" && s.ending == nil || s.status.Status == statusBusy
	s.background = time.Time{}
	s.report()
	s.mu.Unlock()
	if !running {
		return nil
	}
	return s.host.Pane().Press(ctx, "Escape")
}
