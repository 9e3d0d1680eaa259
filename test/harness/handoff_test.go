package harness_test

import (
	"fmt"
	"strings"
	"testing"

	"rig/rig"
	"rig/rig/api"
	"rig/test/model"
	"rig/test/user"
)

func TestAHandoffCarriesHalfATaskFromCodexToClaudeCode(t *testing.T) {
	t.Parallel()
	desktop, laptop := newStage(t), newStage(t)
	desktop.install(codex)
	laptop.install(claude)
	desktop.InitRepo(map[string]string{"a.txt": "one\n"})
	desktop.Share(laptop.User)
	for s, h := range map[*stage]harness{desktop: codex, laptop: claude} {
		s.Write("rig.yaml", s.soloRig(h, "", fmt.Sprintf("checks: [%q]", "cat first.txt second.txt")))
		s.Rig("up", "-d")
	}

	// Codex is in the middle of its turn when the handoff is written.
	never := make(chan struct{})
	desktop.on("Implement T1", model.WriteFile(desktop.Seat("owner").Dir+"/first.txt", "first half\n"), model.Say("More to come.").After(never))
	desktop.Rig("send", "Write two halves")
	desktop.heard("Implement T1", 1)
	desktop.Git(strings.Fields(user.JSON[api.Handoff](desktop.User, "handoff", "write", "T1").Push)[1:]...)
	desktop.AwaitSeat("owner", rig.SeatIdle)

	laptop.on("Implement T1", model.WriteFile(laptop.Seat("owner").Dir+"/second.txt", "second half\n"), submit("Add both halves"))
	laptop.Git("pull", "--quiet")
	id := laptop.Rig("handoff", "resume", "origin/rig/T1")
	contains(t, "the brief", laptop.heard("Implement T1", 0).Prompt, "Write two halves", "The work so far", "+first half")
	laptop.AwaitTask(id, rig.Ready)
	laptop.Rig("land", id)
	landed := laptop.Git("show", "--notes=rig")
	contains(t, "the commit", landed, "+first half", "+second half", `"harnesses":["claude"]`, `"claimed_harnesses":["codex"]`, desktop.Task("T1").UUID)
	lacks(t, "the commit", landed, ".rig/handoff")
	contains(t, "the history", laptop.Rig("verify"), "1 verified, 0 altered, 0 forced, 1 not made by rig")
}
