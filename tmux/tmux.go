// Package tmux is the only code that talks to tmux.
package tmux

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"rig/proc"
)

// callTimeout keeps a wedged server from wedging rig.
const callTimeout = 10 * time.Second

// ErrMissing is returned by Installed.
var ErrMissing = errors.New("tmux is not installed. Install it (`sudo apt install tmux` or `brew install tmux`), then run this again.")

// Server is one tmux server, running or not.
type Server struct {
	// Socket is empty for the server that plain `tmux` would reach in Env.
	Socket string
	Env    proc.Env
}

// Installed reports whether env has tmux.
func Installed(env proc.Env) error {
	if _, err := env.LookPath("tmux"); err != nil {
		return ErrMissing
	}
	return nil
}

// command is one tmux command and its arguments.
type command []string

func (s Server) argv(commands ...command) []string {
	// Without -u, a C locale turns all but ASCII in format output into underscores.
	argv := []string{"tmux", "-u"}
	if s.Socket != "" {
		argv = append(argv, "-S", s.Socket)
	}
	for i, words := range commands {
		if i > 0 {
			argv = append(argv, ";")
		}
		for _, word := range words {
			if head, ok := strings.CutSuffix(word, ";"); ok {
				word = head + `\;`
			}
			argv = append(argv, word)
		}
	}
	return argv
}

// run sends the commands in one call and returns what they print.
func (s Server) run(ctx context.Context, stdin io.Reader, commands ...command) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	// A server that this call starts is the user's, so it must not inherit rig's mark.
	cmd := proc.Command(ctx, s.Env.Without(proc.MarkVar), "/", s.argv(commands...)...)
	var stdout, stderr bytes.Buffer
	cmd.Stdin, cmd.Stdout, cmd.Stderr = stdin, &stdout, &stderr
	if err := cmd.Run(); err != nil {
		if said := strings.TrimSpace(stderr.String()); said != "" {
			err = errors.New(said)
		}
		return stdout.String(), fmt.Errorf("tmux %s: %w", commands[0][0], err)
	}
	return stdout.String(), nil
}

// literal protects text where tmux expands formats. "##[" is the one pair that it does not collapse.
func literal(text string) string {
	return strings.NewReplacer("#[", "#[", "#", "##").Replace(text)
}

// SessionName joins parts into a name that tmux keeps as it is.
func SessionName(parts ...string) string {
	return strings.Map(func(r rune) rune {
		if r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r >= '0' && r <= '9' || r == '-' {
			return r
		}
		return '_'
	}, strings.Join(parts, "-"))
}
