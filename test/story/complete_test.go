package story

import (
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"rig/rig"
	"rig/test/sandbox"
	"rig/test/user"
)

// offered is what a shell is told for a line whose last word is being typed, less the closing directive.
func offered(t *testing.T, u *user.User, line string) string {
	t.Helper()
	result := u.Try(append([]string{"__complete"}, strings.Split(line, " ")...)...)
	equal(t, "the complaint for "+line, result.Stderr, "")
	equal(t, "the exit code for "+line, result.Exit, 0)
	return result.Stdout[:strings.LastIndex(result.Stdout, ":")]
}

func completes(t *testing.T, u *user.User, want map[string]string) {
	t.Helper()
	for line, words := range want {
		var got []string
		for row := range strings.Lines(offered(t, u, line)) {
			got = append(got, strings.Fields(row)[0])
		}
		equal(t, "rig "+line, strings.Join(got, " "), words)
	}
}

func TestCompletionOffersOnlyWhatACommandCanTake(t *testing.T) {
	u := begin(t)
	owner := u.Puppet("owner")
	u.Up("name: shop\nseats:\n  owner: {" + user.PuppetSeat + "}\n  checker: {harness: script, command: " + u.Script("checker", user.Approver) + "}\n")
	assign(u, owner)
	owner.Submit("echo new > b.txt")
	u.AwaitTask("T1", rig.Ready)
	assign(u, owner)
	u.Rig("send", "Paint it \x1b]0;red\a\tnow")
	u.Rig("cancel", u.Rig("send", "Never mind"))
	owner.Do(user.Call("ask", `{"question": "Which \u001b[2Jzone?"}`))
	item := u.AwaitItem(rig.NeedQuestion)
	u.Write(".rig/templates/bump.yaml", "level: 1\n")
	u.Write(".rig/templates/b$(id).yaml", "level: 1\n")
	u.Rig("new", "step", "First")

	anyTime := map[string]string{
		"show ": "T4 T3 T2 T1", "show T2": "T2", "show T2 ": "", "land ": "T1", "cancel ": "T3 T2 T1",
		"retry ": "T4 T2", "queue move ": "T3", "queue move T3 ": "top up down bottom", "gc ": "T4", "gc T4 ": "",
		"answer ": item.ID, "attach ": "owner checker", "up --fresh c": "checker", "send owner ": "", "send owner@": "owner@shop",
		"send --template b": "bugfix bump", "send --level ": "1 2 3", "send --after ": "T3 T2 T1", "send --role ": "owner",
		"send --step ": "STEP-001", "context --role ": "planner owner reviewer", "context --rev ": "main",
		"adapters --harness c": "claude codex", "seat call su": "submit", "roles export pl": "planner", "handoff check ": "main",
	}
	completes(t, u, anyTime)
	texts := offered(t, u, "show ") + offered(t, u, "answer ")
	has(t, texts, "T1\tready: Change something\n", "T3\tqueued: Paint it ␛]0;red␇ now\n", "zone?")
	lacks(t, texts, "\x1b", "\a")

	u.Rig("down")
	awaitNoProcess(t, u)
	completes(t, u, anyTime)
	equal(t, "processes", len(u.Processes()), 0)
}

func TestCompletionIsSilentAndStartsNothingWhenARigCannotAnswer(t *testing.T) {
	u := begin(t)
	nothing := map[string]string{"show ": "", "attach ": "", "answer ": ""}
	completes(t, u, nothing)
	u.InitRepo(nil)
	completes(t, u, nothing)
	equal(t, "state", exists(stateRoot(u)), false)

	u.Puppet("aide")
	u.Write("rig.yaml", lonePuppet)
	u.Rig("up", "-d")
	signal := func(sig syscall.Signal) {
		for _, p := range running(u, " daemon ") {
			_ = syscall.Kill(p.PID, sig)
		}
	}
	signal(syscall.SIGSTOP)
	completes(t, u, map[string]string{"attach ": ""})
	signal(syscall.SIGKILL)
	sandbox.Eventually(t, "the daemon's end", func() bool { return len(running(u, " daemon ")) == 0 })
	completes(t, u, nothing)
	equal(t, "daemons", len(running(u, " daemon ")), 0)
}

func TestCompletionInRealShells(t *testing.T) {
	const bashCompletion = "/usr/share/bash-completion/bash_completion"
	t.Parallel()
	for shell, setup := range map[string]string{
		"bash": ". " + bashCompletion + "; . <(rig completion bash); bind 'set show-all-if-ambiguous on'",
		"zsh":  "autoload -U compinit; compinit -u; . <(rig completion zsh)",
		"fish": "rig completion fish | source",
	} {
		t.Run(shell, func(t *testing.T) {
			if _, err := exec.LookPath(shell); err != nil || shell == "bash" && !exists(bashCompletion) {
				t.Skip("this shell, or its completion system, is not installed")
			}
			u := begin(t)
			u.Write(filepath.Join(u.Home, ".zshrc"), "")
			// Without this folder, fish first reads every man page.
			u.Write(filepath.Join(u.Home, ".local/share/fish/generated_completions/none"), "")
			puppets(u, "")
			u.Rig("send", "Mind $(touch ran) `touch ran`")
			u.Rig("send", "The second")
			u.Tmux("new-session", "-d", "-s", "shell", "-x", "200", "-c", u.Repo, "env", shell)
			const pane = "=shell:"
			u.Tmux("send-keys", "-t", pane, setup+"; printf 'all %s\\n' set", "Enter")
			u.AwaitScreen(pane, "all set")
			u.Tmux("send-keys", "-t", pane, "rig attach ch", "Tab")
			u.AwaitScreen(pane, "rig attach checker")
			u.Tmux("send-keys", "-t", pane, "C-u", "rig show T", "Tab")
			u.AwaitScreen(pane, "The second")
			u.AwaitScreen(pane, "Mind $(touch ran)")
			equal(t, "a title was run", exists(u.Path("ran")), false)
		})
	}
}
