package scaffold

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v3"

	"rig/rig"
	"rig/rig/spec"
)

// sources are the roles as they would be without the files that rig wrote from them.
func (p *Plan) sources() []spec.Role {
	return spec.ReadProject(p.root.FS(), func(name string) bool { return p.lock.Files[name] != "" }).Roles()
}

func rolePath(harness rig.Harness, name string) string {
	if harness == rig.HarnessClaude {
		return path.Join(spec.ClaudeAgents, name+".md")
	}
	return path.Join(spec.CodexAgents, name+".toml")
}

// roleFile is a role in a harness's form.
func roleFile(harness rig.Harness, role spec.Role, tiers spec.Tiers) string {
	setup := role.On(harness, tiers[role.AppliedTier()])
	mode, sandbox, about := "default", "workspace-write", cmp.Or(setup.About, role.Name)
	if setup.Access == rig.AccessRead {
		mode, sandbox = "plan", "read-only"
	}
	if harness == rig.HarnessClaude {
		front, _ := yaml.Marshal(struct {
			Name, Description, Model string
			Effort                   string `yaml:",omitempty"`
			Mode                     string `yaml:"permissionMode"`
		}{role.Name, about, cmp.Or(setup.Model, "inherit"), setup.Effort, mode})
		return fmt.Sprintf("---\n%s---\n\n%s\n", front, setup.Text)
	}
	text, _ := toml.Marshal(struct {
		Model   string `toml:"model,omitempty"`
		Effort  string `toml:"model_reasoning_effort,omitempty"`
		Sandbox string `toml:"sandbox_mode"`
		Text    string `toml:"developer_instructions,multiline"`
	}{setup.Model, setup.Effort, sandbox, setup.Text + "\n"})
	return string(text)
}

// registration is the table of Codex's configuration that points at a role's file.
func registration(role spec.Role, file string) string {
	type entry struct {
		About string `toml:"description"`
		File  string `toml:"config_file"`
	}
	text, _ := toml.Marshal(map[string]map[string]entry{"agents": {strings.ReplaceAll(role.Name, "-", "_"): {
		cmp.Or(role.On(rig.HarnessCodex, nil).About, role.Name), "." + strings.TrimPrefix(file, path.Dir(spec.CodexConfig)),
	}}})
	return strings.TrimPrefix(string(text), "[agents]\n") + "\n"
}

// Export adds the forms that the named roles, or all, do not have yet.
func (p *Plan) Export(tiers spec.Tiers, names []string) error {
	project := spec.ReadProject(p.root.FS(), nil)
	roles, sources := project.Roles(), p.sources()
	var known []string
	for _, role := range roles {
		known = append(known, role.Name)
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return rig.Invalidf("There is no role %q. The roles are: %s.", name, strings.Join(known, ", "))
		}
	}
	var tables strings.Builder
	for _, role := range roles {
		if len(names) > 0 && !slices.Contains(names, role.Name) {
			continue
		}
		if err := role.Err(); err != nil {
			return rig.Invalidf("%v", err)
		}
		source := role
		if i := slices.IndexFunc(sources, func(r spec.Role) bool { return r.Name == role.Name }); i >= 0 {
			source = sources[i]
		}
		for _, harness := range rig.Vendors {
			have := role.Files[harness]
			file := cmp.Or(have.Path, rolePath(harness, role.Name))
			if have.Path != "" {
				p.Kept(file)
			} else if err := p.manage(file, roleFile(harness, source, tiers)); err != nil {
				return err
			}
			if harness == rig.HarnessCodex && !have.Registered {
				tables.WriteString(registration(source, file))
			}
		}
	}
	return p.register(tables.String())
}

// register adds tables to the end of Codex's configuration.
func (p *Plan) register(tables string) error {
	if tables == "" {
		return nil
	}
	have, found, err := p.read(spec.CodexConfig)
	if err != nil {
		return err
	}
	text := plain(have)
	for text != "" && !strings.HasSuffix(text, "\n\n") {
		text += "\n"
	}
	if err := toml.Unmarshal([]byte(text+tables), &struct{}{}); err != nil {
		return rig.Invalidf("The roles cannot be added to %s (%v). Correct it, with one [agents.NAME] table for each role, then try again.", spec.CodexConfig, err)
	}
	change := Change{Path: spec.CodexConfig, Action: Create, before: have, after: savedLike(have, text+tables)}
	if found {
		change.Action, change.Detail = Update, "the roles are added at its end"
	}
	p.changes = append(p.changes, change)
	p.setBase(spec.CodexConfig, p.lock.Files[spec.CodexConfig]+tables)
	return nil
}
