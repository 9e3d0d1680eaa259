package claude

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"rig/adapters"
	"rig/proc"
	"rig/rig"
)

// harmful are the variables that switch off the hooks, the inbox or the saved conversation.
var harmful = []string{"CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE", "CLAUDE_CODE_SKIP_PROMPT_HISTORY"}

// answerSeconds is how long a dialog can be answered from the inbox: a long weekend and more.
const answerSeconds = 14 * 24 * 60 * 60

// account is what a seat needs of the user's settings to reach their provider and model.
type account struct {
	APIKeyHelper        string `json:"apiKeyHelper,omitempty"`
	AWSAuthRefresh      string `json:"awsAuthRefresh,omitempty"`
	AWSCredentialExport string `json:"awsCredentialExport,omitempty"`
	Model               string `json:"model,omitempty"`
	EffortLevel         string `json:"effortLevel,omitempty"`
	Theme               string `json:"theme,omitempty"`
}

type permissions struct {
	Allow []string `json:"allow,omitempty"`
	Deny  []string `json:"deny,omitempty"`
}

type settings struct {
	account
	serverChoices
	DeniedServers       []serverName             `json:"deniedMcpServers,omitempty"`
	MemoryFolder        string                   `json:"autoMemoryDirectory,omitempty"`
	DisableAllHooks     bool                     `json:"disableAllHooks"`
	CrossSessionInbound string                   `json:"crossSessionInbound"`
	DisableAgentView    bool                     `json:"disableAgentView"`
	Env                 map[string]string        `json:"env"`
	Permissions         permissions              `json:"permissions"`
	Hooks               map[hookName][]hookGroup `json:"hooks"`
	StatusLine          statusLine               `json:"statusLine"`
	PluginConfigs       map[string]pluginConfig  `json:"pluginConfigs"`
}

type hookGroup struct {
	Hooks []hookCommand `json:"hooks"`
}

type hookCommand struct {
	Type    string     `json:"type"`
	Command string     `json:"command,omitempty"`
	Server  string     `json:"server,omitempty"`
	Tool    string     `json:"tool,omitempty"`
	Input   *hookInput `json:"input,omitempty"`
	Timeout int        `json:"timeout,omitempty"`
}

type mcpConfig struct {
	Servers map[string]mcpServer `json:"mcpServers"`
}

type mcpServer struct {
	Type       string   `json:"type"`
	Command    string   `json:"command"`
	Args       []string `json:"args"`
	AlwaysLoad bool     `json:"alwaysLoad"`
	Timeout    int64    `json:"timeout"`
}

// recipe is one launch, as it is put together.
type recipe struct {
	adapters.Launch
	settings settings
	flags    []string
}

func configDir(env proc.Env) string { return env.Folder("CLAUDE_CONFIG_DIR", ".claude") }

// command writes the launch's own settings files, and returns what to run.
func command(launch adapters.Launch, conversation string, saved bool) (proc.Env, []string, error) {
	r := recipe{Launch: launch, settings: settings{
		CrossSessionInbound: "accept",
		DisableAgentView:    true,
		// Otherwise a long `check` moves to the background, and the turn goes on without its result.
		Env: map[string]string{"CLAUDE_CODE_MCP_AUTO_BACKGROUND_MS": "0"},
		Permissions: permissions{
			Allow: []string{"mcp__rig", "Read(/" + escapeGlob(launch.Readable) + "/**)"},
			Deny:  []string{"SendMessage", "ListAgents"},
		},
		Hooks: map[hookName][]hookGroup{},
	}}
	r.addHooks()
	r.settings.StatusLine = r.statusLine()
	r.grant()
	if err := errors.Join(r.shareProject(), r.carryOver()); err != nil {
		return nil, nil, err
	}
	if r.Reviews() {
		if err := r.isolate(); err != nil {
			return nil, nil, err
		}
	}
	r.Env = r.Env.Without(harmful...)
	if r.Seat.Model != "" {
		r.flags = append(r.flags, "--model="+r.Seat.Model)
	}
	if r.Seat.Effort != "" {
		r.flags = append(r.flags, "--effort="+r.Seat.Effort)
		r.Env = r.Env.Without("CLAUDE_CODE_EFFORT_LEVEL") // it would beat the flag
	}
	// A conversation is on disk only from its first prompt, and the wrong flag is fatal.
	continuation := "--session-id="
	if saved {
		continuation = "--resume="
	}
	mcp := mcpConfig{map[string]mcpServer{"rig": {"stdio", r.Self, r.MCPArgs(), true, adapters.ToolTimeout.Milliseconds()}}}
	err := errors.Join(
		r.attachJSON("--settings", "settings.json", r.settings),
		r.attachJSON("--mcp-config", "mcp.json", mcp),
		r.attach("--append-system-prompt-file", "role.md", []byte(r.Role)))
	argv := []string{"claude", continuation + conversation, "--name=" + r.Seat.Name, "--system-prompt-snapshot=off"}
	return r.Env, slices.Concat(argv, r.flags, r.Seat.Args), err
}

