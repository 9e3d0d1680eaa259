package story

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"rig/rig/project"
	"rig/test/user"
)

func TestDocumentsAreStartedAndReadWithNoRig(t *testing.T) {
	u := begin(t)
	u.InitRepo(map[string]string{"a.txt": "one\n"})
	u.Refused(0, "rig new step TITLE", "state")
	u.Refused(1, "rig new step TITLE", "context", "STEP-001")
	u.Refused(2, "not a kind of document", "new", "epic", "Dates")
	u.Refused(2, "planner, owner or reviewer", "context", "STEP-001", "--role", "docs")

	first, second, req := u.Rig("new", "step", "Read dates"), u.Rig("new", "STEP", "Print dates"), u.Rig("new", "req", "Даты: ../ISO 8601")
	if second != "planning/tasks/STEP-002.md" || req != "docs/requirements/REQ-001-даты-iso-8601.md" {
		t.Fatalf("made %s and %s", second, req)
	}
	edit := func(file, old, text string) { u.Write(file, strings.Replace(u.Read(file), old, text, 1)) }
	edit(first, "requirements: []", "requirements: [REQ-001]")
	edit(second, "depends_on: []", "depends_on: [STEP-007]")
	edit(req, "## Requirement\n\n—", "## Requirement\n\nКак было.")
	u.Git("add", ".")
	u.Git("commit", "-m", "Plan")
	head := u.Git("rev-parse", "HEAD")
	if out := u.Rig("context", "step-1"); !strings.Contains(out, head) || strings.Contains(out, "uncommitted") {
		t.Fatalf("a clean checkout gives:\n%s", out)
	}

	type answer struct {
		Status, Cause, Revision string
		Uncommitted             []string
	}
	edit(req, "Как было.", "Как стало.\x1b[2J")
	u.Write("a.txt", "no part of it\n")
	if got := user.JSON[answer](u, "context", "STEP-001", "--role", "implementer"); got.Revision != head || !slices.Equal(got.Uncommitted, []string{req}) {
		t.Fatalf("with an edit: %+v", got)
	}
	u.Refused(0, "Как стало.␛[2J", "context", "STEP-001")
	u.Refused(0, "Как было.", "context", "STEP-001", "--rev", "main")
	u.Refused(2, "names no commit", "state", "--rev", "--all")

	var got answer
	result := u.Try("context", "STEP-002", "--json")
	if err := json.Unmarshal([]byte(result.Stdout), &got); err != nil || result.Exit != 1 || got.Status != "BLOCKED" || !strings.Contains(got.Cause, "STEP-007") {
		t.Fatalf("a missing dependency gives %+v", result)
	}
	u.Refused(0, "1 ready, 1 blocked, 0 closed. Queue one with `rig send --step STEP-001`", "state")
	if state := user.JSON[project.State](u, "state"); state.Integrity != "degraded" || state.Summary["MISSING"] != 1 {
		t.Fatalf("the state is %+v", state)
	}

	if err := os.Symlink("STEP-001.md", u.Path("planning/tasks/STEP-007.md")); err != nil {
		t.Fatal(err)
	}
	u.Git("add", "planning")
	u.Git("commit", "-m", "Link")
	u.Refused(1, "BLOCKED: planning/tasks/STEP-007.md is a symlink", "state")
	u.Refused(1, "BLOCKED: planning/tasks/STEP-007.md is a symlink", "context", "STEP-002", "--rev", "HEAD")
}
