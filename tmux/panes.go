package tmux

import (
	"context"
	"slices"
	"strconv"
	"strings"
)

// Alive returns a test for the panes whose programs the server still runs. One that is not running has none.
func (s Server) Alive(ctx context.Context) func(Pane) bool {
	out, _ := s.run(ctx, nil, command{"list-panes", "-a", "-F", "#{pane_id}/#{pane_pid}/#{pane_dead}"})
	panes := strings.Fields(out)
	return func(p Pane) bool { return slices.Contains(panes, p.ID+"/"+strconv.Itoa(p.PID)+"/0") }
}
