package seats

import (
	"context"
	"crypto/rand"
	"errors"
	"os"
	"slices"
	"time"

	"rig/adapters"
	"rig/proc"
	"rig/rig"
	"rig/tmux"
)

// typingPoll is how often a seat is looked at while a person's draft holds up its next task.
const typingPoll = 500 * time.Millisecond

// Prepare readies the worktree for a launch, and returns the commit that its instructions come from.
type Prepare func(ctx context.Context) (base string, err error)

func (s *Seat) takeTurn(ctx context.Context) error {
	select {
	case s.turn <- struct{}{}:
		if ctx.Err() == nil {
			return nil
		}
		s.endTurn()
		return ctx.Err()
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (s *Seat) endTurn() { <-s.turn }

// Start (re)starts the harness in its own conversation. The seat is starting
// when it returns; the rest goes on for as long as ctx lasts.
func (s *Seat) Start(ctx context.Context, prepare Prepare) {
	s.update(func() { s.retire(); s.phase = condition{rig.SeatStarting, ""} })
	go func() {
		if s.takeTurn(ctx) != nil {
			return
		}
		defer s.endTurn()
		s.halt("")
		base, err := prepare(ctx)
		s.update(func() {
			if seat := s.config.Launch.Seat; s.record.Harness != seat.Harness || s.record.Role != seat.Role || !s.record.Used {
				s.forget(s.record.Topic, base)
			}
			s.record.Ending = Cut
		})
		if err == nil {
			err = s.launch(ctx, true)
		}
		s.failStart(ctx, err)
	}()
}

// forget makes the next launch a fresh conversation.
func (s *Seat) forget(topic, base string) {
	s.record.Memo, s.record.Topic, s.record.Base, s.record.Used, s.record.Ending = adapters.Memo{}, topic, base, false, ""
}

func (s *Seat) failStart(ctx context.Context, err error) {
	if err == nil || ctx.Err() != nil {
		return
	}
	s.halt("")
	s.exited(err.Error())
}

func (s *Seat) exited(why string) {
	s.update(func() {
		s.phase, s.record.Failure = condition{rig.SeatExited, why}, why
		s.save()
	})
}

// open makes a run current. It is called under the lock.
func (s *Seat) open(ctx context.Context, probe bool) *run {
	r := &run{seat: s, life: ctx, mark: s.record.Mark, config: s.config, contract: s.config.Adapter.Contract()}
	r.ctx, r.cancel = context.WithCancel(ctx)
	launch := s.config.Launch
	launch.Probe, launch.Memo, launch.Env = probe, s.record.Memo, launch.Env.With(proc.MarkVar, r.mark)
	r.session = s.config.Adapter.Session(launch, r)
	s.run, s.phase, s.hold, s.tool = r, condition{rig.SeatStarting, ""}, condition{}, ""
	return r
}

func (s *Seat) launch(ctx context.Context, probe bool) error {
	var r *run
	s.update(func() {
		seat := s.config.Launch.Seat
		s.record.Mark, s.record.Print = s.config.Mark+"/"+rand.Text()[:8], s.config.Print
		s.record.Harness, s.record.Role, s.record.Failure, s.record.Roots = seat.Harness, seat.Role, "", nil
		r = s.open(ctx, probe)
	})
	err := errors.Join(os.MkdirAll(r.config.Launch.Files, 0o700), os.MkdirAll(r.config.Launch.Readable, 0o700))
	if err == nil {
		err = r.session.Start(r.ctx)
	}
	if r.ctx.Err() != nil {
		return nil //nolint:nilerr // it was stopped, and whoever did that decides what follows
	}
	if err == nil {
		r.begin()
	}
	return err
}

// Running reports whether the processes that an earlier daemon left are all still there.
func (s *Seat) Running() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.record.Roots) > 0 && !slices.ContainsFunc(s.record.Roots, func(id proc.ID) bool { return !id.Alive() })
}

