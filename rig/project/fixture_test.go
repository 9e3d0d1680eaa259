package project

import (
	"errors"
	"io/fs"
	"maps"
	"strings"
	"testing"
	"testing/fstest"
)

// shop is a repository's files.
type shop map[string]string

const (
	stepOne = "planning/tasks/STEP-001.md"
	stepTwo = "planning/tasks/STEP-002.md"
	reqOne  = "docs/requirements/REQ-001-цены.md"
	adrOne  = "docs/adr/ADR-001-cents.md"
	oqOne   = "docs/open-questions/OQ-001-tax.md"
	prnOne  = "docs/principles/PRN-001-exact.md"
	design  = "docs/design.md"
)

// page makes a document in which each section says whose it is.
func page(id, keys, sections string) string {
	parts := []string{"---\nschema: 1\nid: " + id + "\n" + keys + "\n---\n\n# " + id + " — Цены 価格\n"}
	for name := range strings.SplitSeq(sections, ",") {
		parts = append(parts, "## "+name+"\n\n«"+name+"» у "+id+".\n")
	}
	return strings.Join(parts, "\n")
}

const stepParts = "Goal,Context,Scope,Mutation policy,Out of scope,Acceptance criteria,Verification,Deliverables,Implementation plan,Evidence,Blocker / Failure reason"

func newShop() shop {
	return shop{
		stepOne: page("STEP-001", `# Kept by hand.
status: planned  # so far
type: implementation
priority: high
depends_on: []
requirements:
  - REQ-001
adrs: [ADR-001]
architecture_refs: ["docs/design.md#деньги-money"]
risk_flags: [none]
plan:
  status: not_planned # by rig
  revision: 0
  # Filled in later.
  context_basis: null
  content_hash:
  reviewed_report: null
  planned_at: null`, stepParts),
		stepTwo: page("STEP-002", "status: planned\ntype: bugfix\npriority: low\ndepends_on: [STEP-001]", stepParts),
		reqOne:  page("REQ-001", "priority: high\nsteps: [STEP-001]\nadrs: [ADR-001]", "Requirement,Rationale,Acceptance"),
		adrOne: page("ADR-001", "status: accepted\nsupersedes: []\nsuperseded_by: []\nrequirements: [REQ-001]\nsteps: [STEP-001]",
			"Context,Problem,Decision,Alternatives considered,Consequences,Security implications,Data / migration implications,Compatibility / operational implications"),
		oqOne:  page("OQ-001", "status: resolved\naffects: [REQ-001]", "Context,Decision needed,Resolution"),
		prnOne: page("PRN-001", "status: active\nseverity: blocking\nscope: project", "Rule,Rationale,Applies to,Exceptions / approved deviation"),
		design: "# Design\n\n## Деньги / Money\n\nIn <cents> & \"whole\".\u2028Always.\n\n```\n## Not a heading\n```\n\n### Rounding\n\nHalf to even.\n\n## Stock\n\nElsewhere.\n",
	}
}

// with returns a copy in which a file has one text in place of another.
func (s shop) with(file, old, text string) shop {
	if !strings.Contains(s[file], old) {
		panic(file + " has no " + old)
	}
	next := maps.Clone(s)
	next[file] = strings.Replace(s[file], old, text, 1)
	return next
}

func (s shop) without(file string) shop {
	next := maps.Clone(s)
	delete(next, file)
	return next
}

func (s shop) saved(as func(string) string) shop {
	next := shop{}
	for name, text := range s {
		next[name] = as(text)
	}
	return next
}

// files makes a symlink of a text that begins with an arrow.
func (s shop) files() fstest.MapFS {
	files := fstest.MapFS{}
	for name, text := range s {
		files[name] = &fstest.MapFile{Data: []byte(text)}
		if target, ok := strings.CutPrefix(text, "-> "); ok {
			files[name] = &fstest.MapFile{Data: []byte(target), Mode: fs.ModeSymlink}
		}
	}
	return files
}

func (s shop) open() *Project { return must(Open(s.files())) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// savings are the ways in which editors save the same text.
var savings = map[string]func(string) string{
	"LF":           func(s string) string { return s },
	"CRLF and BOM": func(s string) string { return bom + strings.ReplaceAll(s, "\n", "\r\n") },
	"CR":           func(s string) string { return strings.ReplaceAll(s, "\n", "\r") },
	"loose":        func(s string) string { return "\n" + strings.TrimSpace(strings.ReplaceAll(s, "\n", " \n")) },
}

func wantBlocked(t *testing.T, err error, cause string) {
	t.Helper()
	if _, ok := errors.AsType[*BlockedError](err); !ok || !strings.Contains(err.Error(), cause) {
		t.Errorf("want BLOCKED with %q, got %v", cause, err)
	}
}
