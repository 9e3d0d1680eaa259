package story

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"rig/rig"
	"rig/test/user"
)

func TestLandingIsExactlyTheApprovedCommitAndLeavesTheUsersEditsAlone(t *testing.T) {
	u := begin(t)
	owner, checker := puppets(u, "")
	u.Write("a.txt", "staged\n")
	u.Git("add", "a.txt")
	u.Write("a.txt", "unstaged\n")
	u.Write("notes.txt", "untracked\n")
	status := u.Git("status", "--porcelain")
	has(t, u.Try("send", "Add b").Stderr, "uncommitted edits")
	owner.Next(rig.KindImplement)
	owner.Submit("echo b > b.txt && git add b.txt && git commit -qm Mine && echo c > c.txt")
	review := checker.Next(rig.KindReview)
	equal(t, "lines that name the candidate", strings.Count(review.Text, "\nCandidate: "+review.Candidate+"\n"), 1)
	checker.Do("echo checker > b.txt && git commit -qam Better && " + user.Approval(review.Candidate))
	owner.Do("echo late > b.txt && git commit -qam Late")

	u.Refused(1, "nothing was landed", "land", "T1", "--candidate", u.Git("rev-parse", "HEAD"))
	u.Rig("land", "T1", "--candidate", rig.Short(review.Candidate))
	has(t, u.Rig("land", "T1"), "T1 landed on main")
	equal(t, "the branch", u.Git("rev-parse", "main"), review.Candidate)
	equal(t, "history", u.Git("log", "--format=%s"), "Change it\nStart")
	equal(t, "files", u.Read("a.txt")+u.Read("b.txt")+u.Read("c.txt"), "unstaged\nb\nc\n")
	equal(t, "staged", u.Git("show", ":a.txt"), "staged")
	equal(t, "status", u.Git("status", "--porcelain"), status)
}

func TestAnOverlapWithTheUsersEditsKeepsTheTaskReady(t *testing.T) {
	u := begin(t)
	u.Up(u.Pair(user.Writer, user.Approver, ""))
	ready(u, "Write it")
	u.Write("T1.txt", "mine\n")
	u.Refused(1, "T1.txt", "land", "T1")
	equal(t, "state", u.Task("T1").State, rig.Ready)
	has(t, u.AwaitItem(rig.NeedLanding).Text, "T1.txt", "rig land T1")
	equal(t, "the user's file", u.Read("T1.txt"), "mine\n")
	must(t, os.Remove(u.Path("T1.txt")))
	u.Rig("land", "T1")
	equal(t, "inbox", len(u.Inbox()), 0)
}

func TestOnAMovedBranchTheChecksRunAgainAndTheApprovalCarriesOver(t *testing.T) {
	u := begin(t)
	u.Up(u.Pair(user.Writer, user.Approver, "checks: [test ! -f T1.txt || git rev-parse HEAD >> ~/checked]"))
	reviewed := u.Task(ready(u, "Write it")).Candidate
	tip := commit(u, "b.txt", "b\n")
	u.Rig("land", "T1", "--candidate", reviewed)
	task := u.Task("T1")
	equal(t, "the branch and its parent", u.Git("rev-parse", "main", "main^"), task.Landed+"\n"+tip)
	equal(t, "checked commits", homeFile(u, "checked"), reviewed+"\n"+task.Landed+"\n")
	equal(t, "approved", task.Approved, reviewed)
	equal(t, "reviews", len(task.Reviews), 1)
	equal(t, "round", task.Round, 0)
}

func TestAConflictGoesBackToAnOwnerAndIsReviewedAgain(t *testing.T) {
	u := begin(t)
	owner, checker := puppets(u, "")
	assign(u, owner)
	owner.Submit("echo theirs > a.txt")
	checker.Do(user.Approval(checker.Next(rig.KindReview).Candidate))
	tip := commit(u, "a.txt", "mine\n")
	u.Refused(1, "needs an owner and another review", "land", "T1")
	has(t, owner.Next(rig.KindFix).Text, "conflicts with that in: a.txt")
	owner.Refused("Conflict markers remain at a.txt:1", user.Call("submit", `{"message": "As it is"}`))
	owner.Submit("echo both > a.txt")
	review := checker.Next(rig.KindReview)
	u.Refused(1, "not ready", "land", "T1")
	checker.Do(user.Approval(review.Candidate))
	u.Rig("land", "T1")
	equal(t, "the branch and its parent", u.Git("rev-parse", "main", "main^"), review.Candidate+"\n"+tip)
	equal(t, "round", u.Task("T1").Round, 0)
}

