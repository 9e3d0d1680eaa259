package dashboard

import (
	"strings"
	"testing"

	"rig/rig"
	"rig/test/user"
)

// These are about a key acting on what the person sees, however fast it comes.

func TestKeysActOnTheHighlightedItemTileAndSeat(t *testing.T) {
	t.Parallel()
	u := user.New(t)
	u.Up(u.Pair(`rig seat call blocked '{"reason": "Stuck on '$task'."}'`, user.Approver,
		`  sh: {role: none, harness: terminal, command: "PS1='sh$ ' exec bash --norc"}`))
	u.Rig("send", "One")
	u.Rig("send", "Two")
	u.AwaitTask("T2", rig.NeedsYou)
	w := dashboard(t, u)
	w.see("! 2 NEED YOU")
	w.press("4")
	w.confirm("x", "Cancel T1?")
	w.see("▸I2 T2", "▸T2")
	w.press("x")
	w.see("Cancel T2?")
	w.press("n", "T")

	w.mouse(leftButton, "sh$")
	w.write("techo xyz $((1 + 1))\r") // as one burst: x and y would cancel a task
	w.see("xyz 2")
	w.press("C-q")
	w.lose("Typing into")

	// With nothing to scroll back to, the output stays live.
	w.press("T", "k")
	w.lose("all seats")
	u.Rig("send", "sh", "echo live $((2 + 2))")
	w.see("live 4")

	w.write("nFirst\rn\x1b[200~all:\r\n\tgo build\x1b[201~\r")
	u.Await("both tasks", func() bool { return u.Try("show", "T4").Exit == 0 })
	if texts := u.Task("T3").Text + "|" + u.Task("T4").Text; texts != "First|all:\n\tgo build" && texts != "all:\n\tgo build|First" {
		t.Fatalf("the tasks are %q", texts)
	}
	if state := u.Task("T2").State; state != rig.NeedsYou {
		t.Fatalf("T2 is %s", state)
	}
}

func TestAPlanIsReadAndConfirmedAndAnEscalatedTaskIsForced(t *testing.T) {
	t.Parallel()
	u := user.New(t)
	u.Up(u.Pair(`[ "$kind" = message ] || { date +%N >> a.txt; echo b > b.txt; submit; }`,
		`case $kind in review) reject ;; *) approve ;; esac`,
		`  planner: {harness: script, command: `+u.Script("planner",
			`case $kind in plan) rig seat call plan '{"text": "Objective: add a line.", "files": ["a.txt"]}' ;; review) approve ;; esac`)+"}"))
	w := dashboard(t, u)
	w.fill("n", "New task", "L3: Add a line")
	w.see("▸T1 !····", "Objective: add a line.", "checker approves")
	w.picture("plan-120x40", 120, 40)
	w.fill("a", "Answer I1", "yes")
	w.see("▸T1 ●!···", "REPEATED_FINDINGS")
	w.press("2")
	w.see("not in the plan: b.txt", "in the cross-review")
	w.picture("escalated-120x40", 120, 40)
	w.press("6")
	w.see("owner (script) reviewed by checker (script)", "FIRST-PASS")
	w.picture("stats-120x40", 120, 40)
	w.press("Escape")
	w.see("━ Queue")
	w.confirm("F", "as your override")
	w.see("▸T1 ●●●●●", "Forced by the user")
	if !strings.Contains(u.Git("show", "main:b.txt"), "b") {
		t.Fatal("the change has not landed")
	}
}
