package tmux

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"rig/proc"
)

// borrowedFrame is how often a borrowed pane is looked at while someone watches it.
const borrowedFrame = 250 * time.Millisecond

var errBorrowed = errors.New("the pane is the user's, so rig leaves it as it is")

// Found is a live pane that rig did not make.
type Found struct {
	// Pane goes by its session's id, since the user may give that any name at any time.
	Pane    Pane   `json:"pane"`
	Session string `json:"session"`
	Program string `json:"program"`
	Dir     string `json:"dir"`
	Active  bool   `json:"active"` // its session shows it
}

// Others lists the panes of the sessions that are not rig's. A server that is not running has none.
func (s Server) Others(ctx context.Context) (found []Found) {
	const flags = "#{?" + ownOption + ",own,}#{?pane_dead,dead,}#{?window_active,#{?pane_active,active,},}"
	// A folder's name may hold anything, so each row starts with a mark that none can guess.
	mark := strconv.FormatInt(time.Now().UnixNano(), 36)
	out, _ := s.run(ctx, nil, command{"list-panes", "-a", "-F",
		mark + flags + "\t#{session_id}\t" + paneFormat + "\t#{session_name}\t#{pane_current_command}\t#{pane_current_path}"})
	own := map[string]bool{}
	for row := range strings.SplitSeq(out, mark) {
		f := strings.SplitN(strings.TrimSuffix(row, "\n"), "\t", 9)
		if len(f) < 9 {
			continue
		}
		own[f[1]] = own[f[1]] || strings.HasPrefix(f[0], "own")
		if pid, err := strconv.Atoi(f[3]); err == nil && !strings.Contains(f[0], "dead") {
			pane := Pane{Server: s, Session: f[1], ID: f[2], PID: pid, TTY: f[4], Socket: f[5], Borrowed: true}
			found = append(found, Found{pane, f[6], f[7], f[8], f[0] == "active"})
		}
	}
	return slices.DeleteFunc(found, func(f Found) bool { return own[f.Pane.Session] })
}

// Foreground names the program that has the pane's keyboard, and reports whether other panes get its keys too.
func (p Pane) Foreground(ctx context.Context) (program string, shared bool, err error) {
	out, err := p.run(ctx,
		command{"has-session", "-t", p.target()}, // display-message would fall back to another pane
		command{"display-message", "-p", "-t", p.target(), "#{pane_synchronized} #{pane_current_command}"})
	flag, program, _ := strings.Cut(strings.TrimSuffix(out, "\n"), " ")
	return program, flag == "1", err
}

// tick stands in for tap, which would end a pipe that the user has on the pane.
func tick(ctx context.Context, look func()) {
	for proc.Pause(ctx, borrowedFrame) {
		look()
	}
}
