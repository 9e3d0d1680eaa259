package handoff

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/google/uuid"

	"rig/rig"
	"rig/rig/project"
)

const (
	// version changes when an older rig would misread or refuse a Document.
	version = 1
	kind    = "rig-task-handoff"
	// maxDocument is several times the longest that rig writes.
	maxDocument = 32 << 10
)

// Document is what a handoff says of itself. Its JSON is a stored format, with exactly these keys.
type Document struct {
	SchemaVersion int    `json:"schemaVersion"`
	Kind          string `json:"kind"`
	TaskID        string `json:"taskId"` // the UUID that the task was first sent with
	StepID        string `json:"stepId"`
	Source        Source `json:"source"`
	Facts         Facts  `json:"facts"`
}

// Source is where the work stands in git.
type Source struct {
	Work   string `json:"gitHeadBeforeHandoff"`
	Base   string `json:"base"`
	Branch string `json:"branch"`
	// Follows are the earlier handoffs of the task whose work this one has.
	Follows []string `json:"follows"`
}

// Facts describe the task. A hash is "" where there is no such text.
type Facts struct {
	Template     string        `json:"template"`
	Level        int           `json:"level"`
	Harnesses    []rig.Harness `json:"harnesses"`
	TaskHash     string        `json:"taskContentHash"`
	PlanStatus   PlanStatus    `json:"planStatus"`
	PlanHash     string        `json:"planContentHash"`
	FindingsHash string        `json:"findingsContentHash"`
	StepHash     string        `json:"stepContentHash"`
	Basis        string        `json:"planningContextBasis"`
}

// PlanStatus is how far the plan had come.
type PlanStatus string

// The statuses.
const (
	PlanNone       PlanStatus = "not_planned"
	PlanUnreviewed PlanStatus = "unreviewed"
	PlanReviewed   PlanStatus = "reviewed" // by a checker, whose verdict goes with it
	PlanStored     PlanStatus = "stored"   // the STEP's own, with its report in the project
)

// isHash admits an empty one too.
func isHash(text string) bool {
	sum, named := strings.CutPrefix(text, "sha256:")
	return text == "" || named && rig.IsHex(sum, 64)
}

// plainBranch admits no name that a shell or `git push` would read as anything else.
// Its pattern is slow to compile, so not every command does that at its start.
func plainBranch(name string) bool {
	return len([]rune(name)) <= 200 && regexp.MustCompile(`^[\pL\pN_][\pL\pM\pN_./-]*$`).MatchString(name)
}

// Bytes is the document as it is stored.
func (d Document) Bytes() []byte {
	d.Source.Follows, d.Facts.Harnesses = append([]string{}, d.Source.Follows...), append([]rig.Harness{}, d.Facts.Harnesses...)
	data, _ := json.MarshalIndent(d, "", "  ") // strings and numbers cannot fail
	return append(data, '\n')
}

// Parse reads a document, and fails with a Refusal.
func Parse(data []byte) (Document, error) {
	d, err := decode(bytes.TrimPrefix(data, []byte("\uFEFF")))
	if err == nil {
		err = d.validate()
	}
	if err != nil {
		return Document{}, Refuse(SchemaInvalid, "%s is not a handoff that this rig can read: %v. Write it again with `rig handoff write`.", documentPath, err)
	}
	if id, err := project.StepID(d.StepID); d.StepID != "" && (err != nil || id != d.StepID) {
		return Document{}, Refuse(InvalidStepID, "%s names %.40q, which is no STEP's id. Write it again with `rig handoff write`.", documentPath, d.StepID)
	}
	return d, nil
}

func decode(data []byte) (d Document, err error) {
	if len(data) > maxDocument {
		return d, fmt.Errorf("it is over %d KB", maxDocument>>10)
	}
	if err = json.Unmarshal(data, &d); d.SchemaVersion > version {
		return d, fmt.Errorf("it has version %d, so upgrade rig", d.SchemaVersion)
	}
	if err != nil {
		return d, err
	}
	// Unmarshal lets keys be unknown, missing, null, repeated or in another case. Each of these shows against what it made of them.
	var given, read any
	if err := errors.Join(json.Unmarshal(data, &given), json.Unmarshal(d.Bytes(), &read)); err != nil {
		return d, err
	}
	if !reflect.DeepEqual(given, read) || tokens(data) != tokens(d.Bytes()) {
		return d, errors.New("a key is unknown, missing, null or repeated")
	}
	return d, nil
}

func tokens(data []byte) (count int) {
	for in := json.NewDecoder(bytes.NewReader(data)); ; count++ {
		if _, err := in.Token(); err != nil {
			return count
		}
	}
}

func (d Document) validate() error {
	source, facts := d.Source, d.Facts
	id, err := uuid.Parse(d.TaskID)
	step := d.StepID != ""
	hash := func(text string, wanted bool) bool { return isHash(text) && (text != "") == wanted }
	for _, field := range []struct {
		key  string
		good bool
	}{
		{"schemaVersion", d.SchemaVersion == version},
		{"kind", d.Kind == kind},
		{"taskId", err == nil && id.String() == d.TaskID},
		{"gitHeadBeforeHandoff", rig.IsCommit(source.Work)},
		{"base", rig.IsCommit(source.Base)},
		{"branch", plainBranch(source.Branch)},
		{"follows", len(source.Follows) <= rig.MaxHandoffs && !slices.ContainsFunc(source.Follows, func(c string) bool { return !rig.IsCommit(c) })},
		{"template", facts.Template != "" && len(facts.Template) < 256},
		{"level", facts.Level >= rig.MinLevel && facts.Level <= rig.MaxLevel},
		{"harnesses", len(facts.Harnesses) <= len(rig.Harnesses) && !slices.ContainsFunc(facts.Harnesses, func(h rig.Harness) bool { return !slices.Contains(rig.Harnesses, h) })},
		{"taskContentHash", hash(facts.TaskHash, true)},
		{"planStatus", slices.Contains([]PlanStatus{PlanNone, PlanUnreviewed, PlanReviewed}, facts.PlanStatus) || step && facts.PlanStatus == PlanStored},
		{"planContentHash", hash(facts.PlanHash, facts.PlanStatus != PlanNone)},
		{"findingsContentHash", isHash(facts.FindingsHash)},
		{"stepContentHash", hash(facts.StepHash, step)},
		{"planningContextBasis", hash(facts.Basis, step)},
	} {
		if !field.good {
			return fmt.Errorf("the value of %s is not valid", field.key)
		}
	}
	return nil
}
