package project

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"rig/rig"
)

var noon = time.Date(2026, 3, 4, 12, 0, 0, 0, time.UTC)

// landing has the same words in every place where a model's go.
func landing(words string) Landing {
	review := func(candidate string, decision rig.Decision, kind rig.FindingKind) rig.Review {
		return rig.Review{Seat: "checker", Candidate: candidate, Decision: decision, Summary: words, HowToVerify: words, Time: noon,
			Findings: []rig.Finding{{Kind: kind, File: words, Text: words, Evidence: words, Severity: words}}}
	}
	return Landing{
		Time: noon, Candidate: "c2", Plan: words, Commands: []string{"make"}, Manual: []string{"Look."},
		PlanReviews: []rig.Review{review("p1", rig.Reject, rig.Defect), review("p2", rig.Approve, rig.Opinion)},
		Reviews:     []rig.Review{review("c1", rig.Reject, rig.Defect), review("c2", rig.Approve, rig.Opinion)},
		Checks:      []rig.Check{{Command: "make", Candidate: "c1"}, {Command: "make", Candidate: "c2", Passed: true, Millis: 7}},
	}
}

func (s shop) land(l Landing) shop {
	next := maps.Clone(s)
	for name, data := range must(s.open().Record("STEP-001", l)) {
		if _, taken := s[name]; taken && name != stepOne {
			panic(name + " was overwritten")
		}
		next[name] = string(data)
	}
	return next
}

func TestRecordEditsTheStepInPlace(t *testing.T) {
	before := newShop().with(stepOne, "«Verification» у STEP-001.", "- command: `make`\n- manual: Look.")
	want := before[stepOne]
	for _, edit := range [][2]string{
		{"status: planned  #", "status: completed  #"}, {"not_planned #", "ready #"}, {"revision: 0", "revision: 1"},
		{"context_basis: null", "context_basis: " + must(before.open().Basis("STEP-001"))},
		{"content_hash:", "content_hash: " + digest("### План\n\n#### Один")},
		{"reviewed_report: null", "reviewed_report: planning/plan-reviews/STEP-001/PLAN-REVIEW-20260304T120000Z.md"},
		{"planned_at: null", "planned_at: 2026-03-04T12:00:00Z"},
		{"«Implementation plan» у STEP-001.", "### План\n\n#### Один"},
		{"«Evidence»", `<!-- VERIFICATION-EVIDENCE:START -->
- Verification run: 2026-03-04T12:00:00Z
- Status: MANUAL_REQUIRED
- Git head: c2
- Worktree hash: clean

### Automated verification
- Command: make
  - Status: PASS
  - Exit code: 0
  - Duration ms: 7

### Manual verification
- Check: Look.
  - Status: MANUAL_REQUIRED
<!-- VERIFICATION-EVIDENCE:END -->

«Evidence»`},
	} {
		want = strings.Replace(want, edit[0], edit[1], 1)
	}
	for _, name := range []string{"LF", "CRLF and BOM", "CR"} {
		if got := before.saved(savings[name]).land(landing("# План\r\n\r\n## Один  \r\n"))[stepOne]; got != savings[name](want) {
			t.Errorf("%s gives\n%q", name, got)
		}
	}
}

func TestEvidenceClaimsOnlyWhatHappened(t *testing.T) {
	s := newShop().with(stepOne, "«Verification» у STEP-001.", "- command: `make`\n- manual: Look.")
	for status, change := range map[string]func(*Landing){
		"PASS":    func(l *Landing) { l.ManualChecked = true },
		"NOT_RUN": func(l *Landing) { l.Checks = l.Checks[:1] },
		"FAIL":    func(l *Landing) { l.Checks[1].Passed, l.Reviews, l.Forced = false, l.Reviews[:1], true },
	} {
		l := landing("")
		change(&l)
		after := s.land(l)
		p := after.open()
		if text := after[stepOne]; !strings.Contains(text, "\n- Status: "+status) || strings.Contains(text, "  - Status: PASS") != (status == "PASS") ||
			strings.Contains(text, "by force") != l.Forced || must(p.Step("STEP-001")).Plan != must(s.open().Step("STEP-001")).Plan {
			t.Errorf("want %s, got\n%s", status, text)
		}
		if holds := must(p.Holds("STEP-002")); holds != nil {
			t.Errorf("%s leaves %+v", status, holds)
		}
	}
}

func TestAPlanGoesStaleWithItsTextOrItsBasis(t *testing.T) {
	s := newShop().land(landing("Do it."))
	report := "planning/plan-reviews/STEP-001/PLAN-REVIEW-20260304T120000Z.md"
	unreviewed := landing("Do it.")
	unreviewed.PlanReviews = nil
	for _, c := range []struct {
		why string
		shop
	}{
		{"", s.with(stepOne, "priority: high", "priority: low").with(reqOne, "[STEP-001]", "[STEP-001, STEP-002]").with(design, "Elsewhere", "Here")},
		{"edited after", s.with(stepOne, "Do it.", "Do not.")},
		{"has changed", s.with(stepOne, "«Deliverables»", "More")},
		{"has changed", s.with(reqOne, "«Rationale»", "More")},
		{"has changed", s.with(adrOne, "accepted", "rejected")},
		{"has changed", s.with(design, "even", "odd")},
		{"has changed", s.with(oqOne, "«Resolution»", "More")},
		{"has changed", s.with(prnOne, "«Rule»", "More")},
		{"no review", s.without(report)},
		{"no review", s.with(report, "role: reviewer", "role: planner")},
		{"says blocked", s.with(strings.Replace(report, "T12", "T13", 1), "", strings.Replace(s[report], "verdict: pass", "verdict: blocked", 1))},
		{"a draft", newShop().land(unreviewed)},
	} {
		if ready, why, err := c.open().PlanReady("STEP-001"); err != nil || ready != (c.why == "") || !strings.Contains(why, c.why) {
			t.Errorf("want %q, got %v, %q, %v", c.why, ready, why, err)
		}
	}
}

