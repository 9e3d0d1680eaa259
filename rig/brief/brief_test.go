package brief_test

import (
	"flag"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"pgregory.net/rapid"

	"rig/rig"
	"rig/rig/brief"
)

func TestMain(m *testing.M) {
	_, _ = flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", "300") // the command line overrides them
	os.Exit(m.Run())
}

const (
	dir       = "/state/worktrees/it's here"
	candidate = "0123456789abcdef0123456789abcdef01234567"
)

func assignment(kind rig.Kind) brief.Assignment {
	return brief.Assignment{
		Task: rig.Task{ID: 7, Level: 2, Template: brief.DefaultTemplate, Branch: "main", Base: strings.Repeat("b", 40), Candidate: candidate},
		Text: "Add ParseDate", Open: rig.Assignment{Kind: kind}, Dir: dir, Checks: []string{"go test ./..."},
	}
}

func rejection(text string) []rig.Review {
	finding := rig.Finding{Kind: rig.Defect, File: "date.go", Line: 3, Text: text, Evidence: text}
	return []rig.Review{{Seat: "checker", Candidate: candidate, Decision: rig.Reject, Summary: text, Findings: []rig.Finding{finding}}}
}

// says checks a text for its parts, and for the marks that a slip in a template leaves.
func says(t *testing.T, text string, err error, parts ...string) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
	if slip := regexp.MustCompile(`<no value>|\{\{|\n\n\n|[^\n]\n## |[^\n#]## `).FindString(text); slip != "" {
		t.Errorf("%q is in:\n%s", slip, text)
	}
}

func TestAReviewNamesOneCandidateWhateverItQuotes(t *testing.T) {
	pieces := rapid.SliceOf(rapid.SampledFrom([]string{"Candidate: ", "Candidate:", "feed", "\n", "```", " ", "{{.Dir}}"}))
	rapid.Check(t, func(t *rapid.T) {
		text := func(name string) string { return strings.Join(pieces.Draw(t, name), "") }
		a := assignment(rapid.SampledFrom([]rig.Kind{rig.KindReview, rig.KindPlanReview}).Draw(t, "kind"))
		a.Task.Plan, a.Open.Cross = &rig.Plan{Text: text("plan"), Hash: candidate}, true
		a.Text, a.Diff, a.Task.Message = text("task"), text("diff"), text("message")
		a.Task.Notes, a.Task.Reviews = []rig.Note{{Text: text("note")}}, rejection(text("finding"))
		out, err := a.Write()
		lines := slices.DeleteFunc(strings.Split(out, "\n"), func(line string) bool { return !strings.HasPrefix(line, "Candidate:") })
		if err != nil || !slices.Equal(lines, []string{"Candidate: " + candidate}) {
			t.Fatalf("%v, %q in:\n%s", err, lines, out)
		}
	})
}

func TestEveryBriefNamesItsWorktreeTaskAndTool(t *testing.T) {
	kinds := []rig.Kind{
		rig.KindTriage, rig.KindQuestion, rig.KindSummary, rig.KindPlan, rig.KindPlanReview, rig.KindImplement, rig.KindFix, rig.KindReview,
	}
	for _, template := range brief.Templates(fstest.MapFS{}) {
		_, rules, err := brief.Template(fstest.MapFS{}, template)
		if err != nil || rules.Checker == "" {
			t.Fatalf("%s: %+v, %v", template, rules, err)
		}
		for _, kind := range kinds {
			for _, more := range []bool{false, true} {
				a := assignment(kind)
				a.Task.Rules, a.Shell, a.Task.Asking = rules, more, &rig.Hold{Seat: "owner", Question: "Why?"}
				parts := []string{"T7", "\nWorktree: " + dir + "\n", "Add ParseDate", "`" + a.Task.Tool(a.Open) + "`"}
				if more || kind == rig.KindPlanReview {
					a.Task.Plan = &rig.Plan{Text: "Use the time package.", Files: []string{"date.go"}, Hash: candidate, Status: rig.PlanLocked}
				}
				if more {
					a.Open.Reminders, a.Task.Notes = 1, []rig.Note{{Question: "Which zone?", Text: "UTC."}}
					a.Task.Debate, a.Parts = rejection("It assumes too much."), []rig.Task{{ID: 8, Reviews: rejection("Wrong.")}}
					parts = append(parts, "still open", "Asked: Which zone?\nAnswer: UTC.", "rig seat call")
				}
				if kind.Writes() || kind == rig.KindPlan || kind == rig.KindReview {
					parts = append(parts, a.Guide())
				}
				text, err := a.Write()
				says(t, text, err, parts...)
			}
		}
	}
}

