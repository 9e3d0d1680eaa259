package daemon

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"rig/rig"
	"rig/rig/api"
)

// The tools of the lead and the planner, and those by which a review is contested or ends in a report.

// finish applies the event that ends the caller's assignment. A call after that is
// taken for a repeat if the task shows what it asks for.
func (c toolCall) finish(done string, event func(job) (rig.Event, error), repeat func(rig.Task) bool) (api.CallResult, error) {
	j, err := c.current()
	task := j.task
	if err == nil {
		var e rig.Event
		if e, err = event(j); err == nil {
			err = c.apply(task.ID, e, nil)
		}
		if err == nil {
			c.endLeftovers(c.Seat, c.PID)
		}
	} else if task, _ = c.last(); task.ID != 0 && repeat(task) {
		err = nil
	}
	if err != nil && !errors.Is(err, rig.ErrStale) {
		return api.CallResult{}, err
	}
	return say(done+" End your turn.", task.ID)
}

func (c toolCall) verdict(_ context.Context, verdict rig.Verdict) (api.CallResult, error) {
	verdict.Decision = rig.Decision(strings.ToLower(string(verdict.Decision)))
	return c.finish("Your verdict on %s is recorded.",
		func(j job) (rig.Event, error) {
			if j.task.Rules.Report {
				return nil, fmt.Errorf("%s takes no verdict: `report` finishes it.", j.task.ID)
			}
			return rig.Judged{Seat: c.Seat, Verdict: verdict}, nil
		},
		func(t rig.Task) bool { return t.HasVerdict(c.Seat, verdict) })
}

func (c toolCall) plan(_ context.Context, args api.PlanArgs) (api.CallResult, error) {
	text, err := rig.CleanText("plan", args.Text)
	return c.finish("The plan for %s is recorded.",
		func(job) (rig.Event, error) { return rig.Planned{Seat: c.Seat, Text: text, Files: args.Files}, err },
		func(t rig.Task) bool { return t.Plan != nil && t.Plan.Text == text })
}

func (c toolCall) triage(_ context.Context, args api.TriageArgs) (api.CallResult, error) {
	return c.finish("Your decision on %s is recorded.", func(j job) (_ rig.Event, err error) {
		event := rig.Triaged{Seat: c.Seat}
		if event.Whole, err = j.resolve(api.PartArgs{Template: args.Template, Level: args.Level, Role: args.Role}); err != nil {
			return nil, err
		}
		for i, part := range args.Parts {
			part.Template, part.Level, part.Role = cmp.Or(part.Template, args.Template), cmp.Or(part.Level, args.Level), cmp.Or(part.Role, args.Role)
			if part.Text, err = rig.CleanText(fmt.Sprint("text of part ", i+1), part.Text); err != nil {
				return nil, err
			}
			resolved, err := j.resolve(part)
			if err != nil {
				return nil, fmt.Errorf("Part %d: %w", i+1, err)
			}
			event.Parts = append(event.Parts, resolved)
		}
		if !j.task.Researched && slices.ContainsFunc(append(event.Parts, event.Whole), func(p rig.Part) bool { return p.Rules.Research }) {
			return nil, errors.New("That template needs research that only the user can give. Choose another.")
		}
		return event, nil
	}, func(t rig.Task) bool { return !t.Untriaged && t.Asking == nil })
}

func (c toolCall) advise(_ context.Context, args api.AnswerArgs) (api.CallResult, error) {
	text, err := rig.CleanText("answer", args.Text)
	return c.finish("Your answer goes back with %s.",
		func(job) (rig.Event, error) { return rig.Advised{Seat: c.Seat, Text: text}, err },
		func(t rig.Task) bool {
			return slices.ContainsFunc(t.Notes, func(n rig.Note) bool { return n.Text == text })
		})
}

func (c toolCall) report(_ context.Context, args api.ReportArgs) (api.CallResult, error) {
	text, err := rig.CleanText("summary", args.Summary)
	return c.finish("Your report on %s is recorded.", func(j job) (rig.Event, error) {
		if !j.task.Rules.Report || len(j.task.Children) > 0 {
			return rig.Concluded{Seat: c.Seat, Text: text}, err
		}
		verdict := rig.Verdict{Candidate: j.task.Candidate, Decision: rig.Approve, Summary: text, Findings: args.Findings}
		if slices.ContainsFunc(args.Findings, func(f rig.Finding) bool { return f.Kind == rig.Defect }) {
			verdict.Decision = rig.Reject
		}
		return rig.Judged{Seat: c.Seat, Verdict: verdict}, err
	}, func(t rig.Task) bool {
		return t.Conclusion == text || slices.ContainsFunc(t.Reviews, func(r rig.Review) bool { return r.Seat == c.Seat && r.Summary == text })
	})
}

func (c toolCall) dispute(_ context.Context, args rig.Dispute) (api.CallResult, error) {
	j, err := c.current()
	if err == nil {
		args.Reason, err = rig.CleanText("reason", args.Reason)
	}
	if err == nil {
		err = c.apply(j.task.ID, rig.Disputed{Seat: c.Seat, Dispute: args}, nil)
	}
	if err != nil {
		return api.CallResult{}, err
	}
	return say("The reviewers will see your reason. Fix any other defect, then call submit, even if nothing has changed.")
}

// askLead passes a question that belongs to no task to the lead, and reports whether it could.
func (c toolCall) askLead(need rig.Need, text string) bool {
	c.mu.Lock()
	seats := c.config.Spec.Seats
	c.mu.Unlock()
	lead := slices.IndexFunc(seats, func(seat rig.Seat) bool { return seat.Role == rig.RoleLead })
	own := slices.IndexFunc(seats, func(seat rig.Seat) bool { return seat.Name == c.Seat })
	if need != rig.NeedQuestion || lead < 0 || own < 0 || seats[own].Role == rig.RoleLead {
		return false
	}
	_, err := c.send(c.Caller, api.TellParams{Key: c.key, Seat: seats[lead].Name, Text: text + "\n\n(Reply with `send`; if it is the user's to decide, `ask` them first.)"})
	return err == nil
}
