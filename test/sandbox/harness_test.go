package sandbox_test

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"rig/test/model"
	"rig/test/sandbox"
)

const role = "You are under test."

// harness holds what these tests must know of each real program.
type harness struct {
	vendor   model.Vendor
	install  func(*sandbox.World, string, ...sandbox.Option)
	batch    func(mcpServer string) []string // runs one turn, given a prompt
	terminal []string                        // likewise, in the UI of an owner
	login    []string                        // succeeds if logged in
	// What the screen shows.
	asksPermission, limited string
}

var claude = harness{
	vendor:  model.Claude,
	install: (*sandbox.World).WithClaude,
	batch: func(mcpServer string) []string {
		return []string{
			"claude", "-p", "--effort=high", "--append-system-prompt", role,
			"--permission-mode=acceptEdits", "--allowedTools=mcp__rig,Bash",
			fmt.Sprintf(`--mcp-config={"mcpServers": {"rig": {"command": %q, "args": [%q], "alwaysLoad": true}}}`, mcpServer, mcpArgument),
		}
	},
	terminal:       []string{"claude", "--permission-mode=acceptEdits"},
	login:          []string{"claude", "auth", "status"},
	asksPermission: "Do you want to proceed?", limited: "resets",
}

var codex = harness{
	vendor:  model.Codex,
	install: (*sandbox.World).WithCodex,
	batch: func(mcpServer string) []string {
		return []string{
			"codex", "exec", "-c", "model_reasoning_effort=high", "-c", "developer_instructions=" + role,
			"-c", fmt.Sprintf(`mcp_servers.rig={command=%q, args=[%q], required=true, default_tools_approval_mode="approve",`+
				` omit_tools_from=["deferred", "code_mode"]}`, mcpServer, mcpArgument),
		}
	},
	terminal:       []string{"codex", "--no-daemon"}, // the daemon is a copy of 400 MB
	login:          []string{"codex", "login", "status"},
	asksPermission: "Would you like to run", limited: "usage limit",
}

func onBoth(t *testing.T, test func(*testing.T, harness)) {
	t.Parallel()
	for _, h := range []harness{claude, codex} {
		t.Run(string(h.vendor), func(t *testing.T) {
			t.Parallel()
			test(t, h)
		})
	}
}

func TestSteps(t *testing.T) {
	onBoth(t, func(t *testing.T, h harness) { testSteps(t, h) })
	// Other Codex models call their tools from JavaScript.
	t.Run("codex with direct tools", func(t *testing.T) { testSteps(t, codex, "--model=gpt-5.5") })
}

func testSteps(t *testing.T, h harness, flags ...string) {
	const prompt, content = "do the steps", "two \"quoted\"\n\n*** lines\n"
	w := sandbox.New(t)
	w.InitRepo(map[string]string{"old.txt": "before\n", "AGENTS.md": "house rules\n", "CLAUDE.md": "house rules\n"})
	server := model.Serve(t, func(_ context.Context, r model.Request) model.Step {
		return model.Sequence(r,
			model.WriteFile(w.Path("old.txt"), "after\n"),
			model.WriteFile(w.Path("sub/new.txt"), content),
			model.Shell("cat old.txt; command -v go; exit 3"),
			model.Tool("shout", shout{"quiet"}),
			model.Say("all is well"))
	})
	h.install(w, server.URL)
	w.WithLoginPath()

	result := w.Run(slices.Concat(h.batch(self(t)), flags, []string{prompt})...)
	requests := server.Requests()
	if result.Exit != 0 || result.Stdout != "all is well\n" || len(requests) != 5 {
		t.Fatalf("after %d requests: %+v", len(requests), result)
	}
	if replaced, created := w.Read("old.txt"), w.Read("sub/new.txt"); replaced != "after\n" || created != content {
		t.Errorf("the files hold %q and %q", replaced, created)
	}
	last := requests[4]
	contains(t, "the command's result", last.Results[2], "after\n"+filepath.Join(w.Bin, "go"))
	contains(t, "the command's result", last.Results[2], "code 3")
	contains(t, "the tool's result", last.Results[3], "QUIET")
	contains(t, "the system text", last.System, role)
	contains(t, "the user's side", strings.Join(last.Prompts, "\n"), "house rules")
	if last.Vendor != h.vendor || last.Model == "" || last.Effort != "high" || last.Prompt != prompt || !last.Offers("mcp__rig__shout") {
		t.Errorf("read as %s, model %q, effort %q, prompt %q, tools %q", last.Vendor, last.Model, last.Effort, last.Prompt, last.Tools)
	}
}