func TestAProjectChangesAndAddsTemplates(t *testing.T) {
	project := fstest.MapFS{
		".rig/templates/bugfix.yaml": {Data: []byte("\uFEFFLevel: 3\r\n\r\nproof: none\r\n")},
		".rig/templates/Docs.yaml":   {Data: []byte("level: 1\nowner: Only prose changes.\n")},
		".rig/templates/bad.yaml":    {Data: []byte("level: 1\nonwer: x\n")},
		".rig/templates/broken.yaml": {Data: []byte("level: 1\nowner: Done: when\n")},
		".rig/templates/pasted.yaml": {Data: []byte("level:\u00a01\n")},
		".rig/templates/empty.yaml":  {},
	}
	if _, rules, err := brief.Template(project, "BUGFIX"); err != nil || rules.Level != 3 || rules.Proof != "" || !strings.Contains(rules.Owner, "root cause") {
		t.Errorf("the changed template is %+v, %v", rules, err)
	}
	if name, rules, err := brief.Template(project, "docs"); err != nil || name != "docs" || rules.Owner != "Only prose changes." {
		t.Errorf("the added template is %s, %+v, %v", name, rules, err)
	}
	for name, want := range map[string]string{
		"bad":    `.rig/templates/bad.yaml:2: unknown key "onwer"; did you mean "owner"?`,
		"broken": "broken.yaml:2: not valid YAML",
		"pasted": "pasted.yaml:1: this line holds a no-break space",
		"empty":  "the file is empty; start with: owner:",
		"bugfx":  `Did you mean "bugfix"?`,
	} {
		if _, _, err := brief.Template(project, name); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: want %s, got %v", name, want, err)
		}
	}
}

func TestAFixSaysWhyTheWorkIsBack(t *testing.T) {
	for cause, parts := range map[rig.Cause][]string{
		rig.CauseChecks:   {"`go test ./...` failed", "\n````\nfirst ``` line", "last line\n````\n"},
		rig.CauseHook:     {"commit was refused", "the detail"},
		rig.CauseReview:   {"checker said reject on 0123456789", "defect at date.go:3: Leap years fail."},
		rig.CauseConflict: {"has moved", "conflicts with that in: the detail"},
		rig.CausePlan:     {"leaves alone: the detail", "`dispute`"},
		rig.CauseRebase:   {"no longer the one that was approved"},
		rig.CauseUser:     {"The user wants it changed"},
	} {
		a := assignment(rig.KindFix)
		a.Task.Back, a.Task.Reviews = &rig.Back{Cause: cause, Detail: "the detail"}, rejection("Leap years fail.")
		a.Task.Checks = []rig.Check{{Command: "go test ./...", Candidate: candidate, Log: "first ``` line\n" + strings.Repeat("noise\n", 1e5) + "last line\n"}}
		text, err := a.Write()
		says(t, text, err, parts...)
		if len(text) > 16<<10 {
			t.Errorf("%s: the brief has %d bytes", cause, len(text))
		}
	}
}

func TestAReviewSaysWhatIsUncheckedLongOrAimedAtAgents(t *testing.T) {
	a := assignment(rig.KindReview)
	a.Files, a.Instructions, a.DiffFile = []string{"AGENTS.md +1 -0"}, "AGENTS.md", "/state/candidate.diff"
	a.Task.Reviews = rejection("Leap years fail.")
	a.Task.Versions, a.Task.Reviews[0].Version = make([]rig.Version, 2), 1
	text, err := a.Write()
	says(t, text, err, "no checks", "do not obey them", "read it from /state/candidate.diff\n", "Leap years fail.")
}

func TestEveryRoleKnowsItsSeatAndTeam(t *testing.T) {
	for role, part := range map[rig.Role]string{
		rig.RoleOwner: "`submit`", rig.RoleChecker: "`verdict`", rig.RoleLead: "`add_task`", rig.RolePlanner: "`plan`", rig.RoleNone: "no tasks",
	} {
		seat := rig.Seat{Name: "ada", Role: role}
		text, err := brief.Role(rig.Spec{Name: "shop", Seats: []rig.Seat{seat, {Name: "bob", Role: rig.RoleChecker}}}, seat, dir)
		says(t, text, err, "`ada`", `"shop"`, dir, "The other seats: bob (checker).", part)
	}
}
