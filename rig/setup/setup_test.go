package setup

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// frozen is a ledger that every later release has to undo. The digests are those of "one\n" and "two\n".
const frozen = `{
  "files": {
    "/world/skills/rig/SKILL.md": [
      "2c8b08da5ce60398e1f19af0e5dccc744df274b826abe585eaba68c525434806",
      "27dd8ed44a83ff94d557f9fd0412ed5a8cbca69ea04922d88c01184a07300a5a"
    ],
    "/world/edited": [
      "2c8b08da5ce60398e1f19af0e5dccc744df274b826abe585eaba68c525434806"
    ]
  },
  "folders": [
    "/world/skills/rig",
    "/world/skills"
  ]
}`

func TestAFrozenLedgerIsUndoneWhole(t *testing.T) {
	home := t.TempDir()
	skill, edited := filepath.Join(home, "skills", "rig", "SKILL.md"), filepath.Join(home, "edited")
	if err := errors.Join(
		os.MkdirAll(filepath.Dir(skill), 0o700), os.WriteFile(skill, []byte("two\n"), 0o600), os.WriteFile(edited, []byte("two\n"), 0o600),
		os.WriteFile(filepath.Join(home, "setup.json"), []byte(strings.ReplaceAll(frozen, "/world", home)), 0o600),
	); err != nil {
		t.Fatal(err)
	}
	ledger, err := Open(home)
	if err == nil {
		err = ledger.Undo(ledger.PlanUndo())
	}
	if left, _ := filepath.Glob(filepath.Join(home, "*")); err != nil || !slices.Equal(left, []string{edited}) {
		t.Errorf("left %q, %v", left, err)
	}
}