func TestTerminalInAWorktree(t *testing.T) {
	onBoth(t, func(t *testing.T, h harness) {
		w := sandbox.New(t)
		w.InitRepo(nil)
		worktree := filepath.Join(w.Root, "worktree")
		w.Git("worktree", "add", worktree)
		thinking := make(chan struct{})
		server := model.Serve(t, func(_ context.Context, r model.Request) model.Step {
			switch r.Prompt {
			case "first":
				return model.Shell("true").After(thinking)
			case "mid-turn":
				return model.Sequence(r, model.Escalate("echo 'allowed'"), model.Fail(http.StatusBadGateway))
			default:
				return model.UsageLimit(time.Now().Add(time.Hour))
			}
		})
		h.install(w, server.URL, sandbox.Subscription)
		enter := func(text string) {
			w.Tmux("set-buffer", text, ";", "paste-buffer", "-p", "-t", "ui")
			w.AwaitScreen("ui", text)
			w.Tmux("send-keys", "-t", "ui", "Enter")
		}

		w.Tmux(slices.Concat([]string{"new-session", "-d", "-s", "ui", "-x", "120", "-y", "40", "-c", worktree}, h.terminal, []string{"first"})...)
		server.Await(t, func(r model.Request) bool { return r.Prompt == "first" })
		enter("mid-turn")
		close(thinking)

		w.AwaitScreen("ui", h.asksPermission)
		asked := len(server.Requests())
		// A dialog may ignore the keys of its first moments.
		sandbox.Eventually(t, "the command to be allowed", func() bool {
			w.Tmux("send-keys", "-t", "ui", "Enter")
			return len(server.Requests()) > asked
		})
		contains(t, "the result", server.Requests()[asked].Results[0], "allowed")
		w.AwaitScreen("ui", model.FailureText)

		enter("once more")
		w.AwaitScreen("ui", h.limited)
	})
}

func TestUntrustedAndLoggedOut(t *testing.T) {
	onBoth(t, func(t *testing.T, h harness) {
		w := sandbox.New(t)
		w.InitRepo(nil)
		server := model.Serve(t, func(context.Context, model.Request) model.Step { return model.Say("") })

		h.install(w, server.URL, sandbox.LoggedOut)
		if result := w.Run(h.login...); result.Exit == 0 {
			t.Errorf("logged in: %+v", result)
		}
		h.install(w, server.URL, sandbox.Untrusted)
		if result := w.Run(h.login...); result.Exit != 0 {
			t.Errorf("logged out: %+v", result)
		}
		w.Tmux(append([]string{"new-session", "-d", "-s", "ui"}, h.terminal...)...)
		w.AwaitScreen("ui", "Trust this folder?")
	})
}

func TestCleanupRemovesTheSocketOfAKilledCodex(t *testing.T) {
	t.Parallel()
	var socket string
	t.Run("world", func(t *testing.T) {
		w := sandbox.New(t)
		w.WithCodex(model.Serve(t, nil).URL)
		link := filepath.Join(w.Root, "codex.sock")
		w.Tmux("new-session", "-d", "codex", "app-server", "--listen", "unix://"+link)
		sandbox.Eventually(t, "the socket", func() bool {
			socket, _ = os.Readlink(link)
			return socket != ""
		})
	})
	if left, _ := filepath.Glob(socket + "*"); len(left) > 0 {
		t.Errorf("left behind: %q", left)
	}
}
