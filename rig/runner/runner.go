// Package runner is the only way in which rig runs code that an agent wrote: checks, proofs, setup
// and commit hooks. It gives that code its environment, limits its time, output and disk, and cleans up after it.
package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"rig/proc"
)

// defaultTimeout stands in for a time limit that was left at zero.
const defaultTimeout = 30 * time.Minute

// Runner runs commands in one folder, one at a time.
type Runner struct {
	Dir string
	Env proc.Env
	// Temp becomes TMPDIR. It is made empty for each command, and deleted afterwards.
	Temp string
}

// Command is one program to run.
type Command struct {
	Argv    []string
	Stdin   io.Reader
	Timeout time.Duration
}

// Result is how a command ended.
type Result struct {
	proc.Result
	// Full is set if a disk ran out of room meanwhile. The command is then stopped, and has not succeeded.
	Full *FullDisk
}

// Run runs a command, and then ends every process that it started. The error is for a
// command that could not start or whose ctx was cancelled, never for one that failed.
func (r Runner) Run(ctx context.Context, c Command) (result Result, err error) {
	if err := proc.RemoveAll(r.Temp); err != nil {
		return result, fmt.Errorf("the temporary folder of an earlier command cannot be deleted (%w): remove it, then try again", err)
	}
	if err := os.Mkdir(r.Temp, 0o700); err != nil {
		return result, err
	}
	defer func() { _ = proc.RemoveAll(r.Temp) }() // the next command reports what stays

	running, stop := context.WithCancel(ctx)
	defer stop()
	fullDisk := watchDisks(running, stop, r.Dir, r.Temp)
	job := proc.Job{
		Argv: c.Argv, Dir: r.Dir, Stdin: c.Stdin, Timeout: cmp.Or(c.Timeout, defaultTimeout),
		Env: r.Env.With("PWD", r.Dir).With("TMPDIR", r.Temp),
	}
	result.Result, err = job.Run(running)
	stop()
	result.Full = fullDisk()
	if result.Full != nil && ctx.Err() == nil && (err == nil || errors.Is(err, context.Canceled)) {
		result.Exit, result.TimedOut = cmp.Or(result.Exit, -1), false
		return result, nil
	}
	return result, err
}
