package story

import (
	"fmt"
	"strings"
	"testing"

	"rig/rig"
	"rig/rig/api"
	"rig/test/user"
)

// split sends T1, and has the lead make a part of it for each list of the parts before it.
func split(u *user.User, lead *user.Puppet, after ...[]int) {
	var args api.TriageArgs
	for i, parts := range after {
		args.Parts = append(args.Parts, api.PartArgs{Text: fmt.Sprint("Write part ", i+1), After: parts})
	}
	u.Rig("send", "Build it all")
	lead.Next(rig.KindTriage)
	lead.Do(call("triage", args))
}

func sumUp(lead *user.Puppet) string {
	brief := lead.Next(rig.KindSummary)
	lead.Do(call("report", api.ReportArgs{Summary: "You have it all now."}))
	return brief.Text
}

func TestTheLeadDecidesHowATaskRunsAndIsWokenForNothingElse(t *testing.T) {
	u := begin(t)
	lead := muster(u, "", "lead", writers(u, 1), scripted(u, "docs", "owner", 1, user.Writer), approver(u))["lead"]
	u.Rig("send", "Mend it")
	has(t, lead.Next(rig.KindTriage).Text, "Mend it", "owner, docs")
	for refusal, args := range map[string]api.TriageArgs{
		"no template":     {Template: "nonsense"},
		"No owner seat":   {Role: "checker"},
		"needs research":  {Template: "research"},
		"cycle":           {Parts: []api.PartArgs{{Text: "A", After: []int{2}}, {Text: "B", After: []int{1}}}},
		"not in the list": {Parts: []api.PartArgs{{Text: "A", After: []int{3}}}},
	} {
		lead.Refused(refusal, call("triage", args))
	}
	decision := call("triage", api.TriageArgs{Template: "bugfix", Level: 1, Role: "docs"})
	lead.Do(decision + " && " + decision)
	next := lead.Start("rig seat next")
	u.Rig("wait", "T1")
	task := u.Task("T1")
	equal(t, "the task", fmt.Sprintln(task.Template, task.Level, task.Authors), "bugfix 1 [docs]\n")
	u.Rig("land", "T1")
	u.Rig("land", ready(u, "L2: Needs no triage"))
	u.Rig("send", "lead", "Hello")
	has(t, next().Stdout, `"text":"Hello"`)

	lead.Do(call("add_task", api.NewTask{Text: "What the user told me", After: []string{"T2"}}))
	u.Rig("wait", "T3")
}

func TestASplitTaskIsReadyWithItsPartsAndLandsThemInOrder(t *testing.T) {
	u := begin(t)
	looks := `ls T*.txt | xargs > "$HOME/$task.saw"; ` + user.Writer
	lead := muster(u, "checks: ['true']\n", "lead", scripted(u, "owner", "owner", 2, looks), approver(u))["lead"]
	// A diamond, listed from its end: the parts are T2, then T3 and T4, then T5.
	split(u, lead, []int{2, 3}, []int{4}, []int{4}, nil)
	kill(t, u, daemonProper)
	u.Refused(1, "not ready", "land", "T1")
	has(t, sumUp(lead), "T2, ready: Write part 4", "T5, ready: Write part 1")
	has(t, u.Rig("wait", "T1"), "T1 ready")
	equal(t, "tasks", len(user.JSON[[]rig.Summary](u, "queue", "list")), 5)
	equal(t, "what the last part built on", homeFile(u, "T5.saw"), "T2.txt T3.txt T4.txt\n")
	equal(t, "files in the diff", strings.Count(u.Rig("diff", "T1"), "new file"), 4)
	has(t, report(t, u, "T1"), "You have it all now.", "T3, ready", "Diff: 4 files, +4 -0")
	u.Refused(1, "revise one of its parts", "revise", "T1", "Otherwise")
	u.Refused(1, "no commit of its own", "land", "T1", "--candidate", u.Task("T5").Candidate)

	mine := commit(u, "mine.txt", "mine\n")
	u.Write("T3.txt", "in the way\n")
	u.Refused(1, "it waits for T3", "land", "T1")
	u.Git("clean", "--force", "T3.txt")
	has(t, u.Rig("land", "T1"), "T1 landed on main as "+rig.Short(u.Git("rev-parse", "main")))
	equal(t, "history", history(t, u), "Start, Edit mine.txt, Do T2, Do T3, Do T4, Do T5")
	has(t, u.Rig("verify", "--strict", mine+"..main"), "4 verified")
}

