package harness_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"rig/adapters/all"
	"rig/proc"
	"rig/rig"
	"rig/test/model"
	"rig/test/sandbox"
	"rig/test/user"
)

// The model runs the very command that the skill gives it.
func TestTheSkillQueuesATaskFromTheUsersOwnAgentAndBringsBackItsReport(t *testing.T) {
	onBoth(t, func(t *testing.T, h harness) {
		s := newStage(t)
		s.install(h)
		s.InitRepo(map[string]string{"rig.yaml": s.Pair(user.Writer, user.Approver, "")})
		s.Rig("setup", "--yes")
		s.WithLoginPath()
		s.act("", func(r model.Request) model.Step {
			_, command, _ := strings.Cut(said(r), "```sh\n")
			command, _, _ = strings.Cut(command, "\n```")
			run := map[string]func(string) model.Step{"claude": model.Shell, "codex": model.Escalate}[h.name]
			return model.Sequence(r, run(strings.Replace(command, "the task", "bugfix: Mend the `date` parser", 1)))
		})
		argv := map[string][]string{"claude": {"claude", "--permission-mode=manual", "/rig bugfix: Mend it"}, "codex": {"codex", "$rig bugfix: Mend it"}}[h.name]
		s.Tmux(append([]string{"new-session", "-d", "-s", "mine", "-c", s.Repo, "--"}, argv...)...)
		if h.name == codex.name {
			s.AwaitScreen("mine:", h.dialog)
			s.press("mine:", "Enter", "the command to run", func() bool { return !strings.Contains(s.Screen("mine:"), h.dialog) })
		}
		r := s.model.Await(t, func(r model.Request) bool { return len(r.Results) == 1 })
		contains(t, "the result", r.Results[0], "# T1: Mend the `date` parser", "Outcome: ready", "Template: bugfix")
	})
}

func TestDoctorExaminesTheRealHarnesses(t *testing.T) {
	t.Parallel()
	s := newStage(t)
	s.InitRepo(map[string]string{"a.txt": "a\n"})
	s.install(claude, sandbox.LoggedOut, sandbox.Untrusted)
	s.install(codex, sandbox.LoggedOut)
	result := s.Try("doctor")
	contains(t, "rig doctor", result.Stdout, "fail  claude login", "fix: claude auth login", "warn  claude trust", "fail  codex login", "fix: codex login", "ok    codex sandbox")
	s.install(claude)
	s.install(codex)
	if healthy := s.Rig("doctor"); result.Exit != 1 || strings.Contains(healthy, "warn") || s.model.Calls() > 0 {
		t.Errorf("exit %d, and then with %d calls of the model:\n%s", result.Exit, s.model.Calls(), healthy)
	}
	for _, h := range []harness{claude, codex} {
		if tested := all.For(rig.Harness(h.name)).Contract().Tested; tested != sandbox.Version(h.name) {
			t.Errorf("rig says that it is tested with %s %s", h.name, tested)
		}
	}
}

// The real Claude Code stands in for a later one: it gives another version, and a setting makes its inbox drop all.
func TestAVersionThatTakesNoMessagesIsNamedAtStartAndLosesNone(t *testing.T) {
	t.Parallel()
	s := newStage(t)
	s.install(claude)
	program, err := os.Readlink(filepath.Join(s.Bin, "claude"))
	if err != nil {
		t.Fatal(err)
	}
	s.Write(filepath.Join(s.Root, "later"), "#!/bin/sh\n[ \"$1\" = --version ] && exec echo 9.9.9\nexec "+proc.Quote(program)+` "$@"`)
	s.Link("claude", filepath.Join(s.Root, "later"))
	s.InitRepo(map[string]string{"rig.yaml": "seats:\n  solo: {harness: claude, role: none}\n", ".claude/settings.json": `{"crossSessionInbound": "refuse"}`})
	s.Refused(1, "claude 9.9.9 did not take a test message", "up", "-d")
	contains(t, "the inbox", s.AwaitItem(rig.NeedRestart).Text, "claude-code@"+sandbox.Version("claude"))
	s.tell("solo", "sent-meanwhile")

	s.Write(filepath.Join(s.Seat("solo").Dir, ".claude", "settings.json"), "{}")
	s.Rig("up", "-d")
	lacks(t, "the conversation", s.heard("sent-meanwhile", 0).Body, "only tests the inbox")
	if requests := len(s.model.Requests()); requests != 1 {
		t.Errorf("the model got %d requests", requests)
	}
}
