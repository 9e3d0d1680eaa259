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
