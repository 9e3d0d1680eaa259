package story

import (
	"strings"
	"testing"

	"rig/rig"
	"rig/rig/repo"
	"rig/test/user"
)

const openQuestion = "---\nschema: 1\nid: OQ-001\nstatus: open\naffects: [STEP-001]\n---\n\n# OQ-001 — Which?\n\n## Context\n\nx\n\n## Decision needed\n\ny\n"

// stepTeam starts a rig of puppets, with a planner, on a repository that has these files too.
func stepTeam(u *user.User, files map[string]string) (planner, owner, checker *user.Puppet) {
	planner, owner, checker = u.Puppet("planner"), u.Puppet("owner"), u.Puppet("checker")
	files["rig.yaml"] = puppetPair + "  planner: {" + user.PuppetSeat + "}\n"
	u.InitRepo(files)
	u.Rig("up", "-d")
	return planner, owner, checker
}

func agreeOn(planner, checker *user.Puppet, plan string) rig.Message {
	brief := planner.Next(rig.KindPlan)
	planner.Do(user.Call("plan", `{"text": "`+plan+`"}`))
	checker.Do(user.Approval(checker.Next(rig.KindPlanReview).Candidate))
	return brief
}

func approveAll(reviewers ...*user.Puppet) (brief rig.Message) {
	for _, reviewer := range reviewers {
		brief = reviewer.Next(rig.KindReview)
		reviewer.Do(user.Approval(brief.Candidate))
	}
	return brief
}

func TestAStepIsPlannedCheckedAndLandedWithItsRecords(t *testing.T) {
	u := begin(t)
	path := user.StepPath(1)
	planner, owner, checker := stepTeam(u, map[string]string{
		path: user.Step(1, "", "- command: `grep -q 'is $here' b.txt`\n- manual: It looks right."), "notes.md": "more-context\n",
	})
	equal(t, "the id", u.Rig("send", "--step", "step-1"), "T1")
	u.Refused(1, "queued already, as T1", "send", "--step", "STEP-001")
	base := u.Git("rev-parse", "HEAD")
	has(t, agreeOn(planner, checker, `Write b.\n\n## Steps\nOne.`).Text, "the-goal-1", "the-scope-1", "as of "+rig.Short(base))

	brief := owner.Next(rig.KindImplement).Text
	has(t, brief, "the-scope-1", "Write b.", "grep -q 'is $here' b.txt")
	lacks(t, brief, "the-goal-1")
	owner.Refused("reason", user.Call("context", `{"path": "notes.md", "reason": " "}`))
	owner.Refused("../x", user.Call("context", `{"path": "../x", "reason": "Why not"}`))
	has(t, owner.Do(user.Call("context", `{"path": "notes.md", "reason": "It has the wording"}`)), "more-context")
	// Its commands come from the base, so taking one out does not help.
	owner.Submit("echo wrong > b.txt; sed -i.old /command:/d " + path + "; rm " + path + ".old")
	has(t, owner.Next(rig.KindFix).Text, "b.txt` failed")
	owner.Submit("echo 'it is $here' > b.txt; git checkout -q HEAD -- " + path)
	has(t, approveAll(planner, checker).Text, "the-evidence-1")
	has(t, u.Try("wait", "T1").Stderr, "It looks right.")
	has(t, u.Rig("report", "T1"), "For you to check: It looks right.", "owner asked for notes.md: It has the wording")

	has(t, u.Try("land", "T1", "--checked").Stderr, "It looks right.")
	task := u.Task("T1")
	equal(t, "the commit under the records", u.Git("rev-parse", "HEAD^"), task.Landed)
	equal(t, "moves of the branch", u.Git("rev-parse", "main@{1}"), base)
	records := strings.Fields(u.Git("show", "--format=", "--name-only", "HEAD"))
	equal(t, "the last record", records[len(records)-1], path)
	has(t, strings.Join(records, " "), "planning/plan-reviews/STEP-001/PLAN-REVIEW-", "planning/reviews/STEP-001/REVIEW-")
	has(t, u.Read(path), "status: completed", "status: ready", "Write b.", "Status: PASS", task.Landed)
	has(t, u.Rig("verify", "--strict", base+".."), "2 verified")
	u.Refused(1, "is completed", "send", "--step", "STEP-001")

	// Nothing can ride along under the note of the records.
	u.Write("b.txt", "smuggled\n")
	noted := u.Git("rev-parse", "HEAD")
	u.Git("commit", "--quiet", "--all", "--amend", "--no-edit")
	u.Git("notes", "--ref="+repo.NotesRef, "add", "--message="+strings.ReplaceAll(u.Git("notes", "--ref="+repo.NotesRef, "show", noted), noted, u.Git("rev-parse", "HEAD")))
	u.Refused(1, "but changes b.txt", "verify", base+"..")
}

