package project

import (
	"fmt"
	"os/exec"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"rig/rig"
)

func TestEachRoleGetsItsOwnSections(t *testing.T) {
	const (
		all = "Scope|Mutation policy|Out of scope|Acceptance criteria|Verification"
		adr = "ADR-001 Decision|Consequences|Security implications|Data / migration implications|Compatibility / operational implications"
		prn = "PRN-001 Rule|Applies to|Exceptions / approved deviation"
	)
	p := newShop().with(stepOne, "depends_on: []", "depends_on: [step-2]").with(oqOne, "## Resolution", "##\u00A0RESOLUTION").open()
	for role, want := range map[Role][]string{
		Planner: {"STEP-001 Goal|Context|" + all, "REQ-001 Requirement|Rationale|Acceptance", adr,
			"STEP-002 Goal|Acceptance criteria", "OQ-001 Context|Decision needed|Resolution", prn, " Деньги / Money"},
		"implementer": {"STEP-001 " + all + "|Implementation plan", "REQ-001 Requirement|Acceptance", adr,
			"STEP-002 Goal|Acceptance criteria|Evidence", "OQ-001 Decision needed|Resolution", " Деньги / Money"},
		Reviewer: {"STEP-001 " + all + "|Implementation plan|Evidence", "REQ-001 Requirement|Acceptance", adr,
			"STEP-002 Goal|Acceptance criteria|Evidence", "OQ-001 Context|Decision needed|Resolution", prn, " Деньги / Money"},
	} {
		c := must(p.Context("STEP-001", role))
		var got []string
		for _, source := range c.Sources {
			var names []string
			for _, section := range source.Sections {
				names = append(names, section.Heading)
				if source.ID != "" && section.Text != "«"+section.Heading+"» у "+source.ID+"." {
					t.Errorf("%s has %+v", source.ID, section)
				}
			}
			got = append(got, source.ID+" "+strings.Join(names, "|"))
		}
		if text := c.Markdown(); !slices.Equal(got, want) || !strings.Contains(text, "Half to even.") || strings.Contains(text, "Elsewhere") {
			t.Errorf("the %s gets %q\n%s", role, got, text)
		}
	}
}

// The two hashes were worked out apart from this code, with Python's json and hashlib.
func TestTheHashesAreTheSameHoweverFilesAreSaved(t *testing.T) {
	want := must(newShop().open().Context("STEP-001", Reviewer)).Markdown()
	for name, save := range savings {
		p := newShop().saved(save).open()
		if got := must(p.Context("STEP-001", Reviewer)).Markdown(); got != want {
			t.Errorf("%s gives the context\n%s", name, got)
		}
		if got := must(p.Basis("STEP-001")); got != "sha256:506ef6eace5617f3e9e3c1c2838006859cf523be8952354151f4ee1fc0e87d20" {
			t.Errorf("%s gives the basis %s", name, got)
		}
		if got := p.PlanFacts("STEP-001").ContentHash; got != "sha256:d0ce1a3500e26c29fbd999daf819818d39bc66c5676ae4cac70fa589c85393b9" {
			t.Errorf("%s gives the content hash %s", name, got)
		}
	}
}

func TestWhatIsMissingOrAmbiguousIsBlockedByName(t *testing.T) {
	s := newShop()
	for cause, broken := range map[string]shop{
		"STEP-001 has no file":                              s.without(stepOne),
		"STEP-001 names STEP-011":                           s.with(stepOne, "depends_on: []", "depends_on: [STEP-011]"),
		"STEP-001 names REQ-001":                            s.without(reqOne),
		"ADR-001 matches several files":                     s.with("docs/adr/adr-001-copy.md", "", s[adrOne]),
		"docs/design.md is missing":                         s.without(design),
		"no heading with the anchor":                        s.with(design, "Money", "Cash"),
		"several headings with the anchor":                  s.with(design, "## Stock", "## деньги, money"),
		`"../design.md" leaves`:                             s.with(stepOne, "docs/design.md", "../design.md"),
		`"/docs/design.md" leaves`:                          s.with(stepOne, "docs/design.md", "/docs/design.md"),
		`".git/config" leaves`:                              s.with(stepOne, "docs/design.md", ".git/config"),
		"docs/design.md is a symlink":                       s.with(design, s[design], "-> other.md").with("docs/other.md", "", s[design]),
		"docs/adr is a symlink":                             s.without(adrOne).with("docs/adr", "", "-> ../real").with("real/ADR-001.md", "", s[adrOne]),
		reqOne + " has no section `## Rationale`":           s.with(reqOne, "## Rationale", "```\n## Rationale\n```"),
		stepOne + ` does not parse: it has the section`:     s.with(stepOne, "## Deliverables", "## scope"),
		stepOne + " does not parse: line 7":                 s.with(stepOne, "priority: high", "priority: [high]"),
		`mapping key "status" already defined`:              s.with(stepOne, "priority: high", "Status: completed"),
		"its `status:` is \"done\"":                         s.with(stepOne, "status: planned", "status: done"),
		"its `id:` is \"STEP-002\"":                         s.with(stepOne, "id: STEP-001", "id: STEP-002"),
		"`adrs:` has \"REQ-001\"":                           s.with(stepOne, "[ADR-001]", "[REQ-001]"),
		oqOne + " does not parse: it does not begin":        s.with(oqOne, "---\n", ""),
		adrOne + " is not UTF-8":                            s.with(adrOne, "Цены", "\xd6\xe5"),
		adrOne + " is over the limit of 4 MB":               s.with(adrOne, "Цены", strings.Repeat("a", MaxDocument)),
		"the principles folder rules, which is missing":     s.with(Manifest, "", "sources: {principles: rules}"),
		`manifest.yaml: the path "a/../../tasks" leaves`:    s.with(Manifest, "", "protocol: {taskDirectory: a/../../tasks}"),
		"manifest.yaml does not parse: line 1: that is the": s.with(Manifest, "", "sources: docs"),
	} {
		p, err := Open(broken.files())
		if err == nil {
			_, err = p.Context("STEP-001", Planner)
		}
		wantBlocked(t, err, cause)
	}
}

