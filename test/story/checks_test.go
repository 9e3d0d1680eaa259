package story

import (
	"testing"

	"rig/rig"
	"rig/test/user"
)

const noBug = "checks: ['! grep -H bug a.txt']\n"

func TestAFailedCheckGoesBackBeforeAnyReviewAndTheCheckToolUsesNoRound(t *testing.T) {
	u := begin(t)
	owner, checker := puppets(u, noBug)
	assign(u, owner)
	has(t, owner.Do("echo bug >> a.txt; rig seat call check"), `"passed":false`, "a.txt:bug")
	equal(t, "round", u.Task("T1").Round, 0)
	owner.Submit("true")
	has(t, owner.Next(rig.KindFix).Text, "a.txt:bug")
	has(t, u.Rig("show", "T1"), "FAILED", "a.txt:bug")
	lacks(t, owner.Do("echo fine > a.txt; rig seat call check"), `"passed":false`)
	owner.Submit("true")
	review := checker.Next(rig.KindReview)
	task := u.Task("T1")
	equal(t, "round", task.Round, 1)
	equal(t, "runs on record", len(task.Checks), 2)
	equal(t, "the commit that passed", task.Checks[1].Candidate, review.Candidate)
}

func TestACheckThatFailsOnTheBaseUsesNoRound(t *testing.T) {
	u := begin(t)
	owner, checker := puppets(u, "checks: [test -f b.txt]\n")
	assign(u, owner)
	owner.Submit("echo c > c.txt")
	has(t, u.AwaitItem(rig.NeedBaseCheck).Text, "test -f b.txt", "rig retry T1")
	u.Refused(3, "fails on the base", "wait", "T1")
	u.Rig("retry", "T1")
	has(t, owner.Next(rig.KindFix).Text, "making it pass is part of this task")
	owner.Submit("echo b > b.txt")
	checker.Next(rig.KindReview)
	equal(t, "round", u.Task("T1").Round, 0)
}

func TestMendingTheBaseLetsATaskGoOnWithoutItsOwner(t *testing.T) {
	u := begin(t)
	u.Up(u.Pair(user.Writer, user.Approver, "checks: [test -f b.txt]"))
	u.Rig("send", "Write it")
	u.AwaitItem(rig.NeedBaseCheck)
	tip := commit(u, "b.txt", "b\n")
	u.Rig("retry", "T1")
	equal(t, "base", u.AwaitTask("T1", rig.Ready).Base, tip)
	lacks(t, homeFile(u, "owner.mail"), `"kind":"fix"`)
}

func TestChecksGetNoProviderKeyNorSeatIdentityAndCannotDecide(t *testing.T) {
	u := begin(t)
	u.Env = u.Env.With("ANTHROPIC_API_KEY", "dummy").With("OPENAI_API_KEY", "dummy").With("DATABASE_URL", "kept")
	u.Up(u.Pair(user.Writer, user.Approver, "checks: ['env > ~/env; rig land T1 2> ~/land; true']"))
	ready(u, "One")
	ready(u, "Two")
	has(t, homeFile(u, "env"), "DATABASE_URL=kept")
	lacks(t, homeFile(u, "env"), "_API_KEY", "RIG_SEAT", "RIG_SOCKET")
	has(t, homeFile(u, "land"), "cannot change the rig")
	equal(t, "state", u.Task("T1").State, rig.Ready)
}

func TestACheckIsEndedWithItsChildrenAtItsTimeLimit(t *testing.T) {
	u := begin(t)
	owner, _ := puppets(u, "check_timeout: 1s\nchecks: ['test ! -f hang || { (sleep 987 &); sleep 987; }']\n")
	assign(u, owner)
	has(t, owner.Do("touch hang; rig seat call check"), `"passed":false`, "1s")
	equal(t, "children left", len(running(u, "sleep 987")), 0)
}

func TestACheckThatEditsTrackedFilesFails(t *testing.T) {
	u := begin(t)
	owner, _ := puppets(u, "checks: ['test ! -f b.txt || echo formatted > b.txt']\n")
	assign(u, owner)
	owner.Submit("echo b > b.txt")
	has(t, owner.Next(rig.KindFix).Text, "tracked files", "b.txt")
	equal(t, "the candidate's file", u.Git("show", u.Task("T1").Candidate+":b.txt"), "b")
}

func TestCancelEndsARunningCheck(t *testing.T) {
	u := begin(t)
	u.Up(u.Pair(user.Writer, user.Approver, "checks: [sleep 987]"))
	u.Rig("send", "Write it")
	u.Await("the check", func() bool { return len(running(u, "sleep 987")) > 0 })
	u.Refused(124, "still under way", "wait", "T1", "--timeout", "50ms")
	u.Rig("cancel", "T1")
	u.Await("the check to end", func() bool { return len(running(u, "sleep 987")) == 0 })
}

func TestARigWithoutChecksSaysUncheckedEverywhere(t *testing.T) {
	u := begin(t)
	u.Up(u.Pair(user.Writer, user.Approver, ""))
	id := ready(u, "Write it")
	for _, command := range [][]string{{"up", "-d"}, {"wait", id}, {"show", id}, {"log"}, {"land", id}} {
		has(t, u.Rig(command...), "unchecked")
	}
}

func TestACommitHooksRefusalGoesBackToTheOwner(t *testing.T) {
	u := begin(t)
	owner, checker := puppets(u, "")
	u.Write(".git/hooks/pre-commit", "#!/bin/sh\n! grep -H TODO a.txt\n")
	assign(u, owner)
	owner.Submit("echo TODO > a.txt")
	has(t, owner.Next(rig.KindFix).Text, "a.txt:TODO")
	owner.Submit("echo done > a.txt")
	has(t, checker.Next(rig.KindReview).Text, "+done")
}
