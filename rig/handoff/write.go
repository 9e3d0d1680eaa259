package handoff

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"time"

	"rig/rig"
	"rig/rig/repo"
)

const otherBranch = "Pick another name with --branch."

// Target is the branch that a task's handoff is to go on.
type Target struct {
	Name string
	// Remote is where it is to be pushed, or "" if the repository has none.
	Remote string
	// Local is where it stands here, and tips where it stands here and on Remote: a push has to build on both.
	Local string
	tips  []string
}

// Aim finds the branch of this name, or with none the task's usual one, and refuses one that is not the task's to move.
func Aim(ctx context.Context, git *repo.Repo, task rig.Task, name string) (t Target, err error) {
	t.Name = cmp.Or(name, cmp.Or(task.Handoff, &rig.Handoff{Branch: "rig/" + task.ID.String()}).Branch)
	if !plainBranch(t.Name) || t.Name == "HEAD" {
		return t, Refuse(NotPublishable, "%q cannot be a handoff's branch. Use letters, digits and . _ / -, as in rig/%s.", t.Name, task.ID)
	}
	err = git.Movable(ctx, t.Name)
	if blocked, ok := errors.AsType[*repo.BlockedError](err); ok {
		return t, Refuse(NotPublishable, "The handoff cannot go there: %s. %s", blocked.Cause, otherBranch)
	}
	if err != nil {
		return t, err
	}
	if t.Remote, err = git.PushRemote(ctx, task.Branch); err != nil {
		return t, err
	}
	branches, err := git.Branches(ctx)
	for _, b := range branches {
		if b.Remote != "" && b.Remote != t.Remote {
			continue
		}
		if nested(b.Name, t.Name) || nested(t.Name, b.Name) {
			return t, Refuse(Collision, "git cannot have a branch %s beside %s. %s", t.Name, b, otherBranch)
		}
		if b.Name != t.Name {
			continue
		}
		if d, _ := at(ctx, git, b.Commit, readDocument); d.TaskID != task.Origin() {
			return t, Refuse(Collision, "The branch %s is not %s's. %s", b, task.ID, otherBranch)
		}
		if !slices.Contains(task.Handoffs(), b.Commit) {
			return t, Refuse(Diverged, "%s has work that %s lacks, which a new handoff there would bury. Take that with `rig handoff resume %[1]s`, or keep both: --branch NAME", b, task.ID)
		}
		if t.tips = append(t.tips, b.Commit); b.Remote == "" {
			t.Local = b.Commit
		}
	}
	return t, err
}

func nested(outer, inner string) bool { return strings.HasPrefix(inner, outer+"/") }

// Work is a paused task, with its text and its files.
type Work struct {
	Task       rig.Task
	Text       string
	Base, Tree string
}

// Commit makes the handoff's commits, and returns the last. It moves no ref.
// If the branch already says all that they would, it returns that commit.
func (t Target) Commit(ctx context.Context, git *repo.Repo, w Work, timeout time.Duration) (string, error) {
	facts, files, err := describe(w.Task, w.Text)
	if err != nil {
		return "", err
	}
	d := Document{SchemaVersion: version, Kind: kind, TaskID: w.Task.Origin(), StepID: w.Task.StepID(), Facts: facts,
		Source: Source{Base: w.Base, Branch: t.Name, Follows: w.Task.Handoffs()}}
	if err := w.vet(ctx, git, &d); err != nil {
		return "", err
	}
	tree, err := git.WithFolder(ctx, w.Tree, folder, files)
	if err != nil {
		return "", err
	}
	parents, err := git.Independent(ctx, append(slices.Clone(t.tips), w.Base)...)
	if err != nil {
		return "", err
	}
	if len(parents) == 1 && slices.Contains(t.tips, parents[0]) && says(ctx, git, parents[0], d, tree) {
		return parents[0], nil
	}
	if d.Source.Work, err = git.Commit(ctx, tree, "Unfinished: "+w.Task.Title, timeout, parents...); err != nil {
		return "", err
	}
	files[documentFile] = d.Bytes()
	if tree, err = git.WithFolder(ctx, tree, folder, files); err != nil {
		return "", err
	}
	commit, err := git.Commit(ctx, tree, fmt.Sprintf("Hand off: %s\n\nGo on with `rig handoff resume %s`. This branch is not for merging.", w.Task.Title, t.Name), timeout, d.Source.Work)
	if err == nil {
		// Better refused here than tomorrow, on the other computer.
		_, err = prove(ctx, git, commit, d)
	}
	return commit, err
}

// vet refuses work that cannot be carried, and adds the facts of its STEP to d.
func (w Work) vet(ctx context.Context, git *repo.Repo, d *Document) error {
	if unfit, err := git.Unfit(ctx, w.Base, w.Tree); err != nil || unfit != "" {
		return cmp.Or(err, Refuse(NotPublishable, "The work has files that are not fit to push: %s. Delete or ignore them in the owner's worktree (see `rig ps --json`), then write again.", unfit))
	}
	commit, err := git.Wrap(ctx, w.Base, w.Tree)
	if err != nil {
		return err
	}
	// A valid one is left over from a handoff's branch that someone merged.
	if _, err := at(ctx, git, commit, func(files fs.FS) (there bool, err error) {
		if there, err = hasFolder(files); there {
			if _, err = readDocument(files); err != nil {
				err = Refuse(Collision, "The work has a folder %s that is no handoff, and writing one would replace it. Move it away.", folder)
			}
		}
		return there, err
	}); err != nil || d.StepID == "" {
		return err
	}
	step, err := contractAt(ctx, git, commit, d.StepID)
	d.Facts.StepHash, d.Facts.Basis = step.hash, step.basis
	return err
}

// says reports whether the handoff at commit has these files, and the facts of d.
func says(ctx context.Context, git *repo.Repo, commit string, d Document, tree string) bool {
	old, err := at(ctx, git, commit, readDocument)
	if err != nil {
		return false
	}
	d.Source.Work = old.Source.Work
	// It has to name all that the task has taken in, or the computers that wrote those could not take it back.
	if d.Source.Follows = slices.DeleteFunc(slices.Clone(d.Source.Follows), func(c string) bool { return c == commit }); !bytes.Equal(d.Bytes(), old.Bytes()) {
		return false
	}
	files, err := git.TreeOf(ctx, old.Source.Work)
	return err == nil && files == tree
}

// Warnings are what the user should know before pushing work that stands on base.
func (t Target) Warnings(ctx context.Context, git *repo.Repo, base string) ([]string, error) {
	if t.Remote == "" {
		return []string{"This repository has no remote. Add one first: git remote add origin URL"}, nil
	}
	unpushed, err := git.Beyond(ctx, base, "--remotes")
	if len(unpushed) == 0 {
		return nil, err
	}
	return []string{fmt.Sprintf("The work stands on %s that you have not pushed, up to %s. The push takes them along. Push their own branch too, or they are reviewed as part of the task.",
		rig.Count(len(unpushed), "commit"), line(unpushed[0]))}, err
}

func line(commit repo.Identity) string {
	return fmt.Sprintf("%s (%s)", rig.Short(commit.Hash), rig.Harmless(rig.Title(commit.Subject)))
}
