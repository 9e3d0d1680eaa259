// Package terminal seats any interactive program, and reaches it by a guarded paste.
package terminal

import (
	"cmp"
	"context"
	"strconv"
	"sync"
	"time"

	"rig/adapters"
	"rig/proc"
	"rig/rig"
)

const (
	// maxLine is the longest text that a terminal in line mode passes on whole, on Linux and macOS.
	maxLine = 1000
	// maxPaste keeps a paste within what line editors handle in good time.
	maxPaste = 100 << 10
	// drainTime bounds the wait for a slow program to read a paste.
	drainTime = 30 * time.Second
	// promptTime bounds the wait for a program's first prompt.
	promptTime = 10 * time.Second
	// A terminal has no event for "read", so it is looked at this often, for those bounded times.
	drainPoll, promptPoll = 2 * time.Millisecond, 100 * time.Millisecond
	// answerPoll is how often a question that holds up a message is looked at.
	answerPoll = 500 * time.Millisecond
)

// Adapter is the terminal harness.
type Adapter struct{}

var _ adapters.Guarded = (*session)(nil)

// Contract implements adapters.Adapter.
func (Adapter) Contract() adapters.Contract {
	return adapters.Contract{
		Harness:      rig.HarnessTerminal,
		Delivery:     "a guarded paste, with no receipt",
		MaxMessage:   maxPaste,
		Capabilities: adapters.PlainProgram(),
		Events:       map[adapters.EventType]string{adapters.RunStarted: "a message is typed"},
	}
}

// Session implements adapters.Adapter.
func (Adapter) Session(launch adapters.Launch, host adapters.Host) adapters.Session {
	return &session{launch: launch, host: host}
}

type session struct {
	launch adapters.Launch
	host   adapters.Host

	mu     sync.Mutex
	prompt string // the program's first prompt, which is known to hold no draft
}

func (s *session) Start(ctx context.Context) error {
	argv := adapters.CommandLine(s.launch.Seat)
	if s.launch.Seat.Command == "" {
		argv = append([]string{cmp.Or(s.launch.Env.Get("SHELL"), "/bin/sh")}, s.launch.Seat.Args...)
	}
	if err := s.host.Run(ctx, s.launch.Env, argv...); err != nil {
		return err
	}
	s.host.Report(rig.SeatIdle, "")
	go s.learnPrompt(ctx)
	return nil
}

func (s *session) Adopt(context.Context) error {
	s.mu.Lock()
	s.prompt = s.launch.Memo.Address
	s.mu.Unlock()
	s.host.Report(rig.SeatIdle, "")
	return nil
}

// learnPrompt notes the prompt of a line editor, since themes make them in every shape.
func (s *session) learnPrompt(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, promptTime)
	defer cancel()
	pane := s.host.Pane()
	for proc.Pause(ctx, promptPoll) {
		if tty, _ := proc.ReadTTY(pane.TTY); !tty.Raw {
			continue
		}
		if screen, err := pane.Screen(ctx); err == nil {
			if before := barePrompt(screen); before != "" {
				s.mu.Lock()
				s.prompt = before
				s.mu.Unlock()
				s.host.Remember(adapters.Memo{Address: before})
				return
			}
		}
	}
}

func (s *session) Obstacle(ctx context.Context) adapters.Obstacle {
	pane := s.host.Pane()
	// The order matters: a program that is reading by now has drawn its prompt before the capture.
	tty, err := proc.ReadTTY(pane.TTY)
	if err != nil || tty.Unread > 0 || !tty.Raw && !proc.AwaitsInput(pane.PID) {
		return adapters.Obstacle{Reason: "its program is not reading input"}
	}
	screen, err := pane.Screen(ctx)
	if err != nil {
		return adapters.Obstacle{Reason: err.Error()}
	}
	s.mu.Lock()
	reason := obstacle(screen, s.prompt)
	s.mu.Unlock()
	if reason == asking {
		s.host.Report(rig.SeatNeedsInput, asking)
		go s.awaitAnswer(ctx)
	}
	return adapters.Obstacle{Reason: reason}
}

// awaitAnswer makes the seat idle again once its question is off the screen.
func (s *session) awaitAnswer(ctx context.Context) {
	for proc.Pause(ctx, answerPoll) {
		if screen, err := s.host.Pane().Screen(ctx); err != nil || obstacle(screen, "") != asking {
			s.host.Report(rig.SeatIdle, "")
			return
		}
	}
}

// Room implements adapters.Narrow.
func (s *session) Room() (line int) {
	if tty, _ := proc.ReadTTY(s.host.Pane().TTY); !tty.Raw {
		return maxLine
	}
	return 0
}

func (s *session) Deliver(ctx context.Context, m rig.Message) error {
	pane := s.host.Pane()
	text := m.Text
	if m.From != rig.FromUser && m.From != rig.FromRig {
		text = adapters.Sender(m) + " " + text
	}
	if err := pane.Paste(ctx, rig.Harmless(text)); err != nil {
		return err
	}
	// An Enter that is read together with the text is often taken as part of it.
	drain, cancel := context.WithTimeout(ctx, drainTime)
	defer cancel()
	for quiet := 0; quiet < 2 && proc.Pause(drain, drainPoll); quiet++ {
		if tty, _ := proc.ReadTTY(pane.TTY); tty.Unread > 0 {
			quiet = -1
		}
	}
	s.host.Emit(Adapter{}.Contract().Event(adapters.RunStarted, s.launch.Seat.Name, strconv.FormatInt(m.ID, 10), adapters.Data{}))
	// The text is in: an error from here on would have it pasted twice.
	_ = pane.Press(ctx, "Enter")
	return nil
}
