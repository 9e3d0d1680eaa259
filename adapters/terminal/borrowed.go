package terminal

import (
	"context"
	"fmt"

	"rig/adapters"
	"rig/proc"
	"rig/rig"
)

// Borrowed seats a program that the user has started, in the pane that its host gives. It
// starts nothing, and types only into the program that its seat's command names.
type Borrowed struct {
	Adapter
	Process proc.ID // the pane's
}

// Session implements adapters.Adapter.
func (b Borrowed) Session(launch adapters.Launch, host adapters.Host) adapters.Session {
	return &borrowed{session{launch: launch, host: host}, b.Process}
}

type borrowed struct {
	session
	process proc.ID
}

// Start learns no prompt: what is on the line now may be a draft.
func (s *borrowed) Start(ctx context.Context) error {
	ended := fmt.Errorf("The session that %s had adopted has ended.", s.launch.Seat.Name)
	if !s.process.Alive() {
		return ended
	}
	s.host.Report(rig.SeatIdle, "")
	go func() {
		if s.process.Wait(ctx) == nil {
			s.host.Fail(ended)
		}
	}()
	return nil
}

func (s *borrowed) Adopt(ctx context.Context) error { return s.Start(ctx) }

// Obstacle keeps words for an agent from the shell that is left when it quits, and from an editor.
func (s *borrowed) Obstacle(ctx context.Context) adapters.Obstacle {
	switch program, shared, err := s.host.Pane().Foreground(ctx); {
	case err != nil:
		return adapters.Obstacle{Reason: err.Error()}
	case shared:
		return adapters.Obstacle{Reason: "its window passes keys on to other panes"}
	case program != s.launch.Seat.Command:
		return adapters.Obstacle{Reason: fmt.Sprintf("it runs %s now, not the %s that was adopted", program, s.launch.Seat.Command)}
	}
	return s.session.Obstacle(ctx)
}
