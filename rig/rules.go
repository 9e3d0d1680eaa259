package rig

import (
	"path"
	"slices"
	"strings"
)

// Rules is a template: what a kind of task ends in, what rig proves about it, and what
// each role is told. A task keeps the rules that it was sent with.
type Rules struct {
	About string `json:"-"` // what it is for, so that the lead can choose
	Level int    `json:"level,omitempty"`
	// Report says that nothing is written: Readers seats read what is there, and the task ends in their findings.
	Report  bool `json:"report,omitempty"`
	Readers int  `json:"readers,omitempty"`
	// Fix names the template of a task that is queued for a report's defects.
	Fix string `json:"fix,omitempty"`
	// Research says that the task needs research to build on.
	Research bool      `json:"research,omitempty"`
	Proof    ProofKind `json:"proof,omitempty"`
	Flag     FlagKind  `json:"flag,omitempty"`

	Planner string `json:"planner,omitempty"`
	Owner   string `json:"owner,omitempty"`
	Checker string `json:"checker,omitempty"`
}

// ProofKind is something that rig runs for the reviewers.
type ProofKind string

// The proofs.
const (
	ProveTests ProofKind = "tests" // the candidate's tests, on the base
	ProveBench ProofKind = "bench" // `bench:`, on base and candidate
)

// FlagKind is the files that should not change in a kind of task.
type FlagKind string

// The flags.
const (
	FlagTests   FlagKind = "tests"
	FlagSources FlagKind = "sources"
)

// Proof is the result of one, for one version of the task.
type Proof struct {
	Version int    `json:"version"`
	Text    string `json:"text"`
}

// Change is one changed file.
type Change struct {
	Path           string
	Added, Removed int
	Steers         bool // it configures rig, a harness or git's hooks
}

// The size past which a task of level 1 is reviewed as level 2.
const smallFiles, smallLines = 1, 29

// maxNamed bounds each list of files in a survey.
const maxNamed = 50

// Survey is what rig itself sees in a candidate.
type Survey struct {
	Files   int `json:"files"`
	Added   int `json:"added"`
	Removed int `json:"removed"`
	// Missing are the files that the plan promised and the change lacks; Outside, the reverse.
	Missing []string `json:"missing,omitempty"`
	Outside []string `json:"outside,omitempty"`
	Flagged []string `json:"flagged,omitempty"` // by the template's Flag
	// Steering are those that configure rig, a harness or git's hooks.
	Steering []string `json:"steering,omitempty"`
}

func (t Task) survey(changes []Change) Survey {
	s := Survey{Files: len(changes)}
	var planned []string
	if t.Plan != nil {
		planned = t.Plan.Files
	}
	covers := func(entry, file string) bool { return entry == file || strings.HasPrefix(file, entry+"/") }
	for _, c := range changes {
		s.Added, s.Removed = s.Added+c.Added, s.Removed+c.Removed
		if len(planned) > 0 && len(s.Outside) < maxNamed && !slices.ContainsFunc(planned, func(entry string) bool { return covers(entry, c.Path) }) {
			s.Outside = append(s.Outside, c.Path)
		}
		if c.Steers && len(s.Steering) < maxNamed {
			s.Steering = append(s.Steering, c.Path)
		}
		if t.Rules.Flag != "" && len(s.Flagged) < maxNamed && IsTest(c.Path) == (t.Rules.Flag == FlagTests) {
			s.Flagged = append(s.Flagged, c.Path)
		}
	}
	for _, entry := range planned {
		if len(s.Missing) < maxNamed && !slices.ContainsFunc(changes, func(c Change) bool { return covers(entry, c.Path) }) {
			s.Missing = append(s.Missing, entry)
		}
	}
	return s
}

// ReviewLevel is the level at which the candidate is reviewed.
func (t Task) ReviewLevel() int {
	if t.Survey.Files > smallFiles || t.Survey.Added+t.Survey.Removed > smallLines {
		return max(t.Level, DefaultLevel)
	}
	return t.Level
}

// IsTest reports whether a file is a test or a test's data, by the usual names.
func IsTest(file string) bool {
	dir, name := path.Split(file)
	for folder := range strings.SplitSeq(strings.ToLower(dir), "/") {
		if slices.Contains([]string{"test", "tests", "testdata", "__tests__", "__snapshots__", "fixtures"}, folder) {
			return true
		}
	}
	stem := strings.TrimSuffix(name, path.Ext(name))
	words := strings.FieldsFunc(strings.ToLower(stem), func(r rune) bool { return r == '_' || r == '.' || r == '-' })
	if len(words) == 0 {
		return false
	}
	last := words[len(words)-1]
	return words[0] == "test" || words[0] == "conftest" || last == "test" || last == "tests" || last == "spec" && len(words) > 1 ||
		strings.HasSuffix(stem, "Test") || strings.HasSuffix(stem, "Tests")
}
