package sandbox

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"rig/proc"
)

// runLimit bounds one Run. It is long enough for a whole task on a busy machine.
const runLimit = 3 * time.Minute

// World is one test's private machine, with the fields Root, Home, Bin and Env.
// A method that cannot do its job fails the test.
type World struct {
	space
	Repo string // does not exist until InitRepo

	tb   testing.TB
	host host
}

// New makes a world. When the test ends, so do its processes and files.
func New(tb testing.TB) *World {
	tb.Helper()
	h := mustHost(tb)
	s, err := newSpace(h)
	must(tb, err)
	w := &World{space: s, Repo: filepath.Join(s.Root, "repo"), tb: tb, host: h}
	tb.Cleanup(func() {
		if tb.Failed() {
			w.logScreens()
		}
		if err := w.destroy(); err != nil {
			tb.Error(err)
		}
	})
	return w
}

// InitRepo creates Repo, with the files in one commit on the branch main.
func (w *World) InitRepo(files map[string]string) {
	w.tb.Helper()
	must(w.tb, os.MkdirAll(w.Repo, 0o755))
	for path, content := range files {
		w.Write(path, content)
	}
	w.Git("init", "--quiet", "--initial-branch=main")
	w.Git("add", "--all")
	w.Git("commit", "--quiet", "--allow-empty", "--message=Start")
}

// Path resolves a relative path against Repo.
func (w *World) Path(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(w.Repo, path)
}

// Write writes a file and makes its folders. One that starts with #! is executable.
func (w *World) Write(path, content string) {
	w.tb.Helper()
	path, mode := w.Path(path), os.FileMode(0o644)
	if strings.HasPrefix(content, "#!") {
		mode = 0o755
	}
	must(w.tb, os.MkdirAll(filepath.Dir(path), 0o755))
	must(w.tb, os.WriteFile(path, []byte(content), mode))
}

// Read returns a file's content.
func (w *World) Read(path string) string {
	w.tb.Helper()
	content, err := os.ReadFile(w.Path(path))
	must(w.tb, err)
	return string(content)
}

// Link puts a program on this world's PATH, in place of any other of that name.
func (w *World) Link(name, target string) {
	w.tb.Helper()
	link := filepath.Join(w.Bin, name)
	must(w.tb, os.RemoveAll(link))
	must(w.tb, os.Symlink(target, link))
}

// Command prepares a program in Repo, or in Root until Repo exists. It gets a
// session of its own, so it cannot reach the terminal that runs the tests.
func (w *World) Command(argv ...string) *exec.Cmd {
	return w.command(context.Background(), argv)
}

func (w *World) command(ctx context.Context, argv []string) *exec.Cmd {
	dir := w.Repo
	if !exists(dir) {
		dir = w.Root
	}
	return proc.Command(ctx, w.Env, dir, argv...)
}

// Result is how a program ended.
type Result struct {
	Stdout, Stderr string
	Exit           int // -1 after a signal
}

// Run runs a Command to its end. Only one that cannot start or hangs fails the test.
func (w *World) Run(argv ...string) Result {
	w.tb.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), runLimit)
	defer cancel()
	var stdout, stderr strings.Builder
	cmd := w.command(ctx, argv)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil || ctx.Err() != nil {
		w.tb.Fatalf("%q: %v\n%s%s", argv, errors.Join(ctx.Err(), err), &stdout, &stderr)
	}
	return Result{Stdout: stdout.String(), Stderr: stderr.String(), Exit: cmd.ProcessState.ExitCode()}
}

// Git runs git, which must succeed, and returns its output less the final newlines.
func (w *World) Git(args ...string) string {
	w.tb.Helper()
	return w.output(append([]string{"git"}, args...)...)
}

func (w *World) output(argv ...string) string {
	w.tb.Helper()
	result := w.Run(argv...)
	if result.Exit != 0 {
		w.tb.Fatalf("%q: exit %d\n%s%s", argv, result.Exit, result.Stdout, result.Stderr)
	}
	return strings.TrimRight(result.Stdout, "\n")
}
