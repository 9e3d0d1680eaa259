package story

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"rig/rig"
	"rig/test/user"
)

func TestPersonalFilesReachOnlyAWriterAndNoCommit(t *testing.T) {
	u := begin(t)
	u.InitRepo(map[string]string{".gitignore": "settings.local.json\n", "rig.yaml": u.Pair(
		`cat CLAUDE.local.md .claude/settings.local.json > seen.txt; echo more >> CLAUDE.local.md; git add -f .; submit`,
		`ls -A > "$HOME/listing"; approve`, "checks: [test ! -e CLAUDE.local.md]\nland: auto")})
	u.Write("CLAUDE.local.md", "mine\n")
	u.Write(".claude/settings.local.json", "{}\n")
	u.Rig("up", "-d")
	u.AwaitTask(u.Rig("send", "Do it"), rig.Landed)
	equal(t, "what landed", u.Git("show", "--format=", "--name-only"), "seen.txt")
	equal(t, "what the owner saw", u.Read("seen.txt"), "mine\n{}\n")
	equal(t, "the user's file", u.Read("CLAUDE.local.md"), "mine\n")
	has(t, homeFile(u, "listing"), "seen.txt")
	lacks(t, homeFile(u, "listing"), "CLAUDE", ".claude")
}

func TestInitWritesWhatItDetectsAndOverwritesNothing(t *testing.T) {
	u := begin(t)
	u.InitRepo(map[string]string{"go.mod": "module x\n", "AGENTS.md": "Ours.\n"})
	u.Refused(1, "no coding agent was found", "init")
	u.Link("claude", "/bin/sh") // only looked for
	has(t, u.Rig("init", "--project", "--dry-run"), "would create rig.yaml", "would keep AGENTS.md")
	equal(t, "the status", u.Git("status", "--porcelain"), "")
	has(t, u.Rig("init", "--project"), "created CLAUDE.md", "rig send --role initializer")
	has(t, u.Read("rig.yaml"), "checker: {harness: claude}", "- go test ./...")
	equal(t, "AGENTS.md", u.Read("AGENTS.md"), "Ours.\n")
	u.Git("mv", "AGENTS.md", "NOTES.md")
	must(t, os.Rename(u.Path("rig.yaml"), u.Path("rig.yml")))
	has(t, u.Rig("init"), "kept rig.yml")
	equal(t, "a second rig file", exists(u.Path("rig.yaml")), false)
}

func TestTheFirstTaskRunsAsPrinted(t *testing.T) {
	u := begin(t)
	u.InitRepo(map[string]string{"a.txt": "one\n", "src/b.txt": "two\n", "rig.yaml": u.Pair(user.Writer, user.Approver,
		"  initializer: {harness: script, command: "+u.Script("initializer", `cp .agents/skills/*/SKILL.md docs/requirements/seen.txt && submit`)+"}\nland: auto")})
	u.Write("staged.txt", "the user's\n")
	u.Git("add", "staged.txt")
	_, commands, _ := strings.Cut(u.Run("sh", "-c", "cd src && rig init --project").Stdout, "run:\n")
	if result := u.Run("sh", "-c", "cd src &&"+commands); result.Exit != 0 {
		t.Fatalf("%s: %+v", commands, result)
	}
	u.AwaitTask("T1", rig.Landed)
	has(t, u.Read("docs/requirements/seen.txt"), "rig new", "rig state")
	equal(t, "the status", u.Git("status", "--porcelain"), "A  staged.txt")
}

// asOfAnOlderRig changes a file and its base, as if a rig with other texts had written it.
func asOfAnOlderRig(t *testing.T, u *user.User, file, now, then string) {
	t.Helper()
	var lock struct {
		Format int               `json:"format"`
		Files  map[string]string `json:"files"`
	}
	must(t, json.Unmarshal([]byte(u.Read(".rig/lock.json")), &lock))
	has(t, lock.Files[file], now)
	lock.Files[file] = strings.Replace(lock.Files[file], now, then, 1)
	data, err := json.Marshal(lock)
	must(t, err)
	u.Write(".rig/lock.json", string(data))
	replace(u, file, now, then)
}

