package project

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
)

// Graph is the documents and the links between them.
type Graph struct {
	Nodes []Node `json:"nodes"`
	Edges []Edge `json:"edges"`
}

// Node is a document, a review, a skill, the project itself, or an id that has no file.
type Node struct {
	ID       string   `json:"id"`
	Type     string   `json:"type"`
	Title    string   `json:"title"`
	Status   string   `json:"status"`
	Path     string   `json:"path"`
	Metadata Metadata `json:"metadata"`
}

// Metadata is what only some kinds of node have.
type Metadata struct {
	Type     string     `json:"stepType,omitempty"`
	Priority string     `json:"priority,omitempty"`
	Phase    string     `json:"phase,omitempty"`
	Severity string     `json:"severity,omitempty"`
	Plan     *PlanFacts `json:"plan,omitempty"`
}

// Edge is a link, which either end may declare.
type Edge struct {
	Source     string   `json:"source"`
	Target     string   `json:"target"`
	Relation   Relation `json:"relation"`
	DeclaredBy []string `json:"declaredBy"`
}

// Relation is a kind of link.
type Relation string

const (
	implementedBy Relation = "implemented_by"
	addresses     Relation = "addresses"
	governs       Relation = "governs"
	dependsOn     Relation = "depends_on"
	affects       Relation = "affects"
	reviews       Relation = "reviews"
	supersedes    Relation = "supersedes"

	reviewNode  = "REVIEW"
	skillNode   = "SKILL"
	missingNode = "MISSING"
	invalid     = "invalid"

	skillsFolder = ".agents/skills"
)

type edgeKey struct {
	source, target string
	relation       Relation
}

// graph is a Graph that is being built.
type graph struct {
	Graph
	diagnostics []Diagnostic
	steps       []string
	documents   map[string]*document // nil for one that cannot be read
	missing     map[string]bool
	edges       map[edgeKey]int
}

func (g *graph) fault(code Code, source, target, message string) {
	g.diagnostics = append(g.diagnostics, Diagnostic{code, source, target, message})
}

func (p *Project) graph() *graph {
	g := &graph{
		Graph:       Graph{Nodes: []Node{{ID: wholeProject, Type: wholeProject, Title: p.name}}, Edges: []Edge{}},
		diagnostics: []Diagnostic{}, documents: map[string]*document{}, missing: map[string]bool{}, edges: map[edgeKey]int{},
	}
	var ids []string
	for _, kind := range Kinds {
		found, err := p.index(kind)
		if err != nil {
			g.fault(InvalidDocument, wholeProject, "", Cause(err))
		}
		if ids = append(ids, found.ids()...); kind == STEP {
			g.steps = slices.Clone(ids)
		}
	}
	documents, errs := p.several(ids)
	// The STEPs come first among the ids.
	plans, reports, reportErrs := make([]*PlanFacts, len(ids)), make([][]report, len(ids)), make([][]error, len(ids))
	inParallel(len(g.steps), func(i int) {
		plans[i] = p.PlanFacts(ids[i])
		reports[i], reportErrs[i] = p.allReports(ids[i])
	})
	for i, d := range documents {
		g.documents[ids[i]] = d
		node := Node{ID: ids[i], Type: string(kindOf(ids[i])), Status: invalid}
		if d == nil {
			found, _ := p.index(kindOf(ids[i]))
			node.Path = found[ids[i]][0]
			g.fault(InvalidDocument, ids[i], "", Cause(errs[i]))
		} else {
			node.Title, node.Status, node.Path = d.title, d.Status, d.path
			node.Metadata = Metadata{d.Type, d.Priority, d.Phase, d.Severity, plans[i]}
		}
		g.Nodes = append(g.Nodes, node)
	}
	for i, d := range documents {
		if d != nil {
			g.addLinks(d)
			for _, ref := range d.Architecture {
				if _, err := p.excerpt(ref); err != nil {
					g.fault(MissingReference, d.ID, ref, d.ID+", architecture_refs: "+Cause(err))
				}
			}
		}
		for _, r := range reports[i] {
			id := ids[i] + "/" + strings.TrimSuffix(path.Base(r.path), path.Ext(r.path))
			g.Nodes = append(g.Nodes, Node{ID: id, Type: reviewNode, Title: "Review of " + ids[i], Status: r.Verdict, Path: r.path})
			g.Edges = append(g.Edges, Edge{id, ids[i], reviews, []string{id}})
		}
		for _, err := range reportErrs[i] {
			g.fault(InvalidDocument, ids[i], "", Cause(err))
		}
	}
	g.checkSides()
	g.deriveRequirements()
	skills, _ := p.files.list(skillsFolder) // no STEP needs them, so a folder that cannot be read just has none
	for _, skill := range skills {
		file := path.Join(skillsFolder, skill.Name(), "SKILL.md")
		if _, err := p.files.mode(file); err == nil {
			g.Nodes = append(g.Nodes, Node{ID: skillNode + ":" + skill.Name(), Type: skillNode, Title: skill.Name(), Path: file})
		}
	}
	return g
}

