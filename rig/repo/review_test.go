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

func TestResetForReview(t *testing.T) {
	f := newFixture(t, `mkdir -p docs tools/codex pkg; echo base | tee docs/ai.md docs/other.md tools/codex/config.toml pkg/AGENTS.md >.mcp.json
		ln -s docs manual; ln -s manual/ai.md CLAUDE.md; ln -s tools/codex .codex; ln -s .agents .agents`)
	f.user("echo user >CLAUDE.local.md")
	next := f.candidate(f.base, `mkdir .claude; rm pkg/AGENTS.md .codex; mkdir .codex
		echo new | tee a docs/ai.md docs/other.md tools/codex/config.toml tools/codex/extra .codex/config.toml .mcp.json .claude/settings.json >agents.md`)
	s := f.seat("checker", Recipe{Copy: []string{"CLAUDE.local.md"}, Setup: []string{"mkdir -p deps.log; touch deps.log/AGENTS.md deps.log/code"}})
	for range 2 {
		f.ok(s.ResetForReview(f.Context(), f.base, next))
		f.equal(s.sh("git rev-parse HEAD; cat a docs/other.md CLAUDE.md .codex/config.toml pkg/AGENTS.md .mcp.json CLAUDE.local.md; ls .codex/; ls deps.log"),
			next+"\nnew\nnew\nbase\nbase\nbase\nbase\nuser\nconfig.toml\ncode")
		f.equal(exists(s.Dir(), ".claude") || exists(s.Dir(), "agents.md"), false)
		f.mentions(s.sh("git diff "+f.base), "+++ b/.mcp.json")
	}
	f.ok(s.Reset(f.Context(), next, ""))
	f.equal(s.sh("cat CLAUDE.md .mcp.json agents.md .codex/config.toml"), "new\nnew\nnew\nnew")

	fails[*SetupError](f, f.repo.Worktree(s.Dir(), Recipe{Setup: []string{"false"}}).ResetForReview(f.Context(), f.base, next))
	f.equal(s.sh("cat .mcp.json"), "base")
}
