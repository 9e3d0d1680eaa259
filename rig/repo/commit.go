package repo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"
)

const cannotCommit = "git could not make the commit: check user.name and user.email, and that your signing key works without a prompt, then retry\n"

// HookError says that a commit hook rejected the work. Its author can put that right.
type HookError struct{ Log string }

func (e *HookError) Error() string { return "a commit hook rejected the change:\n" + e.Log }

// Commit makes one commit of tree on base, with the user's identity and signing settings and the
// hooks of base. What those hooks stage, as formatters do, is in the commit. It fails with a
// *HookError, a *SetupError, a *RefusedError for a blank message, or an error for the user.
func (w *Worktree) Commit(ctx context.Context, base, tree, message string, timeout time.Duration) (string, error) {
	if message = strings.ReplaceAll(message, "\x00", ""); strings.TrimSpace(message) == "" {
		return "", refused("The commit message is empty. Submit again with a message that says what changed and why.")
	}
	timeout = cmp.Or(timeout, defaultTimeout)
	if commit, err := w.commitDirectly(ctx, base, tree, message); commit != "" || err != nil {
		return commit, err
	}
	c, err := w.stage(ctx, base, tree)
	if err != nil {
		return "", err
	}
	user, hooks, err := w.baseHooks(ctx, c, base)
	if err != nil {
		return "", err
	}
	if err := user.input(message).commit(ctx, timeout, "--file=-"); err != nil {
		return "", err
	}
	commit, reshaped, err := c.committed(ctx, base, tree)
	if err != nil || !reshaped {
		return commit, err
	}

	// A hook that runs `git add -A` also sweeps in the files that only rig put there.
	swept, err := w.repo.changedPaths(ctx, tree, commit)
	if err != nil {
		return "", err
	}
	ours := w.copied(c)
	for _, name := range c.readStamp().Outputs {
		ours[name] = true
	}
	if swept = slices.DeleteFunc(swept, func(name string) bool { return !ours.covers(name) && !hooks.matches(name) }); len(swept) == 0 {
		return commit, nil
	}
	if err := c.onPaths(ctx, literal(swept...), "reset", "--quiet", tree); err != nil {
		return "", err
	}
	if err := user.config("core.hooksPath", os.DevNull).commit(ctx, timeout, "--amend", "--no-edit"); err != nil {
		return "", err
	}
	commit, _, err = c.committed(ctx, base, tree)
	return commit, err
}

// commitDirectly makes the commit that `git commit` would, without laying out its files.
// It returns "" if a recipe, a hook or signing has a part in it, or if git objects: `git commit` then says why.
func (w *Worktree) commitDirectly(ctx context.Context, base, tree, message string) (string, error) {
	// Work that breaks the recipe has to fail here, even in a rig with no checks.
	if err := revisions(base, tree); err != nil || len(w.recipe.Setup)+len(w.recipe.Copy) > 0 {
		return "", err
	}
	if _, err := w.ensure(ctx, base); err != nil {
		return "", err
	}
	// Asked in the worktree, since settings can depend on the place.
	user := porcelain(w.repo.env, w.dir)
	settings, err := user.settings(ctx, `^(core\.hookspath$|hook\.|commit\.gpgsign$)`)
	if settings["commit.gpgsign"] == "false" {
		delete(settings, "commit.gpgsign")
	}
	if err != nil || len(settings) > 0 || w.repo.hasCommitHook() {
		return "", err
	}
	commit, _ := user.input(tidy(message)).line(ctx, "commit-tree", "-p", base+"^{commit}", tree+"^{tree}")
	return commit, ctx.Err()
}

// tidy is git's --cleanup=whitespace: no space ends a line, and blank lines only part paragraphs.
func tidy(message string) string {
	var text strings.Builder
	gap := false
	for line := range strings.Lines(message) {
		if line = strings.TrimRight(line, " \t\r\n"); line == "" {
			gap = text.Len() > 0
			continue
		}
		if gap {
			text.WriteString("\n")
		}
		text.WriteString(line + "\n")
		gap = false
	}
	return text.String()
}

func (g git) commit(ctx context.Context, timeout time.Duration, args ...string) error {
	result, err := g.job(ctx, timeout, append([]string{"commit", "--quiet", "--allow-empty", "--cleanup=whitespace"}, args...)...)
	log := strings.TrimSpace(result.Log)
	switch {
	case err != nil || result.OK():
		return err
	case result.TimedOut:
		return fmt.Errorf("git commit did not finish within %s: a hook is stuck, or signing waits for a passphrase; unlock your key or fix the hook, then retry\n%s", timeout, log)
	case result.Exit == 1: // git's own failures are 128
		return &HookError{Log: cmp.Or(log, "The hook printed nothing.")}
	}
	return errors.New(cannotCommit + log)
}

// committed returns HEAD once it has proved to be one commit on base, and whether hooks changed its tree.
func (c checkout) committed(ctx context.Context, base, tree string) (commit string, reshaped bool, err error) {
	out, err := c.out(ctx, "rev-parse", "HEAD", "HEAD^{tree}", tree+"^{tree}", base+"^{tree}", base+"^{commit}", "HEAD^@")
	if err != nil {
		return "", false, err
	}
	ids := strings.Fields(out)
	commit, got, wanted, baseTree, baseCommit, parents := ids[0], ids[1], ids[2], ids[3], ids[4], ids[5:]
	if !slices.Equal(parents, []string{baseCommit}) {
		return "", false, fmt.Errorf("a commit hook moved HEAD, so the candidate is not one commit on %s: stop that hook from committing or resetting, then retry", base)
	}
	if got != wanted && got == baseTree {
		return "", false, &HookError{Log: "The hooks undid every change, which leaves nothing to commit."}
	}
	return commit, got != wanted, nil
}
