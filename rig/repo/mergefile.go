package repo

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// mostConflicts is the highest exit code by which git counts conflicts; one above it is a failure.
const mostConflicts = 127

// MergeText merges rig's change of a text with the user's. With a conflict, the result holds its markers.
func (r *Repo) MergeText(ctx context.Context, base, yours, rigs string) (text string, conflict bool, err error) {
	dir, err := os.MkdirTemp("", "rig-merge")
	if err != nil {
		return "", false, err
	}
	defer os.RemoveAll(dir)
	for name, content := range map[string]string{"base": base, "yours": yours, "rig": rigs} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			return "", false, err
		}
	}
	var merged strings.Builder
	err = plumbing(r.env, dir).print(ctx, &merged, "merge-file", "--stdout", "yours", "base", "rig")
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() > 0 && exit.ExitCode() <= mostConflicts {
		return merged.String(), true, nil
	}
	return merged.String(), false, err
}
