package daemon

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"rig/adapters"
	"rig/proc"
	"rig/rig"
	"rig/rig/brief"
	"rig/rig/repo"
	"rig/rig/store"
	"rig/rig/workspace"
	"rig/seats"
)

// maxListed is how many changed files a brief names.
const maxListed = 100

// brief readies a seat for its assignment, and writes what it is to be told.
func (j job) brief(ctx context.Context) (rig.Event, writes, error) {
	for {
		var m *member
		err := j.await(ctx, func() (bool, error) {
			err := j.reclaim(j.Seat, j.task.ID)
			m = j.team[j.Seat]
			return m != nil && m.life.Err() == nil, err
		})
		if err != nil {
			return nil, nil, err
		}
		// A change of the rig file may put another harness in the seat meanwhile.
		own, cancel := context.WithCancel(ctx)
		stop := context.AfterFunc(m.life, cancel)
		event, also, err := j.briefMember(own, m)
		stop()
		if cancel(); err == nil || m.life.Err() == nil {
			return event, also, err
		}
	}
}

// topic is what a seat's conversation may be about. For a reviewer, hearing from an author spoils it.
func (j job) topic(open rig.Assignment) (string, error) {
	switch role := open.Taker().Role; {
	case role == rig.RoleLead:
		return "", nil // it has one conversation, for all tasks and with the user
	case open.Kind.Writes():
		return j.task.UUID, nil
	case open.Kind == rig.KindPlanReview:
		return j.task.UUID + "/plan", nil // so that the audit comes to the code with fresh eyes
	}
	heard, err := j.store.LastFrom(j.Seat, j.task.Authors, j.task.Created)
	return fmt.Sprint(j.task.UUID, "/", heard), err
}

func (j job) briefMember(ctx context.Context, m *member) (_ rig.Event, _ writes, err error) {
	task := j.task
	open, _ := task.AssignmentOf(j.Seat)
	if task.Base == "" {
		if task.Base, err = j.footing(ctx); err != nil {
			return nil, nil, err
		}
		if open.Kind == rig.KindReview {
			task.Candidate = task.Base
		}
	}
	b := brief.Assignment{
		Task: task, Open: open, Dir: j.worktreeDir(j.Seat), Checks: task.Commands(j.spec),
		Shell: m.contract.Capabilities[adapters.ToolMCP] != adapters.Native,
	}
	if b.Text, err = j.store.Text(task.ID); err != nil {
		return nil, nil, err
	}
	if same, err := j.addContext(ctx, &b); !same {
		return rig.Reread{Effect: j.ID}, nil, err
	}
	topic, err := j.topic(open)
	if err != nil {
		return nil, nil, err
	}
	if err := j.inform(&b); err != nil {
		return nil, nil, err
	}
	described := proc.Beside(func() error {
		if open.Kind == rig.KindReview {
			return j.describe(ctx, &b, task.Candidate)
		} else if task.Arrival() != nil && task.Work != "" && (open.Kind == rig.KindPlan || open.Kind == rig.KindPlanReview) {
			return j.describe(ctx, &b, task.Work)
		}
		return nil
	})
	err = m.Handover(ctx, topic, task.Base, func(ctx context.Context) error {
		return j.atDesk(j.Seat, func(k *desk, tree *workspace.Workspace) error { return layOut(ctx, k, tree, task, open.Kind) })
	})
	if err = errors.Join(err, described()); err != nil {
		return nil, nil, err
	}
	briefed := rig.Briefed{Effect: j.ID, Base: task.Base}
	if open.Kind.Writes() {
		if err := j.takeOver(ctx, m.Status(), &b, &briefed); err != nil {
			return nil, nil, err
		}
	}
	text, err := b.Write()
	message := rig.Message{Seat: j.Seat, From: rig.FromRig, Kind: open.Kind, Task: task.ID, Candidate: task.Subject(open), Assignment: open.ID, Text: text}
	return briefed, func(tx *store.Store, _ rig.Task) error {
		if err := tx.WithdrawQueued(task.ID, open.ID); err != nil {
			return err
		}
		_, err := tx.Post("", message)
		return err
	}, err
}

