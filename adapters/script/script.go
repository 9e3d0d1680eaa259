// Package script seats any program that pulls its messages with `rig seat next`.
package script

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"sync"

	"rig/adapters"
	"rig/rig"
)

// Adapter is the script harness.
type Adapter struct{}

var _ adapters.Pulled = (*session)(nil)

// Contract implements adapters.Adapter.
func (Adapter) Contract() adapters.Contract {
	return adapters.Contract{
		Harness:      rig.HarnessScript,
		Delivery:     "pulling, with `rig seat next`",
		Receipts:     true,
		Capabilities: adapters.PlainProgram(),
		Events: map[adapters.EventType]string{
			adapters.RunStarted:   "`rig seat next` prints a message",
			adapters.RunCompleted: "`rig seat next` is called again",
		},
	}
}

// Session implements adapters.Adapter.
func (Adapter) Session(launch adapters.Launch, host adapters.Host) adapters.Session {
	return &session{launch: launch, host: host, busy: launch.Memo.Busy}
}

type session struct {
	launch adapters.Launch
	host   adapters.Host

	mu      sync.Mutex
	waiting []chan rig.Message // one for each `rig seat next` under way
	busy    bool
	turn    int64
	took    int64 // the last message that is known to have been printed
}

func (s *session) Start(ctx context.Context) error {
	s.mu.Lock()
	s.busy = false
	s.mu.Unlock()
	if err := s.host.Run(ctx, s.launch.Env.With(receiptVar, s.receiptPath()), adapters.CommandLine(s.launch.Seat)...); err != nil {
		return err
	}
	return s.Adopt(ctx)
}

func (s *session) Adopt(context.Context) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.report()
	s.collect()
	return nil
}

func (s *session) report() {
	s.host.Remember(adapters.Memo{Busy: s.busy})
	if s.busy {
		s.host.Report(rig.SeatWorking, "")
	} else {
		s.host.Report(rig.SeatIdle, "")
	}
}

// set begins or ends a turn.
func (s *session) set(busy bool) {
	if s.busy == busy {
		return
	}
	kind := adapters.RunCompleted
	if s.busy = busy; busy {
		kind = adapters.RunStarted
	}
	s.host.Emit(Adapter{}.Contract().Event(kind, s.launch.Seat.Name, strconv.FormatInt(s.turn, 10), adapters.Data{}))
	s.report()
}

func (s *session) Obstacle(context.Context) adapters.Obstacle {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.waiting) == 0 {
		return adapters.Obstacle{Reason: "its program is not calling `rig seat next`", Signalled: true}
	}
	return adapters.Obstacle{}
}

func (s *session) Deliver(_ context.Context, m rig.Message) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.waiting) == 0 {
		return errors.New("`rig seat next` went away")
	}
	s.turn = m.ID
	s.set(true)
	s.waiting[0] <- m
	s.waiting = s.waiting[1:]
	return nil
}

func (s *session) Next(ctx context.Context) (rig.Message, error) {
	mine := make(chan rig.Message, 1)
	s.mu.Lock()
	s.collect()
	s.waiting = append(s.waiting, mine)
	s.set(false)
	s.mu.Unlock()
	s.host.Wake()
	select {
	case m := <-mine:
		return m, nil
	case <-ctx.Done():
		s.mu.Lock()
		defer s.mu.Unlock()
		s.waiting = slices.DeleteFunc(s.waiting, func(c chan rig.Message) bool { return c == mine })
		return rig.Message{}, ctx.Err()
	}
}

func (s *session) Took(id int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.turn, s.took = id, id
	s.set(true)
	s.host.Received(id)
}
