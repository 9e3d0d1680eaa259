package daemon

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"rig/proc"
	"rig/rig"
	"rig/rig/api"
	"rig/rig/brief"
	"rig/rig/spec"
	"rig/rig/store"
	"rig/rig/workspace"
)

const toolAddTask = "add_task"

var (
	errNoAssignment = errors.New("You have no open assignment. End your turn; rig will message you when there is work.")
	errNotWriting   = errors.New("You have no open assignment to write a change. Do what your last brief asks, or end your turn.")
)

// toolCall is one call of a seat tool.
type toolCall struct {
	*Daemon
	api.Caller
	key string
}

type toolFunc func(toolCall, context.Context, json.RawMessage) (api.CallResult, error)

// toolFuncs implements the table in api.Tools.
var toolFuncs = map[string]toolFunc{
	"submit":    tool(toolCall.submit),
	"check":     tool(toolCall.check),
	"verdict":   tool(toolCall.verdict),
	"dispute":   tool(toolCall.dispute),
	"plan":      tool(toolCall.plan),
	"triage":    tool(toolCall.triage),
	"answer":    tool(toolCall.advise),
	"report":    tool(toolCall.report),
	toolAddTask: tool(toolCall.addTask),
	"context":   tool(toolCall.moreContext),
	"tasks":     tool(toolCall.listTasks),
	"task":      tool(toolCall.showTask),
	"send":      tool(toolCall.sendMessage),
	"ask": tool(func(c toolCall, _ context.Context, a api.AskArgs) (api.CallResult, error) {
		return c.raiseNeed(rig.NeedQuestion, "question", a.Question)
	}),
	"blocked": tool(func(c toolCall, _ context.Context, a api.BlockedArgs) (api.CallResult, error) {
		return c.raiseNeed(rig.NeedBlocked, "reason", a.Reason)
	}),
}

func tool[A any](run func(toolCall, context.Context, A) (api.CallResult, error)) toolFunc {
	return func(c toolCall, ctx context.Context, raw json.RawMessage) (api.CallResult, error) {
		var args A
		in := json.NewDecoder(bytes.NewReader(raw))
		in.DisallowUnknownFields()
		if err := in.Decode(&args); err != nil {
			return api.CallResult{}, rig.Invalidf("The arguments do not fit the tool (%s). Correct them and call it again.", strings.TrimPrefix(err.Error(), "json: "))
		}
		return run(c, ctx, args)
	}
}

func say(format string, args ...any) (api.CallResult, error) {
	return api.CallResult{Text: fmt.Sprintf(format, args...)}, nil
}

func data(text string, value any, err error) (api.CallResult, error) {
	if err != nil {
		return api.CallResult{}, err
	}
	raw, err := json.Marshal(value)
	return api.CallResult{Text: text, Data: raw}, err
}

// mayCall refuses a tool that the seat's role lacks, under the lock.
func (d *Daemon) mayCall(name, tool string) error {
	seat, err := d.findSeat(name)
	if err != nil {
		return err
	}
	own := api.ToolNames(seat.Role)
	switch exists := slices.ContainsFunc(api.Tools(), func(t api.Tool) bool { return t.Name == tool }); {
	case slices.Contains(own, tool):
		return nil
	case exists:
		return fmt.Errorf("A seat with the role %s cannot call %s. Your tools are: %s.", seat.Role, tool, strings.Join(own, ", "))
	case spec.Nearest(tool, own) != "":
		return rig.Invalidf("There is no tool %q. Did you mean %q?", tool, spec.Nearest(tool, own))
	}
	return rig.Invalidf("There is no tool %q. Your tools are: %s.", tool, strings.Join(own, ", "))
}

func (d *Daemon) call(ctx context.Context, from api.Caller, p api.CallParams) (api.CallResult, error) {
	// A seat that waits for a tool, as for `check`, is not stalled.
	count := func(n int) {
		if d.calling[from.Seat] += n; d.team[from.Seat] != nil {
			d.team[from.Seat].Touch()
		}
	}
	d.mu.Lock()
	count(1)
	err := d.mayCall(from.Seat, p.Tool)
	d.mu.Unlock()
	defer func() {
		d.mu.Lock()
		defer d.mu.Unlock()
		count(-1)
	}()
	switch {
	case err != nil:
		return api.CallResult{}, err
	case len(p.Args) > rig.MaxText:
		return api.CallResult{}, rig.Invalidf("The arguments are over the limit of 1 MB. Shorten them and call it again.")
	}
	return toolFuncs[p.Tool](toolCall{d, from, p.Key}, ctx, p.Args)
}

// current returns the caller's assignment, once the caller can know of it. A call
// that comes sooner is a repeat from the turn before, and must not count for this one.
func (c toolCall) current() (job, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	task, a, open := c.assignment(c.Seat)
	j := c.aboutLocked(task)
	if !open {
		return j, errNoAssignment
	}
	briefed, err := c.store.Briefed(task.ID, a.ID)
	if err == nil && !briefed {
		return j, errNoAssignment
	}
	return j, err
}

// last finds the task and the assignment that the caller was last briefed on; zero if there is none.
func (c toolCall) last() (task rig.Task, assignment int) {
	if brief, err := c.store.LastBrief(c.Seat); err == nil {
		task, _ = c.lookUp(brief.Task)
		assignment = brief.Assignment
	}
	return task, assignment
}

