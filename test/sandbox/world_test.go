package sandbox_test

import (
	"net"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"rig/proc"
	"rig/test/sandbox"
)

func TestOnlyLoopbackIsUp(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux has network namespaces")
	}
	devices, err := net.Interfaces()
	up := slices.DeleteFunc(devices, func(device net.Interface) bool { return device.Flags&net.FlagUp == 0 })
	if err != nil || len(up) != 1 || up[0].Flags&net.FlagLoopback == 0 {
		t.Errorf("up: %v, error %v", up, err)
	}
}

func TestMainPassesOnFlagsAndExitCodeButNoSecret(t *testing.T) {
	t.Parallel()
	const secret, inner = "SOME_API_KEY", "RIG_TEST_INNER"
	if os.Getenv(inner) != "" {
		t.Fatalf("the secret is %q", os.Getenv(secret))
	}
	w := sandbox.New(t)
	w.WithGo()
	w.Env = w.Env.With(inner, "1").With(secret, "hunter2")
	result := w.Run(self(t), "-test.run=^"+t.Name()+"$")
	contains(t, "the output", result.Stdout+result.Stderr, `the secret is ""`)
	if result.Exit != 1 {
		t.Errorf("exit %d, want 1", result.Exit)
	}
}

func TestRepoAndCommands(t *testing.T) {
	t.Parallel()
	w := sandbox.New(t)
	w.InitRepo(map[string]string{"tools/fail": "#!/bin/sh\necho \"$HOME\"; echo oh >&2; exit 7\n"})
	if got := w.Git("log", "--format=%D", "--name-only"); got != "HEAD -> main\n\ntools/fail" {
		t.Errorf("the history is %q", got)
	}
	if got, want := w.Run("tools/fail"), (sandbox.Result{Stdout: w.Home + "\n", Stderr: "oh\n", Exit: 7}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	for _, harness := range []string{"claude", "codex"} {
		if path, err := w.Env.LookPath(harness); err == nil {
			t.Errorf("%s is on PATH unasked", path)
		}
	}
}

func TestCleanupEndsItsOwnWorldOnly(t *testing.T) {
	t.Parallel()
	// One has left its session and parent, one keeps only HOME, and one keeps nothing.
	const script = `(sleep 601 &); (env -i HOME="$HOME" sleep 602 &); env -i sleep 603 & echo started; wait`
	populate := func(t *testing.T, w *sandbox.World) (sleepers []proc.ID) {
		w.Tmux("new-session", "-d", "-s", "same-name", "trap '' HUP TERM; "+script)
		w.AwaitScreen("same-name", "started")
		sandbox.Eventually(t, "three sleepers", func() bool {
			sleepers = nil
			for _, p := range w.Processes() {
				if id, alive := proc.Identify(p.PID); alive && p.Argv[0] == "sleep" {
					sleepers = append(sleepers, id)
				}
			}
			return len(sleepers) == 3
		})
		return sleepers
	}
	neighbours := populate(t, sandbox.New(t))

	var root string
	var ended []proc.ID
	t.Run("world", func(t *testing.T) {
		w := sandbox.New(t)
		root, ended = w.Root, populate(t, w)
		w.Write("locked/file", "")
		if err := os.Chmod(w.Path("locked"), 0o500); err != nil {
			t.Fatal(err)
		}
	})
	if _, err := os.Stat(root); !os.IsNotExist(err) {
		t.Errorf("%s is left: %v", root, err)
	}
	if slices.ContainsFunc(ended, proc.ID.Alive) {
		t.Error("a process outlived its world")
	}
	if len(slices.DeleteFunc(neighbours, proc.ID.Alive)) > 0 {
		t.Error("a process of another world was ended")
	}
}

func TestGoWorksOffline(t *testing.T) {
	t.Parallel()
	w := sandbox.New(t)
	w.WithGo()
	w.InitRepo(map[string]string{
		"go.mod":    w.Read(filepath.Join(sandbox.ProjectRoot(), "go.mod")),
		"go.sum":    w.Read(filepath.Join(sandbox.ProjectRoot(), "go.sum")),
		"a_test.go": `package a; import ("testing"; _ "golang.org/x/sys/unix"); func TestA(*testing.T) {}`,
	})
	if result := w.Run("go", "test", "-vet=off", "."); !strings.HasPrefix(result.Stdout, "ok") {
		t.Errorf("go test: %+v", result)
	}
}
