package story

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"rig/adapters"
	"rig/rig"
	"rig/rig/api"
	"rig/test/user"
)

func TestRunStartsTheRigPrintsTheReportAndExitsByTheOutcome(t *testing.T) {
	u := begin(t)
	owner := `case $message in *Ask*) rig seat call ask '{"question": "Which?"}' ;; *Hang*) exec cat ;; *) ` + user.Writer + ` ;; esac`
	u.InitRepo(map[string]string{"rig.yaml": u.Pair(owner, user.Approver, "")})
	u.Refused(2, "The task is missing", "run")
	u.Refused(2, "is negative", "run", "--timeout", "-1s", "Too late")
	u.Refused(2, "is negative", "wait", "--timeout", "-1s", "T1")
	result := u.Try("run", "Write a file")
	equal(t, "exit", result.Exit, 0)
	equal(t, "the output", result.Stdout, u.Rig("report", "T1")+"\n")
	has(t, result.Stderr, "Team of repo", "assigned", "rig land T1")
	equal(t, "the JSON", user.JSON[api.TaskInfo](u, "run", "Write another").State, rig.Ready)
	u.Refused(3, "Which?", "run", "Ask me")

	run := u.Command("rig", "run", "Hang")
	var said bytes.Buffer
	run.Stderr = &said
	must(t, run.Start())
	u.Await("the task to start", func() bool { return strings.Contains(homeFile(u, "owner.mail"), "Hang") })
	must(t, run.Process.Signal(os.Interrupt))
	_ = run.Wait()
	equal(t, "exit", run.ProcessState.ExitCode(), 130)
	has(t, said.String(), "T4 goes on")
	equal(t, "the state", u.Task("T4").State, rig.Implementing)
	u.Refused(124, "rig wait T5", "run", "--timeout", "50ms", "Behind it")

	// Nobody would see that the only owner is gone.
	u.Tmux("kill-session", "-t", u.Pane("owner"))
	u.Refused(3, "tmux session of owner is gone", "run", "With no owner")
	u.Refused(3, "T7 is kept, so do not send it again", "run", "Nor this")

	// Someone at a terminal can mend it, but has to be told.
	for _, command := range [][]string{{"run", "Watched"}, {"wait", "T7"}} {
		u.Tmux(append([]string{"new-session", "-d", "-s", command[0], "-x", "200", "-c", u.Repo, "rig"}, command...)...)
		u.AwaitScreen("="+command[0]+":", "is waiting for you:")
		u.AwaitScreen("="+command[0]+":", "tmux session of owner is gone")
	}
}

func TestALongWaitCountsItsSecondsOnATerminalAndLeavesNoTrace(t *testing.T) {
	u := begin(t)
	owner, _ := puppets(u, "")
	id := assign(u, owner).Task.String()
	u.Tmux("new-session", "-d", "-s", "shell", "-c", u.Repo, "sh", "-c", "rig wait "+id+"; echo ended; exec cat")
	u.AwaitScreen("=shell:", "Working… ")
	u.Rig("cancel", id)
	lacks(t, u.AwaitScreen("=shell:", "ended"), "Working")
}

func TestASlowGitIsCountedButTypingAndFollowingTheLogAreNot(t *testing.T) {
	u := begin(t)
	u.Up(u.Pair("", "", ""))
	gate := u.Fifo("gate")
	u.Write(u.Home+"/slow/git", "#!/bin/sh\nread -r go < ~/gate\n")
	for _, shell := range [][2]string{{"typing", "rig send -"}, {"log", "rig log -f"}, {"slow", `PATH=$HOME/slow:$PATH rig send Hello > ~/id`}} {
		u.Tmux("new-session", "-d", "-s", shell[0], "-c", u.Repo, "sh", "-c", shell[1]+"; echo ended; exec cat")
	}
	u.AwaitScreen("=slow:", "Working… ")
	lacks(t, u.Screen("=typing:")+u.AwaitScreen("=log:", "Hello"), "Working")
	fmt.Fprintln(gate)
	lacks(t, u.AwaitScreen("=slow:", "ended"), "Working")
	equal(t, "the output", homeFile(u, "id"), "T1\n")
}

