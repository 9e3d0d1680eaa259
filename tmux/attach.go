package tmux

import (
	"context"
	"errors"
	"os"
	"strings"

	"rig/proc"
)

// Attach shows a session to the person whose environment is s.Env, such that
// tmux's detach key returns them to where they were. It returns the command to
// run on their terminal, or none if their present client has been moved there.
func (s Server) Attach(ctx context.Context, session string) (argv []string, env proc.Env, err error) {
	program, err := s.Env.LookPath("tmux")
	if err != nil {
		return nil, nil, ErrMissing
	}
	attach := func(target string) []string {
		argv := s.argv(command{"attach-session", "-t", target})
		argv[0] = program
		return argv
	}
	client, from, fragile := s.client(ctx)
	switch {
	case client == "":
		return attach("=" + session), s.Env.Without("TMUX", "TMUX_PANE"), nil
	case fragile:
		_, err = s.run(ctx, nil, command{"switch-client", "-c", client, "-t", "=" + session})
	default:
		// After switch-client the detach key would drop them out of tmux altogether.
		trip := proc.Quote(attach("="+session)...) + "; exec " + proc.Quote(attach(from)...)
		_, err = s.run(ctx, nil, command{"detach-client", "-t", client, "-E", trip})
	}
	return nil, nil, err
}

// client finds the client through which the caller is looking at this server, and
// its session. A fragile session is destroyed when its last client leaves.
func (s Server) client(ctx context.Context) (client, session string, fragile bool) {
	socket, _, _ := strings.Cut(s.Env.Get("TMUX"), ",")
	theirs, theirErr := os.Stat(socket)
	ours, ourErr := os.Stat(s.Socket)
	pane := s.Env.Get("TMUX_PANE")
	if theirErr != nil || ourErr != nil || !os.SameFile(theirs, ours) || pane == "" {
		return "", "", false
	}
	// tmux picks the client that was active last, and knows that to the microsecond.
	out, _ := s.run(ctx, nil, command{"display-message", "-p", "-t", pane,
		"#{session_attached} #{client_control_mode} #{client_name} #{session_id} #{destroy-unattached}"})
	if f := strings.Fields(out); len(f) == 5 && f[0] != "0" && f[1] == "0" {
		return f[2], f[3], f[4] != "0" && f[4] != "off"
	}
	return "", "", false
}

// Client is the command that attaches a terminal of its own to the session.
func (s Server) Client(session string) (argv []string, env proc.Env) {
	return s.argv(command{"attach-session", "-E", "-t", "=" + session}), s.Env.Without("TMUX", "TMUX_PANE")
}

// Detach detaches the person who last pressed a key in the caller's session.
func (s Server) Detach(ctx context.Context) error {
	s.Socket, _, _ = strings.Cut(s.Env.Get("TMUX"), ",")
	client, _, _ := s.client(ctx)
	if client == "" {
		return errors.New("Nobody is attached.")
	}
	_, err := s.run(ctx, nil, command{"detach-client", "-t", client})
	return err
}

// Front makes the pane the one that its session shows.
func (p Pane) Front(ctx context.Context) error {
	_, err := p.run(ctx, command{"select-window", "-t", p.target()}, command{"select-pane", "-t", p.target()})
	return err
}
