package story

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"rig/rig"
	"rig/rig/api"
	"rig/test/user"
)

// plan has the planner take its next brief and hand in a plan, and returns the brief's text.
func plan(planner *user.Puppet, text string, files ...string) string {
	brief := planner.Next(rig.KindPlan)
	planner.Do(call("plan", api.PlanArgs{Text: text, Files: files}))
	return brief.Text
}

func TestLevel1HasNoPlanAndOneReviewUnlessItOutgrowsThat(t *testing.T) {
	u := begin(t)
	seats := muster(u, "", "planner", "owner", "checker")
	u.Rig("send", "L1: Count to 29")
	lacks(t, write(seats["owner"], rig.KindImplement, "seq 29 > b.txt"), "L1:", "The plan")
	has(t, rule(seats["checker"], rig.KindReview), "A small change")
	equal(t, "reviews", len(u.AwaitTask("T1", rig.Ready).Reviews), 1)
	lacks(t, report(t, u, "T1"), "Too large")

	u.Rig("send", "--level", "1", "Count to 30")
	write(seats["owner"], rig.KindImplement, "seq 30 > b.txt")
	lacks(t, rule(seats["checker"], rig.KindReview), "A small change")
	rule(seats["planner"], rig.KindReview)
	u.Rig("wait", "T2")
	has(t, report(t, u, "T2"), "Too large for level 1, so it is reviewed as level 2.")
}

func TestLevel2DebatesThePlanAndHoldsTheChangeToIt(t *testing.T) {
	u := begin(t)
	seats := muster(u, "checks: ['true']\n", "planner", "owner", "checker")
	planner, owner, checker := seats["planner"], seats["owner"], seats["checker"]
	u.Rig("send", "Add b and c")
	planner.Next(rig.KindPlan)
	planner.Refused("not a file in the repository", call("plan", api.PlanArgs{Text: "Stray.", Files: []string{"../b.txt"}}))
	planner.Do(call("plan", api.PlanArgs{Text: "Write b.", Files: []string{"b.txt"}}))
	has(t, rule(checker, rig.KindPlanReview, defect("It leaves out c.", "")), "Write b.")
	kill(t, u, daemonProper)
	has(t, plan(planner, "Write b and c.", "b.txt", "./c.txt"), "It leaves out c.")
	rule(checker, rig.KindPlanReview)

	brief := write(owner, rig.KindImplement, "echo b > b.txt")
	has(t, brief, "locked as "+rig.Short(u.Task("T1").Plan.Hash), "Write b and c.")
	has(t, write(owner, rig.KindFix, "echo c > c.txt; echo d > d.txt"), "leaves alone: c.txt")
	// Each has its brief before either has ruled.
	against, audit := planner.Next(rig.KindReview), checker.Next(rig.KindReview)
	equal(t, "the commit of both reviews", against.Candidate, audit.Candidate)
	has(t, against.Text, "against the plan", "Write b and c.")
	has(t, audit.Text, "though not in the plan: d.txt")
	approval := verdict(audit, rig.Finding{Kind: rig.Opinion, Text: "d is needless."})
	approval.HowToVerify = "cat b.txt"
	checker.Do(call("verdict", approval))
	kill(t, u, daemonProper)
	u.Refused(1, "not ready", "land", "T1")
	planner.Do(user.Approval(against.Candidate))
	u.Rig("land", "T1")

	has(t, report(t, u, "T1"), "Outcome: landed "+audit.Candidate, "after 2 rounds of debate", "> Write b and c.", "3 files, +3 -0", "Fix rounds: 1",
		"passed: `true`", "planner (script): **approve**", "checker (script): **approve**", "d is needless.", "- cat b.txt", "Took: ")
	info := user.JSON[api.TaskInfo](u, "report", "T1")
	equal(t, "the JSON", fmt.Sprint(info.Plan.Files, info.Survey.Outside, len(info.Debate), len(info.Opinions)), "[b.txt c.txt] [d.txt] 2 1")
}

func TestADebateEndsWithTheUserAfterThreeRounds(t *testing.T) {
	u := begin(t)
	seats := muster(u, "", "planner", "owner", "checker")
	u.Rig("send", "Add b")
	for round := range 3 {
		plan(seats["planner"], fmt.Sprint("Attempt ", round))
		rule(seats["checker"], rig.KindPlanReview, defect("It cannot work.", ""))
	}
	u.Refused(3, "After 3 rounds, checker still rejects the plan", "wait", "T1")
	has(t, u.Rig("show", "T1"), "Attempt 2", "It cannot work.")
	u.Refused(1, "nothing was landed", "land", "T1", "--force")
	u.Rig("answer", "T1", "Yes.")
	has(t, seats["owner"].Next(rig.KindImplement).Text, "locked as", "Attempt 2")
}

