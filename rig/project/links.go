package project

import (
	"errors"
	"io/fs"
	"slices"
	"strings"

	"rig/rig"
)

// links is a STEP with all that bears on it.
type links struct {
	step                                                    *document
	dependencies, requirements, adrs, questions, principles []*document
	architecture                                            []excerpt
}

func (p *Project) links(id string) (l links, err error) {
	if l.step, err = p.step(id); err != nil {
		return l, err
	}
	if l.dependencies, err = p.linked(l.step, l.step.DependsOn); err != nil {
		return l, err
	}
	if l.requirements, err = p.linked(l.step, l.step.Requirements); err != nil {
		return l, err
	}
	if l.adrs, err = p.linked(l.step, l.step.ADRs); err != nil {
		return l, err
	}
	for _, ref := range l.step.Architecture {
		e, err := p.excerpt(ref)
		if err != nil {
			return l, blockedf("%s, architecture_refs: %s", l.step.ID, Cause(err))
		}
		l.architecture = append(l.architecture, e)
	}
	if l.questions, err = p.questions(l.step); err != nil {
		return l, err
	}
	l.principles, err = p.principles()
	return l, err
}

// questions returns those that affect a STEP, or one of its REQs or ADRs.
func (p *Project) questions(step *document) ([]*document, error) {
	affecting, err := p.affecting.get(OQ, func() (map[string][]*document, error) {
		all, err := p.all(OQ)
		if err != nil {
			return nil, err
		}
		affecting := map[string][]*document{}
		for _, question := range all {
			for _, id := range question.Affects {
				affecting[id] = append(affecting[id], question)
			}
		}
		return affecting, nil
	})
	var found []*document
	for _, id := range slices.Concat(list{step.ID}, step.Requirements, step.ADRs) {
		found = append(found, affecting[id]...)
	}
	slices.SortFunc(found, func(a, b *document) int { return byNumber(a.ID, b.ID) })
	return slices.Compact(found), err
}

// principles returns the active ones.
func (p *Project) principles() ([]*document, error) {
	return p.inForce.get(PRN, func() ([]*document, error) {
		if folder, ok := p.folders[PRN]; ok && p.hasManifest {
			if _, err := p.files.mode(folder); errors.Is(err, fs.ErrNotExist) {
				return nil, blockedf("%s names the principles folder %s, which is missing: add it, or remove `sources.principles`", Manifest, folder)
			}
		}
		all, err := p.all(PRN)
		if err != nil {
			return nil, err
		}
		return slices.DeleteFunc(all, func(d *document) bool { return d.Status != active }), nil
	})
}

// excerpt is what an entry of architecture_refs points at.
type excerpt struct {
	Section
	ref, path string
	content   string // with its heading
}

// outline is a Markdown file of no particular format.
type outline struct {
	lines    []string
	headings []heading
}

func (p *Project) excerpt(ref string) (excerpt, error) {
	return p.excerpts.get(ref, func() (excerpt, error) {
		file, anchor, _ := strings.Cut(ref, "#")
		file, err := inside(file)
		if err != nil {
			return excerpt{}, err
		}
		o, err := p.outlines.get(file, func() (outline, error) {
			text, err := p.files.read(file)
			text = rig.UnixText(text)
			return outline{strings.Split(text, "\n"), headings(text)}, err
		})
		if errors.Is(err, fs.ErrNotExist) {
			return excerpt{}, blockedf("%s is missing: add it, or remove the link", file)
		} else if err != nil {
			return excerpt{}, err
		}
		e := excerpt{ref: ref, path: file}
		if anchor == "" {
			e.content = normalise(strings.Join(o.lines, "\n"))
			e.Text = e.content
			return e, nil
		}
		matches := func(h heading) bool { return slug(h.text) == slug(anchor) }
		at := slices.IndexFunc(o.headings, matches)
		if at < 0 {
			return e, blockedf("%s has no heading with the anchor #%s: correct the link", file, anchor)
		}
		h, later, end := o.headings[at], o.headings[at+1:], len(o.lines)
		if slices.ContainsFunc(later, matches) {
			return e, blockedf("%s has several headings with the anchor #%s: rename all but one", file, anchor)
		}
		if next := slices.IndexFunc(later, func(other heading) bool { return other.level <= h.level }); next >= 0 {
			end = later[next].line
		}
		body := h.line + 1
		if h.underlined {
			body++
		}
		e.Section = Section{h.text, normalise(strings.Join(o.lines[body:end], "\n"))}
		e.content = normalise(strings.Join(o.lines[h.line:end], "\n"))
		return e, nil
	})
}