type failer interface {
	Fatalf(format string, args ...any)
}

// readsBack lands a STEP twice, and holds that no words of a model's can break what was written.
func readsBack(t failer, before shop, words string) {
	after := before.land(landing("An earlier plan.")).land(landing(words))
	p := after.open()
	was, d := must(before.open().step("STEP-001")), must(p.step("STEP-001"))
	ready, why, err := p.PlanReady("STEP-001")
	if state := p.State(); !ready || err != nil || state.Integrity != "ok" || state.Summary["ready"] != 1 || state.Summary[reviewNode] != 4 {
		t.Fatalf("%s %v %+v\n%s", why, err, state.Diagnostics, d.raw)
	}
	for _, name := range append([]string{blocker}, contractSections...) {
		if d.section(name) != was.section(name) {
			t.Fatalf("%s has changed in\n%s", name, d.raw)
		}
	}
	if strings.Count(d.raw, evidenceMark) != 2 || !strings.HasSuffix(d.section(evidence), strings.Trim(was.section(evidence), "—")) {
		t.Fatalf("the evidence is broken in\n%s", d.raw)
	}
	for word := range strings.FieldsFuncSeq(words, func(r rune) bool { return r < 'a' || r > 'z' }) {
		if !strings.Contains(d.section(planSection), word) {
			t.Fatalf("%q is lost from\n%s", word, d.raw)
		}
	}
	for name, text := range after {
		if p.IsRecord(name) {
			_, body, _ := strings.Cut(text, "\n---\n")
			found := slices.DeleteFunc(headings(body), func(h heading) bool { return h.level > 2 || h.underlined })
			if want := 5 - strings.Count(name, "PLAN-"); len(found) != want {
				t.Fatalf("%s has the headings %+v\n%s", name, found, text)
			}
		}
	}
}

var trouble = []string{
	"# One", "## Evidence", "  ## Scope ##", "###### six", "#", "##", "```", "````go", "~~~", "---", "===", "status: blocked", "<!--", "-->",
	"<script>", "<div>", evidenceStart, evidenceEnd, forcedLine, "- item", "1. first", "> quote", "    code", "\ttab", "", "", "слово 語 ", "\r", "\x1b[2J\x00\xff", bom, "\u2028",
}

func TestWhatIsRecordedReadsBack(t *testing.T) {
	s := newShop()
	from, to := strings.Index(s[stepOne], "plan:\n"), strings.Index(s[stepOne], "---\n\n#")
	plan := s[stepOne][from:to]
	_, tail, _ := strings.Cut(s[stepOne], "\n## Implementation plan")
	forms := []shop{
		s, s.with(stepOne, plan, ""), s.with(stepOne, plan, "plan: {status: draft,\n  revision: 4\n}\n"), s.with(stepOne, plan, "plan:\n"),
		s.with(stepOne, plan, "Plan:\n    status: >\n      draft\n    other: [a]\nphase: b\n"), s.with(stepOne, "status: planned", "STATUS:\n  'Planned'"),
		s.with(stepOne, "## Evidence\n\n«Evidence» у STEP-001.", "  ## evidence\n—"),
		s.with(stepOne, "\n## Implementation plan"+tail, ""),
	}
	rapid.Check(t, func(t *rapid.T) {
		save := savings[rapid.SampledFrom(slices.Sorted(maps.Keys(savings))).Draw(t, "saved")]
		words := strings.Join(rapid.SliceOfN(rapid.SampledFrom(trouble), 0, 8).Draw(t, "lines"), "\n")
		readsBack(t, forms[rapid.IntRange(0, len(forms)-1).Draw(t, "form")].saved(save), words)
	})
}

func FuzzRecord(f *testing.F) {
	f.Add(strings.Join(trouble, "\n"))
	f.Add("# Plan\n\n1. a\n\n   ```\n## b")
	f.Fuzz(func(t *testing.T, words string) { readsBack(t, newShop(), words) })
}

// A STEP is read in the same way however it is saved, and only a BlockedError refuses it.
func readsAlike(t failer, text string) {
	read := func(save func(string) string) string {
		p := newShop().with(stepOne, newShop()[stepOne], save(rig.UnixText(strings.ReplaceAll(text, bom, "")))).open()
		p.State()
		c, err := p.Context("STEP-001", Reviewer)
		if err != nil && !strings.HasPrefix(err.Error(), "BLOCKED: ") {
			t.Fatalf("%v", err)
		} else if err != nil {
			return "blocked"
		}
		return c.Markdown() + must(p.Basis("STEP-001"))
	}
	if a, b := read(savings["LF"]), read(savings["CRLF and BOM"]); a != b {
		t.Fatalf("%s\nbut with CRLF\n%s", a, b)
	}
}

func TestADamagedStepIsReadOrBlocked(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		lines := strings.Split(newShop()[stepOne], "\n")
		for range rapid.IntRange(1, 3).Draw(t, "edits") {
			at := rapid.IntRange(0, len(lines)-1).Draw(t, "at")
			lines = slices.Replace(lines, at, at+rapid.IntRange(0, 1).Draw(t, "drop"), rapid.SampledFrom(trouble).Draw(t, "line"))
		}
		readsAlike(t, strings.Join(lines, "\n"))
	})
}

func FuzzDocument(f *testing.F) {
	f.Add(newShop()[stepOne])
	f.Fuzz(func(t *testing.T, text string) { readsAlike(t, text) })
}
