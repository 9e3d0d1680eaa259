// Package tui is the dashboard: a client of the daemon, with no rules of its own.
//
// The root model routes messages and arranges panes. Each pane has a file; keys.go
// is the one table of keys; feeds.go has the streams, and the one way to fetch anything else.
package tui

import (
	"context"
	"errors"
	"io"
	"os/exec"

	tea "charm.land/bubbletea/v2"

	"rig/rig/api"
)

// frameRate bounds the wait between a change and its drawing. An idle program draws nothing.
const frameRate = 120

// Options is what the dashboard needs from the command that runs it.
type Options struct {
	Client api.Client
	Env    []string
	In     io.Reader
	Out    io.Writer
	// Embed returns a tmux client of the session, to be run on a pty.
	Embed func(api.Session) *exec.Cmd
	// Visit takes the person to the session. A command that it returns is to be run on their terminal.
	Visit func(context.Context, api.Session) (*exec.Cmd, error)
	// Edit returns the person's editor, on a file.
	Edit func(path string) *exec.Cmd
	// Leave, if set, takes the place of quitting: others may be watching too.
	Leave func(context.Context) error
}

// Run shows the dashboard until the person quits or ctx ends.
func Run(ctx context.Context, options Options) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	m := newModel(ctx, options)
	program := tea.NewProgram(m, tea.WithContext(ctx), tea.WithEnvironment(options.Env),
		tea.WithInput(options.In), tea.WithOutput(options.Out), tea.WithFPS(frameRate))
	m.send = program.Send
	_, err := program.Run()
	m.terminal.close()
	if errors.Is(err, context.Canceled) || errors.Is(err, tea.ErrInterrupted) {
		return nil
	}
	return err
}
