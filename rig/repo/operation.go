package repo

import (
	"context"
	"slices"
	"strings"
)

// operations are the things that git can be in the middle of, by the file in the admin folder that says so.
var operations = []struct{ file, name string }{
	{"rebase-merge", "rebase"},
	{"rebase-apply", "rebase or `git am`"},
	{"MERGE_HEAD", "merge"},
	{"CHERRY_PICK_HEAD", "cherry-pick"},
	{"REVERT_HEAD", "revert"},
	{"sequencer", "cherry-pick or revert"},
	{"BISECT_START", "bisect"},
}

// underWay names the unfinished operation in a worktree, or returns "".
func underWay(admin string) string {
	for _, operation := range operations {
		if exists(admin, operation.file) {
			return operation.name
		}
	}
	return ""
}

// returnsTo reports whether a rebase or bisect that has detached HEAD will come back to branch.
func returnsTo(admin, branch string) bool {
	for _, file := range []string{"rebase-merge/head-name", "rebase-merge/update-refs", "rebase-apply/head-name"} {
		if slices.Contains(strings.Split(readLine(admin, file), "\n"), "refs/heads/"+branch) {
			return true
		}
	}
	return readLine(admin, "BISECT_START") == branch
}

// setAsideFiles name commits that an unfinished operation holds, and that neither the files nor HEAD have.
var setAsideFiles = []string{"MERGE_AUTOSTASH", "rebase-merge/autostash", "rebase-merge/orig-head", "rebase-apply/autostash", "rebase-apply/orig-head"}

// abandon has rig's view forget any unfinished operation, and the locks of a git that was killed.
func (c checkout) abandon(ctx context.Context) error {
	if err := unlock(ctx, c.admin); err != nil {
		return err
	}
	leftovers := []string{
		"AUTO_MERGE", "REBASE_HEAD", "SQUASH_MSG",
		"MERGE_AUTOSTASH", "MERGE_MODE", "MERGE_MSG", "MERGE_RR",
		"BISECT_ANCESTORS_OK", "BISECT_EXPECTED_REV", "BISECT_LOG", "BISECT_NAMES", "BISECT_TERMS", "refs/bisect",
	}
	for _, operation := range operations {
		leftovers = append(leftovers, operation.file)
	}
	return removeAll(c.admin, leftovers...)
}
