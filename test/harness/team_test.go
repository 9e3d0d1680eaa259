package harness_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"rig/rig"
	"rig/rig/api"
	"rig/test/model"
	"rig/test/user"
)

const (
	firstPlan  = "Objective: greet.\nDecisions: leave the index alone."
	agreedPlan = "Objective: greet.\nDecisions: list the greeting in the index."
	laterPlan  = "Objective: take leave, in the greeting's manner."

	// teamCheck says which commit it has run on, and whether any file differed from it.
	teamCheck = "! grep -q '^<<<<<<<' index.txt && echo \"saw $(git rev-parse HEAD)$(git status --porcelain).\"\n"
)

// The lead splits T1 into T2, T3 (after T2) and T4. T2 and T4 change the same line.
func TestTheWholeTeam(t *testing.T) {
	t.Parallel()
	s := newStage(t)
	s.install(claude)
	s.install(codex)
	s.InitRepo(map[string]string{
		"rig.yaml": "seats:\n  lead: {harness: claude}\n  planner: {harness: claude}\n  owner: {harness: codex}\n  checker: {harness: codex}\n" +
			"checks: [sh check.sh]\nland: ask\n",
		"check.sh": teamCheck, "index.txt": "index:\n",
	})
	start := s.Git("rev-parse", "main")
	s.Rig("up", "-d")
	lead := s.Seat("lead")
	s.scriptTheTeam(s.Seat("owner").Dir)

	s.Rig("send", "Give the shop its manners")
	s.Rig("wait", "T1", "--timeout=170s")
	if s.Git("rev-parse", "main") != start {
		t.Fatal("something has landed unasked")
	}
	if parts := s.Task("T1").Parts; len(parts) != 3 || s.Task("T3").Base != s.Task("T2").Candidate || s.Task("T4").Base != start {
		t.Fatalf("want T3 on T2, and T4 on main: %+v", parts)
	}

	// The user's own commit makes every part need a rebase.
	s.Write("own.txt", "mine\n")
	s.Git("add", "own.txt")
	s.Git("commit", "--quiet", "--message=Add my own")
	own := s.Git("rev-parse", "main")
	s.Refused(1, "T1 has not landed", "land", "T1")
	s.Await("T4 to be approved again", func() bool {
		task := s.Task("T4")
		return len(task.Versions) == 2 && task.State == rig.Ready
	})
	s.Rig("wait", "T1", "--timeout=170s")
	s.Rig("land", "T1")
	s.restAll()

	parent := own
	for _, id := range []string{"T2", "T3", "T4"} {
		task := s.Task(id)
		if parents := s.Git("rev-parse", task.Landed+"^@"); parents != parent {
			t.Errorf("%s has landed on %s, not on %s", id, parents, parent)
		}
		if checks := rig.LatestChecks(task.Checks, task.Landed); len(checks) != 1 || !checks[0].Passed || !strings.Contains(checks[0].Log, "saw "+task.Landed+".") {
			t.Errorf("%s has landed as %s with the checks %+v", id, task.Landed, task.Checks)
		}
		parent = task.Landed
	}
	if whole := s.Task("T1"); whole.State != rig.Landed || whole.Landed != parent || s.Git("rev-parse", "main") != parent {
		t.Errorf("want main and T1 at %s: %+v", parent, whole)
	}
	s.Rig("verify", "--strict", own+"..main")
	if got := s.Read("index.txt") + s.Read("hello.txt") + s.Read("bye.txt"); got != "index: hello thanks\nHello!\nFarewell!\n" {
		t.Errorf("this has landed:\n%s", got)
	}
	contains(t, "the owner's view of the conflict", s.heard("conflicts with that in", 1).Results[0], "<<<<<<<", "index: hello", "index: thanks")

	s.checkTheDebate()
	contains(t, "what T3's owner starts from", s.heard("Implement T3", 1).Results[0], "Hello!")

	// Each decision is one call of a tool, and the words that end the turn.
	calls := s.requestsOf("lead")
	decisions := []string{"Decide how T1", "owner has a question about T3", "Sum up T1"}
	if len(calls) != 2*len(decisions) {
		t.Fatalf("the lead has made %d model calls for %q", len(calls), decisions)
	}
	for i, r := range calls {
		contains(t, "what woke the lead", r.Prompt, decisions[i/2])
		contains(t, "the lead's conversation", said(r), decisions[:i/2]...)
	}
	if now := s.Seat("lead"); now.PID != lead.PID {
		t.Error("the lead has been restarted")
	}

	contains(t, "the report", s.Rig("report", "T1"), "The shop has manners now.", " tokens (", "lead ")
	contains(t, "the report on a part", s.Rig("report", "T2"), " tokens (", "list the greeting in the index")
	s.checkTokens()
	s.checkSeats()
}

