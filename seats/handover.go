package seats

import (
	"context"
	"time"

	"rig/adapters"
	"rig/rig"
)

// typingPoll is how often a seat is looked at while a person's draft holds up its next task.
const typingPoll = 500 * time.Millisecond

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
	s.launch(r.life, false)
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
		// Older mail belongs in the conversation that it was sent to.
		quiet = quiet && (unsent == 0 || !r.converses())
		fresh = s.recast() || s.record.Topic != topic && (s.record.Used || s.record.Base != base)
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