func replace(u *user.User, file string, pairs ...string) {
	u.Write(file, strings.NewReplacer(pairs...).Replace(u.Read(file)))
}

func TestUpdateMergesOrChangesNothing(t *testing.T) {
	const claude, codex, config = ".claude/agents/docs.md", ".codex/agents/docs.toml", ".codex/config.toml"
	u := begin(t)
	u.InitRepo(map[string]string{"rig.yaml": lonePuppet, config: "model = 'ours'", ".claude/agents/own.md": "---\nname: own\n---\nOur text.\n"})
	u.Rig("init", "--project")
	u.Rig("roles", "export", "docs", "own", "mechanic")
	has(t, u.Read(".codex/agents/own.toml"), "Our text.")
	equal(t, "an update at once", u.Rig("update"), "There is nothing to change.")
	agents := u.Read("AGENTS.md")
	asOfAnOlderRig(t, u, "AGENTS.md", "Stay within", "Remain within")
	asOfAnOlderRig(t, u, claude, "Keeps the documentation", "Holds the manual")
	asOfAnOlderRig(t, u, config, "Keeps the documentation", "Holds the manual")
	u.Write("AGENTS.md", "\ufeff"+strings.ReplaceAll(u.Read("AGENTS.md")+"Our rule.\n", "\n", "\r\n"))
	replace(u, claude, "sonnet", "opus")
	replace(u, codex, "'low'", "'max'")
	replace(u, ".claude/agents/own.md", "Our text.", "Our new text.")
	replace(u, "AGENTS.md", "Remain within", "Never leave")
	must(t, os.Remove(u.Path(".claude/agents/mechanic.md")))
	u.Write("rig.yaml", lonePuppet+"tiers: {cheap: {claude: {model: haiku, effort: medium}, codex: {model: small, effort: medium}}}\n")
	u.Git("add", ".")
	u.Git("commit", "--quiet", "--message=Ours")
	u.Git("clone", "--quiet", ".", u.Root+"/clone")
	u.Repo = u.Root + "/clone"

	u.Refused(1, "- Stay within", "update")
	u.Refused(1, "conflict in AGENTS.md", "update", "--dry-run")
	has(t, u.Rig("update", "--dry-run", "--keep=AGENTS.md"), "would keep AGENTS.md", "would update "+claude)
	equal(t, "the status", u.Git("status", "--porcelain"), "")
	replace(u, "AGENTS.md", "Never leave", "Remain within")
	u.Rig("update")
	equal(t, "AGENTS.md", u.Read("AGENTS.md"), "\ufeff"+strings.ReplaceAll(agents+"Our rule.\n", "\n", "\r\n"))
	has(t, u.Read(claude), "Keeps the documentation", "model: opus\neffort: medium\n")
	has(t, u.Read(codex), "model = 'small'\nmodel_reasoning_effort = 'max'\n")
	has(t, u.Read(config), "model = 'ours'\n", "Keeps the documentation")
	has(t, u.Read(".codex/agents/own.toml"), "Our new text.")
	equal(t, "a deleted file", exists(u.Path(".claude/agents/mechanic.md")), false)
	equal(t, "a second update", u.Rig("update"), "There is nothing to change.")
}

func TestRoleFilesStayInsideTheRepository(t *testing.T) {
	u := begin(t)
	u.InitRepo(map[string]string{"a.txt": "", ".claude/agents/README.md": "Our roles.\n"})
	u.Write(u.Home+"/elsewhere/docs.md", "---\nname: docs\n---\nPrivate.\n")
	must(t, os.Symlink(u.Home+"/elsewhere", u.Path(".codex")))
	u.Refused(1, ".codex/agents/mechanic.toml cannot be reached", "roles", "export", "mechanic")
	equal(t, "the first form", exists(u.Path(".claude/agents/mechanic.md")), false)
	must(t, os.Symlink(u.Home+"/elsewhere/docs.md", u.Path(".claude/agents/docs.md")))
	u.Refused(2, ".claude/agents/docs.md cannot be read (path escapes", "roles")
}
