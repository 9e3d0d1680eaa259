package tmux

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// The size of a session until someone looks at it.
const defaultWidth, defaultHeight = "120", "36"

// scrollback is the user's number of lines, and 10,000 at least.
const scrollback = "#{?#{e|>:#{history-limit},10000},#{history-limit},10000}"

const paneFormat = "#{pane_id}\t#{pane_pid}\t#{pane_tty}\t#{socket_path}"

// ownOption is set on the panes that rig makes.
const ownOption = "@rig-pane"

// Pane is the pane that rig made in one of its sessions.
type Pane struct {
	Server  Server `json:"-"`
	Session string `json:"session"`
	ID      string `json:"id"`
	PID     int    `json:"pid"`
	TTY     string `json:"tty"`
	Socket  string `json:"socket"`
	// Borrowed marks a pane of the user's. It is read and typed into, and never changed or ended.
	Borrowed bool `json:"borrowed,omitempty"`
}

// target names the session too: ids start again with the server, and must not lead to a pane of the user's.
func (p Pane) target() string { return "=" + p.Session + ":." + p.ID }

func (p Pane) server() Server { return Server{Socket: p.Socket, Env: p.Server.Env} }

func (p Pane) run(ctx context.Context, commands ...command) (string, error) {
	if p.ID == "" {
		return "", fmt.Errorf("tmux %s: there is no pane", commands[0][0])
	}
	return p.server().run(ctx, nil, commands...)
}

// alter is run, for commands that change the pane or its session.
func (p Pane) alter(ctx context.Context, commands ...command) (string, error) {
	if p.Borrowed {
		return "", errBorrowed
	}
	return p.run(ctx, commands...)
}

// Program is what a session runs.
type Program struct {
	Session string
	Title   string // for the status line
	Dir     string
	Argv    []string // two words or more: tmux hands a single one to the login shell
	// Remain keeps the last screen after the program has ended.
	Remain bool
}

// Start runs the program in place of whatever runs in pane, or, if that is gone, in a new session.
func (s Server) Start(ctx context.Context, pane Pane, p Program) (Pane, error) {
	pane.Server = s
	out, err := pane.respawn(ctx, p)
	if err == nil {
		p.Session = pane.Session
	} else if out, err = s.open(ctx, p); err != nil {
		return Pane{}, err
	}
	fields := strings.SplitN(strings.TrimSuffix(out, "\n"), "\t", 4)
	if len(fields) < 4 {
		return Pane{}, fmt.Errorf("tmux described the new pane as %q", out)
	}
	pid, err := strconv.Atoi(fields[1])
	return Pane{Server: s, Session: p.Session, ID: fields[0], PID: pid, TTY: fields[2], Socket: fields[3]}, err
}

func (p Pane) respawn(ctx context.Context, program Program) (string, error) {
	return p.alter(ctx,
		append(command{"respawn-pane", "-k", "-t", p.target(), "-c", literal(program.Dir), "--"}, program.Argv...),
		command{"display-message", "-p", "-t", p.target(), paneFormat})
}

// open starts the program where rig knows of no pane for it.
func (s Server) open(ctx context.Context, p Program) (string, error) {
	target := "=" + p.Session + ":"
	// A pane's scrollback is fixed when it is made, so the first one only holds the place.
	session := []command{
		{"new-session", "-d", "-s", p.Session, "-x", defaultWidth, "-y", defaultHeight, "--", "cat", "-"},
		{"set-option", "-t", target, "-F", "history-limit", scrollback},
	}
	replace := command{"new-window", "-k", "-t", target + "^"}
	out, err := s.create(ctx, session, replace, p)
	if err != nil {
		out, err = s.Stray(ctx, p.Session).respawn(ctx, p)
	}
	if err != nil { // the session has outlived its pane, with windows of the user's
		out, err = s.create(ctx, nil, command{"new-window", "-t", target}, p)
	}
	if err != nil { // the server was just exiting
		out, err = s.create(ctx, session, replace, p)
	}
	return out, err
}

// Stray finds a pane that rig has made in a session, for when it was killed before it could record that. There may be none.
func (s Server) Stray(ctx context.Context, session string) Pane {
	out, _ := s.run(ctx, nil, command{"list-panes", "-s", "-t", "=" + session + ":", "-F", "#{?" + ownOption + ",#{pane_id},}"})
	return Pane{Server: s, Session: session, Socket: s.Socket, ID: append(strings.Fields(out), "")[0]}
}

