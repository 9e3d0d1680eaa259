package spec

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v3"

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
	cannotEdit  bool // its list of tools has none that edits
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
			p.Problems = append(p.Problems, err)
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
		return "", err
	}
	if !utf8.Valid(data) || slices.Contains(data, 0) {
		return "", fmt.Errorf("%s is not UTF-8 text; save it as that", name)
	}
	return rig.UnixText(string(data)), nil
}

func stem(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }

// claudeRole reads a subagent's file. It gives no name for Markdown that is none, such as a README.
func claudeRole(checkout fs.FS, file string) (name string, role RoleFile) {
	role.Path = file
	text, err := readText(checkout, file, maxRoleFile)
	if role.err = err; err != nil {
		return stem(file), role
	}
	lines := strings.Split(text, "\n")
	isRule := func(line string) bool { return strings.TrimSpace(line) == "---" }
	start := slices.IndexFunc(lines, func(line string) bool { return strings.TrimSpace(line) != "" })
	end := start + 1 + slices.IndexFunc(lines[start+1:], isRule)
	if start < 0 || !isRule(lines[start]) || end == start {
		if start < 0 || !isRule(lines[start]) && !slices.ContainsFunc(presets(), func(r Role) bool { return r.Name == RoleName(stem(file)) }) {
			return "", role
		}
		role.err = fmt.Errorf(`%s has no front matter; open it with its name and description between two "---" lines`, file)
		return stem(file), role
	}
	var p parser
	root := p.document(frontMatter(lines[:end]), "name: "+stem(file))
	if root != nil && root.Kind != yaml.MappingNode {
		p.fail(root.Line, "expected keys and values, such as name: %s", stem(file))
	}
	f := p.byKey(root)
	role.Choice = Choice{p.text(f["model"], checkNotOption), p.effort(rig.HarnessClaude, f["effort"])}
	if strings.EqualFold(role.Model, "inherit") {
		role.Model = ""
	}
	switch choice[string](&p, f["permissionmode"], strings.Fields("plan default manual auto dontask acceptedits bypasspermissions")) {
	case "plan":
		role.Access = rig.AccessRead
	case "acceptedits", "bypasspermissions":
		role.Access = rig.AccessWrite
	}
	tools := strings.ToLower(strings.Join(p.list(f["tools"], anything), " "))
	role.cannotEdit = tools != "" && !strings.Contains(tools, "edit") && !strings.Contains(strings.ReplaceAll(tools, "todowrite", ""), "write") && tools != "*"
	role.About, role.Text = p.text(f["description"], anything), strings.TrimSpace(strings.Join(lines[end+1:], "\n"))
	name = cmp.Or(p.text(f["name"], anything), stem(file))
	role.err = p.err(file)
	return name, role
}

// frontMatter quotes a description that is not YAML as it stands, which Claude Code accepts and itself writes.
func frontMatter(lines []string) []byte {
	if _, err := decode([]byte(strings.Join(lines, "\n"))); err != nil {
		for i, line := range lines {
			if about, ok := strings.CutPrefix(line, "description: "); ok && strings.Contains(about, ": ") {
				lines[i] = "description: '" + strings.ReplaceAll(about, "'", "''") + "'"
			}
		}
	}
	return []byte(strings.Join(lines, "\n") + "\n")
}

func readTOML(checkout fs.FS, file string, limit int64, into any) error {
	text, err := readText(checkout, file, limit)
	if err != nil {
		return err
	}
	if err = toml.Unmarshal([]byte(text), into); err == nil {
		return nil
	}
	if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := bad.Position()
		file = fmt.Sprint(file, ":", line)
	}
	return fmt.Errorf("%s: %w; correct it", file, err)
}

type registration struct{ About, File string }

// codexRegistry reads the [agents.NAME] tables that name a file. Beside them, [agents] holds plain settings.
func codexRegistry(checkout fs.FS) (map[string]registration, error) {
	var config struct{ Agents map[string]any }
	if err := readTOML(checkout, CodexConfig, maxFileSize, &config); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	registered := map[string]registration{}
	for name, entry := range config.Agents {
		table, _ := entry.(map[string]any)
		about, _ := table["description"].(string)
		if file, _ := table["config_file"].(string); path.IsAbs(file) {
			registered[name] = registration{about, file}
		} else if file != "" {
			registered[name] = registration{about, path.Join(path.Dir(CodexConfig), strings.ReplaceAll(file, `\`, "/"))}
		}
	}
	return registered, nil
}

func codexRole(checkout fs.FS, file string) (name string, role RoleFile) {
	var keys struct {
		Name, Description, Model string
		Effort                   string `toml:"model_reasoning_effort"`
		Verbosity                string `toml:"model_verbosity"`
		Sandbox                  string `toml:"sandbox_mode"`
		Text                     string `toml:"developer_instructions"`
	}
	if !fs.ValidPath(file) {
		return "", RoleFile{Path: file, err: fmt.Errorf("%s names %q, which is outside the repository; move that file into %s", CodexConfig, file, CodexAgents)}
	}
	err := readTOML(checkout, file, maxRoleFile, &keys)
	word := func(s string) string { return strings.ToLower(strings.TrimSpace(s)) }
	access, known := map[string]rig.Access{"": "", "read-only": rig.AccessRead, "workspace-write": rig.AccessWrite, "danger-full-access": rig.AccessWrite}[word(keys.Sandbox)]
	role = RoleFile{
		Path: file, Choice: Choice{strings.TrimSpace(keys.Model), word(keys.Effort)}, Access: access,
		About: strings.TrimSpace(keys.Description), Text: strings.TrimSpace(keys.Text), Verbosity: word(keys.Verbosity),
	}
	bad := cmp.Or(checkNotOption(role.Model), checkWord(role.Effort), checkWord(role.Verbosity))
	switch {
	case !known:
		bad = fmt.Errorf("unknown sandbox_mode %.60q; use read-only or workspace-write", keys.Sandbox)
	case strings.ContainsRune(role.Text, 0):
		bad = errors.New("developer_instructions holds a NUL character; remove it")
	}
	if role.err = err; err == nil && bad != nil {
		role.err = fmt.Errorf("%s: %w", file, bad)
	}
	return cmp.Or(keys.Name, stem(file)), role
}

func claudeDefaults(checkout fs.FS) (Choice, error) {
	text, err := readText(checkout, claudeSettings, maxFileSize)
	if errors.Is(err, fs.ErrNotExist) || err == nil && strings.TrimSpace(text) == "" {
		return Choice{}, nil
	} else if err != nil {
		return Choice{}, err
	}
	var keys struct{ Model, EffortLevel string }
	if err := cmp.Or(json.Unmarshal([]byte(text), &keys), checkNotOption(keys.Model), checkWord(keys.EffortLevel)); err != nil {
		return Choice{}, fmt.Errorf("%s: %w; correct that file", claudeSettings, err)
	}
	return Choice{keys.Model, strings.ToLower(keys.EffortLevel)}, nil
}
