package repo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"rig/proc"
)

// pushedRefs remembers what rig last pushed to each branch, which is all that it may replace there.
const pushedRefs = "refs/rig/pushed/"

// PullRequest pushes commit to the branch head on branch's remote, and returns the address of
// a pull request from there onto branch. It opens one through gh unless one is open.
func (r *Repo) PullRequest(ctx context.Context, branch, head, commit, title, body string) (url string, err error) {
	if _, err := r.env.LookPath("gh"); err != nil {
		return "", errors.New("`land: pr` needs GitHub's gh, which is not on your PATH: install it, run `gh auth login` and `rig up`, then land again")
	}
	if valid, err := r.git.holds(ctx, "check-ref-format", "refs/heads/"+head); !valid || head == branch {
		return "", cmp.Or(err, fmt.Errorf("%q cannot be the branch of a pull request onto %s", head, branch))
	}
	remote, env, err := r.remoteOf(ctx, branch)
	if err != nil {
		return "", err
	}
	if err := r.push(ctx, remote, head, commit); err != nil {
		return "", err
	}
	// A fork may have a branch of the same name.
	url, err = r.gh(ctx, env, "", "list", "--head="+head, "--base="+branch, "--state=open",
		"--json=url,isCrossRepository", "--jq=.[] | select(.isCrossRepository | not) | .url")
	if url != "" || err != nil {
		return url, err
	}
	url, err = r.gh(ctx, env, body, "create", "--head="+head, "--base="+branch, "--title="+strings.ReplaceAll(title, "\x00", ""), "--body-file=-")
	if url == "" && err == nil {
		err = errors.New("gh gave no address for the pull request: look for it with `gh pr list`, then land again")
	}
	return url, err
}

// remoteOf returns the remote that branch follows, and an environment in which gh means that one.
func (r *Repo) remoteOf(ctx context.Context, branch string) (remote string, env proc.Env, err error) {
	settings, err := r.git.settings(ctx, `^(remote\..*\.url|branch\..*\.remote)$`)
	if err != nil {
		return "", nil, err
	}
	if remote = settings["branch."+branch+".remote"]; remote == "" || remote == "." {
		remote = "origin"
	}
	address := settings["remote."+remote+".url"]
	if address == "" {
		return "", nil, fmt.Errorf("this repository has no remote %q to push to: add it with `git remote add %[1]s URL`, then land again", remote)
	}
	env = r.env.Without("GH_REPO", "GH_FORCE_TTY").With("GH_PROMPT_DISABLED", "1").With("GH_NO_UPDATE_NOTIFIER", "1")
	// Given a choice, gh prefers "upstream". Given none, it does better alone: it knows ssh's aliases.
	for key := range settings {
		if strings.HasPrefix(key, "remote.") && key != "remote."+remote+".url" {
			return remote, env.With("GH_REPO", address), nil
		}
	}
	return remote, env, nil
}

// push runs the user's pre-push hook, without which git-lfs would upload nothing.
func (r *Repo) push(ctx context.Context, remote, head, commit string) error {
	commit, err := r.named(ctx, commit)
	if err != nil {
		return err
	}
	ours, _, err := r.Resolve(ctx, pushedRefs+head)
	if err != nil {
		return err
	}
	ref := "refs/heads/" + head
	silent := porcelain(r.env, r.loc.Top).with("GIT_TERMINAL_PROMPT", "0").with("GIT_ASKPASS", "").
		with("SSH_ASKPASS_REQUIRE", "never").with("GCM_INTERACTIVE", "never")
	// An empty lease means that the branch must not exist.
	result, err := silent.job(ctx, r.landLimit, "push", "--porcelain", "--no-follow-tags", "--force-with-lease="+ref+":"+ours, "--", remote, commit+":"+ref)
	switch log := strings.TrimSpace(result.Log); {
	case err != nil:
		return err
	case result.OK():
		return r.SetRef(ctx, pushedRefs+head, commit)
	case result.TimedOut:
		return fmt.Errorf("the push to %s did not finish within %s: check the network and your pre-push hook, then land again", remote, r.landLimit)
	case strings.Contains(log, "(stale info)"):
		return fmt.Errorf("the branch %s on %s is not as rig left it, so rig will not overwrite it: look at it there, and push %.12s yourself if it should be replaced", head, remote, commit)
	default:
		return fmt.Errorf("git could not push to %s: make `git push` work there without a prompt, then land again\n%s", remote, log)
	}
}

// gh runs `gh pr`, and returns the address that it printed, if any.
func (r *Repo) gh(ctx context.Context, env proc.Env, stdin string, args ...string) (string, error) {
	job := proc.Job{Argv: append([]string{"gh", "pr"}, args...), Dir: r.loc.Top, Env: env, Stdin: strings.NewReader(stdin), Timeout: r.landLimit}
	result, err := job.Run(ctx)
	if err != nil {
		return "", err
	}
	if !result.OK() {
		return "", fmt.Errorf("gh could not open the pull request: check `gh auth status`, run `gh auth login` if need be, then land again\n%s", result.Report())
	}
	for line := range strings.Lines(result.Log) {
		if strings.HasPrefix(line, "https://") || strings.HasPrefix(line, "http://") {
			return strings.TrimSpace(line), nil
		}
	}
	return "", nil
}