func TestAStepIsHeldByItsDependenciesAndBlockedWithoutItsContext(t *testing.T) {
	u := begin(t)
	u.InitRepo(map[string]string{
		"rig.yaml":       u.Pair(user.Writer, user.Approver, "land: auto"),
		user.StepPath(1): user.Step(1, "", "- manual: Look at it."),
		user.StepPath(2): user.Step(2, "depends_on: [STEP-001]", "- command: `test -e T2.txt`"),
		user.StepPath(3): user.Step(3, "requirements: [REQ-009]", "- command: `true`"),
		user.StepPath(5): strings.Replace(user.Step(5, "", "- command: `true`"), "planned", "deferred", 1),
	})
	u.Rig("up", "-d")
	u.Refused(1, "BLOCKED", "send", "--step", "STEP-003")
	u.Refused(1, "REQ-009", "send", "--step", "STEP-003")
	u.Write(user.StepPath(4), user.Step(4, "", "- command: `true`"))
	u.Refused(1, "what is committed", "send", "--step", "STEP-004")
	u.Refused(1, "is deferred", "send", "--step", "STEP-005")
	u.Refused(2, "STEP", "send", "--step", "REQ-1")

	equal(t, "the id", u.Rig("send", "--step", "STEP-002"), "T1")
	has(t, u.AwaitItem(rig.NeedStep).Text, "rig send --step STEP-001")
	equal(t, "the owner's mail", homeFile(u, "owner.mail"), "")
	u.Rig("send", "--step", "STEP-001")
	has(t, u.AwaitItem(rig.NeedManual).Text, "Look at it.")
	equal(t, "commits", u.Git("rev-list", "--count", "HEAD"), "1")
	u.Rig("land", "T2")
	u.AwaitTask("T1", rig.Landed)
	has(t, u.Read(user.StepPath(1)), "status: completed", "MANUAL_REQUIRED")
	has(t, u.Rig("verify", "--strict", "HEAD~4.."), "4 verified")
}

func TestAPlanGoesStaleWithItsContractAndAStoredOneIsUsedWhileItHolds(t *testing.T) {
	u := begin(t)
	path := user.StepPath(1)
	planner, owner, checker := stepTeam(u, map[string]string{path: user.Step(1, "", "- command: `true`")})
	edit := func(from, to string) { commit(u, path, strings.Replace(u.Read(path), from, to, 1)) }
	u.Rig("send", "--step", "STEP-001")
	agreeOn(planner, checker, "The first plan.")
	owner.Next(rig.KindImplement)
	owner.Submit("echo one > b.txt")
	approveAll(planner, checker)
	u.Rig("wait", "T1")

	edit("the-scope-1", "a-wider-scope")
	u.Refused(1, "has not landed", "land", "T1")
	has(t, agreeOn(planner, checker, "The second plan.").Text, "a-wider-scope", "void")
	has(t, owner.Next(rig.KindFix).Text, "contract has changed", "The second plan.")
	owner.Submit("echo two >> b.txt")
	approveAll(planner, checker)
	u.Rig("wait", "T1")
	edit("priority: medium", "priority: low") // which is no part of the contract
	u.Rig("land", "T1")
	has(t, u.Read(path), "The second plan.", "priority: low")

	edit("status: completed", "status: in_progress")
	u.Rig("send", "--step", "STEP-001")
	has(t, owner.Next(rig.KindImplement).Text, "The second plan.")
	u.Rig("cancel", "T2")
	edit("The second plan.", "A plan that nobody reviewed.")
	u.Rig("send", "--step", "STEP-001")
	planner.Next(rig.KindPlan)
	has(t, u.Rig("log", "T3"), "stale")
}

func TestAStepsEvidenceHasTheBasesManualItemsAndTheUsersLastWord(t *testing.T) {
	u := begin(t)
	path := user.StepPath(1)
	planner, owner, checker := stepTeam(u, map[string]string{path: user.Step(1, "", "- command: `true`\n- manual: Look at it.")})
	u.Rig("send", "--step", "STEP-001")
	agreeOn(planner, checker, "Write b.")
	obstructed := func(kind rig.Kind, edit string, args ...string) {
		owner.Next(kind)
		owner.Submit(edit)
		approveAll(planner, checker)
		u.Rig("wait", "T1")
		has(t, u.Rig("report", "T1"), "For you to check: Look at it.")
		u.Write("b.txt", "in the way\n")
		u.Refused(1, "b.txt", append([]string{"land", "T1"}, args...)...)
		u.Git("clean", "--force", "b.txt")
	}
	obstructed(rig.KindImplement, "echo one > b.txt", "--checked")
	u.Rig("revise", "T1", "Once more")
	obstructed(rig.KindFix, "echo two > b.txt; sed -i.old /manual:/d "+path+"; rm "+path+".old")
	u.Rig("land", "T1", "--checked")
	has(t, u.Read(path), "- Check: Look at it.\n  - Status: PASS")
	has(t, u.Rig("verify", "--strict", "HEAD~2.."), "2 verified")
}

