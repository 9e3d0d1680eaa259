package seats

import (
	"fmt"
	"slices"
	"time"

	"rig/adapters"
	"rig/proc"
	"rig/rig"
)

// toolsGrace is how long a harness gets to replace a tool server that it has closed itself.
const toolsGrace = 2 * time.Second

var toolless = condition{rig.SeatNeedsInput, "it has lost rig's tools, and restarts once its draft or copy mode is gone"}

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
			go r.watchTools(server)
		}
	})
	if hooked, ok := r.session.(adapters.Hooked); ok {
		hooked.ToolsListed()
	}
}

// watchTools ends a run that is left with no tool server. No harness starts another
// when one dies, and its model could then finish no assignment.
func (r *run) watchTools(server proc.ID) {
	conversation, ok := r.session.(adapters.Conversation)
	if !ok || server.Wait(r.ctx) != nil {
		return
	}
	for wait := toolsGrace; proc.Pause(r.ctx, wait); wait = typingPoll {
		typing, served := conversation.Typing(r.ctx), false
		r.update(func(s *Seat) {
			served = slices.ContainsFunc(s.record.Tools, proc.ID.Alive)
			switch {
			case served && s.hold == toolless:
				s.hold = condition{}
			case !served && typing && s.hold.state == "":
				s.hold = toolless
			}
		})
		if served {
			return
		}
		if !typing {
			r.Fail(fmt.Errorf("%s has lost rig's tools: its `rig seat mcp` has exited.", r.seat.name))
			return
		}
	}
}
