package repo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"rig/proc"
)

// Commit makes a commit with the user's identity and signing settings, and runs no hook.
func (r *Repo) Commit(ctx context.Context, tree, message string, timeout time.Duration, parents ...string) (string, error) {
	if err := revisions(append([]string{tree}, parents...)...); err != nil {
		return "", err
	}
	user, args := porcelain(r.env, r.loc.Top).input(tidy(message)), []string{"commit-tree", tree + "^{tree}"}
	for _, parent := range parents {
		args = append(args, "-p", parent+"^{commit}")
	}
	sign, err := user.line(ctx, "config", "--type=bool", "--default=false", "commit.gpgsign")
	if err != nil {
		return "", err
	}
	if sign == "true" {
		args = append(args, "-S")
	}
	timeout = cmp.Or(timeout, defaultTimeout)
	result, err := user.job(ctx, timeout, args...)
	if err := cmp.Or(err, CommitFailure(result, timeout)); err != nil {
		return "", orFull(err, r.loc.Common)
	}
	// The hash comes last, after any warning.
	log := strings.TrimSpace(result.Log)
	return log[strings.LastIndexByte(log, '\n')+1:], nil
}

// CommitFailure tells the user why git made no commit, or returns nil if it did.
func CommitFailure(result proc.Result, timeout time.Duration) error {
	log := strings.TrimSpace(result.Log)
	switch {
	case result.OK():
		return nil
	case result.TimedOut:
		return fmt.Errorf("git commit did not finish within %s: a hook is stuck, or signing waits for a passphrase; unlock your key or fix the hook, then retry\n%s", timeout, log)
	}
	return errors.New("git could not make the commit: check user.name and user.email, and that your signing key works without a prompt, then retry\n" + log)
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
