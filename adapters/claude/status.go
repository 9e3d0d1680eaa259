package claude

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"

	"rig/adapters"
	"rig/rig"
)

// interruptAfter is how long an idle status waits for the hook that ends the turn. Escape fires none.
const interruptAfter = time.Second

// The values of a status file that rig acts on.
const (
	statusIdle    = "idle"
	statusBusy    = "busy"
	statusWaiting = "waiting"
)

// status is the file in which Claude Code keeps its own state.
type status struct {
	Status     string `json:"status"`
	WaitingFor string `json:"waitingFor"`
	SessionID  string `json:"sessionId"`
}

// statusPath takes the pid from the inbox's name: the pane's own may be that of a version manager's shim.
func (s *session) statusPath() string {
	return filepath.Join(configDir(s.launch.Env), "sessions", strings.TrimSuffix(filepath.Base(s.memo.Address), ".sock")+".json")
}

func (s *session) readStatus() {
	var now status
	// A file caught half written is followed by another event.
	if data, err := os.ReadFile(s.statusPath()); err == nil && json.Unmarshal(data, &now) == nil {
		// Of several dialogs, it does not say which has been answered.
		if s.status.Status == statusWaiting && now.Status != statusWaiting && len(s.dialogs) == 1 {
			s.closeDialogs(func(*dialog) bool { return true })
		}
		s.status = now
	}
}

func (s *session) watchStatus(ctx context.Context) {
	select {
	case <-s.inboxKnown:
	case <-ctx.Done():
		return
	}
	s.mu.Lock()
	path := s.statusPath()
	s.mu.Unlock()
	watcher, err := fsnotify.NewWatcher()
	if err == nil {
		defer watcher.Close()
		err = watcher.Add(filepath.Dir(path))
	}
	if err != nil {
		s.host.Fail(fmt.Errorf("rig cannot watch Claude Code's status in %s: %w", filepath.Dir(path), err))
		return
	}
	for changed := path; ; {
		if changed == path {
			s.mu.Lock()
			s.readStatus()
			s.report()
			s.mu.Unlock()
		}
		select {
		case event := <-watcher.Events:
			changed = event.Name
		case <-watcher.Errors: // events were lost
			changed = path
		case <-ctx.Done():
			return
		}
	}
}

// report works out the seat's state from the hooks so far and the status file.
func (s *session) report() {
	if !s.started || !s.tools || !s.probed || s.trying && s.status.Status != statusWaiting {
		return
	}
	if s.silence != nil {
		s.silence.Stop()
		s.silence = nil
	}
	s.host.Prompt(s.shown())
	switch {
	case s.status.Status == statusWaiting:
		s.host.Report(rig.SeatNeedsInput, cmp.Or(s.question, s.status.WaitingFor))
	case s.status.Status == statusBusy:
		s.host.Report(rig.SeatWorking, "")
	case s.ending != nil:
		s.host.Emit(*s.ending)
		s.turn, s.ending, s.question = "", nil, ""
		s.report()
	case s.turn != "":
		s.host.Report(rig.SeatWorking, "")
		if s.status.Status != "" {
			s.reportAfter(interruptAfter, s.noteInterrupt)
		}
	case time.Now().Before(s.background) && s.status.Status != statusIdle:
		s.host.Report(rig.SeatWorking, "in the background")
		s.reportAfter(time.Until(s.background), s.readStatus)
	case s.tokensDue():
		s.host.Report(rig.SeatWorking, "")
		s.reportAfter(tokensPoll, s.readStatus)
	default:
		s.host.Report(rig.SeatIdle, "")
	}
}

// reportAfter calls look and reports again, unless another report comes first.
func (s *session) reportAfter(wait time.Duration, look func()) {
	var timer *time.Timer
	timer = time.AfterFunc(wait, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.silence == timer {
			look()
			s.report()
		}
	})
	s.silence = timer
}

func (s *session) noteInterrupt() {
	if s.readStatus(); s.status.Status != statusBusy && s.status.Status != statusWaiting {
		s.ended(adapters.RunInterrupted, adapters.Data{})
	}
}
