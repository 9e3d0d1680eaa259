package harness_test

import (
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"testing"

	"rig/rig"
	"rig/test/model"
	"rig/test/sandbox"
)

func TestABudgetPausesTheWorkAndAsks(t *testing.T) {
	onBoth(t, func(t *testing.T, h harness) {
		s := newStage(t)
		s.install(h)
		s.Up(s.soloRig(h, "", "budget: {task: 2k, day: 4k}"))
		dir := s.Seat("owner").Dir
		// Each reply costs 1,100 tokens, and each turn hangs after two.
		s.on("Implement T1", model.WriteFile(dir+"/b.txt", "b\n"), model.Tool("tasks", nil), model.Tool("tasks", nil).After(make(chan struct{})))
		s.Rig("send", "Add b")
		s.Refused(3, "paused at its budget of 2k tokens", "wait", "T1")
		s.rest("owner")
		contains(t, "the diff", s.Rig("diff", "T1"), "+b")
		s.Refused(1, "stays paused", "answer", "T1", "no")

		s.on("Implement T1", model.Tool("tasks", nil), model.Tool("tasks", nil), model.Tool("tasks", nil).After(make(chan struct{})))
		s.Rig("answer", "T1", "yes")
		s.Await("the day's budget to be spent", func() bool { return strings.Contains(s.Rig("inbox"), "4k tokens a day") })
		s.rest("owner")
		if task := s.Task("T1"); task.State != rig.Queued || task.Round != 0 {
			t.Errorf("T1 is %s in round %d", task.State, task.Round)
		}
		s.on("Implement T1", submit("Add b"))
		s.Write("rig.yaml", s.soloRig(h, "", "budget: {day: 4k}"))
		s.Rig("up", "-d")
		s.Rig("answer", s.AwaitItem(rig.NeedBudget).ID, "yes")
		s.AwaitTask("T1", rig.Ready)
		s.rest("owner")
		if seat, task := s.Seat("owner"), s.Task("T1"); seat.Tokens < 6600 || seat.Tokens != rig.Spent(task.Tokens).Tokens || seat.Account.Billing != rig.BillAPI {
			t.Errorf("the seat is %+v, and the task used %v", seat, task.Tokens)
		}
	})
}

func TestAPlanIsNotSwappedForAKeyAndItsCostIsCounted(t *testing.T) {
	t.Parallel()
	s := newStage(t)
	s.install(claude, sandbox.Subscription)
	s.install(codex)
	s.Env = s.Env.With("ANTHROPIC_API_KEY", sandbox.DummyKey)
	s.Write(filepath.Join(s.Home, ".claude", "settings.json"), `{"statusLine": {"type": "command", "command": "echo my-own-line"}}`)
	s.InitRepo(map[string]string{"rig.yaml": `seats:
  plain: {harness: claude, role: none}
  keyed: {harness: claude, role: none, billing: api}
  wrong: {harness: codex, role: none, billing: plan}
`})
	up := s.Try("up", "-d")
	contains(t, "rig up", up.Stdout, "plain: ready, afresh, billing: plan", "keyed: ready, afresh, billing: api (ANTHROPIC_API_KEY)", "but the login of codex is api")
	if told := s.tell("wrong", "not-on-a-key"); told.State.Taken() || up.Exit != 1 {
		t.Errorf("%s, and rig up exited %d", told, up.Exit)
	}
	s.ask("plain", "on-the-plan")
	screen := s.AwaitScreen(s.Pane("plain"), "my-own-line")
	lacks(t, "the screen", screen, "API Usage Billing")
	s.Await("a cost", func() bool { return s.Seat("plain").Cost > 0 })
	one := s.Seat("plain").Cost

	// The last reply's cost is counted even if the seat is stopped at once, and none is counted again on resuming.
	for turns := 2.0; turns <= 3; turns++ {
		s.ask("plain", strings.Repeat("again-", int(turns)))
		s.Rig("restart", "plain")
		s.rest("plain")
		if cost := s.Seat("plain").Cost; math.Abs(cost-turns*one) > 1e-9 {
			t.Errorf("%v turns of $%v cost $%v", turns, one, cost)
		}
	}
	contains(t, "rig ps", s.Rig("ps"), "plan", "3.3k $")
}

func TestAPausedSeatThatWakesItselfIsStoppedAgain(t *testing.T) {
	t.Parallel()
	s := newStage(t)
	s.install(claude)
	gate := s.Fifo("gate")
	s.Up(s.soloRig(claude, "access: write, allow: [sh]", "budget: {task: 2k}"))
	s.Write(filepath.Join(s.Home, "wait.sh"), "read -r go < ~/gate")
	// It takes the second reply to spend the budget, so the command is running by then.
	s.on("Implement T1", model.Background("sh "+filepath.Join(s.Home, "wait.sh")), model.Tool("tasks", nil), model.Say("").After(make(chan struct{})))
	s.Rig("send", "Add b")
	s.AwaitItem(rig.NeedBudget)
	s.rest("owner")

	// This turn would never end by itself.
	s.act("", func(model.Request) model.Step { return model.Say("").After(make(chan struct{})) })
	calls := s.model.Calls()
	fmt.Fprintln(gate)
	s.Await("a turn of its own", func() bool {
		return s.model.Calls() > calls || strings.Count(s.Screen(s.Pane("owner")), "nterrupted") > 1
	})
	s.rest("owner")
}