func TestNoDebateNoAuditAndALongPlanOnInjectedResearch(t *testing.T) {
	u := begin(t)
	seats := muster(u, "", "planner", "owner", "checker")
	dir := filepath.Join(u.Home, "notes")
	u.Refused(2, "There is no research in "+dir, "send", "--inject-plan", dir, "Add b")
	u.Write(filepath.Join(dir, "dev_plan.md"), "Use a ring buffer.\n")
	u.Rig("send", "--no-debate", "--no-audit", "--inject-plan", dir, "Add b")
	long := strings.Repeat("A step.\n", 200) + "The last step."
	has(t, plan(seats["planner"], long, "b.txt", "c.txt"), "Use a ring buffer.")
	brief := write(seats["owner"], rig.KindImplement, "echo b > b.txt")
	lacks(t, brief, "A step.")
	equal(t, "the plan's file", seats["owner"].Do("cat "+regexp.MustCompile(`/\S+/plan\.md`).FindString(brief)), long)

	write(seats["owner"], rig.KindFix, call("dispute", rig.Dispute{ID: "plan", Reason: "b has it all."}))
	review := rule(seats["planner"], rig.KindReview)
	has(t, review, "though not changed: c.txt", "b has it all.", "plan.md")
	lacks(t, review, "Another seat audits")
	task := u.AwaitTask("T1", rig.Ready)
	equal(t, "attacks and reviews", fmt.Sprint(len(task.Debate), len(task.Reviews)), "0 1")
}

func TestWithoutAPlannerEveryLevelIsWrittenAtOnceAndStillReviewed(t *testing.T) {
	u := begin(t)
	muster(u, "", writers(u, 1), approver(u))
	for _, text := range []string{"L2: Write it", "architect: Write it"} {
		id := u.Rig("send", "--no-audit", text)
		u.Rig("wait", id)
		task := u.Task(id)
		equal(t, "plan and reviews", fmt.Sprint(task.Plan, len(task.Reviews)), "<nil> 1")
	}
}

func TestLevel3IsConfirmedByTheUserAndCrossReviewed(t *testing.T) {
	u := begin(t)
	seats := muster(u, "", "planner", "owner", "checker", "security checker")
	planner, owner := seats["planner"], seats["owner"]
	u.Rig("send", "--no-debate", "architect: Add b")
	has(t, plan(planner, "One file."), "two or three designs", "the user will confirm")
	u.Refused(3, "rig answer T1 yes", "wait", "T1")
	u.Rig("answer", "T1", "Yes, but name it b")
	has(t, plan(planner, "One file, b."), "but name it b", "One file.")
	u.Rig("answer", u.AwaitItem(rig.NeedConfirm).ID, "yes")
	has(t, write(owner, rig.KindImplement, "echo b > b.txt"), "One file, b.")

	// cross has each reviewer rule on a finding, and those that are named stand by it.
	cross := func(finding rig.Finding, ruling string, holders ...string) {
		for _, name := range []string{"planner", "checker", "security"} {
			brief := seats[name].Next(rig.KindReview)
			has(t, brief.Text, "Cross-review T1", finding.ID+", defect at a.txt:1: "+finding.Text)
			v := verdict(brief)
			if slices.Contains(holders, name) {
				v = verdict(brief, finding)
			}
			v.Rulings = []rig.Ruling{{ID: finding.ID, Ruling: ruling, Reason: "I ran it."}}
			seats[name].Do(call("verdict", v))
		}
	}
	first := func(findings ...rig.Finding) {
		has(t, rule(planner, rig.KindReview), "A risky change")
		rule(seats["security"], rig.KindReview, findings...)
		lacks(t, rule(seats["checker"], rig.KindReview), "first reviews")
	}
	leak, race := defect("It leaks.", "high"), defect("It races.", "low")
	first(leak)
	leak.ID = "F1"
	cross(leak, "agree", "checker", "security")
	has(t, write(owner, rig.KindFix, "echo tight > b.txt"), "It leaks.")
	first(race)
	race.ID = "F2"
	cross(race, "disagree", "security")
	u.Refused(3, "The reviewers disagree", "wait", "T1")

	u.Rig("answer", "T1", "Mend the race")
	write(owner, rig.KindFix, "echo safe > b.txt")
	first()
	cross(race, "resolved")
	u.Rig("wait", "T1")
	has(t, report(t, u, "T1"), "at level 3", "security (script) in the cross-review", "F2: resolved. I ran it.")
}
