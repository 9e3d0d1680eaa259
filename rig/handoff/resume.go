package handoff

import (
	"context"
	"fmt"
	"slices"

	"rig/rig"
	"rig/rig/repo"
)

// maxUnpushed is how many commits are named one by one.
const maxUnpushed = 20

// Change is a handoff's work, ready to be put on a local branch.
type Change struct {
	// Commit holds it without the handoff's own files, on a parent that the branch has. It is "" if nothing has been written yet.
	Commit string
	// Unpushed names the commits under the work that are folded into it.
	Unpushed []string
}

// Change works out what the handoff adds to the local branch onto. Commits under the work that only
// the other computer had become part of it, so that they are neither lost nor landed unreviewed.
func (p Proof) Change(ctx context.Context, git *repo.Repo, onto repo.Branch) (c Change, _ error) {
	fork, err := git.Fork(ctx, onto.Commit, p.Source.Base)
	if err != nil {
		return c, err
	}
	if fork == "" {
		return c, Refuse(SourceUnreachable, "%s shares no history with %s. Fetch more of a shallow clone, or set `branch:` in rig.yaml to the one that the task is for.", p.Branch, onto.Name)
	}
	lacking, err := git.Beyond(ctx, p.Source.Base, onto.Commit)
	if err != nil {
		return c, err
	}
	if len(lacking) > 0 {
		if err := pulled(ctx, git, onto, p.Source.Base, len(lacking)); err != nil {
			return c, err
		}
	}
	for _, commit := range lacking[:min(len(lacking), maxUnpushed)] {
		c.Unpushed = append(c.Unpushed, line(commit))
	}
	if more := len(lacking) - maxUnpushed; more > 0 {
		c.Unpushed = append(c.Unpushed, fmt.Sprintf("%d more", more))
	}
	if p.StepID != "" {
		if err := fitsHere(ctx, git, onto, p.Document, len(lacking) > 0); err != nil {
			return c, err
		}
	}
	bare, err := git.Graft(ctx, p.Source.Work, fork, []string{folder})
	if err != nil {
		return c, err
	}
	if changes, err := git.Stat(ctx, fork, bare); err != nil || len(changes) == 0 {
		return c, err
	}
	c.Commit, err = git.Wrap(ctx, fork, bare+"^{tree}")
	return c, err
}

// pulled refuses a branch that lacks commits under base which were pushed: those are no part of the task.
func pulled(ctx context.Context, git *repo.Repo, onto repo.Branch, base string, lacking int) error {
	branches, err := git.Branches(ctx)
	if err != nil {
		return err
	}
	if i := slices.IndexFunc(branches, func(b repo.Branch) bool { return b.Remote == "" && b.Name == onto.Name }); i >= 0 {
		onto.Upstream = branches[i].Upstream
	}
	for _, b := range branches {
		if b.Remote == "" || b.Name != onto.Name && b.Commit != onto.Upstream {
			continue
		}
		left, err := git.Beyond(ctx, base, onto.Commit, b.Commit)
		if err != nil {
			return err
		}
		if len(left) < lacking {
			return Refuse(Behind, "The work stands on %s that %s has and %s lacks. Bring %[3]s up to date, as with `git pull`, then resume again.", rig.Count(lacking-len(left), "commit"), b, onto.Name)
		}
	}
	return nil
}

// Yields refuses the handoff unless a local copy of the same task has nothing that it lacks.
func (p Proof) Yields(local rig.Task) error {
	instead := fmt.Sprintf("To start from the handoff instead, first `rig cancel %s`, which keeps its work.", local.ID)
	switch seen := local.Handoffs(); {
	case local.State == rig.Cancelled:
		return nil
	case local.State.Finished():
		return Refuse(LocalProgress, "This task is %s here already, as %s. Send a new task to change it.", local.State, local.ID)
	case slices.Contains(seen, p.Branch.Commit) && local.Shelved():
		return Refuse(LocalProgress, "%s has all of this handoff already. Go on with `rig retry %[1]s`, or fetch a newer one.", local.ID)
	case slices.Contains(seen, p.Branch.Commit):
		return Refuse(LocalProgress, "%s has all of this handoff already, and is %s. %s", local.ID, local.State, instead)
	case !local.Away() || !slices.Contains(p.Source.Follows, seen[len(seen)-1]):
		return Refuse(LocalProgress, "This task has gone on here too, as %s, and local progress wins. %s", local.ID, instead)
	}
	return nil
}