// Adopt takes up the harness that an earlier daemon left running, or else starts it again.
func (s *Seat) Adopt(ctx context.Context, prepare Prepare) {
	if !s.Running() {
		s.Start(ctx, prepare)
		return
	}
	var r *run
	s.update(func() { r = s.open(ctx, false) })
	go func() {
		if err := r.session.Adopt(r.ctx); err != nil {
			s.Start(ctx, prepare)
			return
		}
		r.begin()
	}()
}

// retire stops listening to the current run. It is called under the lock.
func (s *Seat) retire() {
	if s.run != nil {
		s.run.cancel()
		s.run = nil
	}
	s.status.Waiting, s.status.Stuck, s.status.Deaf, s.status.Error = "", false, false, ""
}

// halt ends every process that the seat has ever started. The pane stays, with its last screen.
func (s *Seat) halt(detail string) {
	var config Config
	var roots []proc.ID
	s.update(func() {
		s.retire()
		s.phase = condition{rig.SeatStarting, detail}
		config, roots = s.config, s.record.Roots
	})
	proc.End(config.Mark, roots...)
	if untidy, ok := config.Adapter.Session(config.Launch, nil).(adapters.Untidy); ok {
		untidy.Clean()
	}
}

// Stop ends the harness and its tmux session. Its conversation is kept for the next Start.
func (s *Seat) Stop() {
	s.update(s.retire)
	ctx := context.Background()
	_ = s.takeTurn(ctx)
	defer s.endTurn()
	s.halt("stopping")
	_ = s.Status().Pane.Kill(ctx) // it may be gone already
	s.update(func() {
		s.record.Roots, s.record.Pane, s.record.Failure = nil, tmux.Pane{}, ""
		s.phase = condition{state: rig.SeatExited}
		s.save()
	})
}

// Handover has change rework the worktree for the given topic, once the seat is idle
// and nobody is typing in it. A conversation about anything else is replaced, and its
// processes are ended first, so that none of them writes into the new work.
func (s *Seat) Handover(ctx context.Context, topic, base string, change func(context.Context) error) error {
	defer s.update(func() { s.closed, s.typing = false, false })
	r, fresh, err := s.awaitQuiet(ctx, topic, base)
	if err != nil {
		return err
	}
	defer s.endTurn()
	if !fresh {
		s.update(func() {
			if s.record.Topic != topic {
				s.record.Topic = topic
				s.save()
			}
		})
		return change(ctx)
	}
	s.halt("a fresh conversation")
	if err = change(ctx); err != nil {
		topic, base = "", ""
	}
	s.update(func() { s.forget(topic, base) })
	s.failStart(r.life, s.launch(r.life, false))
	return err
}

// awaitQuiet returns with the turn taken and the mailbox closed.
func (s *Seat) awaitQuiet(ctx context.Context, topic, base string) (r *run, fresh bool, err error) {
	for {
		if err := s.takeTurn(ctx); err != nil {
			return nil, false, err
		}
		_, _, changed := s.watch()
		unsent, _ := s.store.Unsent(s.name) // a database that fails holds up the brief too
		s.mu.Lock()
		r = s.run
		quiet := r != nil && s.status.State == rig.SeatIdle && !r.inFlight
		if quiet && unsent > 0 {
			// Older mail belongs in the conversation that it was sent to.
			_, converses := r.session.(adapters.Conversation)
			quiet = !converses
		}
		fresh = s.record.Topic != topic && (s.record.Used || s.record.Base != base)
		s.closed = quiet
		s.typing = s.typing && quiet
		s.mu.Unlock()

		var again <-chan time.Time
		if quiet {
			conversation, ok := r.session.(adapters.Conversation)
			if fresh = fresh && ok; !fresh || !conversation.Typing(ctx) {
				s.update(func() { s.typing = false })
				return r, fresh, nil
			}
			s.update(func() { s.closed, s.typing = false, true })
			_, _, changed = s.watch()
			again = time.After(typingPoll)
		}
		s.endTurn()
		select {
		case <-changed:
		case <-again:
		case <-ctx.Done():
			return nil, false, ctx.Err()
		}
	}
}
