package workspace

import (
	"context"
	"errors"
	"fmt"

	"rig/proc"
	"rig/rig/runner"
)

// ErrDiskFull says that a command was stopped because something else filled the disk. It may be run again.
var ErrDiskFull = errors.New("is full, so a command was stopped: free some room on it, then try again")

// shell runs one of the user's lines in the workspace.
func (w *Workspace) shell(ctx context.Context, env proc.Env, line string) (runner.Result, error) {
	return w.run(ctx, env, line, runner.Command{Argv: proc.Shell(line), Timeout: w.Timeout})
}

// run runs agents' code, which name stands for in messages. If that fills the disk it fails, and its files are deleted.
func (w *Workspace) run(ctx context.Context, env proc.Env, name string, command runner.Command) (runner.Result, error) {
	if w.OnRun != nil {
		w.OnRun(name)
	}
	result, err := runner.Runner{Dir: w.Dir(), Env: env, Temp: w.temp()}.Run(ctx, command)
	if err != nil {
		return result, err
	}
	// A second time in a row is no coincidence, even if the files are not the workspace's.
	again := w.History.sawFullDisk(name, result.Full != nil)
	if result.Full == nil {
		return result, nil
	}
	if err := w.discard(); err != nil {
		return result, err
	}
	switch {
	case result.Full.Recovered():
		result.Log = proc.WithNote(result.Log, fmt.Sprintf("it filled the disk that holds %s, so it was stopped and its files were deleted", result.Full.Dir))
	case again:
		result.Log = proc.WithNote(result.Log, fmt.Sprintf("it filled the disk that holds %s twice, with files outside its worktree, which are still there", result.Full.Dir))
	default:
		return result, fmt.Errorf("the disk that holds %s %w", result.Full.Dir, ErrDiskFull)
	}
	return result, nil
}

// discard deletes what commands have made beside the workspace and, unless it may hold somebody's work, the workspace too.
func (w *Workspace) discard() error {
	errs := []error{proc.RemoveAll(w.tree().BuildFolders()), proc.RemoveAll(w.virtualenv()), proc.RemoveAll(w.bytecode())}
	if w.git.Disposable {
		errs = append(errs, proc.RemoveAll(w.Dir()))
	}
	return errors.Join(errs...)
}
