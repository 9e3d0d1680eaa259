package spec

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"rig/rig"
)

// Where the harnesses keep a project's roles and defaults.
const (
	ClaudeAgents   = ".claude/agents"
	CodexAgents    = ".codex/agents"
	CodexConfig    = ".codex/config.toml"
	claudeSettings = ".claude/settings.json"
)

// maxRoleFile keeps a role's text within one argument of Codex's.
const maxRoleFile = 48 << 10

// RoleFile is a role in the form of one harness.
type RoleFile struct {
	Path string
	Choice
	Access      rig.Access // never full, which only a seat's own key gives
	About, Text string
	Verbosity   string
	Registered  bool // in Codex's configuration
	cannotEdit  bool // it is left no tool that edits
	err         error
}

// Project is what a checkout says of roles. A file with a mistake stops only the seats that need it.
type Project struct {
	files       map[string]map[rig.Harness]RoleFile
	defaults    Choice
	defaultsErr error
	// Problems are those that belong to no one role.
	Problems []error
}

// ReadProject reads a checkout's role files, except those that skip picks. Both may be nil.
func ReadProject(checkout fs.FS, skip func(path string) bool) Project {
	p := Project{files: map[string]map[rig.Harness]RoleFile{}}
	if checkout == nil {
		return p
	}
	add := func(harness rig.Harness, name string, file RoleFile) {
		if name = RoleName(name); skip != nil && skip(file.Path) {
			return
		}
		if name == "" || len(name) > 2*maxSeatName || strings.ContainsFunc(name, func(r rune) bool { return r != '-' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
			p.Problems = append(p.Problems, fmt.Errorf("%s: %.60q cannot name a role; use letters, digits and dashes", file.Path, name))
			return
		}
		if p.files[name] == nil {
			p.files[name] = map[rig.Harness]RoleFile{}
		}
		if first, twice := p.files[name][harness]; twice && first.Path != file.Path {
			file.err = fmt.Errorf("%s and %s are both the role %s; rename one", first.Path, file.Path, name)
		}
		p.files[name][harness] = file
	}
	for _, file := range p.list(checkout, ClaudeAgents, ".md") {
		if name, role := claudeRole(checkout, file); name != "" {
			add(rig.HarnessClaude, name, role)
		}
	}
	registered, err := codexRegistry(checkout)
	if err != nil {
		p.Problems = append(p.Problems, err)
	}
	taken := map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(registered)) {
		_, role := codexRole(checkout, registered[name].File)
		role.About, role.Registered = cmp.Or(registered[name].About, role.About), true
		taken[role.Path] = true
		add(rig.HarnessCodex, name, role)
	}
	for _, file := range p.list(checkout, CodexAgents, ".toml") {
		if taken[file] {
			continue
		}
		if name, role := codexRole(checkout, file); !p.files[RoleName(name)][rig.HarnessCodex].Registered {
			role.err = cmp.Or(err, role.err) // it may be registered under another name
			add(rig.HarnessCodex, name, role)
		}
	}
	p.defaults, p.defaultsErr = claudeDefaults(checkout)
	return p
}

// list finds the files of one kind under a folder, which most projects lack.
func (p *Project) list(checkout fs.FS, dir, ext string) (files []string) {
	_ = fs.WalkDir(checkout, dir, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			p.Problems = append(p.Problems, unreadable(name, err))
		case !entry.IsDir() && strings.EqualFold(path.Ext(name), ext) && entry.Name()[0] != '.':
			files = append(files, name)
		}
		return nil
	})
	return files
}

// readText reads a small text file, without a byte order mark and with plain line ends.
func readText(checkout fs.FS, name string, limit int64) (string, error) {
	if info, err := fs.Stat(checkout, name); err == nil && (!info.Mode().IsRegular() || info.Size() > limit) {
		return "", fmt.Errorf("%s is not a file of at most %d KB; shorten or replace it", name, limit>>10)
	}
	data, err := fs.ReadFile(checkout, name)
	if err != nil {
		return "", unreadable(name, err)
	}
	if !utf8.Valid(data) || slices.Contains(data, 0) {
		return "", fmt.Errorf("%s is not UTF-8 text; save it as that", name)
	}
	return rig.UnixText(string(data)), nil
}

func unreadable(name string, err error) error {
	return fmt.Errorf("%s cannot be read (%w); it has to be in the repository, and so has whatever it links to", name, cmp.Or(errors.Unwrap(err), err))
}

func stem(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }
