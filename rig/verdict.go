package rig

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// Decision is a reviewer's ruling.
type Decision string

// The decisions.
const (
	Approve Decision = "approve"
	Reject  Decision = "reject"
)

// FindingKind separates what must be fixed from what is a matter of taste.
type FindingKind string

// The kinds of finding.
const (
	Defect  FindingKind = "defect"
	Opinion FindingKind = "opinion"
)

// minHash is the shortest abbreviation of a commit that is accepted.
const minHash = 7

// Finding is one point that a reviewer makes.
type Finding struct {
	Kind     FindingKind `json:"kind" jsonschema:"defect (must be fixed) or opinion"`
	File     string      `json:"file,omitempty"`
	Line     int         `json:"line,omitempty"`
	Text     string      `json:"text"`
	Evidence string      `json:"evidence,omitempty" jsonschema:"required for a defect: a command and its output, or the cited line and your reasoning"`
	Severity string      `json:"severity,omitempty" jsonschema:"critical, high, medium or low"`
	ID       string      `json:"id,omitempty" jsonschema:"only to raise an earlier finding again: its id"`
}

// Place is where the finding points, as file:line, or "".
func (f Finding) Place() string {
	if f.File != "" && f.Line > 0 {
		return fmt.Sprintf("%s:%d", f.File, f.Line)
	}
	return f.File
}

// Verdict is a reviewer's ruling on one commit.
type Verdict struct {
	Candidate   string    `json:"candidate" jsonschema:"the hash on the brief's Candidate line"`
	Decision    Decision  `json:"decision" jsonschema:"approve or reject"`
	Summary     string    `json:"summary" jsonschema:"what you verified and concluded"`
	HowToVerify string    `json:"how_to_verify,omitempty" jsonschema:"how a person can see it work"`
	Findings    []Finding `json:"findings,omitempty"`
	Rulings     []Ruling  `json:"rulings,omitempty" jsonschema:"only in a cross-review"`
}

// Ruling is what a cross-review says of another reviewer's finding, or of the fix for an earlier one.
type Ruling struct {
	ID     string `json:"id"`
	Ruling string `json:"ruling" jsonschema:"agree or disagree; for a fix, resolved, partially_resolved or new_issue"`
	Reason string `json:"reason,omitempty"`
}

const disagree = "disagree"

var rulings = []string{"agree", disagree, "resolved", "partially_resolved", "new_issue"}

// Review is a verdict on record.
type Review struct {
	Seat        string    `json:"seat"`
	Candidate   string    `json:"candidate"`
	Decision    Decision  `json:"decision"`
	Summary     string    `json:"summary"`
	HowToVerify string    `json:"how_to_verify"`
	Findings    []Finding `json:"findings"`
	Round       int       `json:"round"`
	Time        time.Time `json:"time"`
	Slot
	Harness Harness  `json:"harness,omitempty"`
	Version int      `json:"version,omitempty"` // which of the task's candidates, from 1
	Cross   bool     `json:"cross,omitempty"`
	Rulings []Ruling `json:"rulings,omitempty"`
}

// Names reports whether name is hash, or an abbreviation of it.
func Names(name, hash string) bool {
	return len(name) >= minHash && strings.HasPrefix(hash, strings.ToLower(name))
}

// HasVerdict reports whether the seat has given this ruling already.
func (t Task) HasVerdict(seat string, v Verdict) bool {
	return slices.ContainsFunc(slices.Concat(t.Reviews, t.Debate), func(r Review) bool {
		return r.Seat == seat && Names(v.Candidate, r.Candidate) && r.Decision == v.Decision
	})
}

// validate checks what a verdict must be, whatever it is about.
func (v Verdict) validate() error {
	if strings.TrimSpace(v.Summary) == "" {
		return errors.New("The summary is empty. Say what you verified, and call verdict again.")
	}
	for i, f := range v.Findings {
		switch {
		case f.Kind != Defect && f.Kind != Opinion:
			return fmt.Errorf("Finding %d has the kind %q. Use defect or opinion.", i+1, f.Kind)
		case strings.TrimSpace(f.Text) == "":
			return fmt.Errorf("Finding %d has no text. Say what is wrong.", i+1)
		case f.Kind == Defect && strings.TrimSpace(f.Evidence) == "":
			return fmt.Errorf("Finding %d is a defect without evidence. Give a command and its output, or cite the line and your reasoning; otherwise make it an opinion.", i+1)
		}
	}
	for _, r := range v.Rulings {
		if !slices.Contains(rulings, r.Ruling) {
			return fmt.Errorf("The ruling on %s is %q. Use one of: %s.", r.ID, r.Ruling, strings.Join(rulings, ", "))
		}
	}
	defects := slices.ContainsFunc(v.Findings, func(f Finding) bool { return f.Kind == Defect })
	switch {
	case v.Decision != Approve && v.Decision != Reject:
		return fmt.Errorf("The decision %q is not known. Use approve or reject.", v.Decision)
	case v.Decision == Reject && !defects:
		return errors.New("A rejection needs a finding of kind defect, with evidence. If you have only opinions, approve and list them.")
	case v.Decision == Approve && defects:
		return errors.New("An approval cannot list a defect. Reject, or make the finding an opinion.")
	}
	return nil
}
