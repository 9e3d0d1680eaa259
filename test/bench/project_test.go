package bench

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"rig/rig"
	"rig/test/user"
)

// documents makes 2,000: 1,000 STEPs in chains of 20, 600 REQs, 280 ADRs, 100 OQs and 20 PRNs.
func documents() map[string]string {
	prose := strings.Repeat("- Each date is read as ISO 8601, and `ParseDate` says why it refuses one.\n", 4)
	files := map[string]string{"docs/architecture.md": "# Architecture\n\n## Dates\n\n" + prose}
	add := func(folder, kind string, n int, keys, sections string) {
		id := fmt.Sprintf("%s-%03d", kind, n)
		files[folder+"/"+id+"-dates.md"] = fmt.Sprintf("---\nschema: 1\nid: %s\n%s\n---\n\n# %[1]s — Dates\n", id, keys) +
			strings.ReplaceAll("\n## "+strings.ReplaceAll(sections, ",", "\n\n@\n## ")+"\n\n@", "@", prose)
	}
	for n := 1; n <= 1000; n++ {
		after := ""
		if n%20 != 1 {
			after = fmt.Sprintf("STEP-%03d", n-1)
		}
		add("planning/tasks", "STEP", n, fmt.Sprintf(`status: planned
type: implementation
priority: medium
phase: main
depends_on: [%s]
requirements: [REQ-%03d]
adrs: [ADR-%03d]
architecture_refs: ["docs/architecture.md#dates"]
risk_flags: [none]
plan:
  status: not_planned
  revision: 0
  context_basis: null
  content_hash: null
  reviewed_report: null
  planned_at: null`, after, (n-1)%600+1, (n-1)%280+1),
			"Goal,Context,Scope,Mutation policy,Out of scope,Acceptance criteria,Verification,Deliverables,Implementation plan,Evidence,Blocker / Failure reason")
	}
	steps := func(first, every int) string {
		var ids []string
		for n := first; n <= 1000; n += every {
			ids = append(ids, fmt.Sprintf("STEP-%03d", n))
		}
		return "steps: [" + strings.Join(ids, ", ") + "]"
	}
	for n := 1; n <= 600; n++ {
		add("docs/requirements", "REQ", n, "priority: high\n"+steps(n, 600), "Requirement,Rationale,Acceptance")
	}
	for n := 1; n <= 280; n++ {
		add("docs/adr", "ADR", n, "status: accepted\n"+steps(n, 280), "Context,Problem,Decision,Alternatives considered,Consequences,"+
			"Security implications,Data / migration implications,Compatibility / operational implications")
	}
	for n := 1; n <= 100; n++ {
		add("docs/open-questions", "OQ", n, fmt.Sprintf("status: open\naffects: [REQ-%03d]", n*5), "Context,Decision needed,Resolution")
	}
	for n := 1; n <= 20; n++ {
		add("docs/principles", "PRN", n, "status: active\nseverity: blocking", "Rule,Rationale,Applies to,Exceptions / approved deviation")
	}
	return files
}

func BenchmarkProject(b *testing.B) {
	u := user.New(b)
	u.InitRepo(documents())
	age(b, u)
	for _, line := range []string{
		"rig version", "rig context STEP-500 --role planner", "rig context STEP-500 --role planner --rev main",
		"rig state", "rig state --json", "rig state --rev main",
	} {
		b.Run(line, func(b *testing.B) {
			measure(b, func() time.Duration { return command(b, u, strings.Fields(line)...) })
		})
	}
	b.Run("a STEP", func(b *testing.B) {
		u.Write("rig.yaml", inert(2)+"  planner: {harness: script, command: exec sleep 1000000}\n")
		u.Rig("up", "-d")
		planner := cast(b, u, "planner")
		series(b, u, func(t *tour) {
			id := t.rig("send --step", "STEP-501")
			t.hear(planner, rig.KindPlan)
			t.tool(planner, "context", `{"path": "docs/architecture.md", "reason": "It has the format."}`)
			t.Rig("cancel", id)
			planner.rest()
		})
	})
}
