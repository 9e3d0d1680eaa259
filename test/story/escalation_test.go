package story

import (
	"fmt"
	"testing"

	"rig/rig"
	"rig/test/user"
)

func TestFixRoundsStopEarlyWhenTheyLeadNowhere(t *testing.T) {
	u := begin(t)
	owner, checker := puppets(u, "")
	old := defect("It is wrong.", "medium")
	for _, round := range []struct {
		why, edit string
		found     rig.Finding
	}{
		{"REPEATED_FINDINGS", "echo again > b.txt", old},
		{"NO_PROGRESS", "true", old},
		{"REGRESSION", "echo worse > b.txt", defect("It loses data.", "critical")},
	} {
		id := u.Rig("send", "Add b")
		write(owner, rig.KindImplement, "echo b > b.txt")
		rule(checker, rig.KindReview, old)
		write(owner, rig.KindFix, round.edit)
		rule(checker, rig.KindReview, round.found)
		u.Refused(3, round.why, "wait", id)
		has(t, report(t, u, id), "Unchecked", "stopped early")
	}
}

func TestADisputedFindingIsWithdrawnOrGoesToTheUserWhoMayForceIt(t *testing.T) {
	u := begin(t)
	owner, checker := puppets(u, "checks: ['true']\n")
	start := u.Git("rev-parse", "HEAD")
	contest := func(file string, second ...rig.Finding) string {
		id := u.Rig("send", "Add "+file)
		write(owner, rig.KindImplement, "echo new > "+file)
		u.Refused(1, "nothing was landed", "land", id, "--force")
		rule(checker, rig.KindReview, defect("It is wrong.", ""))
		owner.Next(rig.KindFix)
		owner.Refused("You can dispute: F1", call("dispute", rig.Dispute{ID: "F9", Reason: "No."}))
		owner.Submit(call("dispute", rig.Dispute{ID: "F1", Reason: "The task asks for it."}))
		has(t, rule(checker, rig.KindReview, second...), "F1: The task asks for it.")
		return id
	}
	lacks(t, u.Rig("land", contest("b.txt"), "--force"), "override")
	has(t, report(t, u, "T1"), "The owner disputed F1")
	u.Rig("verify", "--strict", start+"..main")

	contest("c.txt", rig.Finding{Kind: rig.Defect, ID: "F1", Text: "It is still wrong.", Evidence: "I ran it."})
	u.Refused(3, "The owner disputes F1", "wait", "T2")
	u.Refused(1, "rig land T2 --force", "land", "T2")
	mine := commit(u, "mine.txt", "mine\n")
	has(t, u.Rig("land", "T2", "--force"), "on record as your override")
	has(t, report(t, u, "T2"), "Forced by the user", "It is still wrong.")
	has(t, u.Git("notes", "--ref=rig", "show", "main"), `"forced":true`, `"command":"true","passed":true`)

	pairings := user.JSON[[]rig.Pairing](u, "stats")
	equal(t, "stats", fmt.Sprint(len(pairings), pairings[0].Tasks, pairings[0].FirstPass, pairings[0].Defects, pairings[0].Rounds), "1 2 0 2 1")
	has(t, u.Rig("stats"), "owner (script)", "checker (script)", "0%")

	u.Git("clone", "--quiet", "--no-local", ".", u.Root+"/clone")
	u.Repo = u.Root + "/clone"
	u.Git("fetch", "--quiet", "origin", "refs/notes/rig:refs/notes/rig")
	u.Rig("verify", "--strict", start+".."+mine+"^")
	u.Refused(1, "forced   "+u.Git("rev-parse", "HEAD")[:12], "verify")
}