func (c toolCall) submit(ctx context.Context, args api.SubmitArgs) (api.CallResult, error) {
	const taken = "%s is submitted. rig now commits it, runs the checks and has it reviewed. End your turn; if anything needs fixing, you will get a message."
	message, err := rig.CleanText("commit message", args.Message)
	if err != nil {
		return api.CallResult{}, err
	}
	j, err := c.current()
	if err != nil {
		if task, assignment := c.last(); task.Handed == assignment && task.Message == message && task.State != rig.Cancelled {
			return say(taken, task.ID)
		}
		return api.CallResult{}, err
	}
	if j.task.Rules.Report {
		return api.CallResult{}, fmt.Errorf("%s takes no change: `report` finishes it.", j.task.ID)
	}
	m, err := c.member(c.Seat)
	if err != nil {
		return api.CallResult{}, err
	}
	var added string
	err = c.atDesk(c.Seat, func(k *desk, tree *workspace.Workspace) error {
		work, files, err := j.takeWork(ctx, k, tree, tree.Vet)
		if err != nil {
			return err
		}
		listed := proc.Beside(func() string { return j.newFilesLine(ctx, work) })
		m.EndLeftovers(c.PID) // before the checks start, which may need a port that one of them holds
		added = listed()
		return c.apply(j.task.ID, rig.Submitted{Seat: c.Seat, Work: work, Tree: files, Message: message, Harness: m.Status().Harness}, nil)
	})
	if err != nil {
		return api.CallResult{}, err
	}
	return say("%s"+taken, added, j.task.ID)
}

// newFilesLine tells an owner which files its work adds, since a scratch file is easily forgotten.
func (j job) newFilesLine(ctx context.Context, work string) string {
	files, _ := j.newFiles(ctx, j.task.Base, work) // only a hint
	if len(files) == 0 {
		return ""
	}
	return "New files in the commit: " + strings.Join(files, ", ") + ".\n"
}

func (c toolCall) check(ctx context.Context, _ api.None) (api.CallResult, error) {
	j, err := c.current()
	if err != nil {
		return api.CallResult{}, err
	}
	if len(j.task.Commands(j.spec)) == 0 {
		return data("This rig has no checks, so nothing was run.", api.CheckReport{Passed: true, Checks: []rig.Check{}}, nil)
	}
	var commit string
	err = c.atDesk(c.Seat, func(k *desk, tree *workspace.Workspace) (err error) {
		commit, _, err = j.takeWork(ctx, k, tree, tree.VetLinks)
		return err
	})
	if err != nil {
		return api.CallResult{}, err
	}
	var checks []rig.Check
	err = j.inSlot(ctx, func(ctx context.Context, w *workspace.Workspace) (err error) {
		checks, err = j.runChecks(ctx, w, commit, j.task.Commands(j.spec))
		return err
	})
	report := api.CheckReport{Passed: true, Checks: checks}
	var text strings.Builder
	for _, check := range checks {
		if check.Passed {
			fmt.Fprintf(&text, "passed: %s\n", check.Command)
			continue
		}
		report.Passed = false
		fmt.Fprintf(&text, "FAILED: %s\n%s\n", check.Command, brief.Log(check.Log))
	}
	return data(text.String()+j.newFilesLine(ctx, commit), report, err)
}

func (c toolCall) raiseNeed(need rig.Need, what, text string) (api.CallResult, error) {
	text, err := rig.CleanText(what, text)
	if err != nil {
		return api.CallResult{}, err
	}
	if j, idle := c.current(); idle == nil {
		err = c.apply(j.task.ID, rig.Asked{Seat: c.Seat, Need: need, Text: text}, nil)
	} else if last, _ := c.last(); cmp.Or(last.Hold, last.Asking, &rig.Hold{}).Question != text && !c.askLead(need, text) {
		err = c.store.Atomically(func(tx *store.Store) error {
			return errors.Join(tx.Raise(fromQuestion+c.Seat+"/"+api.Digest(text), "", rig.Item{Kind: need, Seat: c.Seat, Text: text}),
				tx.Append(rig.Entry{Time: time.Now(), Kind: string(need), Seat: c.Seat, Text: text}))
		})
		c.poke()
	}
	if err != nil {
		return api.CallResult{}, err
	}
	return say("It is passed on, and your work is kept. End your turn; the answer will come as a message.")
}

func (c toolCall) addTask(ctx context.Context, args api.NewTask) (api.CallResult, error) {
	added, err := c.add(ctx, c.Caller, api.AddParams{Key: c.key, NewTask: args})
	if added.Yours {
		return data(fmt.Sprintf("Recorded as %s, for you to write. End your turn; its brief follows.", added.ID), added, err)
	}
	return data(fmt.Sprintf("Queued as %s.", added.ID), added, err)
}

func (c toolCall) listTasks(ctx context.Context, _ api.None) (api.CallResult, error) {
	tasks, err := c.list(ctx, c.Caller, api.TasksParams{})
	return data("", tasks, err)
}

func (c toolCall) showTask(ctx context.Context, args api.TaskArgs) (api.CallResult, error) {
	id, err := rig.ParseTaskID(args.ID)
	if err != nil {
		return api.CallResult{}, err
	}
	info, err := c.show(ctx, c.Caller, id)
	return data("", info, err)
}

func (c toolCall) sendMessage(_ context.Context, args api.SendArgs) (api.CallResult, error) {
	told, err := c.send(c.Caller, api.TellParams{Key: c.key, Seat: args.To, Text: args.Text})
	return data(fmt.Sprintf("Queued for %s, which gets it when it is idle. Do not wait for an answer.", told.Seat), told, err)
}