func layOut(ctx context.Context, k *desk, tree *workspace.Workspace, task rig.Task, kind rig.Kind) error {
	if kind == rig.KindReview {
		return k.turnTo(ctx, tree, contents{Key: reviewKey(task), Task: task.ID, Kept: task.Candidate}, func() error {
			return tree.LayOutForReview(ctx, task.Base, workspace.Revision{Head: task.Candidate, Branch: taskBranch(task)})
		})
	}
	key := ownerKey(task, task.Base)
	if !kind.Writes() {
		key, task.Work = task.Base, ""
	}
	return k.turnTo(ctx, tree, contents{Key: key, Task: task.ID, Kept: cmp.Or(task.Work, task.Base)}, func() error {
		err := tree.LayOut(ctx, workspace.Revision{Head: task.Base, Files: task.Work, Branch: taskBranch(task)})
		if _, inSetup := errors.AsType[*workspace.SetupError](err); inSetup && task.Work != "" {
			return nil // the work may be what has broken it, and only its owner can mend that
		}
		return err
	})
}

// inform adds a long plan's file, and what the lead needs to know of the rig.
func (j job) inform(b *brief.Assignment) error {
	for _, id := range b.Task.Children {
		child, err := j.lookUp(id)
		if err != nil {
			return err
		}
		b.Parts = append(b.Parts, child)
	}
	if b.Open.Kind == rig.KindTriage {
		b.Templates, b.Owners = brief.Choices(j.place.checkout, b.Task), ownerGroups(j.spec)
	}
	if plan := b.Task.Plan; plan != nil && strings.Count(plan.Text, "\n") >= brief.MaxInlinePlan {
		b.PlanFile = filepath.Join(j.readableDir(j.Seat), "plan.md")
		return os.WriteFile(b.PlanFile, []byte(plan.Text+"\n"), 0o600)
	}
	return nil
}

// takeOver shows the work so far to a model that has not seen it written, and finds out whose work that is.
func (j job) takeOver(ctx context.Context, seat seats.Status, b *brief.Assignment, briefed *rig.Briefed) error {
	briefed.Harness = seat.Harness
	if j.task.Base == "" || seat.Harness == j.task.Vendor && (seat.Used || b.Shell) {
		return nil
	}
	err := j.atDesk(j.Seat, func(k *desk, tree *workspace.Workspace) (err error) {
		briefed.Work, _, err = j.takeWork(ctx, k, tree, nil)
		return err
	})
	if err != nil {
		return err
	}
	changes, err := j.place.repo.Stat(ctx, cmp.Or(j.task.Began, j.task.Base), briefed.Work)
	briefed.Changed = len(changes) > 0
	return cmp.Or(err, j.describe(ctx, b, briefed.Work))
}

// describe adds a commit's diff against the task's base to a brief.
func (j job) describe(ctx context.Context, b *brief.Assignment, commit string) error {
	listed := proc.Ahead(func() ([]string, error) { return j.newFiles(ctx, b.Task.Base, commit) })
	changes, err := j.place.repo.Stat(ctx, b.Task.Base, commit)
	if err == nil {
		b.NewFiles, err = listed()
	}
	if err != nil {
		return err
	}
	var instructions []string
	for i, change := range changes {
		name := shownPath(change.Path)
		if repo.IsInstruction(change.Path) {
			instructions = append(instructions, name)
		}
		switch {
		case i == maxListed:
			b.Files = append(b.Files, fmt.Sprintf("and %d more", len(changes)-i))
		case i > maxListed:
		case change.Binary:
			b.Files = append(b.Files, name+" (binary)")
		default:
			b.Files = append(b.Files, fmt.Sprintf("%s +%d -%d", name, change.Added, change.Removed))
		}
	}
	b.Instructions = strings.Join(instructions, ", ")

	var diff bytes.Buffer
	if err := j.place.repo.Diff(ctx, b.Task.Base, commit, &diff); err != nil {
		return err
	}
	if diff.Len() <= brief.MaxInlineDiff {
		b.Diff = strings.ToValidUTF8(diff.String(), "\uFFFD")
		return nil
	}
	b.DiffFile = filepath.Join(j.readableDir(j.Seat), "candidate.diff")
	return os.WriteFile(b.DiffFile, diff.Bytes(), 0o600)
}

func shownPath(path string) string { return strings.ReplaceAll(rig.Harmless(path), "\n", "␊") }

// newFiles names the files that a commit adds, for a model to look over.
func (j job) newFiles(ctx context.Context, base, commit string) ([]string, error) {
	const most = 20
	files, err := j.place.repo.NewFiles(ctx, base, commit)
	if len(files) > most {
		files = append(files[:most], fmt.Sprintf("and %d more", len(files)-most))
	}
	for i, file := range files {
		files[i] = shownPath(file)
	}
	return files, err
}
