package user

import (
	"fmt"
	"strings"
)

// StepPath is where a project keeps the STEP with this number.
func StepPath(n int) string { return fmt.Sprintf("planning/tasks/STEP-%03d.md", n) }

// Step is a STEP whose sections each hold a word that names them.
func Step(n int, links, verification string) string {
	var text strings.Builder
	fmt.Fprintf(&text, "---\nschema: 1\nid: STEP-%03d\nstatus: planned\ntype: implementation\npriority: medium\n%s\nplan:\n  status: not_planned\n  revision: 0\n---\n\n# STEP-%03[1]d — Шаг %[1]d\n", n, links)
	for _, section := range []string{"Goal", "Context", "Scope", "Mutation policy", "Out of scope", "Acceptance criteria", "Verification", "Deliverables", "Implementation plan", "Evidence", "Blocker / Failure reason"} {
		body := fmt.Sprintf("the-%s-%d", strings.ToLower(strings.Fields(section)[0]), n)
		if section == "Verification" {
			body = verification
		}
		fmt.Fprintf(&text, "\n## %s\n\n%s\n", section, body)
	}
	return text.String()
}
