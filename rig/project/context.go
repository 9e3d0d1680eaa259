package project

import (
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"slices"
	"strings"

	"rig/rig"
)

// Role is one of the three that have a context contract.
type Role string

// The roles.
const (
	Planner  Role = "planner"
	Owner    Role = "owner"
	Reviewer Role = "reviewer"
)

// ParseRole also takes the Harness's name for an owner, and rig's for a reviewer.
func ParseRole(name string) (Role, error) {
	switch role := Role(strings.ToLower(strings.TrimSpace(name))); role {
	case Planner, Owner, Reviewer:
		return role, nil
	case "implementer":
		return Owner, nil
	case "checker":
		return Reviewer, nil
	}
	return "", rig.Invalidf("The role %.40q has no context contract. Give planner, owner or reviewer.", name)
}

// contract is the sections that a role gets of each kind of document.
type contract struct{ step, requirement, dependency, question, principle []string }

var (
	everyRole = []string{scope, mutation, outOfScope, criteria, verification}
	adrRuling = append([]string{decision, consequences}, implications...)
	contracts = map[Role]contract{
		Planner: {
			step: append([]string{goal, background}, everyRole...), requirement: reqSections,
			dependency: []string{goal, criteria}, question: oqSections, principle: prnRule,
		},
		Owner: {
			step: slices.Concat(everyRole, []string{planSection}), requirement: []string{requirement, acceptance},
			dependency: []string{goal, criteria, evidence}, question: []string{needed, resolution},
		},
		Reviewer: {
			step: slices.Concat(everyRole, []string{planSection, evidence}), requirement: []string{requirement, acceptance},
			dependency: []string{goal, criteria, evidence}, question: oqSections, principle: prnRule,
		},
	}
)

// Context is what one role is told about one STEP.
type Context struct {
	Step    string   `json:"step"`
	Title   string   `json:"title"`
	Role    Role     `json:"role"`
	Sources []Source `json:"sources"`
}

// Source is the part of one file that is in a context.
type Source struct {
	ID       string    `json:"id,omitempty"` // none for an architecture file
	Title    string    `json:"title,omitempty"`
	Path     string    `json:"path"`
	Sections []Section `json:"sections"`
}

// Section is a heading and all that is under it. A whole file has no heading.
type Section struct {
	Heading string `json:"heading"`
	Text    string `json:"text"`
}

// Markdown gives every section under its path and heading.
func (c Context) Markdown() string {
	var parts []string
	for _, source := range c.Sources {
		if source.ID == "" {
			parts = append(parts, "# "+source.Path)
		} else {
			parts = append(parts, fmt.Sprintf("# %s (%s — %s)", source.Path, source.ID, source.Title))
		}
		for _, section := range source.Sections {
			if section.Heading != "" {
				parts = append(parts, "## "+section.Heading)
			}
			if section.Text != "" {
				parts = append(parts, section.Text)
			}
		}
	}
	return strings.Join(parts, "\n\n") + "\n"
}

// Context resolves the contract. If anything in it is missing or ambiguous, the error is a *BlockedError.
func (p *Project) Context(id string, role Role) (Context, error) {
	role, err := ParseRole(string(role))
	if err != nil {
		return Context{}, err
	}
	l, err := p.links(id)
	if err != nil {
		return Context{}, err
	}
	if err := l.complete(role); err != nil {
		return Context{}, err
	}
	c := Context{Step: l.step.ID, Title: l.step.title, Role: role}
	for d, names := range l.wanted(role) {
		source := Source{ID: d.ID, Title: d.title, Path: d.path}
		for _, name := range names {
			if _, ok := d.sections[name]; ok {
				source.Sections = append(source.Sections, Section{name, d.section(name)})
			}
		}
		c.Sources = append(c.Sources, source)
	}
	for _, e := range l.architecture {
		c.Sources = append(c.Sources, Source{Path: e.path, Sections: []Section{e.Section}})
	}
	return c, nil
}

// wanted yields each document that a role gets, with the names of its sections.
func (l links) wanted(role Role) iter.Seq2[*document, []string] {
	wants := contracts[role]
	return func(yield func(*document, []string) bool) {
		for _, part := range []struct {
			documents []*document
			sections  []string
		}{
			{[]*document{l.step}, wants.step}, {l.requirements, wants.requirement}, {l.adrs, adrRuling},
			{l.dependencies, wants.dependency}, {l.questions, wants.question}, {l.principles, wants.principle},
		} {
			for _, d := range part.documents {
				if part.sections != nil && !yield(d, part.sections) {
					return
				}
			}
		}
	}
}

// complete names the first section that one of the roles needs and does not find.
func (l links) complete(roles ...Role) error {
	for _, role := range roles {
		for d, names := range l.wanted(role) {
			for _, name := range names {
				if _, ok := d.sections[name]; !ok && name != resolution {
					return d.lacks(name)
				}
			}
		}
	}
	return nil
}

func (d *document) lacks(section string) error {
	return blockedf("%s has no section `## %s`: add it, or close the code fence that hides it", d.path, section)
}

// Extra returns one more file for a role that says why it needs it.
func (p *Project) Extra(path, reason string) (string, error) {
	if strings.TrimSpace(reason) == "" {
		return "", blockedf("a file outside the contract needs a reason: say what you need %q for", path)
	}
	path, err := inside(path)
	if err != nil {
		return "", err
	}
	if under(path, ".harness/tools") {
		return "", blockedf("%s is one of the Harness's own tools, which are never context", path)
	}
	text, err := p.files.read(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", blockedf("%s does not exist at this revision: give a path from the repository's root", path)
	}
	return rig.UnixText(text), err
}
