package rig

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	_, _ = flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", "300") // the command line overrides them
	os.Exit(m.Run())
}

// world plays everything around the pipeline, and keeps its own record of what really happened.
type world struct {
	t     *rapid.T
	odds  *rand.Rand
	spec  Spec
	tasks []Task
	past  []Move // every event ever made, to come again late
	made  int    // commits

	tip      string
	parent   map[string]string
	change   map[string]string   // a commit's diff, which a clean rebase keeps
	writers  map[TaskID][]string // seats whose submit was taken
	passed   map[[2]string]bool
	approved map[string]string // the reviewer of a change
	landed   map[TaskID]int
}

func (w *world) chance(percent int) bool { return w.odds.IntN(100) < percent }

func (w *world) commit(parent, change string) string {
	w.made++
	hash := fmt.Sprintf("%08x", w.made) + hashA[8:]
	w.parent[hash], w.change[hash] = parent, change
	return hash
}

func (w *world) apply(id TaskID, event Event) {
	w.past = append(w.past, Move{id, event})
	before := w.tasks[id-1]
	frozen, _ := json.Marshal(before)
	out, err := Step(w.spec, before, event, time.Unix(0, 0).UTC())
	if after, _ := json.Marshal(before); string(after) != string(frozen) {
		w.t.Fatalf("%#v changed its input", event)
	}
	if err != nil {
		if !reflect.DeepEqual(out, Outcome{Task: before}) {
			w.t.Fatalf("%#v was refused, yet had an outcome", event)
		}
		return
	}
	switch e := event.(type) {
	case Submitted:
		w.writers[id] = append(w.writers[id], e.Seat)
	case Judged:
		if e.Verdict.Decision == Approve {
			w.approved[w.change[e.Verdict.Candidate]] = e.Seat
		}
	}
	// Through JSON, as after a crash.
	stored, _ := json.Marshal(out.Task)
	w.tasks[id-1] = Task{}
	if err := json.Unmarshal(stored, &w.tasks[id-1]); err != nil {
		w.t.Fatal(err)
	}
	w.checkInvariants()
}

func (w *world) checkInvariants() {
	holder := map[string]TaskID{}
	for _, task := range w.tasks {
		for _, seat := range task.Seats() {
			if other, ok := holder[seat]; ok && other != task.ID {
				w.t.Fatalf("%s is on both %s and %s", seat, other, task.ID)
			}
			holder[seat] = task.ID
		}
		if task.Spent > w.spec.Rounds {
			w.t.Fatalf("%s has used %d rounds of %d", task.ID, task.Spent, w.spec.Rounds)
		}
		if task.State == Landed && w.landed[task.ID] != 1 {
			w.t.Fatalf("%s is landed, but was merged %d times", task.ID, w.landed[task.ID])
		}
	}
}

// merge is the promise itself, judged from the world's record and not from the task's.
func (w *world) merge(task Task) {
	reviewer := w.approved[w.change[task.Candidate]]
	if reviewer == "" || slices.Contains(w.writers[task.ID], reviewer) {
		w.t.Fatalf("%s lands with the approval of %q; it was written by %v", task.ID, reviewer, w.writers[task.ID])
	}
	for _, command := range w.spec.Checks {
		if !w.passed[[2]string{task.Candidate, command}] {
			w.t.Fatalf("%s lands without having passed %s", task.ID, command)
		}
	}
	w.landed[task.ID]++
	w.tip = task.Candidate
}

