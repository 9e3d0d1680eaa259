// Package project reads and writes a project's documents: its steps, requirements,
// decisions, open questions and principles, in the formats of AI Development Harness.
//
// It knows neither git nor the daemon. It reads an fs.FS, and returns what is to be written.
package project

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"rig/rig"
)

// Manifest is the file of a project that has document folders of its own.
const Manifest = ".harness/manifest.yaml"

// UsualFolders are those of a project without a manifest.
var UsualFolders = map[Kind]string{
	STEP: "planning/tasks", REQ: "docs/requirements", ADR: "docs/adr", OQ: "docs/open-questions", PRN: "docs/principles",
}

// BlockedError says that the documents do not give what was asked for.
type BlockedError struct{ Cause string }

func (e *BlockedError) Error() string { return "BLOCKED: " + e.Cause }

func blockedf(format string, args ...any) error {
	return &BlockedError{Cause: fmt.Sprintf(format, args...)}
}

// Cause is an error's text, without the word BLOCKED.
func Cause(err error) string {
	if blocked, ok := errors.AsType[*BlockedError](err); ok {
		return blocked.Cause
	}
	return err.Error()
}

// Project is the documents at one revision. It reads each at most once, and is safe for concurrent use.
type Project struct {
	files                *files
	name                 string
	folders              map[Kind]string // with no entry for PRN if the manifest names no such folder
	reviews, planReviews string
	hasManifest          bool

	indexes   memo[Kind, index]
	documents memo[string, *document]
	reports   memo[string, report]
	listings  memo[string, []reportFile]
	outlines  memo[string, outline]
	excerpts  memo[string, excerpt]
	affecting memo[Kind, map[string][]*document]
	inForce   memo[Kind, []*document]
}

type manifest struct {
	Project struct {
		Name string `yaml:"name"`
	} `yaml:"project"`
	Sources struct {
		Requirements string `yaml:"requirements"`
		ADRs         string `yaml:"adrdirectory"`
		Questions    string `yaml:"openquestions"`
		Principles   string `yaml:"principles"`
	} `yaml:"sources"`
	Protocol struct {
		Tasks       string `yaml:"taskdirectory"`
		Reviews     string `yaml:"reviewdirectory"`
		PlanReviews string `yaml:"planningreviewdirectory"`
	} `yaml:"protocol"`
}

// Open reads the manifest, if there is one. Documents are read as they are needed.
func Open(fsys fs.FS) (*Project, error) {
	p := &Project{files: &files{fsys: fsys}}
	var m manifest
	text, err := p.files.read(Manifest)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		m.Sources.Principles = UsualFolders[PRN]
	case err != nil:
		return nil, err
	default:
		p.hasManifest = true
		if _, err := decodeYAML(rig.UnixText(text), &m); err != nil {
			return nil, blockedf("%s does not parse: %v", Manifest, err)
		}
	}
	var refusal error
	folder := func(given, usual string) string {
		if given == "" {
			return usual
		}
		clean, err := inside(given)
		if err != nil {
			refusal = blockedf("%s: %s", Manifest, Cause(err))
		}
		return clean
	}
	p.name = m.Project.Name
	p.folders = map[Kind]string{
		STEP: folder(m.Protocol.Tasks, UsualFolders[STEP]),
		REQ:  folder(m.Sources.Requirements, UsualFolders[REQ]),
		ADR:  folder(m.Sources.ADRs, UsualFolders[ADR]),
		OQ:   folder(m.Sources.Questions, UsualFolders[OQ]),
	}
	if principles := folder(m.Sources.Principles, ""); principles != "" {
		p.folders[PRN] = principles
	}
	p.reviews = folder(m.Protocol.Reviews, "planning/reviews")
	p.planReviews = folder(m.Protocol.PlanReviews, "planning/plan-reviews")
	if refusal != nil {
		return nil, refusal
	}
	return p, nil
}

// IsRecord reports whether a file is in the folders of review or plan-review reports.
func (p *Project) IsRecord(file string) bool {
	return under(file, p.reviews) || under(file, p.planReviews)
}

// Inputs lists the files and folders on which the answers so far depend.
func (p *Project) Inputs() []string {
	var inputs []string
	for _, kind := range []Kind{OQ, PRN} { // these are read whole, so one that is gone matters too
		if folder, ok := p.folders[kind]; ok {
			inputs = append(inputs, folder)
		}
	}
	folders := slices.Clone(inputs)
	for key := range p.files.opened.Range {
		if file := key.(string); !slices.ContainsFunc(folders, func(folder string) bool { return under(file, folder) }) {
			inputs = append(inputs, file)
		}
	}
	return inputs
}

// under ignores letter case, as some file systems do.
func under(file, folder string) bool {
	return strings.HasPrefix(strings.ToLower(path.Clean(file)), strings.ToLower(folder)+"/")
}
