package seats

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"rig/adapters"
	"rig/proc"
	"rig/rig"
)

const (
	// A harness that dies is restarted after firstRestart, which doubles, at most maxRestarts times in a row.
	firstRestart, maxRestarts = 250 * time.Millisecond, 5
	// A row ends with a finished turn, or with steadyTime of idleness.
	steadyTime = time.Minute
	// lastWords is how much of a dead seat's screen is kept as the cause.
	lastWords = 1 << 10
)

func (r *run) Fail(cause error) {
	go func() {
		s := r.seat
		if s.takeTurn(r.ctx) != nil {
			return
		}
		defer s.endTurn()
		status, why, generation := s.Status(), cause.Error(), 0
		screen, closed := r.Pane().Capture(r.ctx, 20)
		if screen = strings.Join(strings.FieldsFunc(screen, func(r rune) bool { return r == '\n' }), "\n"); screen != "" && !hopeless(cause) {
			why += " Its last output:\n" + rig.Tail(screen, lastWords)
		}
		if closed != nil && r.config.Borrowed == nil {
			why = fmt.Sprintf("The tmux session of %s is gone.", s.name)
		}
		r.update(func(*Seat) {
			s.retire()
			s.phase, generation = condition{rig.SeatExited, why}, s.generation
		})
		if generation == 0 {
			return // it is being started or stopped anyway
		}
		// Whoever ends a tmux session or server means it, and rig does not start another behind their back.
		if s.sweep(); closed != nil || hopeless(cause) {
			s.unlessRestarted(generation, func() { s.exited(why) })
			return
		}
		s.crashed(r.life, generation, why, status.State == rig.SeatIdle && time.Since(status.Since) > steadyTime)
	}()
}

func hopeless(cause error) bool {
	_, unreachable := errors.AsType[*adapters.ChannelError](cause)
	return unreachable
}

// unlessRestarted changes a halted seat, unless someone has started or stopped it since.
func (s *Seat) unlessRestarted(generation int, change func()) {
	s.update(func() {
		if s.generation == generation {
			change()
		}
	})
}

// crashed starts a halted harness again after a pause, unless it has died too often in a row.
func (s *Seat) crashed(ctx context.Context, generation int, why string, steady bool) {
	s.log("crashed", why)
	s.unlessRestarted(generation, func() {
		if s.config.Borrowed != nil {
			s.exited(why)
			return
		}
		if s.record.Crashes++; steady {
			s.record.Crashes = 1
		}
		count := s.record.Crashes
		if count > maxRestarts {
			s.exited(fmt.Sprintf("rig has given up after %d restarts in a row. %s", maxRestarts, why))
			return
		}
		s.phase = condition{rig.SeatExited, fmt.Sprintf("Restart %d of %d is due. %s", count, maxRestarts, why)}
		s.save()
		go func() {
			if proc.Pause(ctx, firstRestart<<(count-1)) {
				s.unlessRestarted(generation, func() { s.start(ctx) })
			}
		}()
	})
}

// exited leaves the seat down until the user starts it. It is called under the lock.
func (s *Seat) exited(why string) {
	s.phase, s.record.Failure = condition{rig.SeatExited, why}, why
	s.save()
}