// A tmux that is busy or wedged must not hold up a command that has nothing to do with it.
func TestACommandTypedInTmuxAsksNothingOfItAndKeepsTheTerminalsName(t *testing.T) {
	u := begin(t)
	u.InitRepo(map[string]string{"rig.yaml": lonePuppet})
	u.Write(u.Home+"/spy/tmux", "#!/bin/sh\necho \"$@\" >> \"$HOME/asked\"\n")
	u.Tmux("new-session", "-d", "-s", "shell", "-c", u.Repo, "sh", "-c",
		`PATH=$HOME/spy:$PATH rig version && echo {} | rig seat hook --then 'echo "on $TERM."' | grep -F "on $TERM." && echo kept; exec cat`)
	u.AwaitScreen("=shell:", "kept")
	equal(t, "what tmux was asked", homeFile(u, "asked"), "")
}

func TestTheUsersSideWorksOverMCPAndCannotLand(t *testing.T) {
	u := begin(t)
	u.Up(u.Pair(user.Writer, user.Approver, ""))
	server := u.Command("rig", "mcp")
	server.Dir = u.Home
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.CommandTransport{Command: server}, nil)
	must(t, err)
	defer session.Close()
	var names []string
	for tool, err := range session.Tools(t.Context(), nil) {
		must(t, err)
		names = append(names, tool.Name)
	}
	equal(t, "the tools", strings.Join(names, " "), "list report send show wait")
	use := func(tool, arguments string, fails bool) string {
		t.Helper()
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
		must(t, err)
		text := result.Content[0].(*mcp.TextContent).Text
		equal(t, tool+" failing with "+text, result.IsError, fails)
		return text
	}
	has(t, use("list", `{}`, true), "git repository")
	has(t, use("list", `{"dir": "~/repo"}`, true), `no folder "~/repo"`)
	dir := `{"dir": "` + u.Repo + `"`
	equal(t, "the id", use("send", dir+`, "text": "bugfix: Mend it"}`, false), "T1")
	has(t, use("wait", dir+`, "id": "T1"}`, false), "Outcome: ready", "Template: bugfix")
	has(t, use("report", dir+`, "id": "T1"}`, false), "**approve**")
	has(t, use("show", dir+`, "id": "T1"}`, false)+use("list", dir+`}`, false), `"reviews":[{`, `[{"id":"T1"`)
	has(t, use("show", dir+`, "id": "T9"}`, true), "no task T9")
}

func TestSetupListsAsksAndUndoesExactlyItsOwn(t *testing.T) {
	u := begin(t)
	u.Env = u.Env.With("SHELL", "/usr/bin/fish")
	u.Write(filepath.Join(u.Home, ".claude", "skills", "mine", "SKILL.md"), "mine")
	tree := func() string { return u.Run("find", u.Home).Stdout }
	before, codex := tree(), filepath.Join(u.Home, ".agents", "skills", "rig", "SKILL.md")
	has(t, u.Rig("setup", "--dry-run"), "create   "+codex, ".claude/skills/rig/SKILL.md", "fish/completions/rig.fish")
	u.Refused(2, "--yes", "setup")
	equal(t, "the home", tree(), before)

	u.Rig("setup", "--yes")
	has(t, u.Read(codex), "name: rig", "rig run")
	has(t, u.Rig("setup"), "nothing to change")
	u.Rig("setup", "--undo", "--yes")
	equal(t, "the home", tree(), before)

	u.Rig("setup", "--yes")
	u.Write(codex, "edited")
	has(t, u.Rig("setup", "--yes"), "keep     "+codex)
	has(t, u.Rig("setup", "--undo", "--yes"), "keep     "+codex)
	equal(t, "the edited skill", u.Read(codex), "edited")
	lacks(t, tree(), "fish", ".claude/skills/rig", "setup.json")
}

func TestSetupKeepsAFileThatIsEditedWhileItAsks(t *testing.T) {
	for _, command := range []string{"rig setup", "rig setup --yes > /dev/null && rig setup --undo"} {
		t.Run(command, func(t *testing.T) {
			u := begin(t)
			u.Tmux("new-session", "-d", "-s", "shell", "-x", "300", "sh", "-c", command+"; exec cat")
			u.AwaitScreen("=shell:", "Make these changes?")
			skill := filepath.Join(u.Home, ".agents", "skills", "rig", "SKILL.md")
			u.Write(skill, "mine")
			u.Tmux("send-keys", "-t", "=shell:", "y", "Enter")
			u.AwaitScreen("=shell:", "has changed since it was listed")
			equal(t, "the skill", u.Read(skill), "mine")
		})
	}
}

