package dashboard

import (
	"strings"
	"testing"

	"rig/rig"
	"rig/test/user"
)

func TestTheProjectViewShowsTheBranchAndQueuesAReadyStep(t *testing.T) {
	t.Parallel()
	u, owner, checker := puppets(t, "")
	w := dashboard(t, u)
	w.press("7")
	w.see("There is no STEP yet")

	u.Rig("new", "step", "Разобрать даты 日付")
	second := u.Rig("new", "step", "Print dates")
	u.Write(second, strings.Replace(u.Read(second), "depends_on: []", "depends_on: [STEP-001]", 1))
	u.Git("add", "planning")
	u.Git("commit", "-m", "Plan")
	u.Rig("new", "step", "Not committed")
	w.press("7")
	if screen := w.see("STEP-001 ◆ ready", "Разобрать даты 日付", "STEP-002 = blocked", "STEP-001 is planned", "It holds up 1 STEP"); strings.Contains(screen, "Not committed") {
		t.Fatalf("the view shows what the team cannot see:\n%s", screen)
	}
	w.resize(40, 14)
	w.resize(120, 40)

	w.mouse(leftButton, "STEP-002")
	w.press("Enter")
	w.see("STEP-002 is blocked, so it is not queued")
	w.press("k", "Enter")
	owner.Next(rig.KindImplement)
	w.see("STEP-001 ▶ T1 implementing", "0 ready · 1 with a task · 1 blocked")
	owner.Submit("echo four >> a.txt")
	checker.Do(user.Approval(checker.Next(rig.KindReview).Candidate))
	w.see("T1 to land")
	w.confirm("L", "Land T1")
	w.see("STEP-001 ● completed", "▸STEP-002 ◆ ready")
}

func TestManualItemsAreShownBeforeLandingAndPassOnlyOnAYes(t *testing.T) {
	t.Parallel()
	u, owner, checker := puppets(t, "")
	ready := func(step, task string) (path string) {
		path = u.Rig("new", "step", "Draw it")
		u.Write(path, strings.Replace(u.Read(path), "## Deliverables", "- manual: It looks right.\n\n## Deliverables", 1))
		u.Git("add", "planning")
		u.Git("commit", "-m", "Plan")
		u.Rig("send", "--step", step)
		owner.Next(rig.KindImplement)
		owner.Submit("echo more >> a.txt")
		checker.Do(user.Approval(checker.Next(rig.KindReview).Candidate))
		u.Rig("wait", task)
		return path
	}
	recorded := func(path, status string) {
		t.Helper()
		if text := u.Read(path); !strings.Contains(text, "It looks right.\n  - Status: "+status) {
			t.Fatalf("want %s in\n%s", status, text)
		}
	}

	path := ready("STEP-001", "T1")
	w := openWindow(t, u, "no", 120, 24, "rig land T1 || rig land T1 --checked=false")
	w.see("- It looks right.", "[y/N]")
	w.press("n", "Enter")
	w.see("T1 has not landed", "--checked=false", "back at the shell: 0")
	recorded(path, "MANUAL_REQUIRED")

	path = ready("STEP-002", "T2")
	w = openWindow(t, u, "yes", 120, 24, "rig land T2; rig land T2")
	w.see("[y/N]")
	u.Rig("revise", "T2", "Once more")
	owner.Next(rig.KindFix)
	owner.Submit("echo unseen >> a.txt")
	checker.Do(user.Approval(checker.Next(rig.KindReview).Candidate))
	u.Rig("wait", "T2")
	w.press("y", "Enter")
	w.until("the question about the new commit", func(screen string) bool {
		return strings.Contains(screen, "nothing was landed") && strings.Count(screen, "[y/N]") == 2
	})
	w.press("y", "Enter")
	w.see("back at the shell: 0")
	recorded(path, "PASS")

	path = ready("STEP-003", "T3")
	w = dashboard(t, u)
	w.see("T3 is ready")
	w.confirm("L", "- It looks right.")
	u.AwaitTask("T3", rig.Landed)
	recorded(path, "PASS")

	path = ready("STEP-004", "T4")
	w.see("T4 is ready")
	w.press("g", "L")
	w.see("Have you checked these")
	w.press("o")
	u.AwaitTask("T4", rig.Landed)
	recorded(path, "MANUAL_REQUIRED")
}