func TestASplitTaskIsCancelledAndRetriedWholeAndLandsByItself(t *testing.T) {
	u := begin(t)
	seats := muster(u, "land: auto\n", "lead", "owner", approver(u))
	lead, owner := seats["lead"], seats["owner"]
	split(u, lead, nil, []int{1})
	owner.Next(rig.KindImplement)
	owner.Do("echo b > b.txt && " + call("blocked", api.BlockedArgs{Reason: "No key."}))
	resumed := owner.Start("rig seat next")
	u.Refused(3, "it waits for T2, which needs you", "wait", "T1")
	u.Refused(1, "retry the part", "retry", "T1")
	u.Rig("cancel", "T1")
	equal(t, "tasks and items left", len(user.JSON[[]rig.Summary](u, "queue", "list"))+len(u.Inbox()), 0)
	u.Rig("retry", "T1")
	has(t, resumed().Stdout, "Implement T2")
	owner.Submit("test -f b.txt")
	write(owner, rig.KindImplement, "cp b.txt c.txt")
	has(t, sumUp(lead), "T3, landed")
	has(t, u.Rig("wait", "T1"), "T1 landed "+rig.Short(u.Git("rev-parse", "main")))
	equal(t, "the last part", u.Read("c.txt"), "b\n")
}

func TestAQuestionGoesToTheLeadFirstAndThenToTheUser(t *testing.T) {
	u := begin(t)
	seats := muster(u, "", "lead", "owner", approver(u))
	lead, owner := seats["lead"], seats["owner"]
	ask := func(question string) func() string {
		owner.Do(call("ask", api.AskArgs{Question: question}))
		next := owner.Start("rig seat next")
		has(t, lead.Next(rig.KindQuestion).Text, "owner has a question about T1", question)
		equal(t, "inbox", len(u.Inbox()), 0)
		return func() string { return next().Stdout }
	}
	u.Rig("send", "L1: Add b")
	owner.Next(rig.KindImplement)
	owner.Do("echo half > b.txt")
	brief := ask("Which zone?")
	kill(t, u, daemonProper)
	lead.Do(call("answer", api.AnswerArgs{Text: "UTC."}))
	has(t, brief(), "Which zone?", "UTC. (lead)")
	brief = ask("Which licence?")
	lead.Do(call("ask", api.AskArgs{Question: "I would take MIT."}))
	has(t, u.AwaitItem(rig.NeedQuestion).Text, "Which licence?", "I would take MIT.")
	u.Rig("answer", "T1", "BSD.")
	has(t, brief(), "BSD. (the user)")
	owner.Submit("test -f b.txt")
	u.Rig("wait", "T1")
	has(t, report(t, u, "T1"), "Which zone?", "BSD.")

	owner.Do(call("ask", api.AskArgs{Question: "What is next?"}))
	has(t, lead.Next(rig.KindMessage).Text, "What is next?")
}

func TestAnOwnerThatIsToldAnOutcomeTakesItItself(t *testing.T) {
	u := begin(t)
	told := muster(u, "", "lead", writers(u, 1), "second owner", approver(u))["second"]
	told.Do(call("add_task", api.NewTask{Text: "Add b"}))
	write(told, rig.KindImplement, "echo b > b.txt")
	equal(t, "authors", fmt.Sprint(u.AwaitTask("T1", rig.Ready).Authors), "[second]")
}
