package codex

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"rig/adapters"
	"rig/proc"
	"rig/rig"
)

func TestAReviewerHasNeitherTheUsersFoldersNorMemories(t *testing.T) {
	home := t.TempDir()
	config := "[sandbox_workspace_write]\nwritable_roots = [\"/the-users-own\"]\n"
	if err := os.WriteFile(filepath.Join(home, "config.toml"), []byte(config), 0o600); err != nil {
		t.Fatal(err)
	}
	for role, reviews := range map[rig.Role]bool{rig.RoleOwner: false, rig.RolePlanner: true, rig.RoleChecker: true} {
		_, argv, err := serverCommand(adapters.Launch{Seat: rig.Seat{Role: role}, Files: home, Env: proc.Env{"HOME=" + home, "CODEX_HOME=" + home}})
		line := strings.Join(argv, " ")
		if err != nil || strings.Contains(line, "/the-users-own") == reviews || strings.Contains(line, "features.memories=false") != reviews {
			t.Errorf("%s: %s: %v", role, line, err)
		}
	}
}
