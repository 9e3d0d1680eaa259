package repo

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"rig/proc"
)

// lockfiles match the names of the files that say which dependencies setup installs.
var lockfiles = []string{
	"*.lock", "*.lockb", "*.lockfile", "*-lock.json", "*-lock.yaml", "*-lock.yml", "*.lock.json", "*.lock.hcl",
	"go.mod", "go.sum", "go.work", "go.work.sum", "npm-shrinkwrap.json", "Package.resolved", "gems.locked",
	"requirements*.txt", "*-requirements.txt", "constraints*.txt", "pylock*.toml", "cabal.project.freeze", ".gitmodules",
}

// SetupError says which step of a Recipe failed.
type SetupError struct {
	Command string // a setup line, or "copy PATH"
	Result  proc.Result
}

func (e *SetupError) Error() string {
	return fmt.Sprintf("preparing the worktree failed at `%s`:\n%s", e.Command, report(e.Result))
}

// report is a job's log, with how it failed as the last line.
func report(result proc.Result) string {
	switch {
	case result.TimedOut:
		return withNote(result.Log, "timed out after "+result.Took.Round(time.Second).String())
	case result.Exit < 0:
		return withNote(result.Log, "killed by a signal")
	case result.Exit > 0:
		return withNote(result.Log, fmt.Sprint("exit status ", result.Exit))
	}
	return result.Log
}

func withNote(log, note string) string {
	if log != "" && !strings.HasSuffix(log, "\n") {
		log += "\n"
	}
	return log + "[rig: " + note + "]"
}

// Prepare refreshes the copied files, and runs setup if it has not run for this recipe
// and these lockfiles, or if a file that it made is gone. It fails with a *SetupError.
func (w *Worktree) Prepare(ctx context.Context) error {
	c, err := w.open()
	if err == nil {
		_, err = w.prepare(ctx, c)
	}
	return err
}

// prepare reports whether any setup line ran.
func (w *Worktree) prepare(ctx context.Context, c checkout) (ran bool, err error) {
	if err := w.copyFiles(ctx, c); err != nil || len(w.recipe.Setup) == 0 {
		return false, err
	}
	before, err := c.files(ctx)
	if err != nil {
		return false, err
	}
	s, inputs := c.readStamp(), w.fingerprint(before)
	if slices.Contains(s.Inputs, inputs) && !slices.ContainsFunc(s.Outputs, func(name string) bool { return !exists(w.dir, name) }) {
		return false, nil
	}
	// Until a run has finished, any untracked file may be from one that did not.
	others := pathSet{}
	if len(s.Inputs) > 0 {
		for _, name := range slices.Concat(before.untracked, before.nested) {
			others[name] = true
		}
	}
	// A run that fails half way spoils what the last one installed.
	s.Inputs = nil
	if err := c.writeStamp(s); err != nil {
		return false, err
	}
	for _, line := range w.recipe.Setup {
		result, err := w.shell(ctx, line)
		if err != nil {
			return true, err
		}
		if !result.OK() {
			return true, &SetupError{Command: line, Result: result}
		}
	}
	after, err := c.files(ctx)
	if err != nil {
		return true, err
	}
	for _, name := range s.Outputs {
		delete(others, name)
	}
	s.Outputs = slices.DeleteFunc(slices.Concat(after.untracked, after.nested), others.covers)
	// Setup may itself rewrite a lockfile, which is no reason to run it again.
	s.Inputs = []string{inputs, w.fingerprint(after)}
	return true, c.writeStamp(s)
}

// fingerprint sums up the recipe and the lockfiles.
func (w *Worktree) fingerprint(l listing) string {
	paths := slices.Clone(l.untracked)
	for _, e := range l.tracked {
		paths = append(paths, e.path)
	}
	paths = slices.DeleteFunc(paths, func(name string) bool { return !isLockfile(name) })
	slices.Sort(paths)
	sum := fmt.Appendf(nil, "%q %q", w.recipe.Copy, w.recipe.Setup)
	for _, name := range slices.Compact(paths) {
		// Reading a pipe or a device by that name would never end.
		if info, err := os.Stat(filepath.Join(w.dir, name)); err == nil && info.Mode().IsRegular() {
			data, _ := os.ReadFile(filepath.Join(w.dir, name))
			sum = fmt.Appendf(sum, " %q %x", name, sha256.Sum256(data))
		}
	}
	return fmt.Sprintf("%x", sha256.Sum256(sum))
}

func isLockfile(name string) bool {
	dir, file := path.Split(name)
	return path.Base(dir) == "requirements" && path.Ext(file) == ".txt" || slices.ContainsFunc(lockfiles, func(pattern string) bool {
		prefix, suffix, wild := strings.Cut(pattern, "*")
		return file == pattern || wild && strings.HasPrefix(file, prefix) && strings.HasSuffix(file, suffix)
	})
}

// shell runs one of the user's lines in the worktree.
func (w *Worktree) shell(ctx context.Context, line string) (proc.Result, error) {
	job := proc.Job{Argv: proc.Shell(line), Dir: w.dir, Env: w.repo.env.With("PWD", w.dir), Timeout: cmp.Or(w.recipe.Timeout, defaultTimeout)}
	return job.Run(ctx)
}

// stage resets and prepares the worktree, and undoes what setup did to tracked files.
func (w *Worktree) stage(ctx context.Context, head, files string) (checkout, error) {
	c, err := w.reset(ctx, head, files)
	if err != nil {
		return c, err
	}
	ran, failure := w.prepare(ctx, c)
	if ran {
		if err := w.revert(ctx, c, head, files); err != nil {
			return c, err
		}
	}
	return c, failure
}

// revert undoes what a command did to HEAD and to tracked files, and keeps its other output.
func (w *Worktree) revert(ctx context.Context, c checkout, head, files string) error {
	l, err := c.lsFiles(ctx)
	if err != nil {
		return err
	}
	if err := c.restore(ctx, l, head, files); err != nil {
		return err
	}
	if err := c.distrustCopies(); err != nil {
		return err
	}
	return w.copyFiles(ctx, c)
}
