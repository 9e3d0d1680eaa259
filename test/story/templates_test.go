package story

import (
	"fmt"
	"testing"

	"rig/rig"
	"rig/rig/api"
	"rig/test/user"
)

// reviewOf takes a task to its approval, and returns the reviewer's brief.
func reviewOf(u *user.User, seats team, text, edit string) string {
	u.Rig("send", text)
	write(seats["owner"], rig.KindImplement, edit)
	return rule(seats["checker"], rig.KindReview)
}

// read has a seat take its next brief and report on it, and returns the brief's text.
func read(seat *user.Puppet, findings ...rig.Finding) string {
	brief := seat.Next(rig.KindReview)
	seat.Do(call("report", api.ReportArgs{Summary: "I have read it all.", Findings: findings}))
	return brief.Text
}

func TestABugfixIsProvenByItsTestsFailingOnTheBase(t *testing.T) {
	u := begin(t)
	seats := muster(u, "checks: ['test ! -f a_test.sh || sh a_test.sh']\n", "owner", "checker")
	has(t, reviewOf(u, seats, "bugfix: Add four", `echo four >> a.txt; echo 'grep four a.txt || { echo no four; exit 1; }' > a_test.sh`),
		"The tests fail without the fix", "no four", "root cause")
	has(t, report(t, u, "T1"), "Template: bugfix", "The tests fail without the fix")
	has(t, reviewOf(u, seats, "Bugfix: Add five", "echo five >> a.txt; echo true > a_test.sh"), "Not proven: the checks pass on the base")
	has(t, reviewOf(u, seats, "L1: bugfix: Add six", "echo six >> a.txt"), "Not proven: the change touches no file that is a test")
	equal(t, "level", u.Task("T3").Level, 1)
}

func TestRefactorAndTestFlagWhatTheyShouldLeaveAlone(t *testing.T) {
	u := begin(t)
	seats := muster(u, "", "owner", "checker")
	const both = "echo b > b.txt; echo true > b_test.sh"
	has(t, reviewOf(u, seats, "refactor: Tidy", both), "Changed tests, which this kind of task should leave alone: b_test.sh\n")
	has(t, reviewOf(u, seats, "test: Cover", both), "not tests, which this kind of task should leave alone: b.txt\n")
	has(t, report(t, u, "T2"), "should leave them alone: b.txt")
	lacks(t, reviewOf(u, seats, "code: Add", both), "leave alone")
}

func TestOptimizeIsMeasuredOnBothSides(t *testing.T) {
	u := begin(t)
	seats := muster(u, "", "owner", "checker")
	has(t, reviewOf(u, seats, "optimize: Shorten", "echo one > a.txt"), "Not measured: rig.yaml has no `bench:`")
	u.Write("rig.yaml", u.Read("rig.yaml")+"bench: echo lines=$(grep -c . a.txt) && grep -q two a.txt\n")
	u.Rig("up", "-d")
	has(t, reviewOf(u, seats, "optimize: Shorten", "echo one > a.txt"), "On the base (", "lines=3", "On the candidate (FAILED after ", "lines=1")
}

func TestResearchNeedsItsFiles(t *testing.T) {
	u := begin(t)
	seats := muster(u, "", "planner", "owner", "checker")
	u.Refused(2, "--inject-plan DIR", "send", "research: Build it")
	u.Write("research/architecture_proposal.md", "Use a ring buffer.\n")
	u.Rig("send", "research: Build it")
	has(t, plan(seats["planner"], "A ring."), "Use a ring buffer.", "builds on the research")
	has(t, rule(seats["checker"], rig.KindPlanReview), "Use a ring buffer.", "against the research")
	write(seats["owner"], rig.KindImplement, "echo b > b.txt")
	has(t, rule(seats["checker"], rig.KindReview), "unexplained departure")
}