func TestTheManifestSaysWhereThingsAre(t *testing.T) {
	s := newShop()
	p := s.with("план/шаги/step-001.MD", "", s[stepOne]).without(stepOne).
		with(Manifest, "", bom+"protocol:\r\n  taskDirectory: ./план/шаги/\r\n  reviewDirectory: seen\r\n").open()
	if text := must(p.Context("step-1", Planner)).Markdown(); !strings.HasPrefix(text, "# план/шаги/step-001.MD") || strings.Contains(text, "PRN-001") {
		t.Errorf("the context is\n%s", text)
	}
	if !p.IsRecord("seen/STEP-001/a.md") || p.IsRecord("seen.md") || p.IsRecord("planning/reviews/a.md") {
		t.Errorf("the folders are %v and %s", p.folders, p.reviews)
	}
}

func TestAnExtraFileNeedsAReasonAndASafePath(t *testing.T) {
	p := newShop().with(".harness/tools/a.py", "", "pass").with("b.txt", "", "b\r\n").open()
	if got := must(p.Extra("./b.txt", "it is read")); got != "b\n" {
		t.Errorf("got %q", got)
	}
	for cause, args := range map[string][2]string{
		"needs a reason": {"b.txt", " "}, "does not exist": {"b.txt/c", "r"}, "leaves": {"docs/../../b", "r"},
		"own tools": {"docs/../.harness/tools/a.py", "r"}, "not a file": {"docs", "r"},
	} {
		_, err := p.Extra(args[0], args[1])
		wantBlocked(t, err, cause)
	}
}

func TestVerificationCommandsRunExactlyTheirWords(t *testing.T) {
	verified := func(text string) (Step, error) {
		return newShop().with(stepOne, "«Verification» у STEP-001.", text).open().Step("STEP-001")
	}
	step := must(verified("<!-- no item -->\n- command: `go test -run=A ./...`\n* Command: ``printf [%s] $HOME * 'a b' \"it's\" '' `id` \\; ~ #``\n" +
		"- manual: Look\n  twice.\n\nИ ещё.\n\n```sh\nmake\n```"))
	if len(step.Commands) != 2 || step.Commands[0] != "go test -run=A ./..." || !slices.Equal(step.Manual, []string{"Look twice.", "И ещё.", "make"}) {
		t.Fatalf("got %q and %q", step.Commands, step.Manual)
	}
	if out := string(must(exec.Command("/bin/sh", "-c", step.Commands[1]).Output())); out != "[$HOME][*][a b][it's][][`id`][;][~][#]" {
		t.Errorf("%s prints %s", step.Commands[1], out)
	}
	for item, cause := range map[string]string{"`true && false`": "without a shell", "`a 'b`": "not closed", "`a` or `b`": "one command", "": "no program"} {
		_, err := verified("- command: " + item)
		wantBlocked(t, err, cause)
	}
}

