package runner

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"

	"rig/proc"
)

// Tree is a copy of the project, in which a seat works or checks run.
type Tree struct {
	Relocation        // from the user's checkout to the tree
	Name       string // differs for each tree of each rig
	Private    string // a folder of the tree's own, outside it
}

// Env is the user's environment as code in the tree gets it. Nothing in it leads into the user's
// checkout, or to a build folder that another tree shares. The variables named in keep stay as they are.
func (t Tree) Env(user proc.Env, keep ...string) proc.Env {
	// With direnv's records, its shell hook would put the old values back.
	env := user.Drop(func(name string) bool { return strings.HasPrefix(name, "DIRENV_") || name == "OLDPWD" })
	env = t.Relocation.Env(env, append(keep, "HOME", "TMPDIR")...).
		With("PWD", t.To).
		With("COMPOSE_PROJECT_NAME", t.Name).
		// If the tree's .git is deleted, git must not go on to a repository around it, such as one for dotfiles.
		With("GIT_CEILING_DIRECTORIES", strings.TrimSuffix(filepath.Dir(t.To)+":"+user.Get("GIT_CEILING_DIRECTORIES"), ":"))
	for _, shared := range sharedFolders {
		if shared.isSet(env) && !proc.Under(env.Get(shared.variable), t.To) {
			env = env.With(shared.variable, filepath.Join(t.BuildFolders(), shared.folder))
		}
	}
	for _, tool := range toolSettings {
		if t.projectHas(tool.lockfile) {
			for _, setting := range tool.settings {
				name, value, _ := strings.Cut(setting, "=")
				env = env.With(name, value)
			}
		}
	}
	return env
}

// CargoFolder is Cargo's among the BuildFolders.
const CargoFolder = "cargo"

// BuildFolders holds what stands in for the build folders that the user shares between their projects.
func (t Tree) BuildFolders() string { return filepath.Join(t.Private, "build") }

func (t Tree) projectHas(name string) bool {
	if len(t.From) == 0 {
		return false
	}
	_, err := os.Stat(filepath.Join(t.From[0], name))
	return err == nil
}

// sharedFolder is a setting that gives all of the user's checkouts one build folder. Its tool then takes one's output for another's.
type sharedFolder struct {
	variable, folder string
	cargoKey         string // the same setting in Cargo's configuration
}

var sharedFolders = []sharedFolder{
	{"CARGO_TARGET_DIR", CargoFolder, "target-dir"},
	{"CARGO_BUILD_TARGET_DIR", CargoFolder, ""},
	{"CARGO_BUILD_BUILD_DIR", CargoFolder, "build-dir"},
	{"UV_PROJECT_ENVIRONMENT", "uv", ""},
}

func (s sharedFolder) isSet(env proc.Env) bool {
	if value := env.Get(s.variable); value != "" || s.cargoKey == "" {
		return value != "" && !filepath.IsLocal(value)
	}
	for _, name := range []string{"config.toml", "config"} {
		if text, _ := os.ReadFile(filepath.Join(env.Folder("CARGO_HOME", ".cargo"), name)); bytes.Contains(text, []byte(s.cargoKey)) {
			return true
		}
	}
	return false
}

// toolSettings make package managers install into the tree, as copies: an edit to a hard link would change every other tree's file.
var toolSettings = []struct {
	lockfile string
	settings []string
}{
	// pnpm reads the first prefix from version 11 on. Its quick repeat would skip the project's own build scripts.
	{"pnpm-lock.yaml", []string{
		"pnpm_config_package_import_method=clone-or-copy", "npm_config_package_import_method=clone-or-copy",
		"pnpm_config_optimistic_repeat_install=false",
	}},
	{"uv.lock", []string{"UV_LINK_MODE=copy"}},
	{"poetry.lock", []string{"POETRY_VIRTUALENVS_IN_PROJECT=true"}},
	{"Pipfile.lock", []string{"PIPENV_VENV_IN_PROJECT=1"}},
}