func (s *stage) scriptTheTeam(desk string) {
	write := func(path, content string) model.Step { return model.WriteFile(filepath.Join(desk, path), content) }
	s.on("Decide how T1", model.Tool("triage", api.TriageArgs{Parts: []api.PartArgs{
		{Text: "Add a greeting"}, {Text: "Add a farewell", After: []int{1}}, {Text: "List thanks in the index", Level: 1},
	}}))
	s.on("has a question about T3", model.Tool("answer", api.AnswerArgs{Text: "Be formal."}))
	s.on("Sum up T1", model.Tool("report", api.ReportArgs{Summary: "The shop has manners now."}))

	s.on("Plan T2", model.Tool("plan", api.PlanArgs{Text: firstPlan, Files: []string{"hello.txt"}}))
	s.on("The case against it", model.Tool("plan", api.PlanArgs{Text: agreedPlan, Files: []string{"hello.txt", "index.txt"}}))
	s.on("Plan T3", model.Tool("plan", api.PlanArgs{Text: laterPlan, Files: []string{"bye.txt"}}))
	s.act("Attack the plan", func(r model.Request) model.Step {
		return model.Sequence(r, verdict(r, strings.Contains(r.Prompt, firstPlan), "The index is forgotten."))
	})
	s.act("Review T", func(r model.Request) model.Step {
		flat := seatOf(r) == "checker" && strings.Contains(r.Prompt, "\n+Hello.\n")
		return model.Sequence(r, model.Shell("git rev-parse HEAD"), verdict(r, flat, "It does not exclaim."))
	})

	s.on("Implement T2", write("hello.txt", "Hello.\n"), write("index.txt", "index: hello\n"), submit("Add a greeting"))
	s.on("Fix T2", write("hello.txt", "Hello!\n"), submit("Add a greeting"))
	s.act("Implement T3", func(r model.Request) model.Step {
		if strings.Contains(r.Prompt, "Answer: Be formal. (lead)") {
			return model.Sequence(r, write("bye.txt", "Farewell!\n"), submit("Add a farewell"))
		}
		return model.Sequence(r, model.Shell("cat hello.txt"), model.Tool("ask", api.AskArgs{Question: "Formal or casual?"}))
	})
	s.on("Implement T4", write("index.txt", "index: thanks\n"), submit("List thanks"))
	s.on("conflicts with that in: index.txt", model.Shell("cat index.txt"), model.Shell("echo 'index: hello thanks' > index.txt"), submit("List thanks"))
}

// checkTheDebate holds that T2 was built and reviewed by its second plan, and by no other.
func (s *stage) checkTheDebate() {
	t, task := s.t, s.Task("T2")
	if d := task.Debate; len(d) != 2 || d[0].Decision != rig.Reject || d[1].Decision != rig.Approve || d[1].Candidate != task.Plan.Hash {
		t.Fatalf("want a rejected plan, then an agreed one: %+v", d)
	}
	contains(t, "the planner's second brief", s.heard("The case against it", 0).Prompt, "The index is forgotten.")
	contains(t, "the owner's second brief", s.heard("Fix T2", 0).Prompt, "It does not exclaim.")
	var briefed, looked, ruled []string
	for _, r := range s.model.Requests() {
		if !regexp.MustCompile(`(Implement|Fix|Review) T2\.`).MatchString(r.Prompt) {
			continue
		}
		if len(r.Results) == 0 {
			briefed = append(briefed, seatOf(r))
			contains(t, "a brief for the "+seatOf(r), r.Prompt, "(locked as "+rig.Short(task.Plan.Hash)+")\n"+agreedPlan)
		}
		if seatOf(r) != "planner" {
			lacks(t, "the conversation of the "+seatOf(r), said(r), firstPlan)
		}
		if len(r.Results) == 1 && seatOf(r) != "owner" {
			looked = append(looked, seatOf(r)+" "+regexp.MustCompile(`[0-9a-f]{40}`).FindString(r.Results[0]))
		}
	}
	var want []string
	for _, version := range task.Versions {
		want = append(want, "checker "+version.Candidate, "planner "+version.Candidate)
	}
	for _, review := range task.Reviews {
		ruled = append(ruled, review.Seat+" "+review.Candidate)
	}
	sameSet(t, "the seats that got the plan", briefed, []string{"owner", "owner", "planner", "planner", "checker", "checker"})
	sameSet(t, "the reviewers' worktrees", looked, want)
	sameSet(t, "the verdicts", ruled, want)
}

