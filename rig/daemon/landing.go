package daemon

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"rig/proc"
	"rig/rig"
	"rig/rig/repo"
)

// leftoverTime bounds the wait for a landing that the last daemon began.
const leftoverTime = time.Minute

// leftoverLanding returns the wait for what the last daemon left under way. That goes on by itself:
// its git's locks would be taken for the user's, and a forge would refuse its pull request a second time.
func (d *Daemon) leftoverLanding() (wait func()) {
	// Otherwise all that is left is what lingers after git, such as a shared ssh connection.
	if !slices.ContainsFunc(d.tasks, func(t rig.Task) bool { return t.Doing(rig.DoLand) || t.Doing(rig.DoPublish) }) {
		return func() {}
	}
	return sync.OnceFunc(func() {
		patient, cancel := context.WithTimeout(d.life, leftoverTime)
		defer cancel()
		proc.Await(patient, d.mark(markLanding))
	})
}

func (j job) land(ctx context.Context) (rig.Event, error) {
	j.awaitLeftover()
	err := j.place.landing.Land(ctx, j.task.Branch, j.task.Base, j.task.Head())
	if blocked, ok := errors.AsType[*repo.BlockedError](err); ok {
		return rig.Obstructed{Effect: j.ID, Cause: fmt.Sprintf("%s\nThe task stays ready for `rig land %s`.", blocked.Cause, j.task.ID)}, nil
	}
	if errors.Is(err, repo.ErrMoved) {
		return rig.Moved{Effect: j.ID}, nil
	}
	if err != nil {
		return nil, err
	}
	err = j.place.landing.Note(ctx, j.task.Candidate, evidence(j.task))
	if err == nil && j.task.Step != nil {
		err = j.place.landing.Note(ctx, j.task.Head(), repo.Record{Task: j.task.UUID, Step: j.task.Step.ID, Reviewed: j.task.Candidate, Records: true})
	}
	if err != nil {
		// Landing is safe to repeat, and without its note the commit would never verify.
		return rig.Obstructed{Effect: j.ID, Cause: fmt.Sprintf(
			"The commit is on %s, but its git note could not be written: %v\nFinish with `rig land %s`.", j.task.Branch, err, j.task.ID)}, nil
	}
	return rig.Merged{Effect: j.ID}, nil
}

// evidence is what goes into the landed commit's git note.
func evidence(t rig.Task) repo.Record {
	record := repo.Record{Task: t.UUID, Step: t.StepID(), Reviewed: t.Approval.Reviewed, Level: t.ReviewLevel(), Authors: t.Authors, Forced: t.Approval.Forced}
	for _, harness := range t.Harnesses() {
		record.Harnesses = append(record.Harnesses, string(harness))
	}
	if arrival := t.Arrival(); arrival != nil {
		record.Handoff = &repo.RecordedHandoff{Task: t.Origin(), Commit: arrival.Commit}
		for _, harness := range arrival.Harnesses {
			record.Handoff.Harnesses = append(record.Handoff.Harnesses, string(harness))
		}
	}
	for _, check := range t.LatestChecks() {
		record.Checks = append(record.Checks, repo.RecordedCheck{Command: check.Command, Passed: check.Passed})
	}
	for _, review := range t.LatestReviews() {
		if review.Decision == rig.Approve {
			record.Approvals = append(record.Approvals, repo.RecordedApproval{Seat: review.Seat, Harness: string(review.Harness)})
		}
	}
	return record
}

func (j job) publish(ctx context.Context) (rig.Event, error) {
	j.awaitLeftover()
	ready := j.task
	ready.State = rig.Ready // as its readers are to see it
	info, err := j.taskInfo(ready)
	if err != nil {
		return nil, err
	}
	head := fmt.Sprintf("rig/%s-%.8s", j.task.ID, j.task.UUID)
	url, err := j.place.landing.PullRequest(ctx, j.task.Branch, head, j.task.Head(), rig.Title(j.task.Message), rig.Ends(info.Report(), maxBody))
	return rig.Published{Effect: j.ID, URL: url}, err
}

// maxBody keeps a pull request's text under GitHub's limit.
const maxBody = 60_000