func (r *recipe) addHooks() {
	add := func(hook hookCommand, names ...hookName) {
		for _, name := range names {
			r.settings.Hooks[name] = []hookGroup{{[]hookCommand{hook}}}
		}
	}
	add(hookCommand{Type: "command", Command: proc.Quote(r.Self, "seat", "hook")}, hookSessionStart, hookNotification, hookStop, hookStopFailure)
	add(hookCommand{Type: "command", Command: proc.Quote(r.Self, "seat", "hook", "--wait"), Timeout: answerSeconds}, hookPermission)
	// Those that a model waits for go to the MCP server, which is running. Such a hook also waits until the
	// server's tools are in, as a first prompt has to: a conversation keeps the tools that it had then.
	add(hookCommand{Type: "mcp_tool", Server: "rig", Tool: adapters.HookTool, Input: &hookInput{
		"${hook_event_name}", "${session_id}", "${prompt_id}", "${prompt}", "${tool_name}", "${tool_use_id}", "${tool_input}",
	}}, hookPrompt, hookPreTool, hookPostTool, hookToolFailure)
}

func (r *recipe) attach(flag, name string, content []byte) error {
	path := filepath.Join(r.Files, name)
	r.flags = append(r.flags, flag+"="+path)
	return os.WriteFile(path, content, 0o600)
}

func (r *recipe) attachJSON(flag, name string, value any) error {
	content, err := json.MarshalIndent(value, "", "  ")
	return errors.Join(err, r.attach(flag, name, content))
}

// grant turns the seat's access into a permission mode and rules.
func (r *recipe) grant() {
	rules := &r.settings.Permissions
	for _, words := range slices.Concat(r.Checks, r.Allow) {
		rules.Allow = append(rules.Allow, "Bash("+escapeGlob(strings.Join(words, " "))+" *)")
	}
	mode, files := "dontAsk", "./**"
	if r.Cwd() != r.Dir {
		r.flags, files = append(r.flags, "--add-dir="+r.Dir), "/"+escapeGlob(r.Dir)+"/**"
	}
	switch {
	case r.Seat.Access == rig.AccessFull:
		mode = "bypassPermissions"
	case r.Seat.Prompts() && r.Seat.Access == rig.AccessWrite:
		mode = "acceptEdits"
	case r.Seat.Prompts():
		mode = "manual"
	case r.Seat.Access == rig.AccessWrite:
		rules.Allow = append(rules.Allow, "Edit("+files+")")
	}
	if r.Seat.Access == rig.AccessRead {
		rules.Deny = append(rules.Deny, "Edit", "Write", "NotebookEdit")
	}
	r.flags = append(r.flags, "--permission-mode="+mode)
}

func escapeGlob(text string) string {
	return strings.NewReplacer(`\`, `\\`, "*", `\*`, "[", `\[`, "]", `\]`, "(", `\(`, ")", `\)`).Replace(text)
}

// isolate keeps every settings file, MCP server and memory from widening or
// swaying a reviewer, and hands back the little of them that it needs.
func (r *recipe) isolate() error {
	r.flags = append(r.flags, "--setting-sources=", "--strict-mcp-config")
	r.settings.Env["CLAUDE_CODE_DISABLE_AUTO_MEMORY"] = "1"

	var user struct {
		account
		Env         map[string]json.RawMessage `json:"env"`
		Permissions permissions                `json:"permissions"`
	}
	path := filepath.Join(configDir(r.Env), "settings.json")
	data, err := os.ReadFile(path)
	if text := strings.TrimSpace(strings.TrimPrefix(string(data), "\uFEFF")); text != "" {
		err = json.Unmarshal([]byte(text), &user)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("Claude Code's settings in %s cannot be read (%w). Mend the file, then run `rig up`.", path, err)
	}
	r.settings.account = user.account
	r.settings.Permissions.Deny = append(r.settings.Permissions.Deny, user.Permissions.Deny...)
	// These can be keys, so they travel in the environment and not in rig's settings file.
	for name, raw := range user.Env {
		value := string(raw) // numbers and booleans are allowed there
		_ = json.Unmarshal(raw, &value)
		if proc.Env(r.Seat.Env).Get(name) == "" && (name != keyVar || r.Seat.Billing != rig.BillPlan) {
			r.Env = r.Env.With(name, value)
		}
	}

	// Without setting sources no CLAUDE.md is loaded. The worktree's copies are the base's.
	for _, name := range []string{"CLAUDE.md", ".claude/CLAUDE.md", "AGENTS.md"} {
		if text, err := os.ReadFile(filepath.Join(r.Dir, name)); err == nil && !strings.Contains(r.Role, string(text)) {
			r.Role += fmt.Sprintf("\n\n# The project's instructions, from %s\n\n%s", name, text)
		}
	}
	return nil
}
