package repo

import (
	"context"
	"fmt"
	"slices"
	"time"
)

// CheckRun is the outcome of one check.
type CheckRun struct {
	Command string
	Passed  bool
	Log     string // its last line says why it failed
	Took    time.Duration
}

// Check cleans the worktree to exactly commit, prepares it, and runs every command in order.
// One that changes tracked files or moves HEAD fails, and is undone before the next.
func (w *Worktree) Check(ctx context.Context, commit string, commands []string) ([]CheckRun, error) {
	c, err := w.stage(ctx, commit, commit)
	if err != nil {
		return nil, err
	}
	if commit, err = w.Head(ctx); err != nil {
		return nil, err
	}
	var runs []CheckRun
	for _, command := range commands {
		result, err := w.shell(ctx, command)
		if err != nil {
			return nil, err
		}
		damage, err := w.repair(ctx, c, commit)
		if err != nil {
			return nil, err
		}
		if damage != "" {
			result.Log = withNote(result.Log, damage)
		}
		runs = append(runs, CheckRun{Command: command, Passed: result.OK() && damage == "", Log: report(result), Took: result.Took})
	}
	return runs, nil
}

// repair undoes what a check should not have done, and says what that was.
func (w *Worktree) repair(ctx context.Context, c checkout, commit string) (string, error) {
	head, changed, err := c.status(ctx)
	changed = slices.DeleteFunc(changed, w.copied(c).covers)
	if err != nil || head == commit && len(changed) == 0 {
		return "", err
	}
	if err := w.revert(ctx, c, commit, commit); err != nil {
		return "", err
	}
	if head != commit {
		return fmt.Sprintf("a check must not move HEAD, and this one moved it to %s", head), nil
	}
	// A file committed with the wrong line endings looks changed from the start.
	_, always, err := c.status(ctx)
	changed = slices.DeleteFunc(changed, func(name string) bool { return slices.Contains(always, name) })
	if err != nil || len(changed) == 0 {
		return "", err
	}
	return "a check must not change tracked files, and this one changed " + names(changed), nil
}

// status returns HEAD, and the tracked paths that differ from it.
func (c checkout) status(ctx context.Context) (head string, changed []string, err error) {
	records, err := c.list(ctx, "status", "--porcelain=v2", "-z", "--branch", "--no-renames", "--untracked-files=no", "--ignore-submodules=untracked")
	head, changed = parseStatus(records)
	return head, changed, err
}
