package seats

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"os"
	"slices"
	"time"

	"rig/adapters"
	"rig/adapters/all"
	"rig/proc"
	"rig/rig"
	"rig/tmux"
)

var starting = condition{state: rig.SeatStarting}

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

// Start (re)starts the harness, in its own conversation unless fresh. The seat
// is starting when it returns; the rest goes on for as long as ctx lasts.
func (s *Seat) Start(ctx context.Context, prepare Prepare, fresh bool) {
	s.update(func() {
		s.prepare, s.record.Crashes, s.record.Limit = prepare, 0, Limit{}
		s.record.Due = len(s.record.Roots) > 0 || s.record.Failure != ""
		s.record.Fresh, s.record.Failure = s.record.Fresh || fresh, ""
		if s.record.Due || fresh { // or the next daemon would leave the seat as it finds it
			s.save()
		}
		s.start(ctx)
	})
}

// start is called under the lock.
func (s *Seat) start(ctx context.Context) {
	s.retire()
	s.phase = starting
	s.starts++
	number, prepare, again := s.starts, s.prepare, s.record.Mark != ""
	go func() {
		if s.takeTurn(ctx) != nil {
			return
		}
		defer s.endTurn()
		if s.overtaken(number) {
			return
		}
		generation := s.halt("")
		base, err := prepare(ctx)
		s.update(func() {
			// A turn that a person has ended stays so.
			ending := cmp.Or(s.record.Ending, Cut)
			if s.record.Fresh {
				s.record.Parked = adapters.Memo{}
			}
			if !s.resumable() {
				s.forget(s.record.Topic, base)
			}
			s.record.Ending, s.record.Fresh = ending, false
		})
		switch {
		case ctx.Err() != nil:
		case err != nil:
			s.unlessRestarted(generation, func() { s.exited(err.Error()) })
		case s.launch(ctx, true) && again:
			s.log("started", Began(s.Status().Resumed))
		}
	}()
}

// overtaken reports whether a later start has been asked for.
func (s *Seat) overtaken(number int) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return number != s.starts
}

func (s *Seat) resumable() bool {
	seat := s.config.Launch.Seat
	return !s.record.Fresh && !s.recast() && s.record.Role == seat.Role && s.record.Dir == seat.Dir && s.record.Used
}

// Resumes reports whether Start would take up a conversation.
func (s *Seat) Resumes() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.resumable() && s.record.Harness.Vendor()
}

// Began says how a launch began.
func Began(resumed bool) string {
	if resumed {
		return "resumed"
	}
	return "afresh"
}

// recast reports whether the next launch is of another harness than the last, or of its fallback.
func (s *Seat) recast() bool {
	return s.record.Harness != s.config.Launch.Seat.Harness || s.record.Fallback != s.config.Fallback
}

// forget makes the next launch a fresh conversation, or the one that a fallback has stood in for.
func (s *Seat) forget(topic, base string) {
	r, next := &s.record, adapters.Memo{}
	switch {
	case topic != "":
		r.Parked = next
	case s.config.Fallback && !r.Fallback:
		r.Parked = r.Memo
	case r.Fallback && !s.config.Fallback:
		next, r.Parked = r.Parked, next
	}
	if s.recast() {
		r.Limit, r.Account = Limit{}, rig.Account{}
	}
	r.Memo, r.Topic, r.Base, r.Used, r.Ending = next, topic, base, next.Conversation != "", ""
}

// open makes a run current. It is called under the lock.
func (s *Seat) open(ctx context.Context, probe bool) *run {
	r := &run{seat: s, life: ctx, mark: s.record.Mark, config: s.config, contract: s.config.Adapter.Contract()}
	r.ctx, r.cancel = context.WithCancel(ctx)
	launch := s.config.Launch
	launch.Probe, launch.Memo, launch.Env = probe, s.record.Memo, launch.Env.With(proc.MarkVar, r.mark)
	launch.Account = s.record.Account
	if s.record.Ending == Cut && !s.record.Used {
		unsent, _ := s.store.Unsent(s.name) // at worst, the brief follows the mail
		launch.Recall = unsent > 0
	}
	r.session = s.config.Adapter.Session(launch, r)
	s.run, s.phase, s.hold, s.tool = r, starting, condition{}, ""
	r.awaitReset()
	return r
}

