package seats

import (
	"fmt"
	"slices"
	"time"

	"rig/adapters"
	"rig/proc"
	"rig/rig"
)

// toolsGrace is how long a harness gets to replace a tool server that it has closed itself, and a person to type on.
const toolsGrace = 2 * time.Second

// Both hold the seat's mail.
var (
	toolless = condition{rig.SeatStarting, "it has lost rig's tools"}
	attended = condition{rig.SeatNeedsInput, "it has lost rig's tools; send or clear your draft, or leave copy mode"}
)

// ToolsListed notes that the process pid, a `rig seat mcp`, has told the harness of its tools.
func (s *Seat) ToolsListed(mark string, pid int) {
	r := s.current(mark)
	if r == nil || !r.converses() {
		return
	}
	server, _ := proc.Identify(pid) // one that is gone already is missed at once
	r.update(func(s *Seat) {
		if !slices.Contains(s.record.Tools, server) {
			s.record.Tools = append(slices.DeleteFunc(slices.Clone(s.record.Tools), gone), server)
			s.save()
			r.lack = condition{}
			go r.watchTools(server)
		}
	})
	if hooked, ok := r.session.(adapters.Hooked); ok {
		hooked.ToolsListed()
	}
}

// missTools notes whether all of the run's tool servers are gone. It is called under the lock.
func (r *run) missTools() {
	if servers := r.seat.record.Tools; r.lack.state == "" && len(servers) > 0 && !slices.ContainsFunc(servers, proc.ID.Alive) {
		r.lack = toolless
	}
}

// watchTools ends a run that is left with no tool server. No harness starts another
// when one dies, and its model could then finish no assignment.
func (r *run) watchTools(server proc.ID) {
	conversation, ok := r.session.(adapters.Conversation)
	if !ok || server.Wait(r.ctx) != nil {
		return
	}
	r.update(func(*Seat) { r.missTools() })
	for calm := time.Now(); proc.Pause(r.ctx, typingPoll); {
		typing, served := conversation.Typing(r.ctx), false
		r.update(func(s *Seat) {
			theirTurn := r.lack == attended && (s.phase.state == rig.SeatWorking || s.phase.state == rig.SeatNeedsInput)
			if served = r.lack.state == ""; !served && (typing || theirTurn) {
				// The hook that tells of a turn may have gone with the server.
				r.lack, calm, s.record.Used = attended, time.Now(), s.record.Used || theirTurn
			}
		})
		if served {
			return
		}
		if time.Since(calm) >= toolsGrace {
			r.Fail(fmt.Errorf("%s has lost rig's tools: its `rig seat mcp` has exited.", r.seat.name))
			return
		}
	}
}
