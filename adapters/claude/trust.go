package claude

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"

	"rig/proc"
)

// trustVar has Claude Code skip its trust dialog. It is set only where the user has answered that dialog for the repository.
const trustVar = "CLAUDE_CODE_SANDBOXED"

// userServersFile holds the user's own MCP servers, which may have keys in them, and so only until Claude Code has read it.
const userServersFile = "user-mcp.json"

// projectState is what Claude Code remembers of one repository.
type projectState struct {
	Trusted         bool                       `json:"hasTrustDialogAccepted"`
	Servers         map[string]json.RawMessage `json:"mcpServers"`
	DisabledServers []string                   `json:"disabledMcpServers"`
	serverChoices
}

// serverChoices are the user's answers about the servers of the project's .mcp.json.
type serverChoices struct {
	Enabled  []string `json:"enabledMcpjsonServers,omitempty"`
	Disabled []string `json:"disabledMcpjsonServers,omitempty"`
}

type serverName struct {
	Name string `json:"serverName"`
}

func readProjectState(env proc.Env, repo string) projectState {
	var state struct {
		Projects map[string]projectState `json:"projects"`
	}
	data, _ := os.ReadFile(filepath.Join(env.Folder("CLAUDE_CONFIG_DIR"), ".claude.json")) // without it, nothing is trusted
	_ = json.Unmarshal(data, &state)
	return state.Projects[repo]
}

// carryOver gives the seat what the user has told Claude Code about their repository.
// Claude Code files that under the repository's path, and takes a seat's clone for another project.
func (r *recipe) carryOver() error {
	state := r.user.state
	if state.Trusted {
		r.Env = r.Env.With(trustVar, "1")
	}
	if r.Reviews() {
		return nil
	}
	r.settings.serverChoices = state.serverChoices
	for _, name := range state.DisabledServers {
		delete(state.Servers, name)
		if name != "rig" {
			r.settings.DeniedServers = append(r.settings.DeniedServers, serverName{name})
		}
	}
	if !state.Trusted {
		return nil // the restrictions above hold all the same
	}
	memory := filepath.Join(configDir(r.Env), "projects", regexp.MustCompile(`[^a-zA-Z0-9]`).ReplaceAllString(r.Repo, "-"), "memory")
	if _, err := os.Stat(memory); err == nil {
		r.settings.MemoryFolder = memory
	}
	delete(state.Servers, "rig")
	if len(state.Servers) == 0 {
		return nil
	}
	return r.attachJSON("--mcp-config", userServersFile, struct {
		Servers map[string]json.RawMessage `json:"mcpServers"`
	}{state.Servers})
}

// Clean implements adapters.Untidy. It is also called once the session has started.
func (s *session) Clean() { _ = os.Remove(filepath.Join(s.launch.Files, userServersFile)) }
