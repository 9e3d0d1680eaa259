package project

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"rig/rig"
)

const (
	maxTitle = 200 // characters
	maxSlug  = 80  // bytes
)

// Draft is a new document that is not written yet.
type Draft struct {
	ID   string `json:"id"`
	Path string `json:"path"`
	Text string `json:"-"`
}

// New makes a document with the id after the highest in use.
func (p *Project) New(kind Kind, title string, now time.Time) (Draft, error) {
	if !slices.Contains(Kinds, kind) {
		return Draft{}, rig.Invalidf("%.40q is not a kind of document. Give step, req, adr, oq or prn.", strings.ToLower(string(kind)))
	}
	title, err := rig.CleanText("title", title)
	if err != nil {
		return Draft{}, err
	}
	if title = oneLine(tame(title)); utf8.RuneCountInString(title) > maxTitle {
		return Draft{}, rig.Invalidf("The title is over the limit of %d characters. Shorten it, and put the rest in the document.", maxTitle)
	}
	folder, ok := p.folders[kind]
	if !ok {
		return Draft{}, fmt.Errorf("%s names no folder for principles. Add `principles: docs/principles` under `sources:`, then try again.", Manifest)
	}
	found, err := p.index(kind)
	if err != nil {
		return Draft{}, err
	}
	// A STEP that was deleted may have left reports, which must not vouch for a new one.
	used := found.ids()
	for _, reports := range []string{p.reviews, p.planReviews} {
		entries, _ := p.files.list(reports)
		for _, entry := range entries {
			used = append(used, entry.Name())
		}
	}
	highest := 0
	for _, id := range used {
		if its, number, ok := parseID(id); ok && its == kind {
			highest = max(highest, number)
		}
	}
	id := kind.id(highest + 1)
	name := id
	if kind != STEP {
		words := slug(title)
		name += "-" + cmp.Or(strings.TrimRight(strings.ToValidUTF8(words[:min(len(words), maxSlug)], ""), "-"), "untitled")
	}
	keys, sections := skeleton(kind, now)
	var text strings.Builder
	fmt.Fprintf(&text, "---\nschema: 1\nid: %s\n%s\n---\n\n# %[1]s — %[3]s\n", id, keys, title)
	for _, section := range sections {
		fmt.Fprintf(&text, "\n## %s\n\n%s\n", section, cmp.Or(starters[section], "—"))
	}
	return Draft{id, path.Join(folder, name+".md"), text.String()}, nil
}

var starters = map[string]string{
	mutation:     "### Allowed\n\n—\n\n### Conditional\n\n—\n\n### Forbidden\n\n—",
	verification: "<!-- Each item is \"- command: `program arguments`\" or \"- manual: what a person checks\". -->",
}

func skeleton(kind Kind, now time.Time) (keys string, sections []string) {
	switch kind {
	case STEP:
		return `status: planned
type: implementation
priority: medium
phase: main
depends_on: []
requirements: []
adrs: []
architecture_refs: []
risk_flags: [none]
plan:
  status: not_planned
  revision: 0
  context_basis: null
  content_hash: null
  reviewed_report: null
  planned_at: null`, stepSections
	case REQ:
		return "priority: medium\nsource: user\nsteps: []\nadrs: []", reqSections
	case ADR:
		return "status: proposed\ndate: " + now.Format(time.DateOnly) + "\ndeciders: []\nsupersedes: []\nsuperseded_by: []\nrequirements: []\nsteps: []", adrSections
	case OQ:
		return "status: open\naffects: [PROJECT]\ncreated_at: " + stamp(now) + "\nresolved_at: null", oqSections
	default:
		return "status: active\nseverity: blocking\nscope: project\nsuperseded_by: null\nrequirements: []\nadrs: []", prnSections
	}
}
