package workspace

import (
	"cmp"
	"context"
	"strings"
	"time"

	"rig/rig/repo"
	"rig/rig/runner"
)

// RunHooks has the commit hooks of rev.Head look at rev.Files, as `git commit` would, and returns the tree and
// the message that they leave: formatters change both. It fails with a *repo.HookError, a *SetupError or an error for the user.
//
// The commit that is made for them is thrown away, so no hook has a say in how the candidate is signed.
func (w *Workspace) RunHooks(ctx context.Context, rev Revision, message string, timeout time.Duration) (tree, finalMessage string, _ error) {
	laid, err := w.layOut(ctx, rev, nil)
	if err != nil {
		return "", "", err
	}
	hooks, err := w.git.InstallHooks(ctx, laid, w.copied())
	if err != nil {
		return "", "", err
	}
	result, err := w.run(ctx, w.Environment(w.Env), "git commit", runner.Command{
		Argv:  []string{"git", "commit", "--quiet", "--allow-empty", "--no-gpg-sign", "--cleanup=whitespace", "--file=-"},
		Stdin: strings.NewReader(message), Timeout: timeout,
	})
	if err != nil {
		return "", "", err
	}
	if result.Full != nil || result.Exit == 1 && !result.TimedOut { // git's own failures are 128
		return "", "", &repo.HookError{Log: cmp.Or(strings.TrimSpace(result.Log), "The hook printed nothing.")}
	}
	if err := repo.CommitFailure(result.Result, timeout); err != nil {
		return "", "", err
	}
	return hooks.Result(ctx)
}

// Replay applies candidate's own change onto onto.Head, and returns the resulting tree.
// The paths in conflicts are in it as git left them, with markers where it can.
func (w *Workspace) Replay(ctx context.Context, candidate string, onto Revision) (tree string, conflicts []string, _ error) {
	if _, _, err := w.reset(ctx, onto, ""); err != nil {
		return "", nil, err
	}
	return w.git.CherryPick(ctx, candidate)
}
