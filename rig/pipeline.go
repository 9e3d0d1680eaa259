package rig

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"
)

// Event is something that happened to a task.
type Event interface{ apply(*step) error }

// ErrStale marks an event that came late or twice. It changes nothing and is nobody's fault.
var ErrStale = errors.New("stale event")

// Outcome is the result of one step. Its effects are in Task.Pending.
type Outcome struct {
	Task Task
	Log  []Entry
}

// Step is the pipeline: a pure function from a task and an event to the next
// task and its effects. An error refuses the event, in words for its sender.
func Step(spec Spec, task Task, event Event, now time.Time) (Outcome, error) {
	s := &step{Task: task.clone(), spec: spec, now: now}
	if err := event.apply(s); err != nil {
		return Outcome{Task: task}, err
	}
	s.Updated = now
	return Outcome{Task: s.Task, Log: s.entries}, nil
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
	s.State, s.Asking = NeedsYou, nil
	s.raise(hold)
}

func (s *step) raise(hold Hold) {
	hold.ID = s.nextID()
	s.Hold = &hold
	s.log(string(NeedsYou), hold.Seat, "%s", hold.Text)
}

// withOwner reports whether the task has no work at the gate: its next move is the lead's, a planner's or an owner's.
func (t Task) withOwner() bool {
	if hold := cmp.Or(t.Hold, t.Asking); hold != nil {
		return hold.ToOwner
	}
	return slices.Contains([]State{Queued, Triage, Planning, PlanReview, Implementing}, t.State) || len(t.Children) > 0
}

// open starts a stage that one seat takes.
func (s *step) open(kind Kind, waiting State) {
	s.State, s.Open = waiting, []Assignment{{ID: s.nextID(), Kind: kind, Round: s.Round}}
}

// goOn takes up a task that was interrupted before the gate, or at it.
func (s *step) goOn(toOwner bool) {
	if toOwner {
		s.begin()
	} else {
		s.gate()
	}
}

// begin moves the task to the first thing that it lacks before an owner can write it.
func (s *step) begin() {
	s.Hold, s.Asking = nil, nil
	switch {
	case s.Step != nil && s.Step.At == "":
		s.State = Queued
		s.start(Effect{Do: DoAdmit})
	case len(s.Parts) > 0:
		s.State = Triage
		s.start(Effect{Do: DoSpawn})
	case len(s.Children) > 0:
		s.State = Implementing // until the scheduler has looked at them
	case s.Untriaged && s.spec.Has(RoleLead):
		s.open(KindTriage, Queued)
	case s.Rules.Report:
		s.Untriaged = false
		s.gate()
	default:
		if s.Untriaged = false; !s.plan() {
			s.toOwner()
		}
	}
}

// toOwner opens the writing stage, with the seat that kept the task or with any free one.
func (s *step) toOwner() {
	s.Hold, s.Approval, s.Submitted = nil, nil, false
	if s.open(KindImplement, Queued); s.Back != nil {
		s.Open[0].Kind = KindFix
	}
	if s.Open[0].Group = s.Role; s.Owner != "" {
		s.seat(&s.Open[0], s.Owner)
	}
}

// seat gives an assignment to a seat.
func (s *step) seat(a *Assignment, name string) {
	a.Seat, s.LastSeat = name, name
	switch {
	case a.Kind.Writes():
		if s.LastOwner != name {
			s.Epoch++
		}
		if !slices.Contains(s.Authors, name) {
			s.Authors = append(s.Authors, name)
		}
		seat, _ := s.spec.Seat(name)
		s.State, s.Owner, s.LastOwner, s.Vendor = Implementing, name, name, cmp.Or(s.Vendor, seat.Harness)
	case a.Kind == KindTriage:
		s.State = Triage
	case a.Kind == KindPlan:
		s.State = Planning
	}
	s.log("assigned", name, "%s", a.Kind)
	s.brief(a)
}

