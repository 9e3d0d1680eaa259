package harness_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"rig/rig"
	"rig/test/model"
	"rig/test/sandbox"
)

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// moveToOddPaths puts the repository, rig's state and rig itself where every quoting mistake shows.
func (s *stage) moveToOddPaths() {
	s.t.Helper()
	odd := filepath.Join(s.Root, `café d'été "x" (1)`)
	s.Repo = filepath.Join(odd, "my.repo")
	s.Env = s.Env.With("RIG_HOME", filepath.Join(odd, "state"))
	s.Write(filepath.Join(odd, "README"), "")
	if result := s.Run("cp", sandbox.Rig(s.t), filepath.Join(odd, "rig")); result.Exit != 0 {
		s.t.Fatal(result.Stderr)
	}
	s.Link("rig", filepath.Join(odd, "rig"))
}

func TestTheUsersOwnSetupKeepsWorking(t *testing.T) {
	onBoth(t, func(t *testing.T, h harness) {
		s := newStage(t)
		s.moveToOddPaths()
		s.install(h)
		s.Env = s.Env.With("CLAUDECODE", "1").With("CODEX_THREAD_ID", "outer-thread")
		hooked := filepath.Join(s.Root, "hooked")
		if h.name == claude.name {
			// The way to the provider is in this file alone.
			s.Env = s.Env.Without("ANTHROPIC_BASE_URL", "ANTHROPIC_API_KEY")
			s.Write(filepath.Join(s.Home, ".claude", "settings.json"), fmt.Sprintf(`{
				"model": %q, "env": {"ANTHROPIC_BASE_URL": %q, "ANTHROPIC_API_KEY": %q, "FAVOURITE": "from-settings"},
				"hooks": {"UserPromptSubmit": [{"hooks": [{"type": "command", "command": "sleep 2; touch %s"}]}]}}`,
				h.model, s.model.URL, sandbox.DummyKey, hooked))
		} else {
			config := filepath.Join(s.Home, ".codex", "config.toml")
			s.Write(config, fmt.Sprintf("model = %q\nnotify = [\"sh\", \"-c\", \"touch %s\"]\ndeveloper_instructions = \"The user likes tabs.\"\n%s\n"+
				"[shell_environment_policy.set]\nFAVOURITE = \"from-settings\"\n[sandbox_workspace_write]\nwritable_roots = [%q]\n",
				h.model, hooked, s.Read(config), s.Bin))
		}
		s.InitRepo(map[string]string{
			"rig.yaml": fmt.Sprintf("seats:\n  owner: {harness: %s}\n  checker: {harness: %[1]s}\nchecks: [sh check.sh]\nland: auto\n", h.name),
			"check.sh": "echo favourite=$FAVOURITE thread=$CODEX_THREAD_ID\n",
		})
		configured := s.configuration()
		s.Rig("up", "-d")

		// The diff is too long for the brief, so the checker has to read it from rig's folder.
		s.on("Implement T1", model.WriteFile(s.Seat("owner").Dir+"/b.txt", strings.Repeat("a line of the new file\n", 2000)+"its-last-line\n"),
			model.Shell("sh check.sh"), submit("Add b"))
		s.act("Review T1", func(r model.Request) model.Step {
			_, file, _ := strings.Cut(r.Prompt, "read it from ")
			file, _, _ = strings.Cut(file, "\n")
			return model.Sequence(r, model.Shell("tail -n 1 '"+strings.ReplaceAll(file, "'", `'\''`)+"'"), model.Shell("sh check.sh"),
				model.Tool("verdict", rig.Verdict{Candidate: field(r.Prompt, "Candidate"), Decision: rig.Approve, Summary: "Fine."}))
		})
		s.Rig("send", "Add b")
		s.AwaitTask("T1", rig.Landed)
		contains(t, "the checker's read of the diff", s.heard("Review T1", 2).Results[0], "its-last-line")
		for _, r := range []model.Request{s.heard("Implement T1", 2), s.heard("Review T1", 2)} {
			contains(t, "a seat's shell", r.Results[1], "favourite=from-settings")
			lacks(t, "a seat's shell", r.Results[1], "outer-thread")
			if h.name == codex.name {
				contains(t, "the standing instructions", r.System, "The user likes tabs.", "You are the seat")
			}
			if r.Model != h.model {
				t.Errorf("the model is %s, not the user's %s", r.Model, h.model)
			}
		}
		lacks(t, "the log", s.Rig("log"), "interrupted") // as a slow hook could make it seem
		if h.name == codex.name {
			contains(t, "the owner's writable folders", s.heard("Implement T1", 0).System, "`"+s.Bin+"`")
			lacks(t, "the checker's writable folders", s.heard("Review T1", 0).System, "`"+s.Bin+"`")
		}
		s.Await("the user's hook", func() bool { return exists(hooked) })
		s.down()
		for path, now := range s.configuration() {
			if now != configured[path] {
				t.Errorf("%s has become:\n%s", path, now)
			}
		}
	})
}

