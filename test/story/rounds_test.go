package story

import (
	"strings"
	"testing"

	"rig/rig"
	"rig/test/user"
)

func TestUsedUpRoundsReachTheInboxAndEachDecisionGoesOnFromThere(t *testing.T) {
	u := begin(t)
	owner, checker := puppets(u, "rounds: 1\n")
	fail := func() {
		owner.Submit("echo more >> a.txt")
		checker.Do(user.Rejection(checker.Next(rig.KindReview).Candidate))
	}
	assign(u, owner)
	fail()
	has(t, owner.Next(rig.KindFix).Text, "defect at a.txt:1: This line is wrong.", "I read it.")
	fail()
	u.Refused(3, "After 1 fix round", "wait", "T1")
	has(t, u.Rig("inbox"), "rounds", "checker still rejects", "rig retry T1")
	u.Refused(1, "not ready", "land", "T1")

	u.Rig("retry", "T1")
	owner.Next(rig.KindFix)
	fail()
	u.Rig("answer", u.AwaitItem(rig.NeedRounds).ID, "Use the other way")
	has(t, owner.Next(rig.KindFix).Text, "Use the other way")
	owner.Submit("echo more >> a.txt")
	checker.Do(user.Approval(checker.Next(rig.KindReview).Candidate))

	u.Rig("revise", "T1", "Also add b")
	u.Refused(1, "not ready", "land", "T1")
	has(t, owner.Next(rig.KindFix).Text, "Use the other way", "Also add b")
	owner.Submit("echo b > b.txt")
	review := checker.Next(rig.KindReview)
	has(t, review.Text, "Also add b")
	checker.Do(user.Approval(review.Candidate))
	u.Rig("land", "T1")
	equal(t, "commits", u.Git("rev-list", "--count", "main"), "2")
	equal(t, "a.txt", strings.Count(u.Read("a.txt"), "more"), 4)
	for _, decision := range [][]string{{"cancel", "T1"}, {"revise", "T1", "More"}} {
		u.Refused(1, "has landed", decision...)
	}
}

func TestCancelKeepsTheWorkAndRetryBringsItBack(t *testing.T) {
	u := begin(t)
	owner, _ := puppets(u, "")
	assign(u, owner)
	owner.Do("echo half > b.txt")
	u.Rig("cancel", "T1")
	u.Rig("cancel", "T1")
	u.Refused(3, "cancelled", "wait", "T1")
	owner.Refused("no open assignment", user.Call("submit", `{"message": "Late"}`))
	equal(t, "task", assign(u, owner).Task, 2)
	owner.Do("test ! -e b.txt")
	u.Rig("cancel", "T2")
	u.Rig("retry", "T1")
	equal(t, "task", owner.Next(rig.KindImplement).Task, 1)
	equal(t, "the work", owner.Do("cat b.txt"), "half")
}

func TestASilentSeatIsRemindedTwiceAndThenGoesToTheInbox(t *testing.T) {
	u := begin(t)
	u.Up(u.Pair(user.Writer, `[ -f ~/awake ] && approve`, ""))
	u.Rig("send", "Write it")
	has(t, u.AwaitItem(rig.NeedSilent).Text, "checker ended 3 turns without calling verdict")
	task := u.Task("T1")
	equal(t, "briefs", strings.Count(homeFile(u, "checker.mail"), `"kind":"review","task":"T1","candidate":"`+task.Candidate), 3)
	equal(t, "reviews and rounds", len(task.Reviews)+task.Round, 0)
	u.Write(u.Home+"/awake", "")
	u.Rig("retry", "T1")
	equal(t, "candidate", u.AwaitTask("T1", rig.Ready).Candidate, task.Candidate)
}

func TestAskAndBlockedReachTheInboxOnceAndTheAnswerComesBack(t *testing.T) {
	u := begin(t)
	owner, _ := puppets(u, "")
	calls := map[rig.Need]string{
		rig.NeedQuestion: user.Call("ask", `{"question": "Which zone?"}`),
		rig.NeedBlocked:  user.Call("blocked", `{"reason": "No database"}`),
	}
	for need, call := range calls {
		owner.Do(call + " && " + call)
		equal(t, "items", len(u.Inbox()), 1)
		item := u.AwaitItem(need)
		has(t, u.Rig("answer", item.ID, "Use UTC"), "on its way to owner")
		has(t, owner.Next(rig.KindMessage).Text, item.Text, "Use UTC")
		u.Refused(1, "no item", "answer", item.ID, "Again")
	}
	assign(u, owner)
	owner.Do("echo half > b.txt")
	for need, call := range calls {
		owner.Do(call + " && " + call)
		equal(t, "items", len(u.Inbox()), 1)
		item := u.AwaitItem(need)
		equal(t, "state", u.Task("T1").State, rig.NeedsYou)
		u.Rig("answer", "T1", "Answer to "+string(need))
		has(t, owner.Next(rig.KindImplement).Text, item.Text, "Answer to "+string(need))
		equal(t, "the work", owner.Do("cat b.txt"), "half")
	}
}

func TestSeveralOwnersWorkAtOnceAndAfterWaitsForLanding(t *testing.T) {
	u := begin(t)
	first, second := u.Puppet("owner-1"), u.Puppet("owner-2")
	u.Up("seats:\n  owner: {count: 2, " + user.PuppetSeat + "}\n  checker: {harness: script, command: " + u.Script("checker", user.Approver) + "}\n")
	u.Rig("send", "One")
	u.Rig("send", "--after", "T1", "Two")
	u.Rig("send", "Three")
	equal(t, "the first owner's task", first.Next(rig.KindImplement).Task, 1)
	equal(t, "the second owner's task", second.Next(rig.KindImplement).Task, 3)
	u.Refused(2, "owner-1 or owner-2", "send", "owner", "Hello")
	first.Submit("echo 1 > one.txt")
	u.Rig("wait", "T1")
	equal(t, "state", u.Task("T2").State, rig.Queued)
	u.Rig("land", "T1")
	equal(t, "task", first.Next(rig.KindImplement).Task, 2)
	equal(t, "what it builds on", first.Do("cat one.txt"), "1")

	u.Rig("send", "--after", "T3", "Four")
	u.Rig("cancel", "T3")
	has(t, u.AwaitItem(rig.NeedDependency).Text, "T3, which was cancelled")
	u.Rig("answer", "T4", "Go on")
	equal(t, "task", second.Next(rig.KindImplement).Task, 4)
}
