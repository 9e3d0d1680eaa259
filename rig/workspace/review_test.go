package workspace

import (
	"testing"

	"rig/test/gitrepo"
)

func TestACandidateCannotBriefItsReviewer(t *testing.T) {
	f := newFixture(t, `mkdir -p docs tools/codex pkg; echo base | tee docs/ai.md docs/other.md tools/codex/config.toml pkg/AGENTS.md >.mcp.json
		ln -s docs manual; ln -s manual/ai.md CLAUDE.md; ln -s tools/codex .codex; ln -s .agents .agents`)
	f.User("echo user >CLAUDE.local.md")
	next := f.Candidate(f.Base, `mkdir .claude; rm pkg/AGENTS.md .codex; mkdir .codex
		echo new | tee a docs/ai.md docs/other.md tools/codex/config.toml tools/codex/extra .codex/config.toml .mcp.json .claude/settings.json >agents.md`)
	s := f.seat("checker", Recipe{Copy: []string{"CLAUDE.local.md"}, Setup: []string{"mkdir -p deps.log; touch deps.log/AGENTS.md deps.log/code"}})
	for range 2 {
		f.OK(s.LayOutForReview(f.Context(), f.Base, at(next, "")))
		f.Equal(s.sh("git rev-parse HEAD; cat a docs/other.md CLAUDE.md .codex/config.toml pkg/AGENTS.md .mcp.json CLAUDE.local.md; ls .codex/; ls deps.log"),
			next+"\nnew\nnew\nbase\nbase\nbase\nbase\nuser\nconfig.toml\ncode")
		f.Equal(exists(s.Dir()+"/.claude") || exists(s.Dir()+"/agents.md"), false)
		f.Mentions(s.sh("git diff "+f.Base), "+++ b/.mcp.json")
	}
	f.OK(s.layOutAt(next, ""))
	f.Equal(s.sh("cat CLAUDE.md .mcp.json agents.md .codex/config.toml"), "new\nnew\nnew\nnew")

	gitrepo.Fails[*SetupError](f.Fixture, f.project(Recipe{Setup: []string{"false"}}).Seat("checker").LayOutForReview(f.Context(), f.Base, at(next, "")))
	f.Equal(s.sh("cat .mcp.json"), "base")
}
