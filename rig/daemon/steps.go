package daemon

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"rig/rig"
	"rig/rig/api"
	"rig/rig/brief"
	"rig/rig/project"
)

// stepPriorities places a STEP in the queue, unless its sender does.
var stepPriorities = map[string]int{"critical": 2, "high": 1, "low": -1}

// inProject calls use with the project's documents as a commit has them.
func (j job) inProject(ctx context.Context, commit string, use func(*project.Project) error) error {
	tree, err := j.place.repo.Tree(ctx, commit)
	if err != nil {
		return err
	}
	defer tree.Close()
	docs, err := project.Open(tree)
	if err != nil {
		return err
	}
	return use(docs)
}

// readStep fails unless every role has all of its context.
func readStep(docs *project.Project, id, commit string) (project.Step, rig.Reading, error) {
	step, err := docs.Step(id)
	for _, role := range []project.Role{project.Planner, project.Owner, project.Reviewer} {
		if err == nil {
			_, err = docs.Context(id, role)
		}
	}
	reading := rig.Reading{At: commit, Path: step.Path, PlanHash: project.ContentHash(step.Plan.Text), Commands: step.Commands, Manual: step.Manual}
	if err == nil {
		reading.Basis, err = docs.Basis(id)
	}
	return step, reading, err
}

// fromStep fills in a task's parameters from its STEP, as the branch has it.
func (j job) fromStep(ctx context.Context, p *api.AddParams) (err error) {
	if p.Step, err = project.StepID(p.Step); err != nil {
		return err
	}
	tip, err := j.place.repo.Tip(ctx, j.spec.Branch)
	if err != nil {
		return err
	}
	return j.inProject(ctx, tip, func(docs *project.Project) error {
		step, _, err := readStep(docs, p.Step, tip)
		switch {
		case err != nil:
			return fmt.Errorf("%w\nThe team reads what is committed on %s. Nothing was queued.", err, j.spec.Branch)
		case step.Closed():
			return fmt.Errorf("%s is %s, so nothing was queued. Change its status on %s to work on it again.", step.ID, step.Status, j.spec.Branch)
		case step.Type == "bugfix" || step.Type == "refactor":
			p.Template = cmp.Or(p.Template, step.Type)
		}
		p.Template, p.Priority = cmp.Or(p.Template, brief.DefaultTemplate), cmp.Or(p.Priority, stepPriorities[step.Priority])
		p.Text = fmt.Sprintf("%s: %s\n\n%s", step.ID, step.Title, p.Text)
		return nil
	})
}

// taskOfStep finds the unfinished task of a STEP, under the lock.
func (d *Daemon) taskOfStep(id string) rig.TaskID {
	for i := range d.tasks {
		if task := &d.tasks[i]; task.StepID() == id && !task.State.Finished() {
			return task.ID
		}
	}
	return 0
}

func (j job) admitStep(ctx context.Context) (_ rig.Event, err error) {
	at := j.task.Base
	if at == "" {
		if at, err = j.footing(ctx); err != nil {
			return nil, err
		}
	}
	event := rig.Admitted{Effect: j.ID}
	var holds []project.Hold
	err = j.inProject(ctx, at, func(docs *project.Project) error {
		step, reading, err := readStep(docs, j.task.Step.ID, at)
		if event.Reading = reading; err == nil {
			holds, err = docs.Holds(step.ID)
		}
		if step.Closed() {
			event.Causes = []string{fmt.Sprintf("it is %s on %s by now. Drop the task with `rig cancel %s`, or change that status.", step.Status, j.task.Branch, j.task.ID)}
		}
		if err != nil || step.Plan.Status != "ready" {
			return err
		}
		ready, why, err := docs.PlanReady(step.ID)
		if event.Stale = why; ready {
			event.Plan = step.Plan.Text
		}
		return err
	})
	if _, blocked := errors.AsType[*project.BlockedError](err); blocked {
		event.Causes, err = []string{err.Error()}, nil
	}
	if err != nil {
		return nil, err
	}
	// Applied under the same lock, so that two STEPs that depend on each other cannot each come after the other.
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, hold := range holds {
		j.weigh(&event, hold)
	}
	if err := j.applyLocked(j.task.ID, event, nil); !errors.Is(err, rig.ErrStale) {
		return event, err
	}
	return event, nil
}

// weigh decides whether a hold stops the task, or only puts it after another. It is called under the lock.
func (j job) weigh(event *rig.Admitted, hold project.Hold) {
	builds := func(id rig.TaskID) bool { task, _ := j.Daemon.task(id); return task.StepID() == hold.ID }
	switch other := j.taskOfStep(hold.ID); {
	case !hold.Dependency || other == j.task.ID || other != 0 && rig.Lookup(j.find).Reaches(j.find(other), j.task.ID):
		event.Causes = append(event.Causes, hold.Cause)
	case slices.ContainsFunc(j.task.After, builds):
	case other != 0 && j.task.Base == "":
		event.After = append(event.After, other)
	case j.task.Base == "":
		event.Waits = append(event.Waits, hold.ID)
		event.Causes = append(event.Causes, fmt.Sprintf("%s. It follows by itself once that is queued: `rig send --step %s`.", hold.Cause, hold.ID))
	default:
		event.Causes = append(event.Causes, hold.Cause)
	}
}

