package repo

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"rig/proc"
)

// inherited are the variables by which the caller's surroundings would aim git
// at another repository, change what it reads or prints, or lend it a terminal.
var inherited = []string{
	"GIT_DIR", "GIT_WORK_TREE", "GIT_IMPLICIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_PREFIX",
	"GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_QUARANTINE_PATH", "GIT_NAMESPACE",
	"GIT_GRAFT_FILE", "GIT_SHALLOW_FILE", "GIT_REPLACE_REF_BASE", "GIT_CONFIG", "GIT_CONFIG_PARAMETERS",
	"GIT_LITERAL_PATHSPECS", "GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS",
	"GIT_ATTR_SOURCE", "GIT_DIFF_OPTS", "GIT_REFLOG_ACTION", "GPG_TTY",
}

// WithoutGitLocation drops those variables, so that git finds the repository of the folder that it runs in.
func WithoutGitLocation(env proc.Env) proc.Env { return env.Without(inherited...) }

// git is a way to call git. Its methods leave the receiver unchanged.
type git struct {
	env   proc.Env
	dir   string
	stdin string
	// common, if set, is the git folder in which stale locks on rig's own refs are cleared.
	common string
}

// porcelain is git as the user has set it up, hooks included. Only background
// upkeep is off, since it would be killed when the command ends.
func porcelain(env proc.Env, dir string) git {
	return git{env: env, dir: dir}.with("PWD", dir).config("maintenance.auto", "false").config("gc.auto", "0")
}

// plumbing is git for rig's own use: no hooks, prompts or needless locks.
func plumbing(env proc.Env, dir string) git {
	return porcelain(env, dir).
		with("GIT_TERMINAL_PROMPT", "0").with("GIT_OPTIONAL_LOCKS", "0").
		config("core.hooksPath", os.DevNull).config("core.quotePath", "false").config("diff.suppressBlankEmpty", "false")
}

func (g git) with(key, value string) git {
	g.env = g.env.With(key, value)
	return g
}

// config overrides a setting. Unlike -c, it allows "=" in the key, as in a branch's name.
func (g git) config(key, value string) git {
	count, _ := strconv.Atoi(g.env.Get("GIT_CONFIG_COUNT"))
	n := strconv.Itoa(count)
	return g.with("GIT_CONFIG_KEY_"+n, key).with("GIT_CONFIG_VALUE_"+n, value).with("GIT_CONFIG_COUNT", strconv.Itoa(count+1))
}

func (g git) input(text string) git {
	g.stdin = text
	return g
}

// records feeds git a list in its -z format.
func (g git) records(list []string) git {
	return g.input(strings.Join(list, "\x00") + "\x00")
}

// asRig signs rig's own name, which works where the user has set none.
func (g git) asRig() git {
	for _, role := range []string{"AUTHOR", "COMMITTER"} {
		g = g.with("GIT_"+role+"_NAME", "rig").with("GIT_"+role+"_EMAIL", "rig@localhost")
	}
	return g
}

// out returns all that git printed.
func (g git) out(ctx context.Context, args ...string) (string, error) {
	for {
		var stdout bytes.Buffer
		err := g.print(ctx, &stdout, args...)
		if err == nil {
			return stdout.String(), nil
		}
		if cleared, held := g.clearRefLock(ctx, err); !cleared {
			return "", cmp.Or(held, err)
		}
	}
}

// print has git write to stdout as it goes.
func (g git) print(ctx context.Context, stdout io.Writer, args ...string) error {
	var stderr strings.Builder
	cmd := proc.Command(ctx, g.env, g.dir, append([]string{"git"}, args...)...)
	cmd.Stdout, cmd.Stderr = stdout, &stderr
	if g.stdin != "" {
		cmd.Stdin = strings.NewReader(g.stdin)
	}
	err := cmd.Run()
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	}
	err = fmt.Errorf("git %s failed in %s: %s (%w)", args[0], g.dir, strings.TrimSpace(stderr.String()), err)
	if saidNo(err) {
		return err
	}
	return orFull(err, g.dir, g.common)
}

func (g git) run(ctx context.Context, args ...string) error {
	_, err := g.out(ctx, args...)
	return err
}