// checkTokens holds that each seat's calls are in the reports on the parts and on the whole.
func (s *stage) checkTokens() {
	s.t.Helper()
	used := map[string]int64{}
	for _, usage := range user.JSON[api.TaskInfo](s.User, "report", "T1").Tokens {
		used[usage.Seat] += usage.Total()
	}
	for _, seat := range s.seats() {
		if want := int64(len(s.requestsOf(seat.Seat))) * (model.InputTokens + model.OutputTokens); used[seat.Seat] != want {
			s.t.Errorf("the report has %d tokens for %s, want %d", used[seat.Seat], seat.Seat, want)
		}
	}
}

// Here each role has the other vendor than in TestTheWholeTeam.
func TestALeadAndAPlannerThatOnlyRead(t *testing.T) {
	t.Parallel()
	s := newStage(t)
	s.install(claude)
	s.install(codex)
	s.Up("seats:\n  lead: {harness: codex, access: read}\n  planner: {harness: codex, access: read}\n" +
		"  owner: {harness: claude}\n  checker: {harness: claude}\nland: auto\n")
	lead := s.Seat("lead")

	// More than fits in a brief, so each seat has to read it from rig's folder.
	long := strings.Repeat("A step.\n", 300) + "its-last-step"
	readPlan := func(r model.Request) model.Step {
		_, file, _ := strings.Cut(r.Prompt, "read all of it from ")
		file, _, _ = strings.Cut(file, "\n")
		return model.Shell("tail -n 1 " + file)
	}
	scribble := model.Shell("echo x > scribble.txt; ls")
	s.on("Decide how T1", scribble, model.Tool("triage", api.TriageArgs{Parts: []api.PartArgs{{Text: "Add b", Template: "code", Level: 2}}}))
	s.on("Plan T2", scribble, model.Tool("plan", api.PlanArgs{Text: long, Files: []string{"b.txt"}}))
	for _, cue := range []string{"Attack the plan", "Review T2"} {
		s.act(cue, func(r model.Request) model.Step { return model.Sequence(r, readPlan(r), verdict(r, false, "")) })
	}
	s.act("Implement T2", func(r model.Request) model.Step {
		return model.Sequence(r, readPlan(r), model.WriteFile(field(r.Prompt, "Worktree")+"/b.txt", "b\n"), submit("Add b"))
	})
	s.on("Sum up T1", model.Tool("report", api.ReportArgs{Summary: "There is a b."}))
	s.Rig("send", "Add a letter")
	s.Rig("wait", "T1", "--timeout=170s")
	s.restAll()

	var readers []string
	for _, r := range s.model.Requests() {
		switch {
		case len(r.Results) != 1 || strings.Contains(r.Prompt, "Sum up"):
		case strings.Contains(r.Prompt, "read all of it from"):
			readers = append(readers, seatOf(r))
			contains(t, "the plan as the "+seatOf(r)+" read it", r.Results[0], "its-last-step")
		default:
			contains(t, "the files of the "+seatOf(r), r.Results[0], "\nrig.yaml")
			lacks(t, "the files of the "+seatOf(r), r.Results[0], "\nscribble.txt\n")
		}
	}
	sameSet(t, "the plan's readers", readers, []string{"checker", "owner", "planner", "checker"})
	contains(t, "the lead's conversation", said(s.heard("Sum up T1", 0)), "Decide how T1")
	if s.Seat("lead").PID != lead.PID {
		t.Error("the lead has been restarted")
	}
	s.checkTokens()
	s.checkSeats()
}

