// Package spec turns a rig file, or the lack of one, into a rig.Spec, and works
// out which commands that lets a seat run. It does no I/O of its own.
package spec

import (
	"cmp"
	"fmt"
	"io/fs"
	"slices"
	"time"

	"go.yaml.in/yaml/v3"

	"rig/rig"
)

const (
	minimalFile  = "seats: {owner: {harness: codex}, checker: {harness: claude}}"
	maxRounds    = 5
	maxCheckJobs = 100
)

func topKeys() []string { return keysOf[rigFile]() }

func landModes() []string {
	return spelled(rig.LandAsk, rig.LandAuto, rig.LandPR)
}

// parser collects problems instead of stopping at one, so that a file is fixed in one go.
type parser struct {
	lines    [][]byte
	problems []Problem
	visited  int // mapping entries read so far
	project  Project
	roles    []Role
	tiers    Tiers
	root     *yaml.Node
	standing []string // for every seat
}

func newParser(checkout fs.FS) *parser {
	project := ReadProject(checkout, nil)
	return &parser{project: project, roles: project.Roles()}
}

func (p *parser) fail(line int, format string, args ...any) {
	p.problems = append(p.problems, Problem{Line: max(line, 1), Text: fmt.Sprintf(format, args...)})
}

// Parse reads a rig file. file is only for messages; folder is the base name of
// the repository's folder, which is the default name. checkout holds the project's
// role files, and may be nil. The error is an *Error.
func Parse(file string, data []byte, folder string, checkout fs.FS) (rig.Spec, error) {
	p := newParser(checkout)
	var spec rig.Spec
	if root := p.document(data, minimalFile); root != nil {
		spec = p.spec(root)
	}
	if err := p.err(file); err != nil {
		return rig.Spec{}, err
	}
	return withDefaults(spec, folder), nil
}

// ParseTiers reads only the tiers of a rig file.
func ParseTiers(file string, data []byte) (Tiers, error) {
	var p parser
	tiers := p.readTiers(p.byKey(p.document(data, minimalFile))["tiers"])
	return tiers, p.err(file)
}

// err is the problems found, or nil.
func (p *parser) err(file string) error {
	if len(p.problems) == 0 {
		return nil
	}
	p.pointOutNoBreakSpace()
	// Through an anchor, one mistake is met once for each use.
	slices.SortFunc(p.problems, func(a, b Problem) int {
		return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.Text, b.Text))
	})
	return &Error{File: file, Problems: slices.Compact(p.problems)}
}

func (p *parser) spec(root *yaml.Node) rig.Spec {
	p.root = root
	f := p.fields(root, topKeys(), func(key string) string {
		switch {
		case slices.Contains(seatKeys(), key):
			return "it belongs to a seat, so indent it under one"
		case slices.Contains(p.roleNames(), key):
			return `if it is a seat, indent it under "seats:"`
		}
		return ""
	})
	p.tiers = p.readTiers(f["tiers"])
	if p.standing = p.list(f["instructions"], anything); size(p.standing) > maxSeatText {
		p.fail(f["instructions"].line, "instructions: %s", tooMuchText)
	}
	return rig.Spec{
		Standing:      p.standing,
		Name:          p.text(f["name"], checkRigName),
		Seats:         p.seats(f["seats"]),
		Checks:        p.list(f["checks"], checkShell),
		Setup:         p.list(f["setup"], checkShell),
		Copy:          p.list(f["copy"], checkPath(".env")),
		Cache:         p.list(f["cache"], checkPath("build")),
		Branch:        p.text(f["branch"], checkNotOption),
		Land:          choice[rig.LandMode](p, f["land"], landModes()),
		Rounds:        p.number(f["rounds"], maxRounds),
		CheckJobs:     p.number(f["check_jobs"], maxCheckJobs),
		CheckTimeout:  p.duration(f["check_timeout"]),
		CommitTimeout: p.duration(f["commit_timeout"]),
		StallTimeout:  p.duration(f["stall_timeout"]),
		Budget:        p.budget(f["budget"]),
		Bench:         p.text(f["bench"], checkShell),
		Notify:        p.text(f["notify"], checkShell),
	}
}

func withDefaults(s rig.Spec, folder string) rig.Spec {
	s.Name = cmp.Or(s.Name, rigName(folder))
	s.Land = cmp.Or(s.Land, rig.LandAsk)
	s.Rounds = cmp.Or(s.Rounds, 3)
	s.CheckJobs = cmp.Or(s.CheckJobs, 1)
	s.CheckTimeout = cmp.Or(s.CheckTimeout, 30*time.Minute)
	s.CommitTimeout = cmp.Or(s.CommitTimeout, 2*time.Minute)
	s.StallTimeout = cmp.Or(s.StallTimeout, 20*time.Minute)
	for i, seat := range s.Seats {
		access := rig.AccessWrite
		if seat.Role == rig.RoleLead || seat.Role == rig.RolePlanner {
			access = rig.AccessRead
		}
		s.Seats[i].Access = cmp.Or(seat.Access, access)
	}
	return s
}
