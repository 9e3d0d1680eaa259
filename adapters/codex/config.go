package codex

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"rig/adapters"
	"rig/proc"
)

// userConfig is what rig has to know of the user's config.toml. A flag replaces
// a key's value, so the user's own has to be repeated in it.
type userConfig struct {
	Instructions string `toml:"developer_instructions"`
	Sandbox      struct {
		Writable []string `toml:"writable_roots"`
	} `toml:"sandbox_workspace_write"`
	DefaultProfile string             `toml:"default_permissions"`
	Profiles       map[string]profile `toml:"permissions"`
	Projects       map[string]project `toml:"projects"`
	Hooks          struct {
		State map[string]hookState `toml:"state"`
	} `toml:"hooks"`
	Providers map[string]struct {
		Key     string            `toml:"env_key"`
		Headers map[string]string `toml:"env_http_headers"`
	} `toml:"model_providers"`
}

type project struct {
	Trust string `toml:"trust_level"`
}

// hookState is the user's answer about one hook. Its key starts with the path of the file that has the hook.
type hookState struct {
	Enabled *bool  `toml:"enabled,omitempty"`
	Hash    string `toml:"trusted_hash,omitempty"`
}

const trusted, untrusted = "trusted", "untrusted"

// answerOn is what the user has told Codex of a repository: trusted, untrusted or "".
func (c userConfig) answerOn(repo string) string {
	for path, entry := range c.Projects {
		if proc.RealPath(path) == repo {
			return entry.Trust
		}
	}
	return ""
}

// hookAnswers gives the user's answers about the hooks of their checkout to the same hooks in a seat's clone.
// An answer covers a hook's command line, but not a script that it runs. In a reviewer's worktree
// that script is the candidate's, so the hooks are switched off there.
func (c userConfig) hookAnswers(l adapters.Launch) map[string]hookState {
	answers := map[string]hookState{}
	for key, state := range c.Hooks.State {
		if rest, ok := strings.CutPrefix(key, l.Repo+"/"); ok {
			if l.Reviews() {
				state.Enabled = new(false)
			}
			answers[l.Dir+"/"+rest] = state
		}
	}
	return answers
}

func readConfig(env proc.Env) userConfig { return configIn(env.Folder("CODEX_HOME", ".codex")) }

func configIn(dir string) (config userConfig) {
	// Codex itself reports a file that is broken.
	data, _ := os.ReadFile(filepath.Join(dir, "config.toml"))
	_ = toml.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), &config)
	return config
}

// keys includes the variables that the user's own providers take their keys from.
func keys(env proc.Env) []string {
	names := env.Named("OPENAI_", "AZURE_OPENAI_", "CODEX_")
	for _, provider := range readConfig(env).Providers {
		names = append(names, provider.Key)
		for _, name := range provider.Headers {
			names = append(names, name)
		}
	}
	return names
}
