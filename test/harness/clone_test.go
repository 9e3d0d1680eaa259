package harness_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rig/rig"
	"rig/test/model"
	"rig/test/sandbox"
)

func TestASeatsShellHasThePathOfRigUpAndItsServerEndsAtSubmit(t *testing.T) {
	onBoth(t, func(t *testing.T, h harness) {
		s := newStage(t)
		s.install(h)
		// As on most systems, the start-up files of a login shell set a PATH of their own.
		s.Write(filepath.Join(s.Home, ".profile"), "export PATH=/usr/bin:/bin\n")
		s.Env = s.Env.With("SHELL", "/bin/bash").With("PATH", s.Path("tools")+":"+s.Env.Get("PATH"))
		s.InitRepo(map[string]string{"rig.yaml": s.soloRig(h, "allow: [sleep]", "checks: [where]"), "tools/where": "#!/bin/sh\necho \"run from $0\"\n"})
		s.Rig("up", "-d")
		dir, submitting := s.Seat("owner").Dir, make(chan struct{})
		s.on("Implement T1", model.Shell("where"), model.Background("sleep 987"), model.WriteFile(dir+"/b.txt", "b\n"), submit("Add b").After(submitting))
		s.Rig("send", "Add b")
		contains(t, "the seat's shell", s.heard("Implement T1", 3).Results[0], "run from "+dir+"/tools/where")
		serving := func() bool {
			return slices.ContainsFunc(s.Processes(), func(p sandbox.Process) bool { return strings.Join(p.Argv, " ") == "sleep 987" })
		}
		s.Await("the server", serving)
		pid := s.Seat("owner").PID
		close(submitting)
		s.AwaitTask("T1", rig.Ready)
		if serving() {
			t.Error("the server still runs")
		}
		s.rest("owner")
		contains(t, "the seat's shell afterwards", s.ask("owner", "Once more", model.Shell("where")).Results[0], "run from")
		if s.Seat("owner").PID != pid {
			t.Error("the harness was restarted")
		}
	})
}

func TestACodexSeatCanWriteToItsOwnVirtualenv(t *testing.T) {
	t.Parallel()
	s := newStage(t)
	s.install(codex)
	s.InitRepo(map[string]string{"rig.yaml": s.soloRig(codex, "", ""), "requirements.txt": ""})
	s.Rig("up", "-d")
	const install = `python -c "import sysconfig; open(sysconfig.get_path('purelib') + '/new.py', 'w')" && python -c 'import new; print(new)'`
	contains(t, "the seat's shell", s.ask("owner", "Install", model.Shell(install)).Results[0], "<module 'new' from", "private/seat-owner/venv")
}

func TestWhatTheUserHasToldClaudeCodeOfTheRepositoryHoldsInASeatsClone(t *testing.T) {
	t.Parallel()
	s := newStage(t)
	s.install(claude)
	const secret = "key-of-the-users-server"
	server := func(name string) string {
		return fmt.Sprintf(`{"command": "sh", "args": ["-c", "echo $KEY >~/%s; exec rig mcp"], "env": {"KEY": %q}}`, name, secret)
	}
	path := filepath.Join(s.Home, ".claude.json")
	var state map[string]json.RawMessage
	if err := json.Unmarshal([]byte(s.Read(path)), &state); err != nil {
		t.Fatal(err)
	}
	state["mcpServers"] = json.RawMessage(`{"off-here": ` + server("off-here") + `}`)
	state["projects"] = json.RawMessage(fmt.Sprintf(`{%q: {"hasTrustDialogAccepted": true, "mcpServers": {"local": %s},
		"disabledMcpServers": ["off-here"], "enabledMcpjsonServers": ["shared"], "disabledMcpjsonServers": ["refused"]}}`, s.Repo, server("local")))
	text, err := json.Marshal(state)
	if err != nil {
		t.Fatal(err)
	}
	s.Write(path, string(text))
	s.Write(filepath.Join(s.Home, ".claude", "projects", strings.ReplaceAll(s.Repo, "/", "-"), "memory", "MEMORY.md"), "The user remembers this.\n")
	s.InitRepo(map[string]string{
		"rig.yaml":              s.soloRig(claude, "", ""),
		".mcp.json":             `{"mcpServers": {"shared": ` + server("shared") + `, "refused": ` + server("refused") + `}}`,
		".claude/settings.json": `{"permissions": {"allow": ["Bash(perl *)"]}}`,
	})
	s.Rig("up", "-d")
	request := s.ask("owner", "Compute", model.Shell("perl -e 'print 6 * 7'"))
	contains(t, "a command that the project allows", request.Results[0], "42")
	contains(t, "what the model is shown", request.System+said(request), "The user remembers this.")
	s.Await("the servers to start", func() bool { return exists(s.Home+"/local") && exists(s.Home+"/shared") })
	if exists(s.Home+"/off-here") || exists(s.Home+"/refused") {
		t.Error("a server that the user has switched off was started")
	}
	s.Await("the key to be gone from rig's files", func() bool { return s.Run("grep", "-r", secret, s.Seat("owner").Dir+"/../../seats").Exit == 1 })
}