func (g git) line(ctx context.Context, args ...string) (string, error) {
	out, err := g.out(ctx, args...)
	return strings.TrimSuffix(out, "\n"), err
}

// list splits the output of a command given -z.
func (g git) list(ctx context.Context, args ...string) ([]string, error) {
	out, err := g.out(ctx, args...)
	return splitRecords(out), err
}

func splitRecords(out string) []string {
	return slices.DeleteFunc(strings.Split(out, "\x00"), func(record string) bool { return record == "" })
}

// holds asks a question that git answers with exit code 0 or 1.
func (g git) holds(ctx context.Context, args ...string) (bool, error) {
	err := g.run(ctx, args...)
	if saidNo(err) {
		return false, nil
	}
	return err == nil, err
}

// settings returns the configuration whose keys match pattern, each with its last value.
func (g git) settings(ctx context.Context, pattern string, options ...string) (map[string]string, error) {
	records, err := g.list(ctx, slices.Concat([]string{"config"}, options, []string{"-z", "--get-regexp", pattern})...)
	if err != nil && !saidNo(err) {
		return nil, err
	}
	settings := map[string]string{}
	for _, record := range records {
		key, value, _ := strings.Cut(record, "\n")
		settings[key] = value
	}
	return settings, nil
}

// onPaths runs a command on any number of pathspecs. There must be one: none would mean all.
func (g git) onPaths(ctx context.Context, pathspecs []string, args ...string) error {
	return g.records(pathspecs).run(ctx, append(args, "--pathspec-from-file=-", "--pathspec-file-nul")...)
}

// job runs a command that may hang: one with hooks, signing or the network in it.
func (g git) job(ctx context.Context, limit time.Duration, args ...string) (proc.Result, error) {
	job := proc.Job{Argv: append([]string{"git"}, args...), Dir: g.dir, Env: g.env, Stdin: strings.NewReader(g.stdin), Timeout: limit}
	return job.Run(ctx)
}

func (g git) resolve(ctx context.Context, rev string) (commit string, ok bool, err error) {
	commit, err = g.line(ctx, "rev-parse", "-q", "--verify", "--end-of-options", rev+"^{commit}")
	if saidNo(err) {
		return "", false, nil
	}
	return commit, err == nil, err
}

// updateRef is never cut short, since a killed git would leave the ref locked.
func (g git) updateRef(ctx context.Context, args ...string) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	return g.run(context.WithoutCancel(ctx), append([]string{"update-ref"}, args...)...)
}

func (g git) setRef(ctx context.Context, ref, commit string) error {
	if !strings.HasPrefix(ref, "refs/") {
		return fmt.Errorf("%q is not the full name of a ref", ref)
	}
	return g.updateRef(ctx, "--no-deref", "--create-reflog", "--", ref, commit+"^{commit}")
}

// rescue keeps the commit that rev names, if any, from becoming unreachable.
func (g git) rescue(ctx context.Context, rev string) error {
	commit, ok, err := g.resolve(ctx, rev)
	if !ok {
		return err
	}
	return g.setRef(ctx, rescuedRefs+commit, commit)
}

// commitTree makes an unsigned commit in rig's name. An empty parent means none.
func (g git) commitTree(ctx context.Context, message, tree, parent string) (string, error) {
	args := []string{"commit-tree", "--no-gpg-sign", "-m", message, tree}
	if parent != "" {
		args = append(args, "-p", parent)
	}
	return g.asRig().line(ctx, args...)
}

// saidNo tells exit code 1, by which git answers a question, from a failure.
func saidNo(err error) bool {
	exit, ok := errors.AsType[*exec.ExitError](err)
	return ok && exit.ExitCode() == 1
}

// revisions refuses names that git would take for options. Not every command honours --end-of-options.
func revisions(names ...string) error {
	for _, name := range names {
		if name == "" || name[0] == '-' {
			return fmt.Errorf("%q does not name a commit or a tree", name)
		}
	}
	return nil
}

// literal turns paths into pathspecs that mean just those paths.
func literal(paths ...string) []string {
	specs := make([]string, len(paths))
	for i, path := range paths {
		specs[i] = ":(literal)" + path
	}
	return specs
}