func (w *world) carryOut(task Task, effect Effect) Event {
	if w.chance(4) {
		return Failed{effect.ID, "trouble"}
	}
	switch effect.Do {
	case DoBrief:
		return Briefed{effect.ID, w.tip}
	case DoRelease:
		return Released{Effect: effect.ID}
	case DoCommit:
		if w.chance(8) {
			return HookRefused{effect.ID, "no"}
		}
		return Committed{effect.ID, w.commit(task.Base, fmt.Sprint("change ", w.made))}
	case DoCheck:
		event := Checked{Effect: effect.ID}
		for _, command := range effect.Commands {
			passed := !w.chance(15)
			w.passed[[2]string{task.Candidate, command}] = passed
			event.Results = append(event.Results, Check{Command: command, Candidate: task.Candidate, Passed: passed})
			if !passed && w.chance(20) {
				event.OnBase = append(event.OnBase, command)
			}
		}
		return event
	case DoRebase:
		event := Rebased{Effect: effect.ID, Base: w.tip, Same: !w.chance(30)}
		change := w.change[task.Candidate]
		if !event.Same {
			change = fmt.Sprint("rebased ", w.made)
			if w.chance(50) {
				event.Problem = &Back{Cause: CauseConflict}
			}
		}
		event.Commit = w.commit(w.tip, change)
		return event
	default:
		if w.parent[task.Candidate] != w.tip {
			return Moved{effect.ID}
		}
		if w.chance(10) {
			return Obstructed{effect.ID, "edits"}
		}
		w.merge(task)
		return Merged{effect.ID}
	}
}

func (w *world) turn(task Task, a Assignment) Event {
	switch {
	case w.chance(12):
		return TurnEnded{Brief: a.Brief}
	case w.chance(4):
		return Asked{a.Seat, NeedQuestion, "which?"}
	case a.Kind != KindReview:
		return Submitted{a.Seat, "work", "message"}
	case w.chance(25):
		return Judged{a.Seat, verdictOn(task.Candidate, Reject)}
	}
	return Judged{a.Seat, verdictOn(task.Candidate, Approve)}
}

// advance makes one of the moves that the rig makes by itself, and reports whether there was any.
func (w *world) advance() bool {
	var idle []string
	for _, seat := range w.spec.Seats {
		idle = append(idle, seat.Name)
	}
	var moves []func()
	for _, move := range Schedule(w.spec, w.tasks, idle, func(id TaskID) State { return w.tasks[id-1].State }) {
		moves = append(moves, func() { w.apply(move.Task, move.Event) })
	}
	for _, task := range w.tasks {
		for _, effect := range task.Pending {
			moves = append(moves, func() { w.apply(task.ID, w.carryOut(task, effect)) })
		}
		for _, a := range task.Open {
			if a.Seat != "" && !task.Awaits(a.Brief) {
				moves = append(moves, func() { w.apply(task.ID, w.turn(task, a)) })
			}
		}
	}
	if len(moves) > 0 {
		moves[rapid.IntRange(0, len(moves)-1).Draw(w.t, "move")]()
	}
	return len(moves) > 0
}

// meddle does something that a user, a confused seat or a slow network might.
func (w *world) meddle() {
	task := rapid.SampledFrom(w.tasks).Draw(w.t, "task")
	seat := &w.spec.Seats[rapid.IntRange(0, len(w.spec.Seats)-1).Draw(w.t, "seat")]
	switch rapid.IntRange(0, 9).Draw(w.t, "meddling") {
	case 0, 1, 2:
		late := w.past[w.odds.IntN(len(w.past))]
		w.apply(late.Task, late.Event)
	case 3:
		w.tip = w.commit(w.tip, "the user's")
	case 4:
		seat.Role = map[Role]Role{RoleOwner: RoleChecker, RoleChecker: RoleOwner}[seat.Role]
	case 5:
		w.apply(task.ID, rapid.SampledFrom([]Event{
			Judged{seat.Name, verdictOn(task.Candidate, Approve)}, Judged{task.Seat(), verdictOn(hashB, Approve)},
			Submitted{seat.Name, "work", "message"}, Submitted{task.Seat(), "work", "message"},
		}).Draw(w.t, "call"))
	case 6:
		w.apply(task.ID, rapid.SampledFrom([]Event{Revised{"more"}, Answered{"yes"}, Retried{}, Dropped{}}).Draw(w.t, "decision"))
	default:
		w.apply(task.ID, LandRequested{})
	}
}

