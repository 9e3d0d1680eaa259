package codex

import (
	"bytes"
	"os"
	"path/filepath"

	"github.com/pelletier/go-toml/v2"

	"rig/proc"
)

// userConfig is what rig has to know of the user's config.toml. A flag replaces
// a key's value, so the user's own has to be repeated in it.
type userConfig struct {
	Instructions string `toml:"developer_instructions"`
	Sandbox      struct {
		Writable []string `toml:"writable_roots"`
	} `toml:"sandbox_workspace_write"`
	Providers map[string]struct {
		Key     string            `toml:"env_key"`
		Headers map[string]string `toml:"env_http_headers"`
	} `toml:"model_providers"`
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