// launch reports whether the harness is running. One that fails is tried again.
func (s *Seat) launch(ctx context.Context, probe bool) bool {
	var r *run
	s.update(func() {
		seat := s.config.Launch.Seat
		s.record.Mark, s.record.Print = s.config.Mark+"/"+rand.Text()[:8], s.config.Print
		probe = probe || s.recast()
		s.record.Fallback, s.record.Resumed, s.record.Dir = s.config.Fallback, false, seat.Dir
		s.record.Harness, s.record.Role, s.record.Failure = seat.Harness, seat.Role, ""
		s.record.Roots, s.record.Tools, s.record.Due = nil, nil, false
		r = s.open(ctx, probe)
	})
	err := errors.Join(os.MkdirAll(r.config.Launch.Files, 0o700), os.MkdirAll(r.config.Launch.Readable, 0o700))
	if err == nil {
		err = r.session.Start(r.ctx)
	}
	switch {
	case r.ctx.Err() != nil: // it was stopped, and whoever did that decides what follows
	case hopeless(err):
		s.unlessRestarted(s.halt(""), func() { s.exited(err.Error()) })
	case err != nil:
		s.crashed(ctx, s.halt(""), err.Error(), false)
	default:
		r.begin()
		return true
	}
	return false
}

// Running reports whether the processes that an earlier daemon left are all still there.
func (s *Seat) Running() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if b := s.config.Borrowed; b != nil {
		return b.Process.Alive()
	}
	return len(s.record.Roots) > 0 && !slices.ContainsFunc(s.record.Roots, gone)
}

func gone(id proc.ID) bool { return !id.Alive() }

// Adopt takes up the harness that an earlier daemon left running, or else starts it again.
func (s *Seat) Adopt(ctx context.Context, prepare Prepare) {
	running := s.Running()
	s.update(func() {
		if s.prepare = prepare; !running || s.record.Due || s.record.Fresh || s.recast() {
			s.start(ctx)
			return
		}
		r, servers := s.open(ctx, false), s.record.Tools
		r.tasked = time.Now() // what is older cannot be told from the harness's own
		r.missTools()
		go func() {
			if r.session.Adopt(r.ctx) != nil {
				r.update(func(*Seat) { s.start(ctx) })
				return
			}
			r.begin()
			for _, server := range servers {
				go r.watchTools(server)
			}
		}()
	})
}

// retire stops listening to the current run. It is called under the lock.
func (s *Seat) retire() {
	if s.run != nil {
		s.run.cancel()
		s.run = nil
	}
	s.generation++
	s.prompt = adapters.Prompt{}
	s.status.Waiting, s.status.Stuck, s.status.Deaf, s.status.Error = "", false, false, ""
}

// halt stops the current run, on the way to another or to none.
func (s *Seat) halt(detail string) (generation int) {
	s.update(func() {
		s.retire()
		s.phase, generation = condition{rig.SeatStarting, detail}, s.generation
	})
	s.sweep()
	return generation
}

// sweep ends every process that the seat has ever started. The pane stays, with its last screen.
func (s *Seat) sweep() {
	s.mu.Lock()
	config, last := s.config, s.record
	s.mu.Unlock()
	proc.End(config.Mark, last.Roots...)
	config.Launch.Memo = last.Memo
	ended := cmp.Or(all.For(last.Harness), config.Adapter).Session(config.Launch, nil)
	if untidy, ok := ended.(adapters.Untidy); ok {
		untidy.Clean()
	}
	if metered, ok := ended.(adapters.Metered); ok && last.Used {
		spent, memo := metered.Remainder()
		s.update(func() {
			s.record.Memo, s.spent = memo, adapters.Sum(s.spent, spent)
			s.save()
		})
	}
}

// Stop ends the harness and its tmux session. Its conversation is kept for the next Start.
func (s *Seat) Stop() {
	s.update(s.retire)
	ctx := context.Background()
	_ = s.takeTurn(ctx)
	defer s.endTurn()
	s.halt("stopping")
	if s.Status().Pane.Kill(ctx) != nil { // it is gone already, or was never recorded
		s.mu.Lock()
		config := s.config
		s.mu.Unlock()
		_ = config.Server.Stray(ctx, config.Session).Kill(ctx)
	}
	s.update(func() {
		s.record.Roots, s.record.Pane, s.record.Failure = nil, tmux.Pane{}, ""
		s.phase = condition{state: rig.SeatExited}
		s.save()
	})
}