func (s *step) brief(a *Assignment) {
	s.Pending = slices.DeleteFunc(s.Pending, func(e Effect) bool { return e.ID == a.Brief })
	a.Brief = s.start(Effect{Do: DoBrief, Seat: a.Seat})
}

// close ends one assignment, and leaves any beside it open.
func (s *step) close(a Assignment) {
	s.Open = slices.DeleteFunc(s.Open, func(other Assignment) bool { return other.ID == a.ID })
	s.Pending = slices.DeleteFunc(s.Pending, func(e Effect) bool { return e.ID == a.Brief })
}

// finishing closes the seat's assignment, which has to be of one of these kinds.
func (s *step) finishing(seat string, kinds ...Kind) (Assignment, error) {
	a, ok := s.AssignmentOf(seat)
	switch {
	case !ok:
		return a, fmt.Errorf("%s is not yours now. End your turn; rig will message you when there is work.", s.ID)
	case !slices.Contains(kinds, a.Kind):
		return a, fmt.Errorf("That is not yours to do now. Your assignment on %s is to %s, and `%s` finishes it.", s.ID, a.Kind, s.Tool(a))
	}
	s.close(a)
	return a, nil
}

// sendBack returns the work to an owner at the cost of a fix round.
func (s *step) sendBack(back Back, why string) {
	if s.Back = &back; s.Spent >= s.spec.Rounds {
		s.escalate(NeedRounds, fmt.Sprintf("After %s, %s.", Count(s.Spent, "fix round"), why))
		return
	}
	s.Round++
	s.Spent++
	s.toOwner()
}

// escalate leaves it to the user whether there is another round.
func (s *step) escalate(need Need, why string) {
	last := fmt.Sprintf("`rig retry %s` or `rig cancel %[1]s`", s.ID)
	if s.hasCommit() {
		last = fmt.Sprintf("`rig retry %s`, `rig cancel %[1]s` or `rig land %[1]s --force`", s.ID)
	}
	s.hold(Hold{Need: need, ToOwner: true, Text: fmt.Sprintf("%s See `rig show %s`, then `rig revise %[2]s TEXT`, %s.", why, s.ID, last)})
}

// hasCommit reports whether the latest work is a commit, which only the user's override keeps from landing.
func (t Task) hasCommit() bool {
	return t.Candidate != "" && !t.Submitted
}

// gate moves submitted work to the first thing that it still lacks. It is the
// only way to review, to ready and to landing.
func (s *step) gate() {
	s.Hold, s.Asking = nil, nil
	landing := s.State == Landing
	if !landing {
		s.State = Checking
		s.vouch(false)
	}
	switch {
	case s.Rules.Report:
		s.review()
	case s.Submitted:
		s.start(Effect{Do: DoCommit})
	case s.Step != nil && s.Step.At != s.Base:
		s.start(Effect{Do: DoAdmit})
	case !s.passed(s.Commands(s.spec)) && (!s.Approved() || !s.Approval.Unchecked):
		s.start(Effect{Do: DoCheck, Commands: s.Commands(s.spec)})
	case !s.Approved() && s.Rules.Proof != "" && (s.Proof == nil || s.Proof.Version != len(s.Versions)):
		s.start(Effect{Do: DoProve, Commands: s.Commands(s.spec)})
	case !s.Approved():
		s.review()
	case landing && s.Step != nil && s.Step.RecordsOf != s.Candidate:
		s.start(Effect{Do: DoRecord})
	case landing && s.spec.Land == LandPR:
		s.start(Effect{Do: DoPublish})
	case landing:
		s.start(Effect{Do: DoLand})
	case s.awaitsChecking():
	case s.spec.Land != LandAsk:
		s.State, s.Owner = Landing, ""
	default:
		s.State, s.Owner = Ready, ""
		s.log(string(Ready), "", "%s is approved%s", Short(s.Candidate), s.unchecked())
	}
}

func (s *step) unchecked() string {
	if len(s.Commands(s.spec)) == 0 {
		return ", but unchecked"
	}
	return ""
}
