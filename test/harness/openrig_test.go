package harness_test

import (
	"path/filepath"
	"testing"

	"rig/rig"
	"rig/test/model"
	"rig/test/sandbox"
)

const pairSpec = `version: "0.2"
name: starter
culture_file: WAYS.md
pods:
  - id: dev
    startup: {files: [{path: absent.md}]}
    members:
      - id: owner
        agent_ref: local:../agents/implementer
        runtime: codex
        model: gpt-5.5
        cwd: web
        startup: {actions: [{type: send_text, value: Find your bearings}]}
      - {id: check, agent_ref: "local:../agents/qa", runtime: codex, model: gpt-5.5, cwd: .}
`

func TestATwoCodexRigSpecTakesATaskToReady(t *testing.T) {
	t.Parallel()
	s := newStage(t)
	s.InitRepo(map[string]string{"web/index.html": "hello\n"})
	s.install(codex)
	file := filepath.Join(s.Home, "specs", "rig.yaml")
	s.Write(file, pairSpec)
	s.Write(filepath.Join(s.Home, "specs", "WAYS.md"), houseRule)
	s.Rig("up", "-d", file)
	s.heard("Find your bearings", 0)

	s.on("Implement T1", model.Shell("echo in > page.txt && echo out > ../top.txt"), submit("Add a page"))
	s.act("\nCandidate: ", func(r model.Request) model.Step {
		return model.Sequence(r, model.Tool("verdict", rig.Verdict{Candidate: field(r.Prompt, "Candidate"), Decision: rig.Approve, Summary: "Fine."}))
	})
	s.Rig("queue", "create", "--destination", "dev-owner@starter", "--body", "Add a page")
	s.Rig("wait", "T1", "--timeout", sandbox.Patience.String())
	contains(t, "the diff", s.Rig("diff", "T1"), "b/web/page.txt", "b/top.txt")
	for _, r := range []model.Request{s.heard("Implement T1", 0), s.heard("\nCandidate: ", 0)} {
		contains(t, "what the model was told", r.Model+r.System+said(r), houseRule, "gpt-5.5")
	}
}

func TestClaudeCodeStartsInItsFolderAndEditsAllOfItsWorktree(t *testing.T) {
	t.Parallel()
	s := newStage(t)
	s.InitRepo(map[string]string{"web/index.html": "hello\n", "rig.yaml": s.soloRig(claude, "dir: web, instructions: '"+houseRule+"'", "")})
	s.install(claude)
	s.Rig("up", "-d")
	desk := s.Seat("owner").Dir
	r := s.ask("owner", "Write above you", model.WriteFile(filepath.Join(desk, "top.txt"), "out"))
	contains(t, "the file", s.Read(filepath.Join(desk, "top.txt")), "out")
	contains(t, "what the model was told", r.System+said(r), houseRule, filepath.Join(desk, "web"))
}
