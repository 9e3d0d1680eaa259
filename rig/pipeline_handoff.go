package rig

import (
	"cmp"
	"fmt"
	"slices"
)

// These events carry a task to another computer, and take one in.

// MaxHandoffs is how many of its handoffs a task remembers.
const MaxHandoffs = 100

// Handoff is what a task knows of its way between computers.
type Handoff struct {
	// Origin is the UUID that the task had where it was first sent.
	Origin string `json:"origin"`
	Branch string `json:"branch"`
	// Commits are the handoffs whose work it has, oldest first.
	Commits []string `json:"commits"`
	// Pause is the hold during which the last of them was written here, and Tree the files then.
	Pause int    `json:"pause,omitempty"`
	Tree  string `json:"tree,omitempty"`
	// Arrival is set if the task was resumed here.
	Arrival *Arrival `json:"arrival,omitempty"`
}

// Arrival is what came with a handoff. It is another computer's word: seats read it, and the gate never does.
type Arrival struct {
	Commit    string    `json:"commit"`
	Harnesses []Harness `json:"claimed_harnesses,omitempty"`
	Plan      string    `json:"plan,omitempty"`
	Findings  string    `json:"findings,omitempty"`
	// Unpushed names the commits under the work that the branch here lacked, and that are now part of the change.
	Unpushed []string `json:"unpushed,omitempty"`
}

// Origin names the task on every computer.
func (t Task) Origin() string { return cmp.Or(t.Handoff, &Handoff{Origin: t.UUID}).Origin }

// Arrival is what came with the task, if it was resumed from a handoff.
func (t Task) Arrival() *Arrival { return cmp.Or(t.Handoff, &Handoff{}).Arrival }

// Handoffs lists the handoff commits whose work the task has, oldest first.
func (t Task) Handoffs() []string { return cmp.Or(t.Handoff, &Handoff{}).Commits }

// Shelved reports whether the task is paused for a handoff.
func (t Task) Shelved() bool { return t.State == NeedsYou && t.Hold.Need == NeedHandoff }

// Away reports whether the task has stayed paused since its last handoff was written.
func (t Task) Away() bool { return t.Shelved() && t.Handoff != nil && t.Handoff.Pause == t.Hold.ID }

// Portable says why the task cannot be handed off, if it cannot.
func (t Task) Portable() error {
	switch {
	case t.State.Finished():
		return fmt.Errorf("%s is %s, so there is nothing to hand off. See `rig show %[1]s`.", t.ID, t.State)
	case t.Doing(DoLand) || t.Doing(DoPublish):
		return fmt.Errorf("%s is being landed at this moment. See `rig show %[1]s`.", t.ID)
	case len(t.Children)+len(t.Parts) > 0:
		return fmt.Errorf("%s has been split, so hand off its parts. `rig show %[1]s` lists them.", t.ID)
	case t.Rules.Report:
		return fmt.Errorf("%s ends in a report, so it has no work to carry. Send it again on the other computer.", t.ID)
	}
	return nil
}

// Shelved pauses a task, so that its work can be written to a handoff.
type Shelved struct{}

func (Shelved) apply(s *step) error {
	if s.Shelved() {
		return ErrStale
	}
	if err := s.Portable(); err != nil {
		return err
	}
	hold := Hold{Need: NeedHandoff, ToOwner: s.withOwner(), Text: fmt.Sprintf(
		"%s is paused for a handoff to another computer. `rig retry %[1]s` goes on with it here; once it has landed there, `rig cancel %[1]s`.", s.ID)}
	if s.State != Ready {
		hold.Before = cmp.Or(s.Hold, s.Asking)
	}
	// A release that waits for a turn to end would keep the user waiting too.
	for _, effect := range slices.Clone(s.Pending) {
		if effect.Do == DoRelease && !effect.Interrupt {
			_, _ = s.finish(effect.ID)
			s.start(Effect{Do: DoRelease, Seat: effect.Seat, Interrupt: true})
		}
	}
	s.stop(true)
	s.hold(hold)
	return nil
}

// HandedOff says that the files Tree, as they were during the hold Pause, are in the handoff Commit.
type HandedOff struct {
	Pause                int
	Branch, Commit, Tree string
}

func (e HandedOff) apply(s *step) error {
	if !s.Shelved() || s.Hold.ID != e.Pause {
		return fmt.Errorf("%s went on while its handoff was being written, so none was. Run `rig handoff write %[1]s` again.", s.ID)
	}
	s.Handoff = &Handoff{Origin: s.Origin(), Branch: e.Branch, Commits: Following(s.Handoffs(), e.Commit), Pause: e.Pause, Tree: e.Tree, Arrival: s.Arrival()}
	s.log("handed_off", "", "as %s on %s", Short(e.Commit), e.Branch)
	return nil
}

// Following adds a handoff to those before it.
func Following(earlier []string, commit string) []string {
	all := append(slices.DeleteFunc(slices.Clone(earlier), func(other string) bool { return other == commit }), commit)
	return all[max(0, len(all)-MaxHandoffs):]
}

// Superseded says that the task Old has come back from another computer as New.
// Old is cancelled, and whatever waited for it waits for New.
type Superseded struct{ Old, New TaskID }

func (e Superseded) apply(s *step) error {
	swap := func(ids []TaskID) bool {
		i := slices.Index(ids, e.Old)
		if i >= 0 {
			ids[i] = e.New
		}
		return i >= 0
	}
	if s.ID == e.Old && s.Away() {
		text := fmt.Sprintf("It came back from another computer, and goes on as %s.", e.New)
		s.State, s.Hold, s.Held = Cancelled, &Hold{Text: text, ToOwner: s.withOwner()}, ""
		s.log(string(Cancelled), "", "%s", text)
		return nil
	}
	if s.Children = slices.Clone(s.Children); !swap(s.After) && !swap(s.Children) {
		return ErrStale
	}
	s.log("follows", "", "%s in place of %s", e.New, e.Old)
	return nil
}
