package proc

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"
	"unicode"
	"unicode/utf8"
)

const (
	// drainTime bounds the wait for output once every process that rig can find is gone.
	drainTime = time.Second
	pidReuse  = time.Second
)

// Command prepares a program with exactly env, in a session of its own: it has
// no terminal to prompt on, and a cancelled ctx kills its whole group.
func Command(ctx context.Context, env Env, dir string, argv ...string) *exec.Cmd {
	path, err := env.LookPath(argv[0])
	cmd := exec.CommandContext(ctx, path, argv[1:]...)
	if err != nil {
		cmd.Err = err
	}
	cmd.Dir, cmd.Env = dir, append(Env{}, env...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = drainTime
	return cmd
}

// Shell returns the arguments that run a line the user wrote. It is always
// /bin/sh, so the login shell's syntax and start-up time play no part.
func Shell(line string) []string { return []string{"/bin/sh", "-c", "--", line} }

// Quote writes argv as a shell line, for the programs that take nothing else. sh and fish read it alike.
func Quote(argv ...string) string {
	escape := strings.NewReplacer(`'`, `'\''`, `\`, `'\\'`)
	words := make([]string, len(argv))
	for i, word := range argv {
		words[i] = "'" + escape.Replace(word) + "'"
	}
	return strings.Join(words, " ")
}

// Line is Quote for people to read: it leaves bare the words in which a shell finds nothing to expand.
func Line(argv ...string) string {
	special := func(r rune) bool {
		return r < utf8.RuneSelf && !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-+=./:,@%", r)
	}
	words := make([]string, len(argv))
	for i, word := range argv {
		if words[i] = word; word == "" || strings.ContainsFunc(word, special) {
			words[i] = Quote(word)
		}
	}
	return strings.Join(words, " ")
}

// Job is a program that rig does not trust to end, to be brief or to clean up.
type Job struct {
	Argv    []string
	Dir     string
	Env     Env // its mark, if it has one, becomes the prefix of the job's own
	Stdin   io.Reader
	Timeout time.Duration
}

// Result is how a Job ended.
type Result struct {
	Exit     int // -1 after a signal
	TimedOut bool
	Log      string // both streams; the middle is cut out past LogLimit
	Took     time.Duration
}

// OK reports whether the job succeeded in time.
func (r Result) OK() bool { return r.Exit == 0 && !r.TimedOut }

// Report is the job's log, with how it failed as the last line.
func (r Result) Report() string {
	switch {
	case r.TimedOut:
		return WithNote(r.Log, "timed out after "+r.Took.Round(time.Second).String())
	case r.Exit < 0:
		return WithNote(r.Log, "killed by a signal")
	case r.Exit > 0:
		return WithNote(r.Log, fmt.Sprint("exit status ", r.Exit))
	}
	return r.Log
}

// WithNote ends a log with a line of rig's own.
func WithNote(log, note string) string {
	if log != "" && !strings.HasSuffix(log, "\n") {
		log += "\n"
	}
	return log + "[rig: " + note + "]"
}

// Run runs the job and then ends all that it started. The error is for a job
// that could not start or whose ctx was cancelled, never for one that failed.
func (j Job) Run(ctx context.Context) (Result, error) {
	read, write, err := os.Pipe()
	if err != nil {
		return Result{}, err
	}
	defer read.Close()
	limited, cancel := context.WithTimeout(ctx, j.Timeout)
	defer cancel()

	mark := j.Env.Get(MarkVar) + "/" + rand.Text()
	cmd := Command(limited, j.Env.With(MarkVar, mark), j.Dir, j.Argv...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = j.Stdin, write, write
	// SIGTERM first, so that git and its like remove their lock files.
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
	began, older := time.Now(), slices.Sorted(slices.Values(pids()))
	if err := errors.Join(cmd.Start(), write.Close()); err != nil {
		return Result{}, err
	}
	var log boundedLog
	drained := make(chan struct{})
	go func() {
		defer close(drained)
		_, _ = io.Copy(&log, read)
	}()

	_ = cmd.Wait() // the exit code below says it all
	result := Result{Exit: cmd.ProcessState.ExitCode(), TimedOut: limited.Err() != nil, Took: time.Since(began)}
	_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
	// Looking at every process costs more than a quick job itself. Those from before it can be passed
	// over, unless it ran for long enough that their pids may have come round again.
	if result.Took > pidReuse {
		older = nil
	}
	end(func() []marked { return markedTable(older) }, mark, nil)
	_ = read.SetReadDeadline(time.Now().Add(drainTime))
	<-drained
	result.Log = log.String()
	return result, ctx.Err()
}