func TestHoldsNameWhatIsNotSettled(t *testing.T) {
	s := newShop().with(stepOne, "depends_on: []", "depends_on: [STEP-002]")
	done := s.with(stepTwo, "status: planned", "status: completed")
	review := func(s shop, day, verdict string) shop {
		return s.with("planning/reviews/STEP-002/REVIEW-202601"+day+"T000000Z.md", "", "---\nstep_id: STEP-002\nverdict: "+verdict+"\n---\n")
	}
	proven := review(review(done, "01", "fail"), "02", "pass")
	for want, s := range map[string]shop{
		"":                        proven,
		"STEP-002 is planned":     s,
		"has no review":           done,
		"says fail":               review(proven, "03", "fail"),
		"has no Evidence":         proven.with(stepTwo, "«Evidence» у STEP-002.", "—"),
		"verification failed":     proven.with(stepTwo, "«Evidence» у STEP-002.", evidenceStart+"\n- Status: FAIL\n"+evidenceEnd),
		"ADR-001 is proposed":     proven.with(adrOne, "accepted", "proposed"),
		"OQ-001 is open: Цены 価格": proven.with(oqOne, "resolved", "Open"),
	} {
		holds := must(s.open().Holds("STEP-001"))
		if len(holds) != min(len(want), 1) || want != "" && (!strings.Contains(holds[0].Cause, want) || holds[0].Dependency != (holds[0].ID == "STEP-002")) {
			t.Errorf("want %q, got %+v", want, holds)
		}
	}
}

func TestStateHasTheGraphItsFaultsAndInsights(t *testing.T) {
	s := newShop()
	if state := s.open().State(); state.Integrity != "ok" || state.Steps[0].Readiness != rig.StepReady || state.Steps[0].HoldsUp != 1 {
		t.Fatalf("a sound project has %+v", state)
	}
	for n, keys := range map[int]string{
		3: "depends_on: [STEP-002]\nrequirements: [REQ-001]", 4: "depends_on: [STEP-005]", 5: "depends_on: [STEP-004, STEP-099]", 6: "", 7: "plan: 3",
	} {
		id := STEP.id(n)
		s["planning/tasks/"+id+".md"] = page(id, "status: planned\ntype: research\n"+keys, stepParts)
	}
	s["docs/requirements/REQ-002-a.md"] = page("REQ-002", "adrs: [ADR-001]", "Requirement")
	state := s.with(stepOne, "status: planned", "status: blocked").open().State()
	var faults []string
	for _, d := range state.Diagnostics {
		faults = append(faults, fmt.Sprint(d.Code, " ", d.Source, " ", d.Target))
	}
	if want := []string{"INVALID_DOCUMENT STEP-007 ", "MISSING_REFERENCE STEP-005 STEP-099", "ONE_SIDED_LINK STEP-003 REQ-001", "DEPENDENCY_CYCLE STEP-004 "}; !slices.Equal(faults, want) || state.Status != StatusBlocked {
		t.Errorf("%s, with %q", state.Status, faults)
	}
	if want := (Insights{
		Cycles: [][]string{{"STEP-004", "STEP-005"}}, LongestChain: []string{"STEP-001", "STEP-002", "STEP-003"},
		Blocked: []Impact{{"STEP-001", []string{"STEP-002", "STEP-003"}}}, Uncovered: []string{"REQ-002"}, Isolated: []string{"STEP-006"},
	}); !reflect.DeepEqual(state.Insights, want) {
		t.Errorf("the insights are %+v", state.Insights)
	}
	if !reflect.DeepEqual(state.Graph.Edges[0], Edge{"REQ-001", "STEP-001", implementedBy, []string{"STEP-001", "REQ-001"}}) {
		t.Errorf("the edges are %+v", state.Graph.Edges)
	}
	if first, second := state.Steps[0], state.Steps[1]; first.ID != "STEP-006" || state.Summary["ready"] != 1 || !strings.Contains(second.Causes[0], "«Blocker / Failure reason»") {
		t.Errorf("the steps are %+v", state.Steps)
	}
}

func TestANewDocumentHasAFreeIDAndParses(t *testing.T) {
	s := newShop().with("planning/reviews/STEP-004/notes.txt", "", "Its STEP is gone.")
	for _, c := range []struct {
		kind        Kind
		title, path string
	}{
		{STEP, "a\n## Goal", "planning/tasks/STEP-005.md"},
		{REQ, strings.Repeat("価", 100), "docs/requirements/REQ-002-" + strings.Repeat("価", 26) + ".md"},
		{ADR, "हिन्दी / Ünï: ../x", "docs/adr/ADR-002-हिन्दी-ünï-x.md"},
		{OQ, "???", "docs/open-questions/OQ-002-untitled.md"},
		{PRN, "100%d", "docs/principles/PRN-002-100d.md"},
	} {
		draft := must(s.open().New(c.kind, c.title, time.Now()))
		s[draft.Path] = draft.Text
		if d := must(s.open().document(draft.ID, "")); draft.Path != c.path || d.title != oneLine(c.title) {
			t.Errorf("%q gives %s, titled %q", c.title, draft.Path, d.title)
		}
	}
	p := s.open()
	if state := p.State(); state.Integrity != "ok" || state.Summary["ready"] != 2 || must(p.Step("STEP-005")).Manual != nil {
		t.Errorf("with them: %+v", state)
	}
}
