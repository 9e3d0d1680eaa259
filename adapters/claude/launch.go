package claude

import (
	"encoding/json"
	"errors"
	"fmt"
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

type settings struct {
	account
	serverChoices
	DeniedServers       []serverName               `json:"deniedMcpServers,omitempty"`
	MemoryFolder        string                     `json:"autoMemoryDirectory,omitempty"`
	DisableAllHooks     bool                       `json:"disableAllHooks"`
	CrossSessionInbound string                     `json:"crossSessionInbound"`
	DisableAgentView    bool                       `json:"disableAgentView"`
	Env                 map[string]string          `json:"env"`
	Permissions         permissions                `json:"permissions"`
	Hooks               map[hookName][]hookGroup   `json:"hooks"`
	Sandbox             map[string]json.RawMessage `json:"sandbox,omitempty"`
	StatusLine          statusLine                 `json:"statusLine"`
	PluginConfigs       map[string]pluginConfig    `json:"pluginConfigs"`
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
	user       userSettings
	settings   settings
	flags      []string
	instructed map[string]bool // the instruction files that are in the role text
}

func configDir(env proc.Env) string { return env.Folder("CLAUDE_CONFIG_DIR", ".claude") }

// command writes the launch's own settings files, and returns what to run.
func command(launch adapters.Launch, conversation string, saved bool) (proc.Env, []string, error) {
	if problem, fix := managedObstacle(managedDir()); problem != "" {
		return nil, nil, &adapters.ChannelError{Text: "Claude Code cannot fill a seat: " + problem + ". To go on, " + fix + "."}
	}
	r := recipe{Launch: launch, user: readSettings(launch), instructed: map[string]bool{}, settings: settings{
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
	if err := r.inherit(); err != nil {
		return nil, nil, err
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

// inherit gives the seat the user's provider and restrictions, whichever of their files holds them.
func (r *recipe) inherit() error {
	// A reviewer loads no settings file, so that none can widen its rights or sway it. Nor does a seat whose
	// user has switched hooks off: rig needs its own, and has no other way to keep theirs from running.
	loadsNone := r.Reviews() || r.user.hooksOff
	// Only a seat that writes has a copy of the user's settings.local.json.
	loadsAll := !loadsNone && r.Seat.Access != rig.AccessRead
	if r.user.hooksOff && !r.Reviews() { // the allow rules below may count on the user's sandbox
		r.settings.Sandbox, r.user.env = r.user.sandbox, append(r.user.env, r.user.projectEnv...)
	}
	switch {
	case loadsAll:
	case r.user.broken != nil:
		return r.user.broken
	case r.user.untrustedProvider != "":
		return &adapters.ChannelError{Text: fmt.Sprintf("%s names a provider, but you have not told Claude Code that you trust this repository. Run `cd %s && claude`, trust it, then run `rig up`.",
			r.user.untrustedProvider, proc.Quote(r.Repo))}
	default:
		r.settings.account, r.Env = r.user.account.runIn(r.Repo), r.user.apply(r.Env, r.Seat)
	}
	rules := &r.settings.Permissions
	rules.Deny, rules.Ask = append(rules.Deny, r.user.permissions.Deny...), r.user.permissions.Ask
	rules.NoBypass = r.user.permissions.NoBypass
	if r.Reviews() {
		r.flags = append(r.flags, "--strict-mcp-config")
		r.settings.Env["CLAUDE_CODE_DISABLE_AUTO_MEMORY"] = "1"
	} else {
		// In a clone, which it has no record of trusting, Claude Code would pass over the project's allow rules.
		rules.Allow = append(rules.Allow, r.user.permissions.Allow...)
	}
	if loadsNone {
		r.flags = append(r.flags, "--setting-sources=")
		r.addInstructions()
	}
	return nil
}