func TestAStepThatIsHeldOnTheWayGoesOnWithItsWorkOnceThatIsSettled(t *testing.T) {
	u := begin(t)
	path, question := user.StepPath(1), "docs/open-questions/OQ-001-which.md"
	planner, owner, checker := stepTeam(u, map[string]string{path: user.Step(1, "", "- command: `true`"), "a.txt": "base\n"})
	edit := func(path, from, to string) { commit(u, path, strings.Replace(u.Read(path), from, to, 1)) }
	u.Rig("send", "--step", "STEP-001")
	agreeOn(planner, checker, "The first plan.")
	owner.Next(rig.KindImplement)
	owner.Submit("echo owner > a.txt; echo kept > b.txt")
	approveAll(planner, checker)
	u.Rig("wait", "T1")

	// The conflict sends it to an owner, on a base where a question is open.
	commit(u, "a.txt", "user\n")
	commit(u, question, openQuestion)
	brief := owner.Start("rig seat next")
	u.Refused(1, "has not landed", "land", "T1")
	has(t, u.AwaitItem(rig.NeedStep).Text, "OQ-001 is open")
	edit(question, "status: open", "status: resolved")
	u.Rig("retry", "T1")
	agreeOn(planner, checker, "The second plan.")
	has(t, brief().Stdout, "The second plan.")
	has(t, owner.Do("cat a.txt b.txt "+question), "owner", "user", "kept", "status: resolved")
	owner.Submit("echo both > a.txt")
	approveAll(planner, checker)
	u.Rig("wait", "T1")

	edit(path, "status: planned", "status: cancelled")
	u.Refused(1, "it is cancelled on main", "land", "T1")
	edit(path, "status: cancelled", "status: planned")
	u.Rig("retry", "T1")
	u.Rig("wait", "T1")
	u.Rig("land", "T1")
	equal(t, "the work", u.Git("show", "HEAD:a.txt", "HEAD:b.txt"), "both\nkept")
}

func TestAStepHeldByTheTaskThatItBuildsOnGoesOnOnceThatIsSettled(t *testing.T) {
	u := begin(t)
	question := "docs/open-questions/OQ-001-which.md"
	owner, checker := u.Puppet("owner"), u.Puppet("checker")
	u.InitRepo(map[string]string{
		"rig.yaml":       puppetPair,
		"question.md":    openQuestion,
		user.StepPath(1): user.Step(1, "depends_on: [STEP-002]", "- command: `true`"),
		user.StepPath(2): user.Step(2, "", "- command: `true`"),
	})
	u.Rig("up", "-d")
	u.Rig("send", "--step", "STEP-002")
	u.Rig("send", "--step", "STEP-001")
	owner.Next(rig.KindImplement)
	owner.Submit("mkdir -p docs/open-questions && mv question.md " + question)
	approveAll(checker)
	brief := owner.Start("rig seat next")
	has(t, u.AwaitItem(rig.NeedStep).Text, "OQ-001 is open")
	u.Rig("land", "T1")
	commit(u, question, strings.Replace(openQuestion, "status: open", "status: resolved", 1))
	u.Rig("retry", "T2")
	has(t, brief().Stdout, "the-scope-1")
}

func TestAStepThatIsHeldWithWorkOnTopOfAnotherTaskGoesOnOnceThatHasLanded(t *testing.T) {
	u := begin(t)
	question := "docs/open-questions/OQ-001-which.md"
	owner, checker := u.Puppet("owner"), u.Puppet("checker")
	u.InitRepo(map[string]string{"rig.yaml": puppetPair, "question.md": openQuestion, user.StepPath(1): user.Step(1, "", "- command: `true`")})
	u.Rig("up", "-d")
	write := func(kind rig.Kind, edit string) {
		owner.Next(kind)
		owner.Submit(edit)
		approveAll(checker)
	}
	u.Rig("send", "--step", "STEP-001", "--after", u.Rig("send", "Go first"))
	write(rig.KindImplement, "echo first > a.txt")
	write(rig.KindImplement, "echo kept > b.txt")
	u.Rig("wait", "T2")
	u.Rig("revise", "T1", "Ask a question")
	write(rig.KindFix, "mkdir -p docs/open-questions && mv question.md "+question)
	has(t, u.AwaitItem(rig.NeedStep).Text, "OQ-001 is open", "(T1) has landed")
	u.Rig("land", "T1")
	commit(u, question, strings.Replace(openQuestion, "status: open", "status: resolved", 1))
	u.Rig("retry", "T2")
	owner.Next(rig.KindFix)
	has(t, owner.Do("cat a.txt b.txt "+question), "first", "kept", "status: resolved")
}