// addContext gives a brief its role's part of the project's documents, and reports whether the STEP is as the task knows it.
func (j job) addContext(ctx context.Context, b *brief.Assignment) (same bool, _ error) {
	role := project.Planner
	switch kind := b.Open.Kind; {
	case j.task.Step == nil || b.Open.Taker().Role == rig.RoleLead:
		return true, nil
	case kind.Writes():
		role = project.Owner
	case kind == rig.KindReview:
		role = project.Reviewer
	}
	err := j.inProject(ctx, b.Task.Base, func(docs *project.Project) error {
		_, reading, err := readStep(docs, j.task.Step.ID, b.Task.Base)
		if same = err == nil && reading.Same(j.task.Step.Reading); !same {
			return err
		}
		sections, err := docs.Context(j.task.Step.ID, role)
		b.Context = sections.Markdown()
		return err
	})
	if _, blocked := errors.AsType[*project.BlockedError](err); blocked {
		return false, nil
	}
	return same && err == nil, err
}

// markRecords points out the changes to a task's own STEP and to reports, which only rig is to write.
func (j job) markRecords(ctx context.Context, changes []rig.Change) error {
	if j.task.Step == nil {
		return nil
	}
	return j.inProject(ctx, j.task.Base, func(docs *project.Project) error {
		for i, change := range changes {
			changes[i].Steers = change.Steers || change.Path == j.task.Step.Path || docs.IsRecord(change.Path)
		}
		return nil
	})
}

func (j job) recordStep(ctx context.Context) (rig.Event, error) {
	task, ref := j.task, j.task.Step
	// A landing that failed only at its note has put records on the branch, and those stand.
	if ref.Records != "" {
		if lacking, err := j.place.repo.Beyond(ctx, ref.Records, "refs/heads/"+task.Branch); err == nil && len(lacking) == 0 {
			return rig.Recorded{Effect: j.ID, Commit: ref.Records}, nil
		}
	}
	landing := project.Landing{
		Commands: ref.Commands, Manual: ref.Manual,
		Time: time.Now(), Candidate: task.Candidate, Reviews: task.Reviews, Checks: task.LatestChecks(), ManualChecked: ref.Checked, Forced: task.Approval.Forced,
	}
	if task.Plan != nil && !ref.Adopted {
		landing.Plan, landing.Basis = task.Plan.Text, ref.Basis
		landing.PlanReviews = slices.DeleteFunc(slices.Clone(task.Debate), func(r rig.Review) bool { return r.Candidate != task.Plan.Hash })
	}
	var files map[string][]byte
	err := j.inProject(ctx, task.Candidate, func(docs *project.Project) (err error) {
		files, err = docs.Record(ref.ID, landing)
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("The records of %s cannot be written into its candidate: %w\nHave an owner mend it with `rig revise %s TEXT`.", ref.ID, err, task.ID)
	}
	message := fmt.Sprintf("docs: record %s as completed\n\nWritten by rig for %s:\n- %s\n",
		ref.ID, rig.Short(task.Candidate), strings.Join(slices.Sorted(maps.Keys(files)), "\n- "))
	commit, err := j.place.repo.CommitFiles(ctx, task.Candidate, files, message, j.spec.CommitTimeout)
	if err == nil {
		err = j.place.repo.SetRef(ctx, candidateRef(task, commit), commit)
	}
	return rig.Recorded{Effect: j.ID, Commit: commit}, err
}

// moreContext is the tool `context`.
func (c toolCall) moreContext(ctx context.Context, args api.ContextArgs) (api.CallResult, error) {
	j, err := c.current()
	if err != nil {
		return api.CallResult{}, err
	}
	if j.task.Step == nil {
		return api.CallResult{}, fmt.Errorf("%s has no STEP, so it has no set context. Read what you need in your worktree.", j.task.ID)
	}
	at, text := cmp.Or(j.task.Base, j.task.Step.At), ""
	err = j.inProject(ctx, at, func(docs *project.Project) (err error) {
		text, err = docs.Extra(args.Path, args.Reason)
		return err
	})
	if err == nil {
		err = c.apply(j.task.ID, rig.Expanded{Seat: c.Seat, Path: args.Path, Reason: rig.Cut(args.Reason, rig.MaxEntry)}, nil)
	}
	if err != nil && !errors.Is(err, rig.ErrStale) {
		return api.CallResult{}, err
	}
	return say("%s at %s:\n\n%s", args.Path, rig.Short(at), text)
}