func TestAnOwnerIsAnAuditsSecondReader(t *testing.T) {
	onBoth(t, func(t *testing.T, h harness) {
		s := newStage(t)
		s.install(h)
		s.InitRepo(map[string]string{
			"rig.yaml": fmt.Sprintf("seats:\n  owner: {harness: %s}\n  checker: {harness: %[1]s}\n", h.name), "sum.txt": "2 + 2 = 5\n",
		})
		s.Rig("up", "-d")
		s.act("Report on T1", func(r model.Request) model.Step {
			return model.Sequence(r, model.Shell("cat sum.txt"), model.Tool("report", api.ReportArgs{Summary: "It is off.", Findings: []rig.Finding{
				{Kind: rig.Defect, File: "sum.txt", Line: 1, Severity: "high", Text: "The sum is wrong.", Evidence: "It is 4."},
				{Kind: rig.Opinion, Text: "A remark by the " + seatOf(r) + "."},
			}}))
		})
		s.on("Implement T2", model.WriteFile(s.Seat("owner").Dir+"/sum.txt", "2 + 2 = 4\n"), submit("Mend the sum"))
		s.act("Review T2", func(r model.Request) model.Step { return model.Sequence(r, verdict(r, false, "")) })
		s.Rig("send", "audit: the arithmetic")
		s.Rig("wait", "T1", "--timeout=170s")
		s.Rig("wait", "T2", "--timeout=170s")
		s.restAll()

		if audit := s.Task("T1"); audit.State != rig.Done || len(audit.Defects) != 1 || audit.FollowUp != 2 {
			t.Errorf("want one merged defect, queued as T2: %+v", audit)
		}
		contains(t, "the report", s.Rig("report", "T1"), "A remark by the owner.", "A remark by the checker.")
		for _, r := range s.model.Requests() {
			if strings.Contains(r.Prompt, "Report on T1") && len(r.Results) == 1 {
				contains(t, "what the "+seatOf(r)+" read", r.Results[0], "2 + 2 = 5")
			}
		}
		fix := s.heard("Implement T2", 0)
		contains(t, "the brief for the fix", fix.Prompt, "The sum is wrong.")
		lacks(t, "the conversation for the fix", said(fix), "Report on T1")
		s.checkSeats()
	})
}

// verdict approves the brief's candidate, or rejects it for the defect.
func verdict(r model.Request, reject bool, defect string) model.Step {
	v := rig.Verdict{Candidate: field(r.Prompt, "Candidate"), Decision: rig.Approve, Summary: "It holds."}
	if reject {
		v.Decision, v.Summary = rig.Reject, "It falls short."
		v.Findings = []rig.Finding{{Kind: rig.Defect, File: "hello.txt", Line: 1, Text: defect, Evidence: "See the line."}}
	}
	return model.Tool("verdict", v)
}

// seatOf is the seat that made a request, going by its standing instructions.
func seatOf(r model.Request) string {
	_, rest, _ := strings.Cut(r.System, "You are the seat `")
	name, _, _ := strings.Cut(rest, "`")
	return name
}

func (s *stage) requestsOf(seat string) []model.Request {
	return slices.DeleteFunc(s.model.Requests(), func(r model.Request) bool { return seatOf(r) != seat })
}

func (s *stage) seats() []api.SeatInfo { return user.JSON[[]api.SeatInfo](s.User, "ps") }

func (s *stage) restAll() {
	s.t.Helper()
	for _, seat := range s.seats() {
		s.rest(seat.Seat)
	}
}

// checkSeats holds that no seat has needed a person or a reminder, and that each model was
// shown its role's tools, all of them and no others, with all of their arguments.
func (s *stage) checkSeats() {
	t := s.t
	t.Helper()
	lacks(t, "the log", s.Rig("log"), "waiting for you")
	for _, seat := range s.seats() {
		requests := s.requestsOf(seat.Seat)
		if len(requests) == 0 {
			t.Fatalf("%s has made no request", seat.Seat)
		}
		for _, r := range requests {
			lacks(t, "a brief for "+seat.Seat, r.Prompt, "with this still open")
			var offered []string
			for _, tool := range r.Tools {
				if name, ours := strings.CutPrefix(tool, "mcp__rig__"); ours {
					offered = append(offered, name)
				}
			}
			sameSet(t, "the tools of "+seat.Seat, offered, api.ToolNames(seat.Role))
		}
		for _, tool := range api.Tools() {
			if !tool.Allows(seat.Role) {
				continue
			}
			want, err := jsonschema.ForType(tool.Args, nil)
			var shown jsonschema.Schema
			if err != nil || json.Unmarshal(requests[0].Schemas["mcp__rig__"+tool.Name], &shown) != nil {
				t.Fatalf("%s has no schema for %s: %v", seat.Seat, tool.Name, err)
			}
			sameSet(t, fmt.Sprintf("the arguments of %s on %s", tool.Name, seat.Harness), outline("", &shown), outline("", want))
		}
	}
}

// outline is what a schema tells a model, one value a line.
func outline(path string, s *jsonschema.Schema) []string {
	lines := []string{fmt.Sprintf("%s: %s%s %s, needs %s", path, s.Type, s.Types, s.Description, s.Required)}
	for name, property := range s.Properties {
		lines = append(lines, outline(path+"."+name, property)...)
	}
	if s.Items != nil {
		lines = append(lines, outline(path+"[]", s.Items)...)
	}
	return lines
}

func sameSet(t *testing.T, what string, got, want []string) {
	t.Helper()
	if got, want = slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want)); !slices.Equal(got, want) {
		t.Errorf("%s are\n%q, want\n%q", what, got, want)
	}
}
