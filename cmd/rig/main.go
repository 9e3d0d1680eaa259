// Command rig runs Claude Code and Codex as one team: one writes, the other reviews.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"rig/cmd/rig/early"
	"rig/proc"
	"rig/rig"
	"rig/rig/spec"
)

// The exit codes.
const (
	exitFailure     = 1
	exitUsage       = 2
	exitStuck       = 3
	exitTimeout     = 124
	exitInterrupted = 130 // the shell's own code for Ctrl-C
)

func main() {
	early.Restore()
	a := &app{env: os.Environ(), dir: ".", stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr}
	os.Exit(a.run(context.Background(), os.Args[1:]))
}

// app is a command's surroundings.
type app struct {
	env            proc.Env
	dir            string
	stdin          io.Reader
	stdout, stderr io.Writer
	json           bool
}

// exitError ends the command with a code of its own, and with a message unless that is empty.
type exitError struct {
	code int
	text string
}

func (e *exitError) Error() string { return e.text }

func (a *app) run(ctx context.Context, args []string) int {
	called := ""
	if len(args) > 0 {
		called = args[0]
	}
	root := a.root(called)
	root.SetArgs(args)
	if strings.HasPrefix(called, cobra.ShellCompRequestCmd) {
		a.offerCompletions(root)
	}
	ran := false
	root.PersistentPreRun = func(*cobra.Command, []string) {
		// These serve other programs, for as long as those like.
		if ran = true; called != "seat" && called != "mcp" && called != "daemon" {
			a.startProgress()
		}
	}
	cmd, err := root.ExecuteContextC(ctx)
	pauseProgress()
	if err == nil {
		return 0
	}
	if err.Error() != "" {
		a.warn("rig: %v", err)
	}
	// By its words, since it may have come from the daemon.
	if strings.HasSuffix(err.Error(), syscall.ENOSPC.Error()) {
		a.warn("That disk is full: free some room on it, then try again.")
	}
	_, invalid := errors.AsType[*rig.InvalidError](err)
	_, badFile := errors.AsType[*spec.Error](err)
	exit, coded := errors.AsType[*exitError](err)
	switch {
	case coded:
		return exit.code
	case !ran:
		fmt.Fprintf(a.stderr, "See `%s --help`.\n", cmd.CommandPath())
		return exitUsage
	case invalid, badFile:
		return exitUsage
	}
	return exitFailure
}
