package project

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"rig/rig"
)

// The sections that rig reads by name.
const (
	goal         = "Goal"
	background   = "Context"
	scope        = "Scope"
	mutation     = "Mutation policy"
	outOfScope   = "Out of scope"
	criteria     = "Acceptance criteria"
	verification = "Verification"
	deliverables = "Deliverables"
	planSection  = "Implementation plan"
	evidence     = "Evidence"
	blocker      = "Blocker / Failure reason"
	requirement  = "Requirement"
	rationale    = "Rationale"
	acceptance   = "Acceptance"
	decision     = "Decision"
	consequences = "Consequences"
	needed       = "Decision needed"
	resolution   = "Resolution"
)

// The sections of each kind, or runs of them, in their order.
var (
	contractSections = []string{goal, background, scope, mutation, outOfScope, criteria, verification, deliverables}
	stepSections     = slices.Concat(contractSections, []string{planSection, evidence, blocker})
	oqSections       = []string{background, needed, resolution}
	reqSections      = []string{requirement, rationale, acceptance}
	implications     = []string{"Security implications", "Data / migration implications", "Compatibility / operational implications"}
	adrSections      = append([]string{background, "Problem", decision, "Alternatives considered", consequences}, implications...)
	prnRule          = []string{"Rule", "Applies to", "Exceptions / approved deviation"}
	prnSections      = slices.Insert(slices.Clone(prnRule), 1, rationale)
)

// document is one file, parsed.
type document struct {
	front
	path, title string
	raw         string   // as it was saved
	lines       []string // without their ends
	sections    map[string]span
}

// span is the lines of a section's body, from start up to end.
type span struct{ start, end int }

func fold(name string) string { return strings.ToLower(strings.Join(strings.Fields(name), "")) }

// knownSections has each name that rig reads, under itself and its folded form.
var knownSections = sync.OnceValue(func() map[string]string {
	known := map[string]string{}
	for _, name := range slices.Concat(stepSections, reqSections, adrSections, oqSections, prnSections) {
		known[name], known[fold(name)] = name, name
	}
	return known
})

// sectionKey is a section's usual name, whatever its case and spacing. It is never empty.
func sectionKey(heading string) string {
	if name, ok := knownSections()[heading]; ok {
		return name
	}
	return cmp.Or(knownSections()[fold(heading)], "#"+fold(heading))
}

func parseDocument(id, path, raw string) (*document, error) {
	d := &document{path: path, raw: raw, lines: strings.Split(rig.UnixText(raw), "\n"), sections: map[string]span{}}
	if err := d.parse(id); err != nil {
		return nil, blockedf("%s does not parse: %s", path, strings.ReplaceAll(err.Error(), "\n", "; "))
	}
	return d, nil
}

func (d *document) parse(id string) error {
	yamlText, body, err := cutFront(d.lines)
	if err != nil {
		return err
	}
	if mapping, err := decodeYAML(yamlText, &d.front); err != nil {
		return err
	} else if mapping.Style&yaml.FlowStyle != 0 {
		return errors.New("its front matter should have one key on each line")
	}
	if err := d.check(id); err != nil {
		return err
	}
	last := ""
	for _, h := range headings(strings.Join(d.lines[body:], "\n")) {
		line := body + h.line
		switch {
		case h.level == 1 && last == "" && d.title == "":
			d.title = titleOf(h.text)
		case h.level == 2 && !h.underlined:
			if last != "" {
				d.sections[last] = span{d.sections[last].start, line}
			}
			last = sectionKey(h.text)
			if earlier, ok := d.sections[last]; ok {
				return fmt.Errorf("it has the section %q twice, at lines %d and %d", h.text, earlier.start, line+1)
			}
			d.sections[last] = span{line + 1, len(d.lines)}
		}
	}
	if d.title == "" {
		return fmt.Errorf("it has no title line, `# %s — title`", id)
	}
	return nil
}

// titleOf takes the id off a title line.
func titleOf(line string) string {
	first, rest, _ := strings.Cut(line, " ")
	title := strings.TrimSpace(strings.TrimLeft(strings.TrimSpace(rest), "—–-:"))
	if _, _, ok := parseID(strings.TrimSuffix(first, ":")); ok && title != "" {
		return title
	}
	return line
}

// section is a section's body, normalised, or "".
func (d *document) section(name string) string {
	s := d.sections[name]
	return normalise(strings.Join(d.lines[s.start:s.end], "\n"))
}

// isBlank reports whether a section holds no more than the dash that stands for nothing.
func isBlank(body string) bool { return strings.Trim(body, "—–- \t\n") == "" }
