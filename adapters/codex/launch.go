package codex

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"rig/adapters"
	"rig/proc"
	"rig/rig"
)

// sandbox is a mode as the configuration spells it, and as the server reports it.
type sandbox struct{ mode, reported string }

func sandboxFor(access rig.Access) sandbox {
	switch access {
	case rig.AccessRead:
		return sandbox{"read-only", "readOnly"}
	case rig.AccessFull:
		return sandbox{"danger-full-access", "dangerFullAccess"}
	default:
		return sandbox{"workspace-write", "workspaceWrite"}
	}
}

func approvalFor(seat rig.Seat) string {
	if seat.Prompts() {
		return "on-request"
	}
	return "never"
}

type mcpServer struct {
	Command  string   `toml:"command"`
	Args     []string `toml:"args"`
	EnvVars  []string `toml:"env_vars"`
	Required bool     `toml:"required"`
	Timeout  int      `toml:"tool_timeout_sec"`
	Approval string   `toml:"default_tools_approval_mode"`
	OmitFrom []string `toml:"omit_tools_from"`
}

// serverCommand is the app server with all that makes it this seat, given as flags so that no file is edited.
func serverCommand(l adapters.Launch) (proc.Env, []string, error) {
	env, roots := buildCaches(l.Env, filepath.Join(l.Files, "cache"))
	user := readConfig(env)
	if !l.Reviews() {
		roots = append(roots, user.Sandbox.Writable...)
	}
	for _, dir := range l.Writable {
		if os.MkdirAll(dir, 0o700) == nil { // only one that exists can be opened
			roots = append(roots, dir)
		}
	}
	if l.Cwd() != l.Dir {
		roots = append(roots, l.Dir)
	}
	argv := []string{"codex", "app-server", "--listen", "unix://" + l.Socket}
	var failed error
	set := func(key string, value any) {
		var line strings.Builder
		if err := toml.NewEncoder(&line).SetTablesInline(true).Encode(map[string]any{"v": value}); err != nil {
			failed = err
		}
		argv = append(argv, "-c", key+"="+strings.TrimSpace(strings.TrimPrefix(line.String(), "v =")))
	}
	// Without this, Codex writes the same entry into the user's config.toml.
	trust := cmp.Or(user.answerOn(l.Repo), trusted) // running rig there counts as trust
	set("projects", map[string]project{l.Repo: {trust}, l.Dir: {trust}})
	if answers := user.hookAnswers(l); len(answers) > 0 {
		set("hooks.state", answers)
	}
	set("approval_policy", approvalFor(l.Seat))
	// sandbox_mode would switch the user's permission profile off, and with it the paths that it denies.
	if rules, domains := user.rulesFor(l); len(rules) > 0 {
		set("permissions."+seatProfile, profileFor(l, rules, domains, roots))
		set("default_permissions", seatProfile)
	} else {
		set("sandbox_mode", sandboxFor(l.Seat.Access).mode)
		set("sandbox_workspace_write.writable_roots", roots)
		set("sandbox_workspace_write.network_access", l.Seat.Network)
	}
	standing := user.Instructions
	if trust == trusted {
		standing = cmp.Or(configIn(filepath.Join(l.Dir, ".codex")).Instructions, standing)
	}
	set("developer_instructions", strings.TrimSpace(standing+"\n\n"+l.Role))
	// A login shell would replace the PATH of `rig up`, and with it the seat's toolchains and virtualenv.
	set("allow_login_shell", false)
	// Its own sub-agents come with a send_message tool that models take for rig's.
	set("agents.enabled", false)
	set("mcp_servers.rig", mcpServer{
		Command: l.Self, Args: l.MCPArgs(),
		EnvVars:  []string{adapters.SeatVar, adapters.SocketVar, proc.MarkVar},
		Required: true, Timeout: int(adapters.ToolTimeout.Seconds()), Approval: "approve",
		OmitFrom: []string{"deferred", "code_mode"},
	})
	if l.Reviews() {
		set("features.memories", false) // they could carry the owner's conversation
	}
	if l.Seat.Model != "" {
		set("model", l.Seat.Model)
	}
	if l.Seat.Effort != "" {
		set("model_reasoning_effort", l.Seat.Effort)
	}
	return env, slices.Concat(argv, l.Seat.Args), failed
}

func tuiCommand(l adapters.Launch, thread string) []string {
	return []string{"codex", "resume", thread, "--remote", "unix://" + l.Socket, "-c", "check_for_update_on_startup=false"}
}

// buildCaches lists the folders that compilers and test runners write to, for the
// sandbox to open. Only one that exists can be opened, so a tool whose cache is
// still missing is pointed at spare instead.
func buildCaches(env proc.Env, spare string) (proc.Env, []string) {
	xdg := env.Folder("XDG_CACHE_HOME", ".cache")
	cache := xdg
	if runtime.GOOS == "darwin" {
		cache = env.Folder("", "Library", "Caches")
	}
	gopath, _, _ := strings.Cut(env.Folder("GOPATH", "go"), ":")
	cargo := env.Folder("CARGO_HOME", ".cargo")
	roots := []string{}
	for _, c := range []struct {
		variable, dir string
		needed        bool // the tool fails without it
	}{
		{"GOCACHE", filepath.Join(cache, "go-build"), true},
		{"GOMODCACHE", filepath.Join(gopath, "pkg", "mod"), false},
		{"GOLANGCI_LINT_CACHE", filepath.Join(cache, "golangci-lint"), true},
		{"UV_CACHE_DIR", filepath.Join(xdg, "uv"), true}, // on macOS too
		{"PIP_CACHE_DIR", filepath.Join(cache, "pip"), false},
		{"YARN_CACHE_FOLDER", filepath.Join(cache, "yarn"), false},
		{"CCACHE_DIR", filepath.Join(cache, "ccache"), false},
		{"npm_config_cache", env.Folder("", ".npm"), false},
		{"", filepath.Join(cargo, "registry"), false},
		{"", filepath.Join(cargo, "git"), false},
		{"", filepath.Join(env.Folder("GRADLE_USER_HOME", ".gradle"), "caches"), false},
		{"", env.Folder("", ".m2", "repository"), false},
	} {
		if dir := env.Get(c.variable); dir != "" {
			c.dir = dir
		}
		if _, err := os.Stat(c.dir); err == nil && filepath.IsAbs(c.dir) {
			roots = append(roots, c.dir)
		} else if own := filepath.Join(spare, filepath.Base(c.dir)); c.needed && os.MkdirAll(own, 0o700) == nil {
			env, roots = env.With(c.variable, own), append(roots, own)
		}
	}
	return env, roots
}
