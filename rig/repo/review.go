package repo

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"
)

// IsInstruction reports whether a harness reads the file at path as instructions or settings.
// Case is ignored, as it is by the file systems of macOS.
func IsInstruction(path string) bool {
	for part := range strings.SplitSeq(path, "/") {
		for _, folder := range []string{".claude", ".codex", ".agents"} {
			if strings.EqualFold(part, folder) {
				return true
			}
		}
	}
	for _, file := range []string{"CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", "AGENTS.override.md", ".mcp.json"} {
		if strings.EqualFold(path[strings.LastIndexByte(path, '/')+1:], file) {
			return true
		}
	}
	return false
}

// Steering returns a test for the files that configure rig, a harness or git's hooks. rigFile is the one in use.
func (r *Repo) Steering(ctx context.Context, rigFile string) func(file string) bool {
	roots := append([]string{rigFile, "rig.yaml", "rig.yml", ".rig", ".husky", ".githooks"}, hookLists...)
	if hooks, _ := porcelain(r.env, r.loc.Top).line(ctx, "config", "--default=", "core.hooksPath"); hooks != "" {
		roots = append(roots, strings.TrimPrefix(path.Clean(hooks), r.loc.Top+"/"))
	}
	return func(file string) bool {
		return IsInstruction(file) || slices.ContainsFunc(roots, func(root string) bool {
			return strings.HasPrefix(strings.ToLower(file+"/"), strings.ToLower(root+"/"))
		})
	}
}

// RestoreInstructions puts the instruction files back as in base, except the ones in keep,
// so that a candidate cannot brief its own reviewer.
func (w *Worktree) RestoreInstructions(ctx context.Context, base string, keep PathSet) error {
	c, err := w.open()
	if err := cmp.Or(err, revisions(base)); err != nil {
		return err
	}
	everything := func(ctx context.Context) (listing, error) { return c.lsFiles(ctx, "--others") }
	return c.putBack(ctx, base, newGuard(IsInstruction), everything, keep)
}
