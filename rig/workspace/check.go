package workspace

import (
	"context"
	"path/filepath"
	"slices"
	"time"

	"rig/proc"
	"rig/rig/repo"
)

// CheckRun is the outcome of one check.
type CheckRun struct {
	Command string
	Passed  bool
	Log     string // its last line says why it failed
	Took    time.Duration
}

// Check lays the workspace out at a commit, and runs the commands in order. One that changes tracked files
// or moves HEAD fails, and is undone before the next. After one that loses the workspace, no other runs.
func (w *Workspace) Check(ctx context.Context, rev Revision, commands []string) (runs []CheckRun, _ error) {
	tree := proc.Ahead(func() (string, error) { return w.Repo.TreeOf(ctx, rev.Head) })
	laid, err := w.layOut(ctx, rev, nil)
	if err != nil {
		return nil, err
	}
	treeID, err := tree()
	if err != nil {
		return nil, err
	}
	env, err := w.withFreshGoTests(ctx, w.Environment(w.Env), laid.Files, treeID)
	if err != nil {
		return nil, err
	}
	for _, command := range commands {
		result, err := w.shell(ctx, env, command)
		if err != nil {
			return nil, err
		}
		if result.Full != nil {
			return append(runs, CheckRun{Command: command, Log: result.Log, Took: result.Took}), nil
		}
		damage, err := w.repair(ctx, laid)
		if err != nil {
			return nil, err
		}
		fault := describe(damage)
		if fault != "" {
			result.Log = proc.WithNote(result.Log, fault)
		}
		if empty := w.emptySubmodules(laid.Files); !result.OK() && len(empty) > 0 {
			result.Log = proc.WithNote(result.Log, "empty, since it is left out or could not be fetched: the submodule "+repo.Names(empty)+"; see `git submodule update --init` in your checkout")
		}
		run := CheckRun{Command: command, Passed: result.OK() && fault == "", Log: result.Report(), Took: result.Took}
		w.History.Record(treeID, command, run.Passed)
		runs = append(runs, run)
		if damage.Gone {
			break
		}
	}
	return runs, nil
}

func (w *Workspace) emptySubmodules(files repo.Files) []string {
	return slices.DeleteFunc(files.Submodules(), func(name string) bool { return exists(filepath.Join(w.Dir(), name, ".git")) })
}

func describe(d repo.Damage) string {
	switch {
	case d.Gone:
		return "a check must not delete its own folder or its .git, and this one did"
	case d.Head != "":
		return "a check must not move HEAD, and this one moved it to " + d.Head
	case len(d.Changed) > 0:
		return "a check must not change tracked files, and this one changed " + repo.Names(d.Changed)
	}
	return ""
}

// repair undoes what a command has done to HEAD and the tracked files, and says what that was.
func (w *Workspace) repair(ctx context.Context, laid repo.Layout) (repo.Damage, error) {
	damage, err := w.git.Inspect(ctx, laid)
	if len(damage.Changed) > 0 {
		damage.Changed = slices.DeleteFunc(damage.Changed, w.copied().Covers)
	}
	if err != nil || damage.Gone || damage.Head == "" && len(damage.Changed) == 0 {
		return damage, err
	}
	if err := w.git.Revert(ctx, laid); err != nil {
		return damage, err
	}
	// A file committed with the wrong line endings looks changed from the start.
	always, err := w.git.Inspect(ctx, laid)
	if err != nil {
		return damage, err
	}
	damage.Changed = slices.DeleteFunc(damage.Changed, func(name string) bool { return slices.Contains(always.Changed, name) })
	return damage, w.copyFiles(ctx, true)
}