func (s Server) create(ctx context.Context, first []command, opening command, p Program) (string, error) {
	target := "=" + p.Session + ":"
	set := func(args ...string) command { return append(command{"set-option", "-t", target}, args...) }
	// Only the dashboard does not remain, and each of its viewers has to see all of it.
	window := set("-w", "window-size", "smallest")
	remain := "off"
	if p.Remain {
		window, remain = set("-w", "-u", "window-size"), "on"
	}
	const hook, done = "after-new-window", "rig made its pane"
	out, err := s.run(ctx, nil, append(first,
		// The user's hook is for their own windows: it may ask for a name, or split the window. A hook of the session's hides it.
		command{"set-hook", "-t", target, hook, ""},
		slices.Concat(opening, command{"-n", literal(p.Title), "-c", literal(p.Dir), "-P", "-F", paneFormat, "--"}, p.Argv),
		set("-p", ownOption, "1"),
		set("-w", "remain-on-exit", remain),
		window,
		set("destroy-unattached", "off"),
		set("detach-on-destroy", "on"),
		set("mouse", "on"),
		set("status-left", " rig "),
		set("status-right", " #{prefix} d leaves it running "),
		command{"set-hook", "-u", "-t", target, hook},
		command{"display-message", "-p", done})...)
	// Any other hook that fails sets tmux's exit status, although every command of rig's has run.
	if before, ok := strings.CutSuffix(out, done+"\n"); ok {
		return before, nil
	}
	return "", cmp.Or(err, fmt.Errorf("tmux described the new pane as %q", out))
}

// Exists reports whether the pane is still there, if only with its last screen.
func (p Pane) Exists(ctx context.Context) bool {
	_, err := p.run(ctx, command{"has-session", "-t", p.target()})
	return err == nil
}

// Kill removes the pane. Its session ends with it, unless the user has opened something there.
func (p Pane) Kill(ctx context.Context) error {
	_, err := p.alter(ctx, command{"set-option", "-u", "-t", p.target(), "key-table"}, command{"kill-pane", "-t", p.target()})
	return err
}

// Resize fits the pane to a preview. It leaves alone one that a person is attached to.
func (p Pane) Resize(ctx context.Context, width, height int) error {
	clients, err := p.run(ctx, command{"list-clients", "-t", "=" + p.Session})
	if err != nil || clients != "" {
		return err
	}
	_, err = p.alter(ctx,
		command{"resize-window", "-t", p.target(), "-x", strconv.Itoa(width), "-y", strconv.Itoa(height)},
		// Resizing pins the size; unpinned, it stays until a client attaches.
		command{"set-option", "-w", "-u", "-t", p.target(), "window-size"})
	return err
}

// Paste pastes text as a terminal would: in brackets if the program has asked for them.
func (p Pane) Paste(ctx context.Context, text string) error {
	buffer := p.Session // its own, so that seats never get each other's text
	if p.Borrowed {
		buffer = "rig-" + strconv.Itoa(p.PID)
	}
	out, err := p.server().run(ctx, strings.NewReader(text),
		command{"load-buffer", "-b", buffer, "-"},
		// Asked in the same call: a paste into a pane whose program has ended crashes the whole of tmux 3.3.
		command{
			"if-shell", "-F", "-t", p.target(), "#{pane_dead}",
			"delete-buffer -b " + buffer + " ; display-message -p ended",
			"paste-buffer -d -p -b " + buffer + " -t '" + p.target() + "'",
		})
	if out != "" {
		return errors.New("its program has ended")
	}
	return err
}

// Press sends one key to the program, by its tmux name. Copy mode would swallow it, so it is left first.
func (p Pane) Press(ctx context.Context, key string) error {
	_, err := p.run(ctx, command{"copy-mode", "-q", "-t", p.target()}, command{"send-keys", "-t", p.target(), "--", key})
	return err
}

// Alive returns a test for the panes whose programs the server still runs. One that is not running has none.
func (s Server) Alive(ctx context.Context) func(Pane) bool {
	out, _ := s.run(ctx, nil, command{"list-panes", "-a", "-F", "#{pane_id}/#{pane_pid}/#{pane_dead}"})
	panes := strings.Fields(out)
	return func(p Pane) bool { return slices.Contains(panes, p.ID+"/"+strconv.Itoa(p.PID)+"/0") }
}