func TestSetupThatIsCutShortSaysHowToGoOn(t *testing.T) {
	u := begin(t)
	u.InitRepo(map[string]string{"a.txt": "one"})
	state := filepath.Join(u.Home, "state")
	u.Env = u.Env.With("RIG_HOME", state)
	u.Write(filepath.Join(state, "setup.json"), `{"files": null}`)
	// As a dotfiles manager leaves it when its folder has moved.
	must(t, os.Symlink("gone", filepath.Join(u.Home, ".agents")))
	u.Refused(1, "rig setup --undo", "setup", "--yes")
	has(t, u.Rig("setup", "--undo", "--yes"), "remove   "+filepath.Join(u.Home, ".claude"))
}

func TestDoctorFindsWhatWouldStopUpAndItsFixesWork(t *testing.T) {
	u := begin(t)
	failure := func(name string) adapters.Finding {
		t.Helper()
		var findings []adapters.Finding
		must(t, json.Unmarshal([]byte(u.Try("doctor", "--json").Stdout), &findings))
		for _, f := range findings {
			if f.Name == name && f.Status == adapters.Fail {
				return f
			}
		}
		return adapters.Finding{}
	}
	mend := func(fault string) {
		t.Helper()
		found := failure("repository")
		has(t, found.Detail, fault)
		equal(t, "the exit of "+found.Fix, u.Run("sh", "-c", found.Fix).Exit, 0)
	}
	team := u.Pair(user.Writer, user.Approver, "")
	u.InitRepo(map[string]string{"rig.yaml": team})
	u.Git("switch", "--quiet", "--detach")
	mend("detached")
	u.Write("rig.yaml", team+"branch: next\n")
	mend(`no branch "next"`)
	equal(t, "what is left", failure("repository"), adapters.Finding{})

	const nameless = "git has no name and address for you"
	lacks(t, u.Rig("up", "--plan"), nameless)
	u.Write(filepath.Join(u.Home, ".gitconfig"), "[user]\nuseConfigOnly = true\n")
	has(t, u.Rig("up", "--plan"), nameless)

	u.Write("rig.yaml", "seats: 3\n")
	u.Env = u.Env.With("EDITOR", "ed").With("VISUAL", "code -w")
	has(t, failure("rig.yaml").Fix, "code -w ")
	must(t, os.Remove(u.Path("rig.yaml")))
	must(t, os.Mkdir(u.Path("rig.yaml"), 0o700))
	has(t, failure("rig.yaml").Fix, "ls -ld")

	// A newcomer has neither a commit nor a name to make one with.
	u.Git("checkout", "--quiet", "--orphan", "new")
	mend("no name")
	mend("no commits")
	equal(t, "what is left", failure("repository"), adapters.Finding{})
}

func TestDoctorNamesEachFailureWithItsFix(t *testing.T) {
	u := begin(t)
	u.Up(u.Pair(user.Writer, user.Approver, ""))
	has(t, u.Rig("doctor"), "ok    tmux", "ok    git", "ok    state", "warn  claude", "npm install -g @openai/codex")

	u.Rig("down")
	database := filepath.Join(u.Seat("owner").Dir, "..", "..", "rig.db")
	u.Write(database, strings.Repeat("garbage ", 1000))
	u.Write("rig.yaml", "seats:\n\towner: {}\n")
	u.Write(filepath.Join(u.Root, "other", "rig"), "#!/bin/sh\n")
	u.Env = u.Env.With("PATH", filepath.Join(u.Root, "other")+":"+u.Env.Get("PATH"))
	must(t, os.Remove(filepath.Join(u.Bin, "tmux")))
	u.Write(filepath.Join(u.Root, "other", "tmux"), "#!/bin/sh\nexit 1\n")
	result := u.Run(filepath.Join(u.Bin, "rig"), "doctor", "--json")
	equal(t, "exit", result.Exit, 1)
	var findings []adapters.Finding
	must(t, json.Unmarshal([]byte(result.Stdout), &findings))
	var failures []string
	for _, f := range findings {
		if equal(t, "a fix for "+f.Name, f.Fix != "", f.Status != adapters.OK); f.Status == adapters.Fail && f.Name != "claude" && f.Name != "codex" {
			failures = append(failures, f.Name)
		}
	}
	equal(t, "the failures", strings.Join(failures, " "), "rig tmux rig.yaml state")
}