func TestAccess(t *testing.T) {
	onBoth(t, func(t *testing.T, h harness) {
		s := newStage(t)
		s.install(h)
		s.WithGo()
		s.Env = s.Env.Without("GOCACHE", "GOMODCACHE") // as on a machine where go has never run
		keys := ", access: read"
		if h.name == codex.name {
			keys = ", network: true"
		}
		s.InitRepo(map[string]string{
			"rig.yaml": fmt.Sprintf("seats:\n  owner: {harness: %s, allow: [git tag]}\n  checker: {harness: %[1]s, access: read}\n"+
				"  free: {harness: %[1]s, role: none%s}\nchecks: [go build ./...]\n", h.name, keys),
			"go.mod": "module tiny\n", "tiny.go": "package tiny\n",
		})
		s.Rig("up", "-d")

		// Codex keeps .git read-only, so it has to leave its sandbox for a tag.
		tag := model.Shell("git tag allowed")
		if h.name == codex.name {
			tag = model.Escalate("git tag allowed")
		}
		built := s.ask("owner", "build-and-tag", model.Shell("go build ./... && echo it-is-built"), tag)
		contains(t, "a build with no cache yet", built.Results[0], "it-is-built")
		if tags := s.Git("-C", s.Seat("owner").Dir, "tag"); tags != "allowed" || s.Git("tag") != "" {
			t.Errorf("the seat's tags are %q, and the user's %q, after %q", tags, s.Git("tag"), built.Results[1])
		}
		s.on("beyond-the-list", model.Escalate("git tag chained && touch ../more"))
		s.tell("owner", "beyond-the-list")
		s.AwaitSeat("owner", rig.SeatNeedsInput)

		bench := s.Seat("checker").Dir
		read := s.ask("checker", "try-to-write", model.Shell("cat go.mod"), model.WriteFile(bench+"/edit.txt", "x\n"), model.Shell("echo x > shell.txt"))
		contains(t, "what a reading seat reads", read.Results[0], "module tiny")
		if status := s.Git("-C", bench, "status", "--porcelain"); status != "" {
			t.Errorf("a reading seat has written:\n%s", status)
		}

		if h.name == claude.name {
			s.ask("free", "edit-a-file", model.WriteFile(s.Seat("free").Dir+"/edit.txt", "x\n"))
			if exists(s.Seat("free").Dir + "/edit.txt") {
				t.Error("a reading seat that may prompt has written")
			}
		} else {
			site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "the-site-answers") }))
			defer site.Close()
			fetch := model.Shell(fmt.Sprintf(`node -e 'fetch(%q).then(r => r.text()).then(console.log)'`, site.URL))
			contains(t, "a fetch with network", s.ask("free", "fetch-with", fetch).Results[0], "the-site-answers")
			lacks(t, "a fetch without network", s.ask("checker", "fetch-without", fetch).Results[0], "the-site-answers")
		}
	})
}
