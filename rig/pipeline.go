package rig

import (
	"errors"
	"fmt"
	"slices"
	"time"
)

// Event is something that happened to a task.
type Event interface{ apply(*step) error }

// ErrStale marks an event that came late or twice. It changes nothing and is nobody's fault.
var ErrStale = errors.New("stale event")

// Outcome is the result of one step. The effects are those that it added to Task.Pending.
type Outcome struct {
	Task    Task
	Effects []Effect
	Log     []Entry
}

// Step is the pipeline: a pure function from a task and an event to the next
// task and its effects. An error refuses the event, in words for its sender.
func Step(spec Spec, task Task, event Event, now time.Time) (Outcome, error) {
	s := &step{Task: task.clone(), spec: spec, now: now}
	if err := event.apply(s); err != nil {
		return Outcome{Task: task}, err
	}
	s.Updated = now
	out := Outcome{Task: s.Task, Log: s.entries}
	for _, effect := range s.Pending {
		if effect.ID > task.Serial {
			out.Effects = append(out.Effects, effect)
		}
	}
	return out, nil
}

// step is a task while one event changes it.
type step struct {
	Task
	spec    Spec
	now     time.Time
	entries []Entry
}

func (s *step) log(kind, seat, format string, args ...any) {
	s.entries = append(s.entries, Entry{Time: s.now, Kind: kind, Task: s.ID, Seat: seat, Text: fmt.Sprintf(format, args...)})
}

func (s *step) nextID() int {
	s.Serial++
	return s.Serial
}

func (s *step) start(effect Effect) int {
	effect.ID = s.nextID()
	s.Pending = append(s.Pending, effect)
	return effect.ID
}

// finish takes an answered effect off the task.
func (s *step) finish(id int, kinds ...Action) (Effect, error) {
	i := slices.IndexFunc(s.Pending, func(e Effect) bool { return e.ID == id })
	if i < 0 || len(kinds) > 0 && !slices.Contains(kinds, s.Pending[i].Do) {
		return Effect{}, ErrStale
	}
	effect := s.Pending[i]
	s.Pending = slices.Delete(s.Pending, i, i+1)
	return effect, nil
}

// closeStage ends the open assignments and drops every effect but those that save a seat's work.
func (s *step) closeStage() {
	s.Open = nil
	s.Pending = slices.DeleteFunc(s.Pending, func(e Effect) bool { return e.Do != DoRelease })
}

// stop takes the task away from all its seats in the middle of a stage.
func (s *step) stop(interrupt bool) {
	open := s.Open
	s.closeStage()
	s.Owner = ""
	for _, a := range open {
		if a.Seat != "" {
			s.start(Effect{Do: DoRelease, Seat: a.Seat, Interrupt: interrupt})
		}
	}
}

// hold stops the task and puts it in the inbox.
func (s *step) hold(hold Hold) {
	s.stop(false)
	s.State = NeedsYou
	s.raise(hold)
}

func (s *step) raise(hold Hold) {
	hold.ID = s.nextID()
	s.Hold = &hold
	s.log(string(NeedsYou), hold.Seat, "%s", hold.Text)
}

// withOwner reports whether the task's next move is an owner's.
func (t Task) withOwner() bool {
	return t.State == Queued || t.State == Implementing || t.Hold != nil && t.Hold.ToOwner
}

// toOwner opens the writing stage, with the seat that kept the task or with any free one.
func (s *step) toOwner() {
	a := Assignment{ID: s.nextID(), Kind: KindImplement, Round: s.Round}
	if s.Back != nil {
		a.Kind = KindFix
	}
	s.State, s.Hold, s.Approval, s.Submitted = Queued, nil, nil, false
	s.Open = []Assignment{a}
	if s.Owner != "" {
		s.seat(&s.Open[0], s.Owner)
	}
}

// seat gives an assignment to a seat.
func (s *step) seat(a *Assignment, seat string) {
	a.Seat, s.LastSeat = seat, seat
	if a.Kind.Role() == RoleOwner {
		if s.LastOwner != seat {
			s.Epoch++
		}
		if !slices.Contains(s.Authors, seat) {
			s.Authors = append(s.Authors, seat)
		}
		s.State, s.Owner, s.LastOwner = Implementing, seat, seat
	}
	s.log("assigned", seat, "%s", a.Kind)
	s.brief(a)
}

func (s *step) brief(a *Assignment) {
	s.Pending = slices.DeleteFunc(s.Pending, func(e Effect) bool { return e.ID == a.Brief })
	a.Brief = s.start(Effect{Do: DoBrief, Seat: a.Seat})
}

// sendBack returns the work to an owner at the cost of a fix round.
func (s *step) sendBack(back Back, why string) {
	s.Back = &back
	if s.Spent >= s.spec.Rounds {
		s.hold(Hold{Need: NeedRounds, ToOwner: true, Text: fmt.Sprintf(
			"After %s, %s. See `rig show %[3]s`, then `rig revise %[3]s TEXT`, `rig retry %[3]s` or `rig cancel %[3]s`.",
			Count(s.Spent, "fix round"), why, s.ID)})
		return
	}
	s.Round++
	s.Spent++
	s.toOwner()
}

// gate moves submitted work to the first thing that it still lacks. It is the
// only way to review, to ready and to landing.
func (s *step) gate() {
	s.Hold = nil
	landing := s.State == Landing
	if !landing {
		s.State = Checking
	}
	switch {
	case s.Submitted:
		s.start(Effect{Do: DoCommit})
	case !s.passed(s.spec.Checks):
		s.start(Effect{Do: DoCheck, Commands: s.spec.Checks})
	case !s.Approved():
		s.State = Reviewing
		s.Open = []Assignment{{ID: s.nextID(), Kind: KindReview, Round: s.Round}}
	case landing:
		s.start(Effect{Do: DoLand})
	case s.spec.Land == LandAuto:
		s.State, s.Owner = Landing, ""
	default:
		s.State, s.Owner = Ready, ""
		s.log(string(Ready), "", "%s is approved%s", Short(s.Candidate), s.unchecked())
	}
}

func (s *step) unchecked() string {
	if len(s.spec.Checks) == 0 {
		return ", but unchecked"
	}
	return ""
}
