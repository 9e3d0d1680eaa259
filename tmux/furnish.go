package tmux

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
)

// AddKeys gives one session two keys that need no prefix: Ctrl-q detaches, and Shift-Enter is
// a new line. Bindings belong to the whole server, so the session gets a table of its own,
// named table, which starts as a copy of the user's.
func (p Pane) AddKeys(ctx context.Context, table string) error {
	if p.Borrowed {
		return errBorrowed
	}
	s, session := p.server(), p.Session
	root, _ := s.run(ctx, nil, command{"list-keys", "-T", "root"}) // it fails if there are none
	script := regexp.MustCompile(`(?m)^(bind-key\s+(?:-r\s+)?-T\s+)root\b`).ReplaceAllString(root, "${1}"+table)
	_, err := s.run(ctx, strings.NewReader(script),
		command{"source-file", "-"},
		command{"bind-key", "-T", table, "C-q", "detach-client"},
		command{"bind-key", "-T", table, "S-Enter", "send-keys", "C-j"},
		command{"set-option", "-t", "=" + session + ":", "key-table", table},
		command{"set-option", "-t", "=" + session + ":", "status-right", " Ctrl-q leaves it running "})
	return err
}

// DropKeys removes the table that AddKeys made.
func (s Server) DropKeys(ctx context.Context, table string) error {
	_, err := s.run(ctx, nil, command{"unbind-key", "-a", "-T", table})
	return err
}

// Label sets the start of the status line of these sessions, and stands out if it is urgent. Those that are gone are passed over.
func (s Server) Label(ctx context.Context, sessions []string, text string, urgent bool) error {
	const perCall = 40 // a call holds 16 KB
	label := " " + literal(text) + " "
	if urgent {
		label = "#[reverse,bold]" + label + "#[default] "
	}
	var errs []error
	for batch := range slices.Chunk(sessions, perCall) {
		var commands []command
		for _, session := range batch {
			commands = append(commands,
				command{"set-option", "-q", "-t", "=" + session + ":", "status-left-length", "60"},
				command{"set-option", "-q", "-t", "=" + session + ":", "status-left", label})
		}
		_, err := s.run(ctx, nil, commands...)
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}
