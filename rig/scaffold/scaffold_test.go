package scaffold

import (
	"os"
	"strings"
	"testing"

	"rig/rig"
	"rig/rig/spec"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func emptyPlan(t *testing.T) *Plan {
	root, err := os.OpenRoot(t.TempDir())
	must(t, err)
	t.Cleanup(func() { _ = root.Close() })
	plan, err := Open(root)
	must(t, err)
	return plan
}

func TestExportedRolesReadBackAsTheirSource(t *testing.T) {
	plan, tiers := emptyPlan(t), spec.DefaultTiers()
	presets := plan.sources()
	must(t, plan.Export(tiers, nil))
	must(t, plan.Apply(false))
	read := spec.ReadProject(plan.root.FS(), nil).Roles()
	if len(presets) != 12 || len(read) != 12 {
		t.Fatalf("%d presets gave %d roles", len(presets), len(read))
	}
	for i, preset := range presets {
		for _, harness := range []rig.Harness{rig.HarnessClaude, rig.HarnessCodex} {
			want := preset.On(harness, tiers[preset.AppliedTier()])
			want.File = rolePath(harness, preset.Name)
			if got := read[i].On(harness, nil); got != want || read[i].Err() != nil || !read[i].Files[rig.HarnessCodex].Registered {
				t.Errorf("got %+v (%v), want %+v", got, read[i].Err(), want)
			}
		}
	}
}

func TestAFailedWritePutsTheOthersBack(t *testing.T) {
	plan := emptyPlan(t)
	must(t, plan.write(spec.CodexConfig, "model = 'ours'\n"))
	must(t, plan.Export(spec.DefaultTiers(), []string{"docs"}))
	must(t, plan.write(".rig", "a file where the lock's folder should be"))
	err := plan.Apply(false)
	config, _, _ := plan.read(spec.CodexConfig)
	if _, left, _ := plan.read(".claude/agents/docs.md"); err == nil || left || config != "model = 'ours'\n" {
		t.Fatalf("error: %v, a role file is left: %v, the configuration: %q", err, left, config)
	}
}

// Whatever a lock says, an update writes only the files that rig can write.
func FuzzLock(f *testing.F) {
	f.Add(`{"format": 1, "files": {"AGENTS.md": "model: x\n", "../x": "y", "own.txt": "z", ".codex/config.toml": "[agents.docs]\n\n"}}`, "model=\r\n")
	f.Add(`{"format": 2}`, "")
	f.Fuzz(func(t *testing.T, lock, have string) {
		plan := emptyPlan(t)
		for name, text := range map[string]string{LockFile: lock, "AGENTS.md": have, "own.txt": have} {
			must(t, plan.write(name, text))
		}
		plan, err := Open(plan.root)
		if err != nil {
			if !strings.Contains(err.Error(), LockFile) {
				t.Fatal(err)
			}
			return
		}
		must(t, plan.Update(spec.DefaultTiers(), func(_, _, theirs string) (string, bool, error) { return theirs, false, nil }, nil))
		for _, c := range plan.Changes() {
			if c.Writes() && c.Path != "AGENTS.md" && c.Path != LockFile {
				t.Fatalf("it would write %s", c.Path)
			}
		}
	})
}

// Every later release has to take this lock's texts as the base of its merges.
func TestALockOfFormat1OpensWhole(t *testing.T) {
	const lock = `{
  "format": 1,
  "files": {
    ".codex/config.toml": "[agents.docs]\ndescription = 'Writes <docs>'\nconfig_file = './agents/docs.toml'\n\n",
    "CLAUDE.md": "An older text.\n"
  }
}
`
	plan := emptyPlan(t)
	must(t, plan.write(LockFile, lock))
	must(t, plan.write("CLAUDE.md", "An older text.\nMine.\n"))
	plan, err := Open(plan.root)
	must(t, err)
	var bases []string
	must(t, plan.Update(spec.DefaultTiers(), func(base, _, theirs string) (string, bool, error) {
		bases = append(bases, base)
		return theirs, false, nil
	}, nil))
	must(t, plan.Apply(false))
	if len(bases) != 1 || bases[0] != "An older text.\n" {
		t.Errorf("merged from %q", bases)
	}
	if now, _, _ := plan.read(LockFile); now != strings.Replace(lock, "An older text.", "@AGENTS.md", 1) {
		t.Errorf("the lock is now %s", now)
	}
}
