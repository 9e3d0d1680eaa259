// Package sandbox gives tests and benchmarks a world of their own: a scratch
// home, an environment built from nothing, a private tmux server and, on Linux,
// a network that is only loopback. Nothing in it can reach an account, a
// configuration or a server of whoever runs the tests.
package sandbox

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"

	"rig/proc"
)

// hostVar hands the isolated process what it can no longer find out about the machine.
const hostVar = "RIG_TEST_HOST"

// passedOn holds prefixes of the variables that tune a test run and open no door.
var passedOn = []string{"GOCOVERDIR=", "GODEBUG=", "GOMAXPROCS=", "GORACE=", "GOTRACEBACK=", "RAPID_", "RIG_TEST_"}

// Main is the body of a TestMain. It runs the tests in an isolated copy of this
// process, and clears up after them even if they panic or time out.
func Main(m *testing.M) {
	code, err := run(m)
	if err != nil {
		fmt.Fprintln(os.Stderr, "sandbox:", err)
		code = 1
	}
	os.Exit(code)
}

func isolated() bool { return os.Getenv(hostVar) != "" }

func run(m *testing.M) (code int, err error) {
	if isolated() {
		if err := finishIsolation(); err != nil {
			return 0, err
		}
		return m.Run(), nil
	}
	machine, err := thisHost()
	if err != nil {
		return 0, err
	}
	space, err := newSpace(machine)
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, space.destroy()) }()

	machine.Scratch = space.Root // so that destroy also finds every world
	facts, err := json.Marshal(machine)
	if err != nil {
		return 0, err
	}
	kept := proc.Env(os.Environ()).Drop(func(key string) bool {
		return !slices.ContainsFunc(passedOn, func(prefix string) bool { return strings.HasPrefix(key+"=", prefix) })
	})
	return supervise(append(kept, space.Env...).With(hostVar, string(facts)))
}

// supervise runs this test binary again, isolated, and returns its exit code.
func supervise(env proc.Env) (int, error) {
	self, err := os.Executable()
	if err != nil {
		return 0, err
	}
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
	runtime.LockOSThread() // the child dies with the thread that started it
	cmd, err := startIsolated(func() *exec.Cmd {
		cmd := exec.Command(self, os.Args[1:]...)
		cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = env, os.Stdin, os.Stdout, os.Stderr
		return cmd
	})
	if err != nil {
		return 0, err
	}
	go func() {
		for received := range signals {
			_ = cmd.Process.Signal(received)
		}
	}()
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() < 0 {
		return 0, err
	}
	return cmd.ProcessState.ExitCode(), nil
}