func TestACheckThatFailsOnlyAfterTheRebaseStopsTheLanding(t *testing.T) {
	u := begin(t)
	owner, checker := puppets(u, "checks: [test ! -f b.txt -o ! -f c.txt]\n")
	assign(u, owner)
	owner.Submit("echo b > b.txt")
	checker.Do(user.Approval(checker.Next(rig.KindReview).Candidate))
	tip := commit(u, "c.txt", "c\n")
	u.Refused(1, "has not landed", "land", "T1")
	equal(t, "the branch", u.Git("rev-parse", "main"), tip)
	has(t, owner.Next(rig.KindFix).Text, "failed")
	equal(t, "the rebased work", owner.Do("cat b.txt c.txt"), "b\nc")
}

func TestLandAutoLandsTheWorkOfSeveralOwnersInALine(t *testing.T) {
	u := begin(t)
	u.Up(strings.Replace(u.Pair(user.Writer, user.Approver, "land: auto\nchecks: ['true']"), "owner: {", "owner: {count: 3, ", 1))
	var ids []string
	for range 4 {
		ids = append(ids, u.Rig("send", "Write it"))
	}
	for _, id := range ids {
		has(t, u.Rig("wait", id), id+" landed")
		equal(t, "file", u.Read(id+".txt"), id+"\n")
	}
	equal(t, "commits", u.Git("rev-list", "--count", "--no-merges", "main"), "5")
}

func TestAPullRequestThatADeadDaemonBeganIsNotAskedForAgain(t *testing.T) {
	u := begin(t)
	slow := u.Fifo("slow")
	// A forge that takes its time over a pull request, and refuses a second from the same branch.
	u.Write(filepath.Join(u.Bin, "gh"), `#!/bin/sh
[ $2 = list ] && { cat ~/opened 2>/dev/null; exit 0; }
echo asked >> ~/asked
mkdir ~/begun || exit 1
read -r _ < ~/slow
echo https://example.invalid/pull/1 > ~/opened
`)
	checker := muster(u, "land: pr\nchecks: ['true']\n", writers(u, 1), "checker")["checker"]
	u.Git("init", "--quiet", "--bare", u.Root+"/remote")
	u.Git("remote", "add", "origin", u.Root+"/remote")
	u.Rig("send", "Write it")
	rule(checker, rig.KindReview)
	u.Await("gh", func() bool { return homeFile(u, "asked") != "" })
	kill(t, u, daemonProper)

	// The rest of the rig goes on meanwhile.
	u.Rig("send", "Write more")
	checker.Next(rig.KindReview)
	_, err := slow.WriteString("\n")
	must(t, err)
	equal(t, "wait", u.Rig("wait", "T1"), "T1 done https://example.invalid/pull/1")
	equal(t, "requests", homeFile(u, "asked"), "asked\n")
}

func TestACheckThatADeadDaemonBeganIsEndedEvenIfTheRigIsDown(t *testing.T) {
	u := begin(t)
	u.Up(u.Pair(user.Writer, user.Approver, "checks: ['if rmdir ~/hang; then exec sleep $((54320 + 1)); fi']"))
	ready(u, "Write it")
	u.Rig("down")
	commit(u, "mine.txt", "mine\n")
	must(t, os.Mkdir(filepath.Join(u.Home, "hang"), 0o700))
	land := u.Command("rig", "land", "T1")
	must(t, land.Start())
	u.Await("the check", func() bool { return len(running(u, "sleep 54321")) == 1 })
	kill(t, u, daemonProper)
	must(t, land.Wait())
	equal(t, "the task", u.Task("T1").State, rig.Landed)
	equal(t, "checks that still run", len(running(u, "sleep 54321")), 0)
}
