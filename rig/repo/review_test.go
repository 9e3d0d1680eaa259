package repo

import "testing"

func TestIsInstruction(t *testing.T) {
	t.Parallel()
	for path, want := range map[string]bool{
		"CLAUDE.md": true, "a/b/claude.MD": true, "CLAUDE.local.md": true, "x/AGENTS.override.md": true, "AGENTS.md": true,
		".mcp.json": true, ".claude": true, "web/.Codex/config.toml": true, ".agents/skills/x/SKILL.md": true,
		"README.md": false, "MY-CLAUDE.md": false, "claude/x": false, ".claudeignore": false, "agents.md/x": false, "": false,
	} {
		if IsInstruction(path) != want {
			t.Errorf("IsInstruction(%q) is %v", path, !want)
		}
	}
}