func TestAReviewReadsWhatIsThereAndEndsInAReport(t *testing.T) {
	u := begin(t)
	checker := muster(u, "", "owner", "checker")["checker"]
	u.Rig("send", "review: Look at a")
	has(t, read(checker, defect("One is wrong.", "high")), "the code as it stands")
	has(t, u.Rig("wait", "T1"), "T1 done", "rig report T1")
	text := report(t, u, "T1")
	has(t, text, "F1 high a.txt:1: One is wrong.", "I have read it all.")
	lacks(t, text, "reject", "queued as")
	u.Refused(1, "ends in a report", "land", "T1")

	commit(u, "b.txt", "committed\n")
	u.Refused(2, `"nope" is not a commit`, "send", "--range", "nope..main", "Look")
	u.Refused(2, "ends in a report", "send", "--range", "main^..main", "bugfix: Look")
	u.Rig("send", "--range", "main^..main", "Look")
	has(t, read(checker), "+committed")

	u.Refused(2, "uncommitted", "send", "--uncommitted", "Look")
	u.Write("c.txt", "untracked\n")
	equal(t, "warnings", u.Try("send", "--uncommitted", "--no-audit", "audit: Look").Stderr, "")
	brief := read(checker, defect("It is wrong.", ""))
	has(t, brief, "+untracked")
	lacks(t, brief, "+committed")
	equal(t, "the fix for what no owner can see", u.AwaitTask("T3", rig.Done).FollowUp, 0)
	equal(t, "status", u.Git("status", "--porcelain"), "?? c.txt")
}

func TestAnAuditMergesTwoReadersFindingsAndQueuesTheirFix(t *testing.T) {
	for second, roles := range map[string][]string{"owner": {"owner", "checker"}, "other": {"owner", "checker", "other checker"}} {
		t.Run(second, func(t *testing.T) {
			u := begin(t)
			seats := muster(u, "", roles...)
			u.Rig("send", "L3: audit: Look at a")
			// Each numbers its findings for itself, as models do.
			mine, theirs := defect("It leaks.", "high"), defect("It races.", "low")
			mine.ID, theirs.ID = "F1", "F1"
			late := seats[second].Next(rig.KindReview)
			read(seats["checker"], mine, defect("It is slow.", ""))
			lacks(t, late.Text, "It leaks.")
			seats[second].Refused("`report` finishes it", map[string]string{"owner": submit, "other": user.Approval(late.Candidate)}[second])
			seats[second].Do(call("report", api.ReportArgs{Summary: "Two.", Findings: []rig.Finding{theirs, defect("it is  slow.", "")}}))
			task := u.AwaitTask("T1", rig.Done)
			equal(t, "defects and the fix", fmt.Sprint(len(task.Defects), " ", task.FollowUp), "3 T2")
			has(t, report(t, u, "T1"), "queued as T2")
			has(t, seats["owner"].Next(rig.KindImplement).Text, "It leaks.", "It races.", "It is slow.")
		})
	}
}

func TestAProjectAddsTemplatesAndChangesThem(t *testing.T) {
	u := begin(t)
	seats := muster(u, "", "lead", "owner", "checker")
	u.Write(".rig/templates/docs.yml", "about: prose for users\nlevel: 1\nowner: No sentence is long.\nchecker: You have read it aloud.\n")
	u.Write(".rig/templates/Refactor.yaml", "flag: none\n")
	u.Write(".rig/templates/broken.yaml", "depth: 1\n")
	u.Refused(2, ".rig/templates/broken.yaml:1", "send", "broken: Try")
	u.Refused(2, `Did you mean "docs"?`, "send", "--template", "doc", "Try")
	u.Rig("send", "Explain it")
	brief := seats["lead"].Next(rig.KindTriage).Text
	has(t, brief, "docs (level 1): prose for users", "bugfix (level 2)")
	lacks(t, brief, "broken", "research")
	seats["lead"].Do(call("triage", api.TriageArgs{Template: "docs"}))
	has(t, write(seats["owner"], rig.KindImplement, "echo b > b.txt"), "No sentence is long.")
	has(t, rule(seats["checker"], rig.KindReview), "You have read it aloud.", "A small change")

	brief = reviewOf(u, seats, "refactor: Tidy", "echo true > b_test.sh")
	has(t, brief, "public interfaces are unchanged")
	lacks(t, brief, "leave alone")
}
