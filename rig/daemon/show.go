package daemon

import (
	"cmp"
	"context"
	"slices"
	"time"

	"rig/rig"
	"rig/rig/api"
)

func (d *Daemon) show(_ context.Context, _ api.Caller, id rig.TaskID) (api.TaskInfo, error) {
	task, err := d.lookUp(id)
	if err != nil {
		return api.TaskInfo{}, err
	}
	info, err := d.taskInfo(task)
	d.mu.Lock()
	defer d.mu.Unlock()
	info.Waiting = d.waits[id]
	return info, err
}

func (d *Daemon) taskInfo(t rig.Task) (api.TaskInfo, error) {
	standing := t.LatestReviews()
	info := api.TaskInfo{
		Summary: t.Summary(), UUID: t.UUID, Branch: t.Branch, Base: t.Base, Landed: t.Landed, Message: t.Message, Reason: t.Reason(),
		Authors: list(t.Authors), Harnesses: list(t.Harnesses()), Notes: list(t.Notes), Versions: list(t.Versions), Checks: list(t.Checks), Reviews: list(t.Reviews),
		Contract: t.Step, EndsInReport: t.Rules.Report, ReviewLevel: t.ReviewLevel(), Plan: t.Plan, Debate: list(t.Debate), Survey: t.Survey, Disputes: list(t.Disputes),
		Defects: list(rig.Findings(standing, rig.Defect)), Opinions: list(rig.Findings(standing, rig.Opinion)), Parts: []rig.Summary{},
		Arrival: t.Arrival(), Conclusion: t.Conclusion, FollowUp: t.FollowUp, URL: t.URL, Seconds: t.Updated.Sub(t.Created).Round(time.Millisecond).Seconds(),
	}
	if t.Approval != nil {
		if info.Forced = t.Approval.Forced; !info.Forced {
			info.Approved = t.Approval.Reviewed
		}
	}
	if t.Proof != nil && t.Proof.Version == len(t.Versions) {
		info.Proof = t.Proof.Text
	}
	pastChecks := !t.Rules.Report && (t.Approval != nil || t.State == rig.Reviewing ||
		slices.ContainsFunc(t.Reviews, func(r rig.Review) bool { return r.Candidate == t.Candidate }))
	info.Unchecked = pastChecks && t.State != rig.Landing && t.State != rig.Checking && len(t.LatestChecks()) == 0
	var errs [3]error
	info.Text, errs[0] = d.store.Text(t.ID)
	info.Tokens, errs[1] = d.store.Usage(t.ID)
	for _, id := range t.Children {
		child, err := d.lookUp(id)
		usage, usageErr := d.store.Usage(id)
		info.Parts, info.Tokens, errs[2] = append(info.Parts, child.Summary()), append(info.Tokens, usage...), cmp.Or(errs[2], err, usageErr)
		if child.State != rig.Cancelled {
			info.Survey.Steering = append(info.Survey.Steering, child.Survey.Steering...)
			info.Survey.Files += child.Survey.Files
			info.Survey.Added += child.Survey.Added
			info.Survey.Removed += child.Survey.Removed
		}
	}
	return info, cmp.Or(errs[:]...)
}

// list is never nil, which JSON would print as null.
func list[T any](items []T) []T { return append([]T{}, items...) }