func (p *Project) allReports(id string) (reports []report, errs []error) {
	found, err := p.reportFiles(stepReview, id)
	if err != nil {
		errs = append(errs, err)
	}
	for _, file := range found {
		if r, err := p.report(file.path, id); err != nil {
			errs = append(errs, err)
		} else {
			reports = append(reports, r)
		}
	}
	return reports, errs
}

func (g *graph) addLinks(d *document) {
	const forwards, backwards = false, true
	add := func(ids list, relation Relation, reversed bool) {
		for _, id := range ids {
			key := edgeKey{d.ID, g.resolve(d, id), relation}
			if reversed {
				key.source, key.target = key.target, key.source
			}
			if _, ok := g.edges[key]; !ok {
				g.edges[key] = len(g.Edges)
				g.Edges = append(g.Edges, Edge{Source: key.source, Target: key.target, Relation: relation})
			}
			edge := &g.Edges[g.edges[key]]
			edge.DeclaredBy = append(edge.DeclaredBy, d.ID)
		}
	}
	switch kindOf(d.ID) {
	case STEP:
		add(d.DependsOn, dependsOn, forwards)
		add(d.Requirements, implementedBy, backwards)
		add(d.ADRs, governs, backwards)
	case REQ:
		add(d.Steps, implementedBy, forwards)
		add(d.ADRs, addresses, backwards)
	case ADR:
		add(d.Requirements, addresses, forwards)
		add(d.Steps, governs, forwards)
	case OQ:
		add(d.Affects, affects, forwards)
	case PRN:
		add(slices.Concat(d.Requirements, d.ADRs), governs, forwards)
	}
	add(d.Supersedes, supersedes, forwards)
	add(d.SupersededBy, supersedes, backwards)
}

// resolve gives the node that a link leads to, which may be one that stands for a missing file.
func (g *graph) resolve(from *document, id string) string {
	if _, ok := g.documents[id]; ok || id == wholeProject {
		return id
	}
	g.fault(MissingReference, from.ID, id, fmt.Sprintf("%s names %s, which has no file", from.ID, id))
	if !g.missing[id] {
		g.missing[id] = true
		g.Nodes = append(g.Nodes, Node{ID: missingNode + ":" + id, Type: missingNode, Title: id})
	}
	return missingNode + ":" + id
}

// checkSides finds the links between a STEP and a REQ or an ADR that only one of them declares.
func (g *graph) checkSides() {
	for _, e := range g.Edges {
		if (e.Relation == implementedBy || e.Relation == governs) && kindOf(e.Target) == STEP && len(e.DeclaredBy) == 1 &&
			g.documents[e.Source] != nil && g.documents[e.Target] != nil {
			silent, key := e.Source, "steps"
			if e.DeclaredBy[0] == e.Source {
				silent, key = e.Target, map[Kind]string{REQ: "requirements", ADR: "adrs"}[kindOf(e.Source)]
			}
			g.fault(OneSidedLink, e.DeclaredBy[0], silent, fmt.Sprintf("%s names %s, which does not name it back under `%s:`", e.DeclaredBy[0], silent, key))
		}
	}
}

// deriveRequirements gives each REQ the status of its STEPs taken together.
func (g *graph) deriveRequirements() {
	status := map[string]string{}
	for _, e := range g.Edges {
		if e.Relation != implementedBy {
			continue
		}
		its := planned
		if step := g.documents[e.Target]; step != nil && step.Status == cancelled {
			continue
		} else if step != nil && (step.Status == completed || step.Status == inProgress) {
			its = step.Status
		}
		if cmp.Or(status[e.Source], its) != its {
			its = inProgress
		}
		status[e.Source] = its
	}
	for i, node := range g.Nodes {
		if node.Type == string(REQ) && g.documents[node.ID] != nil {
			g.Nodes[i].Status = cmp.Or(status[node.ID], uncovered)
		}
	}
}

// uncovered is the status of a REQ with no STEP.
const uncovered = "uncovered"
