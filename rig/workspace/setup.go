package workspace

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"rig/proc"
	"rig/rig/repo"
)

// SetupError says which step of a Recipe failed.
type SetupError struct {
	Command string // a setup line, or "copy PATH"
	Log     string
}

func (e *SetupError) Error() string {
	return fmt.Sprintf("preparing the worktree failed at `%s`:\n%s", e.Command, e.Log)
}

// layOut is LayOut. finish, if given, comes after setup, even if that has failed.
func (w *Workspace) layOut(ctx context.Context, rev Revision, finish func() error) (repo.Layout, error) {
	key := fmt.Sprint(rev.Head, rev.Files, w.recipeDigest())
	laid, k, err := w.reset(ctx, rev, key)
	if err != nil {
		return laid, err
	}
	failure := w.prepare(ctx, laid, k)
	if _, inSetup := errors.AsType[*SetupError](failure); failure != nil && !inSetup {
		return laid, failure
	}
	if finish != nil && w.git.Exists() {
		err = finish()
	}
	if err = cmp.Or(err, failure); err != nil {
		return laid, err
	}
	return laid, w.remember(k, key)
}

// reset lays out the files of rev, and leaves only what a keeper chooses beside them.
func (w *Workspace) reset(ctx context.Context, rev Revision, key string) (repo.Layout, *keeper, error) {
	files, err := w.Repo.List(ctx, cmp.Or(rev.Files, rev.Head))
	if err != nil {
		return repo.Layout{}, nil, err
	}
	k := w.newKeeper(files, key)
	laid := repo.Layout{Head: rev.Head, Files: files, Branch: rev.Branch, Keep: k.keep}
	if w.git.Exists() {
		if err := w.updateStamp(func(s *stamp) { s.Prepared = "" }); err != nil {
			return laid, k, err
		}
	}
	if len(w.Setup) > 0 && !k.prepared {
		// They get a new time, as in a fresh clone. By that uv tells that it has to build the project again.
		laid.Rewrite = namesDependencies
	}
	err = w.git.Reset(ctx, laid)
	if errors.Is(err, repo.ErrStuck) && w.git.Disposable {
		// What one task has left must not stop the next. `rig gc` names the folder.
		if _, err = w.git.Free(); err == nil {
			k = w.newKeeper(files, key)
			laid.Keep = k.keep
			err = w.git.Reset(ctx, laid)
		}
	}
	if err != nil {
		return laid, k, err
	}
	laid.Rewrite = nil
	if len(k.targets) > 0 {
		err = w.cleanCargo(files, k.targets)
	}
	return laid, k, cmp.Or(err, w.dropUnignored(ctx, k.caches))
}

// dropUnignored deletes those of a seat's kept folders that git does not ignore, since they would go into its next candidate.
func (w *Workspace) dropUnignored(ctx context.Context, kept []string) error {
	if w.git.Disposable || len(kept) == 0 {
		return nil
	}
	return w.git.CleanUnignored(ctx, kept)
}

// prepare does `copy` and `setup` in a workspace that reset has just laid out.
func (w *Workspace) prepare(ctx context.Context, laid repo.Layout, k *keeper) error {
	if err := w.copyFiles(ctx, true); err != nil {
		return err
	}
	reused, err := w.resetVirtualenv(ctx, k)
	if err != nil || len(w.Setup) == 0 {
		return err
	}
	if k.prepared && reused && k.last.Copies == w.copiesDigest() {
		return w.git.SetCloneConfig(k.last.GitConfig)
	}
	k.prepared = false
	failure := w.runSetup(ctx, w.Environment(w.Env))
	if failure == nil && k.skippedWork(w.Dir()) {
		k.warm = false
		if err := w.git.Reset(ctx, laid); err != nil {
			return err
		}
		return w.prepare(ctx, laid, k)
	}
	if _, inSetup := errors.AsType[*SetupError](failure); failure != nil && !inSetup {
		return failure
	}
	// Setup may rewrite a lockfile, but it is the commit that is to be worked on and checked.
	damage, err := w.repair(ctx, laid)
	if damage.Gone && failure == nil {
		failure = &SetupError{Command: w.Setup[len(w.Setup)-1], Log: proc.WithNote("", "setup deleted its own folder or its .git")}
	}
	return cmp.Or(err, failure)
}

func (w *Workspace) runSetup(ctx context.Context, env proc.Env) error {
	for _, line := range w.Setup {
		if !isDir(w.Dir()) {
			return nil // the caller finds it gone
		}
		result, err := w.shell(ctx, env, line)
		if err != nil {
			return err
		}
		if !result.OK() {
			return &SetupError{Command: line, Log: result.Report()}
		}
	}
	return nil
}

// remember records what setup has made, so that the next layout can tell whether it is still so.
func (w *Workspace) remember(k *keeper, key string) error {
	if !k.prepared && (len(w.Setup) > 0 || w.hasVirtualenv()) {
		m := manifest{Recipe: w.recipeDigest(), Key: key, Inputs: k.inputs, Copies: w.copiesDigest(), GitConfig: w.git.CloneConfig(), Python: k.python, Virtualenv: scanAll(w.virtualenv())}
		if len(w.Setup) > 0 {
			m.Files, m.Outputs = k.record(w.Dir(), w.copied())
			m.InstallScripts = k.warm && k.last.InstallScripts || !k.warm && hasInstallScript(w.Dir(), m.Files)
		}
		// What setup makes in these places is not recorded, and so not kept for a second task on the same commit.
		hooks, _ := os.ReadDir(filepath.Join(w.Dir(), ".git", "hooks"))
		if len(hooks)+len(k.targets)+len(k.files.Submodules()) > 0 {
			m.Key = ""
		}
		if err := w.store(manifestFile, m); err != nil {
			return err
		}
	}
	return w.markPrepared()
}

func (w *Workspace) markPrepared() error {
	if len(w.Setup) == 0 {
		return nil
	}
	return w.updateStamp(func(s *stamp) { s.Prepared = w.recipeDigest() })
}

// resumeSetup runs setup among a seat's edits, if it has not succeeded there for this recipe.
func (w *Workspace) resumeSetup(ctx context.Context) error {
	made, err := w.ensureVirtualenv(ctx)
	if err != nil || len(w.Setup) == 0 || !made && load[stamp](w, stampFile).Prepared == w.recipeDigest() {
		return err
	}
	if err := w.runSetup(ctx, w.Environment(w.Env)); err != nil {
		return err
	}
	return w.markPrepared()
}

func (w *Workspace) copiesDigest() string {
	// fmt prints a map in the order of its keys.
	return fmt.Sprintf("%.16x", sha256.Sum256(fmt.Append(nil, load[stamp](w, stampFile).Copies)))
}