func TestNothingUncheckedOrUnapprovedLandsAndNothingStalls(t *testing.T) {
	const bound = 2000 // far more moves than the rounds and reminders of four tasks allow
	landings := 0
	rapid.Check(t, func(t *rapid.T) {
		w := &world{
			t: t, spec: teamSpec(), tip: "root", parent: map[string]string{}, change: map[string]string{},
			writers: map[TaskID][]string{}, passed: map[[2]string]bool{}, approved: map[string]string{}, landed: map[TaskID]int{},
		}
		// rapid favours small numbers, which here mean trouble; a seeded source keeps the odds as written.
		w.odds = rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "odds"), 0))
		w.spec.Rounds = rapid.IntRange(1, 5).Draw(t, "rounds")
		w.spec.Land = rapid.SampledFrom([]LandMode{LandAuto, LandAsk}).Draw(t, "land")
		w.spec.Checks = []string{"test", "lint"}[rapid.IntRange(0, 2).Draw(t, "checks"):]
		for i := range rapid.IntRange(1, 4).Draw(t, "tasks") {
			task := Task{ID: TaskID(i + 1)}
			if i > 0 && w.chance(20) {
				task.After = []TaskID{TaskID(i)}
			}
			w.tasks = append(w.tasks, task)
			w.apply(task.ID, Created{})
		}
		for range rapid.IntRange(20, 150).Draw(t, "steps") {
			if w.chance(30) || !w.advance() {
				w.meddle()
			}
		}
		for moves := 0; w.advance(); moves++ {
			if moves > bound {
				t.Fatalf("the rig does not come to rest: %+v", w.tasks)
			}
		}
		for _, task := range w.tasks {
			waitsForAnother := task.State == Queued && slices.ContainsFunc(task.After, func(id TaskID) bool { return !w.tasks[id-1].State.Finished() })
			inInbox := task.State == NeedsYou && task.Reason() != ""
			if !task.State.Finished() && task.State != Ready && !inInbox && !waitsForAnother {
				t.Fatalf("stalled in silence: %+v", task)
			}
			landings += w.landed[task.ID]
		}
	})
	if landings == 0 {
		t.Fatal("no run landed anything, so the promise was never put to the test")
	}
}

func TestTextIsCleanedOnceAndPrintsHarmlessly(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.OneOf(rapid.String(), rapid.StringOf(rapid.RuneFrom([]rune("a \n\t\x1b\u009b\u202e界")))).Draw(t, "text")
		if strings.ContainsFunc(Harmless(text), func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' || r == '\u202e' }) {
			t.Fatalf("a control is left in %q", Harmless(text))
		}
		if title := Title(text); len([]rune(title)) > maxTitle || strings.Contains(title, "\n") {
			t.Fatalf("the title %q is not one short line", title)
		}
		text = strings.NewReplacer("\r", "", "\uFEFF", "").Replace(text)
		clean, err := CleanText("task", text)
		saved, savedErr := CleanText("task", "\uFEFF\r\n"+strings.ReplaceAll(text, "\n", "\r\n")+"\r\n")
		if clean != saved || (err == nil) != (savedErr == nil) {
			t.Fatalf("saved on Windows, %q (%v) reads %q (%v)", clean, err, saved, savedErr)
		}
	})
}

func TestTaskIDsReadBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		id := TaskID(rapid.Int64Min(1).Draw(t, "id"))
		for _, text := range []string{id.String(), strings.ToLower(id.String()), id.String()[1:]} {
			if got, err := ParseTaskID(text); got != id || err != nil {
				t.Fatalf("%q reads as %v, %v", text, got, err)
			}
		}
		junk := rapid.StringMatching(`T?(0|-1|\+1| 1|1x|)`).Draw(t, "junk")
		if got, err := ParseTaskID(junk); err == nil {
			t.Fatalf("%q reads as %v", junk, got)
		}
	})
}
