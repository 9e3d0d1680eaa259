package project

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"
)

func digest(text string) string { return fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(text))) }

// ContentHash is the fingerprint of a plan's text.
func ContentHash(plan string) string { return digest(normalise(plan)) }

// basis is what a plan rests on. The hash is of JSON with sorted keys, so the fields here are in that order.
type basis struct {
	ADRs         map[string]part[adrFacts]       `json:"adrs"`
	Architecture []architectureFacts             `json:"architecture_refs"`
	Dependencies map[string]dependencyFacts      `json:"dependencies"`
	Questions    map[string]questionFacts        `json:"open_questions"`
	Principles   map[string]part[principleFacts] `json:"principles,omitempty"`
	Requirements map[string]part[identityOnly]   `json:"requirements"`
	Schema       int                             `json:"schema"`
	Step         part[stepFacts]                 `json:"step"`
}

const basisSchema = 4

type (
	part[F any] struct {
		Front    F                 `json:"frontmatter"`
		Sections map[string]string `json:"sections"`
	}
	identityOnly struct {
		ID     string `json:"id"`
		Schema int    `json:"schema"`
	}
	stepFacts struct {
		ADRs         list   `json:"adrs"`
		Architecture list   `json:"architecture_refs"`
		DependsOn    list   `json:"depends_on"`
		ID           string `json:"id"`
		Requirements list   `json:"requirements"`
		RiskFlags    list   `json:"risk_flags"`
		Schema       int    `json:"schema"`
		Type         string `json:"type"`
	}
	adrFacts struct {
		identityOnly
		Status       string `json:"status"`
		SupersededBy list   `json:"superseded_by"`
		Supersedes   list   `json:"supersedes"`
	}
	principleFacts struct {
		identityOnly
		Scope    any    `json:"scope"`
		Severity string `json:"severity"`
		Status   string `json:"status"`
	}
	dependencyFacts struct {
		Contract part[stepFacts] `json:"contract"`
	}
	architectureFacts struct {
		Content string `json:"content"`
		Ref     string `json:"ref"`
	}
	questionFacts struct {
		Affects list   `json:"affects"`
		Hash    string `json:"hash"`
		Status  string `json:"status"`
	}
)

func partOf[F any](d *document, facts F, names []string) part[F] {
	sections := map[string]string{}
	for _, name := range names {
		sections[name] = d.section(name)
	}
	return part[F]{facts, sections}
}

func (d *document) contract() part[stepFacts] {
	return partOf(d, stepFacts{
		d.ADRs, append(list{}, d.Architecture...), d.DependsOn, d.ID, d.Requirements, append(list{}, d.RiskFlags...), d.Schema, d.Type,
	}, contractSections)
}

// Basis is the fingerprint of all that a STEP's plan rests on.
func (p *Project) Basis(id string) (string, error) {
	l, err := p.links(id)
	if err != nil {
		return "", err
	}
	b := basis{
		Schema: basisSchema, Step: l.step.contract(), Architecture: []architectureFacts{},
		ADRs: map[string]part[adrFacts]{}, Dependencies: map[string]dependencyFacts{}, Questions: map[string]questionFacts{},
		Principles: map[string]part[principleFacts]{}, Requirements: map[string]part[identityOnly]{},
	}
	for _, d := range l.requirements {
		b.Requirements[d.ID] = partOf(d, identityOnly{d.ID, d.Schema}, reqSections)
	}
	for _, d := range l.adrs {
		b.ADRs[d.ID] = partOf(d, adrFacts{identityOnly{d.ID, d.Schema}, d.Status, d.SupersededBy, d.Supersedes}, adrSections)
	}
	for _, d := range l.dependencies {
		b.Dependencies[d.ID] = dependencyFacts{d.contract()}
	}
	for _, e := range l.architecture {
		b.Architecture = append(b.Architecture, architectureFacts{e.content, e.ref})
	}
	for _, d := range l.questions {
		b.Questions[d.ID] = questionFacts{d.Affects, ContentHash(d.raw), d.Status}
	}
	for _, d := range l.principles {
		if d.Severity == blocking {
			b.Principles[d.ID] = partOf(d, principleFacts{identityOnly{d.ID, d.Schema}, d.Scope, d.Severity, d.Status}, prnSections)
		}
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(b); err != nil {
		return "", err
	}
	// Go escapes two characters that the format leaves as they are.
	unescape := strings.NewReplacer(`\\`, `\\`, `\u2028`, "\u2028", `\u2029`, "\u2029")
	return digest(unescape.Replace(strings.TrimSuffix(text.String(), "\n"))), nil
}
