package harness_test

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"rig/test/model"
	"rig/test/sandbox"
)

// Claude Code moves a tool call to the background after 120 s, and Codex gives one up after 300 s.
// To be quick, the user here has set those limits to a second, and rig's settings have to win.
// RIG_TEST_CHECK_TIME=330s runs against the harnesses' own limits instead.
func TestCheckOutlastsTheHarnessesLimits(t *testing.T) {
	asked := os.Getenv("RIG_TEST_CHECK_TIME")
	length, err := time.ParseDuration(cmp.Or(asked, "3s"))
	if err != nil {
		t.Fatal(err)
	}
	onBoth(t, func(t *testing.T, h harness) {
		s := newStage(t)
		s.install(h)
		if asked == "" {
			s.Env = s.Env.With("CLAUDE_CODE_MCP_AUTO_BACKGROUND_MS", "1000").With("MCP_TOOL_TIMEOUT", "1000")
			if config := filepath.Join(s.Home, ".codex", "config.toml"); h.name == codex.name {
				s.Write(config, s.Read(config)+"\n[mcp_servers.rig]\ncommand = \"false\"\ntool_timeout_sec = 1\n")
			}
		}
		result := make(chan string, 1)
		s.act("Implement T1", func(r model.Request) model.Step {
			if len(r.Results) == 2 {
				result <- r.Results[1]
			}
			return model.Sequence(r, model.WriteFile(field(r.Prompt, "Worktree")+"/b.txt", "b\n"), model.Tool("check", nil), submit("Add b"))
		})
		s.Up(s.soloRig(h, "", fmt.Sprintf("checks: ['sleep %d; echo slept-$((6*7)); false']", int(length.Seconds()))))
		s.Rig("send", "Add b")
		select {
		case text := <-result:
			contains(t, "the result of check", text, "slept-42")
		case <-time.After(length + sandbox.Patience):
			t.Fatal("check has not returned")
		}
	})
}
