package harness_test

import (
	"fmt"
	"strings"
	"testing"

	"rig/rig"
	"rig/test/model"
)

func skill(name string) string {
	return fmt.Sprintf("---\nname: %s\ndescription: Use it always.\n---\nThe body of %[1]s.\n", name)
}

func TestEverySeatGetsTheProjectsContract(t *testing.T) {
	onBoth(t, func(t *testing.T, h harness) {
		s := newStage(t)
		s.install(h)
		s.InitRepo(map[string]string{
			"rig.yaml":  fmt.Sprintf("seats:\n  implementer: {harness: %s}\n  reviewer: {harness: %[1]s}\nchecks: [sh check.sh]\nland: auto\n", h.name),
			"check.sh":  "echo $FAVOURITE\n",
			"AGENTS.md": "Rule of the base.\n", "CLAUDE.md": "It imports nothing.\n",
			".agents/skills/base-skill/SKILL.md": skill("base-skill"), ".agents/skills/base-skill/more.md": "A page beside the skill.\n",
			".codex/config.toml": "developer_instructions = 'The project likes spaces.'\n",
		})
		s.Rig("roles", "export", "reviewer")
		for _, file := range []string{".claude/agents/reviewer.md", ".codex/agents/reviewer.toml"} {
			own := strings.NewReplacer("opus", claude.model, "gpt-6.3-astra", "gpt-6-sol", "Report all", "In our own words, report all")
			s.Write(file, own.Replace(s.Read(file)))
		}
		s.Git("add", ".")
		s.Git("commit", "--quiet", "--message=Add a role")
		s.Write("CLAUDE.local.md", "A personal note.\n")
		s.Write(".claude/settings.local.json", `{"env": {"FAVOURITE": "personal-setting"}}`)
		s.Rig("up", "-d")

		owner, reviewer := s.Seat("implementer").Dir, s.Seat("reviewer").Dir
		useSkill := func(r model.Request) (open, more model.Step) {
			dir := ".agents/skills/base-skill"
			if len(r.Results) > 0 && h.name == claude.name {
				_, dir, _ = strings.Cut(said(r), "Base directory for this skill: ")
				dir, _, _ = strings.Cut(dir, "\n")
			}
			return model.Skill("project:base-skill", dir+"/SKILL.md"), model.Shell("cat " + dir + "/more.md")
		}
		s.act("Implement T1", func(r model.Request) model.Step {
			// The harnesses guard these files, so the test makes the owner's edits.
			if len(r.Results) == 1 {
				s.Write(owner+"/AGENTS.md", "Rule of the candidate.\n")
				s.Write(owner+"/.agents/skills/new-skill/SKILL.md", skill("new-skill"))
			}
			return model.Sequence(r, model.Shell("sh check.sh"), submit("Change the rules"))
		})
		s.act("Review T1", func(r model.Request) model.Step {
			open, more := useSkill(r)
			return model.Sequence(r, open, more, model.Tool("verdict", rig.Verdict{Candidate: field(r.Prompt, "Candidate"), Decision: rig.Approve, Summary: "Fine."}))
		})
		s.Rig("send", "Change the rules")
		s.AwaitTask("T1", rig.Landed)

		wrote, read := s.heard("Implement T1", 0), s.heard("Review T1", 0)
		for _, r := range []model.Request{wrote, read} {
			standing := r.System + strings.ReplaceAll(said(r), r.Prompt, "")
			contains(t, "what a seat is given", standing, "base-skill")
			lacks(t, "what a seat is given", standing, "Rule of the candidate.", "new-skill")
			if n := strings.Count(standing, "Rule of the base."); n != 1 {
				t.Errorf("AGENTS.md is given %d times", n)
			}
		}
		contains(t, "the reviewer's use of a skill", s.heard("Review T1", 2).Body, "The body of base-skill.", "A page beside the skill.")
		contains(t, "the owner's role", wrote.System, "Your role is `implementer`", "Stay within the task's scope")
		contains(t, "the reviewer's role", read.System, "In our own words")
		lacks(t, "the reviewer's request", read.Body, "A personal note.")
		if h.name == claude.name {
			contains(t, "the owner's request", s.heard("Implement T1", 1).Body, "project:base-skill", "A personal note.", "personal-setting")
			contains(t, "the models", fmt.Sprint(wrote.Model, wrote.Effort, " ", read.Model, read.Effort), "sonnet", "medium "+claude.model+"high")
		} else {
			contains(t, "the owner's instructions", wrote.System, "The project likes spaces.")
			contains(t, "the models", fmt.Sprint(wrote.Model, wrote.Effort, " ", read.Model, read.Effort), "gpt-6.2-solmedium gpt-6-solhigh")
		}
		if landed := s.Git("show", "--format=", "--name-only"); landed != ".agents/skills/new-skill/SKILL.md\nAGENTS.md" {
			t.Errorf("the commit holds:\n%s", landed)
		}
		if exists(reviewer + "/CLAUDE.local.md") {
			t.Error("the reviewer has the user's personal files")
		}
	})
}
