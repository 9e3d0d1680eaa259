package daemon

import (
	"errors"
	"fmt"
	"strings"

	"rig/proc"
	"rig/rig/api"
)

func (d *Daemon) route() {
	s := &d.server
	s.Admit = d.admit
	api.Handle(s, api.Ps, d.ps)
	api.Handle(s, api.Tasks.Some, d.list)
	api.HandleStream(s, api.Tasks.All, d.listAll)
	api.Handle(s, api.Show, d.show)
	api.Handle(s, api.Diff, d.diff)
	api.Handle(s, api.Edits, d.edits)
	api.Handle(s, api.Interdiff, d.interdiff)
	api.Handle(s, api.Scrollback, d.scrollback)
	api.Handle(s, api.Inbox, d.inbox)
	api.HandleStream(s, api.Log, d.log)
	api.Handle(s, api.Wait, d.wait)
	api.Handle(s, api.Outcome, d.outcome)
	api.Handle(s, api.Stats, d.stats)
	api.Handle(s, api.Board, d.board)
	api.Handle(s, api.Capture, d.capture)
	api.Handle(s, api.Locate, d.locate)
	api.HandleStream(s, api.Watch, d.watch)
	api.HandleStream(s, api.Output, d.output)

	api.HandleStream(s, api.Up, d.up)
	api.Handle(s, api.Preview, d.preview)
	api.Handle(s, api.Release, d.releaseSession)
	api.Handle(s, api.Down, d.down)
	api.Handle(s, api.Dashboard, d.openDashboard)
	api.HandleStream(s, api.Land, d.land)
	api.Handle(s, api.Revise, d.revise)
	api.Handle(s, api.Answer, d.answer)
	api.Handle(s, api.Allow, d.allow)
	api.Handle(s, api.Allowed, d.listAllowed)
	api.Handle(s, api.Retry, d.retry)
	api.Handle(s, api.Cancel, d.cancel)
	api.Handle(s, api.GC, d.gc)
	api.Handle(s, api.HandoffWrite, d.writeHandoff)
	api.Handle(s, api.HandoffResume, d.resumeHandoff)
	api.Handle(s, api.Move, d.reorder)
	api.Handle(s, api.Interrupt, d.interrupt)
	api.Handle(s, api.Restart, d.restart)
	api.Handle(s, api.Page, d.page)
	api.Handle(s, api.Add, d.add)
	api.Handle(s, api.Tell, d.tell)

	api.Handle(s, api.Fetch, d.fetch)
	api.Handle(s, api.Call, d.call)
	api.Handle(s, api.Next, d.next)
	api.Handle(s, api.Took, d.took)
	api.Handle(s, api.Hook, d.hook)
	api.Handle(s, api.WaitingHook, d.hook)
	api.Handle(s, api.ToolsListed, d.toolsListed)
}

// admit goes by the caller's ancestors, and by its word only if rig started none of them.
func (d *Daemon) admit(class api.Class, pid int, claim string) (api.Caller, error) {
	if class == api.Look || class == api.Launch {
		return api.Caller{}, nil
	}
	from := api.Caller{Seat: claim, Mark: proc.Origin(pid, d.mark()), PID: pid}
	switch parts := strings.Split(from.Mark, "/"); {
	case len(parts) > 2 && parts[1] == markSeat:
		from.Seat = parts[2]
	case from.Mark != "" && from.Mark != d.mark(markDashboard):
		return from, errors.New("A check, a setup line or a git hook cannot change the rig that runs it.")
	}
	switch {
	case class == api.Decide && from.Seat != "":
		return from, fmt.Errorf("That is the user's decision, and this is the seat %s. If you need it, use the `ask` tool and end your turn.", from.Seat)
	case class == api.Seat && from.Seat == "":
		return from, errors.New("This works only inside a seat. See `rig seat --help`.")
	}
	return from, nil
}
