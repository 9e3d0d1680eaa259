package daemon

import (
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"time"

	"rig/proc"
	"rig/rig"
	"rig/rig/api"
)

const (
	notifyTimeout = 30 * time.Second
	// maxNotice keeps the text within what an environment and a desktop take.
	maxNotice = 2 << 10
	calmLabel = "rig"
)

// herald tells a user who is looking elsewhere that something needs them or is ready.
// It is a client of the event stream like any other.
type herald struct {
	*Daemon
	items    map[string]bool
	ready    map[rig.TaskID]bool
	labelled string // the label, and the panes that have it
	notifier sync.Mutex
}

func (d *Daemon) announce() {
	h := &herald{Daemon: d, ready: map[rig.TaskID]bool{}}
	for d.life.Err() == nil {
		err := d.await(d.life, func() (bool, error) { return d.config.Up, nil })
		if err == nil {
			err = d.watch(d.life, api.Caller{}, api.None{}, h.take)
		}
		if d.life.Err() == nil {
			slog.Warn("watching for what to announce", "error", err)
			proc.Pause(d.life, retryPause)
		}
	}
}

func (h *herald) take(update api.Update) error {
	items := map[string]bool{}
	for _, item := range update.Inbox {
		if items[item.ID] = true; !h.items[item.ID] && !update.Backlog {
			h.notify("needs_you", item.Task, strings.TrimSpace(item.Task.String()+" needs you: ")+" "+item.Text)
		}
	}
	h.items = items
	for _, task := range update.Tasks {
		if task.State != rig.Ready {
			delete(h.ready, task.ID)
			continue
		}
		if !h.ready[task.ID] && !update.Backlog {
			h.notify(string(rig.Ready), task.ID, fmt.Sprintf("%s is ready: %s", task.ID, task.Title))
		}
		h.ready[task.ID] = true
	}
	h.label(update.Seats)
	return nil
}

// label puts the counts, which hold nobody's words, in the status line of rig's sessions.
func (h *herald) label(seats []api.SeatInfo) {
	label := calmLabel
	if len(h.items) > 0 {
		label += fmt.Sprintf(" ! %d for you", len(h.items))
	}
	if len(h.ready) > 0 {
		label += fmt.Sprintf(" + %d ready", len(h.ready))
	}
	h.mu.Lock()
	server, sessions := h.place.tmux, []string{h.sessionName()}
	h.statusLabel = label
	h.mu.Unlock()
	var panes []int
	for _, seat := range seats {
		if seat.Adopted {
			continue
		}
		if sessions = append(sessions, seat.Session); label != calmLabel {
			panes = append(panes, seat.PID) // a new session starts with the calm one
		}
	}
	if state := fmt.Sprint(label, panes); state != h.labelled {
		h.labelled = state
		_ = server.Label(h.life, sessions, label, label != calmLabel) // there may be no server yet
	}
}

// notify runs the user's own command, with the text as data.
func (h *herald) notify(event string, task rig.TaskID, text string) {
	h.mu.Lock()
	spec, env, dir := h.config.Spec, h.place.env, h.config.Checkout
	h.mu.Unlock()
	if spec.Notify == "" {
		return
	}
	text = rig.Harmless(rig.Ends(text, maxNotice))
	job := proc.Job{
		Argv: proc.Shell(spec.Notify), Dir: dir, Stdin: strings.NewReader(text + "\n"), Timeout: notifyTimeout,
		Env: env.With(proc.MarkVar, h.mark(markJob)).With("RIG_NAME", spec.Name).
			With("RIG_EVENT", event).With("RIG_TASK", task.String()).With("RIG_TEXT", text),
	}
	go func() {
		h.notifier.Lock()
		defer h.notifier.Unlock()
		if result, err := job.Run(h.life); err == nil && !result.OK() {
			h.note("error", "", "the `notify:` command failed: "+rig.Title(result.Log))
		}
	}()
}
