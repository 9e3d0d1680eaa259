package claude

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// skillsPlugin is the prefix under which a model sees the project's skills.
const skillsPlugin = "project"

type pluginConfig struct {
	Options map[string]string `json:"options"`
}

// shareProject gives the seat the instructions and skills that a project keeps for every harness.
func (r *recipe) shareProject() error {
	// By default, a CLAUDE.md hides AGENTS.md.
	r.settings.PluginConfigs = map[string]pluginConfig{
		"cc-plugin-agents-md@builtin": {map[string]string{"instructionFiles": "claude-md-and-agents-md"}},
	}
	skills, plugin := filepath.Join(r.Dir, ".agents", "skills"), filepath.Join(r.Files, skillsPlugin)
	// Claude Code lists its skills only after the first step of a turn that came by its inbox.
	if files, _ := fs.Glob(os.DirFS(skills), "*/SKILL.md"); len(files) > 0 {
		r.Role += "\n\nThe project's skills, in .agents/skills: " + strings.Join(files, ", ") + "."
	}
	if !r.lacks(skills) {
		return nil
	}
	// Claude Code does not look there. A plugin that is only a link keeps the worktree free of a copy.
	r.flags = append(r.flags, "--plugin-dir="+plugin)
	rules := &r.settings.Permissions
	rules.Allow = append(rules.Allow, "Read(/"+escapeGlob(plugin)+"/**)")
	manifest := filepath.Join(plugin, ".claude-plugin", "plugin.json")
	return errors.Join(
		os.RemoveAll(plugin),
		os.MkdirAll(filepath.Dir(manifest), 0o700),
		os.WriteFile(manifest, []byte(`{"name": "`+skillsPlugin+`"}`), 0o600),
		os.Symlink(skills, filepath.Join(plugin, "skills")))
}

// lacks reports whether there is such a folder, and the project has not linked it to where the seat looks anyway.
func (r *recipe) lacks(skills string) bool {
	shared, err := os.Stat(skills)
	own, _ := os.Stat(filepath.Join(r.Dir, ".claude", "skills"))
	return err == nil && (r.Reviews() || !os.SameFile(shared, own))
}
