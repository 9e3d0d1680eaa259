package story

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"rig/rig"
	"rig/rig/api"
	"rig/test/user"
)

// These are about something changing under a task that is on its way.

func TestATaskFollowsItsSeatToAnotherHarness(t *testing.T) {
	u := begin(t)
	owner, checker := puppets(u, "")
	assign(u, owner)
	owner.Submit("echo b > b.txt")
	checker.Do(user.Rejection(checker.Next(rig.KindReview).Candidate))
	u.AwaitTask("T1", rig.Implementing) // the brief waits, since the owner has not ended its turn
	u.Write("rig.yaml", "seats:\n  owner: {harness: terminal, command: exec cat}\n  checker: {"+user.PuppetSeat+"}\n")
	u.Rig("up", "-d")
	u.Await("the brief", func() bool { return strings.Contains(u.Rig("capture", "owner", "--history", "200"), "Fix T1") })
}

func TestEditsMadeAfterAFailedSetUpAreSaved(t *testing.T) {
	u := begin(t)
	owner, _ := puppets(u, "setup: ['test ! -e ~/offline']\n")
	u.Write(filepath.Join(u.Home, "offline"), "")
	commit(u, "go.sum", "x\n")
	u.Rig("send", "Change something")
	u.AwaitItem(rig.NeedError)
	owner.Do("echo precious > notes.txt; rm ~/offline")
	u.Rig("retry", "T1")
	owner.Next(rig.KindImplement)
	equal(t, "the saved file", u.Git("show", u.Git("for-each-ref", "--format=%(refname)", "refs/rig/saved")+":notes.txt"), "precious")
}

func TestEditsMadeAfterAskingStayWithTheTask(t *testing.T) {
	u := begin(t)
	owner, _ := puppets(u, "")
	assign(u, owner)
	owner.Do("echo 1 > b.txt; " + user.Call("ask", `{"question":"Which?"}`))
	u.Rig("send", "Other")
	has(t, u.Rig("diff", "T1"), "b.txt")
	owner.Do("echo 2 > c.txt")
	owner.Refused("no open assignment", user.Call("submit", `{"message": "Change it"}`))
	owner.Next(rig.KindImplement)
	owner.Do(user.Call("ask", `{"question":"And?"}`))
	u.Rig("answer", "T1", "This.")
	owner.Next(rig.KindImplement)
	has(t, owner.Do("ls"), "b.txt", "c.txt")
}

func TestASubmitOnAHeldTaskIsNotTakenForARepeat(t *testing.T) {
	u := begin(t)
	owner, checker := puppets(u, "")
	assign(u, owner)
	submit := user.Call("submit", `{"message": "The same words"}`)
	owner.Do("echo b > b.txt; " + submit)
	checker.Do(user.Rejection(checker.Next(rig.KindReview).Candidate))
	owner.Next(rig.KindFix)
	owner.Do(user.Call("ask", `{"question":"Which?"}`))
	owner.Refused("no open assignment", submit)
}

func TestReadyTasksLandOnceTheRigLandsByItself(t *testing.T) {
	u := begin(t)
	u.Up(u.Pair(user.Writer, user.Approver, ""))
	ready(u, "One")
	u.Write("rig.yaml", u.Pair(user.Writer, user.Approver, "land: auto"))
	u.Rig("up", "-d")
	has(t, u.Rig("wait", "T1", "--timeout", "1m"), "T1 landed")
}

func TestAHookThatTakesTheLandingBackStopsIt(t *testing.T) {
	u := begin(t)
	u.Up(u.Pair(user.Writer, user.Approver, "land: auto"))
	u.Write(".git/hooks/post-merge", "#!/bin/sh\necho x >> ~/merges\ngit reset -q --keep ORIG_HEAD\n")
	u.Refused(3, "post-merge hook", "wait", u.Rig("send", "One"), "--timeout", "1m")
	equal(t, "merges", homeFile(u, "merges"), "x\n")
}

func TestWindowsThatTheUserOpensInRigsSessionsAreTheirs(t *testing.T) {
	u := begin(t)
	puppets(u, "")
	session := u.Pane("owner")
	window := u.Tmux("new-window", "-P", "-F", "#{pane_id}", "-t", session, "exec sleep 654")
	u.Rig("down")
	equal(t, "panes after down", u.Tmux("list-panes", "-a", "-F", "#{pane_id}"), window)
	u.Rig("up", "-d")
	equal(t, "the session", u.Pane("owner"), session)
	has(t, u.Tmux("list-panes", "-s", "-t", session, "-F", "#{pane_id} #{pane_dead}"), window+" 0")
}

func TestALandingWhoseNoteFailsIsFinishedLater(t *testing.T) {
	u := begin(t)
	u.Up(u.Pair(user.Writer, user.Approver, ""))
	ready(u, "One")
	must(t, os.MkdirAll(u.Path(".git/refs/notes/rig.lock"), 0o700)) // a stale file would be cleared
	u.Refused(1, "git note could not be written", "land", "T1")
	must(t, os.Remove(u.Path(".git/refs/notes/rig.lock")))
	u.Rig("land", "T1")
	u.Rig("verify", "--strict", "HEAD~1..HEAD")
}

func TestASplitTaskKeepsItsResearchAndTheUsersDecisionsOnItsParts(t *testing.T) {
	u := begin(t)
	lead := muster(u, "", "lead", writers(u, 1), approver(u))["lead"]
	ready(u, "L1: First")
	u.Rig("cancel", "T1")
	u.Write(filepath.Join(u.Home, "research", "dev_plan.md"), "Use zebras.\n")
	u.Rig("send", "--after", "T1", "--inject-plan", filepath.Join(u.Home, "research"), "Build it all")
	lead.Next(rig.KindTriage)
	lead.Do(call("triage", api.TriageArgs{Parts: []api.PartArgs{{Text: "Part a"}, {Text: "Part b"}}}))
	u.Await("the parts", func() bool { return len(u.Task("T2").Children) == 2 })
	for _, id := range []string{"T3", "T4"} {
		has(t, u.AwaitTask(id, rig.NeedsYou).Text, "Use zebras.")
		u.Rig("answer", id, "Go on without it.")
	}
	sumUp(lead)
	u.AwaitTask("T2", rig.Ready)
	u.Rig("cancel", "T4")
	u.Rig("cancel", "T2")
	u.Rig("retry", "T2")
	u.AwaitTask("T2", rig.Ready)
	has(t, u.Rig("land", "T2"), "T2 landed")
	equal(t, "the part that was cancelled by itself", u.Task("T4").State, rig.Cancelled)
}
