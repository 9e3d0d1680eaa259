package handoff

import (
	"context"
	"io/fs"
	"slices"
	"strings"

	"rig/rig"
	"rig/rig/api"
	"rig/rig/repo"
)

const rewrite = "Put the branch back as rig wrote it, or write the handoff again with `rig handoff write ID --branch NAME`."

// Proof is a handoff that is as it was written. That shows where its facts came from, not that they are true.
type Proof struct {
	Branch repo.Branch
	Document
	Papers
}

// Result is what the user is told of it.
func (p Proof) Result() api.Handoff {
	return api.Handoff{Branch: p.Branch.String(), Commit: p.Branch.Commit, Base: p.Source.Base, Title: rig.Title(p.Task), StepID: p.StepID}
}

// Check proves the handoff on a branch, as the user names it. It only reads.
func Check(ctx context.Context, git *repo.Repo, name string) (p Proof, _ error) {
	branches, err := git.Branches(ctx)
	if err != nil {
		return p, err
	}
	if p.Branch, err = find(branches, name); err != nil {
		return p, err
	}
	if p.Document, err = at(ctx, git, p.Branch.Commit, readDocument); err != nil {
		return p, err
	}
	if p.Source.Branch != p.Branch.Name {
		return p, Refuse(BranchChanged, "This handoff was written for the branch %s, not %s. Name that branch.", p.Source.Branch, p.Branch.Name)
	}
	if p.Papers, err = prove(ctx, git, p.Branch.Commit, p.Document); err != nil {
		return p, err
	}
	if err := inStep(ctx, git, p, branches); err != nil {
		return p, err
	}
	if branches, err = git.Branches(ctx); err == nil && !slices.Contains(branches, p.Branch) {
		err = Refuse(HeadChanged, "%s moved while it was being checked. Try again.", p.Branch)
	}
	return p, err
}

// find takes a name as git would, and for a branch that only a remote has, that one.
func find(branches []repo.Branch, name string) (repo.Branch, error) {
	for _, named := range []func(repo.Branch) bool{
		func(b repo.Branch) bool { return b.Remote == "" && b.Name == strings.TrimPrefix(name, "refs/heads/") },
		func(b repo.Branch) bool {
			return b.Remote != "" && b.String() == strings.TrimPrefix(name, "refs/remotes/")
		},
		func(b repo.Branch) bool { return b.Name == name },
	} {
		if i := slices.IndexFunc(branches, named); i >= 0 {
			return branches[i], nil
		}
	}
	return repo.Branch{}, Refuse(NotFound, "There is no branch %q here. Push it on the other computer, then run `git fetch`.", name)
}

// prove holds the commit tip against its document. The more telling causes come first.
func prove(ctx context.Context, git *repo.Repo, tip string, d Document) (papers Papers, _ error) {
	for _, link := range [][2]string{{tip, d.Source.Work}, {d.Source.Work, d.Source.Base}} {
		if has, err := git.Contains(ctx, link[0], link[1]); err != nil {
			return papers, err
		} else if !has {
			return papers, Refuse(SourceUnreachable, "The commit %.10s, which the handoff names, is not in the branch's history: that was rewritten, or this clone is shallow. %s", link[1], rewrite)
		}
	}
	if d.StepID != "" {
		if err := proveStep(ctx, git, tip, d); err != nil {
			return papers, err
		}
	}
	papers, err := at(ctx, git, tip, func(files fs.FS) (Papers, error) { return readPapers(files, d.Facts) })
	if err != nil {
		return papers, err
	}
	return papers, proveShape(ctx, git, tip, d)
}

// proveShape sees that tip adds the document to the work, and does nothing else.
func proveShape(ctx context.Context, git *repo.Repo, tip string, d Document) error {
	parents, err := git.Parents(ctx, tip)
	if err != nil {
		return err
	}
	if !slices.Equal(parents, []string{d.Source.Work}) {
		return Refuse(Outdated, "The branch has commits that came after its handoff, which would be left behind. %s", rewrite)
	}
	changes, err := git.Stat(ctx, d.Source.Work, tip)
	for _, change := range changes {
		if change.Path != documentPath {
			return Refuse(Mixed, "The commit that publishes the handoff also changes %s. %s", change.Path, rewrite)
		}
	}
	return err
}

// inStep refuses a branch that another copy of it contradicts. A fetched one may be ahead of the others.
func inStep(ctx context.Context, git *repo.Repo, p Proof, branches []repo.Branch) error {
	for _, other := range branches {
		follows := p.Branch.Upstream == other.Commit && other.Remote != ""
		if other.Commit == p.Branch.Commit || other.Name != p.Branch.Name && !follows {
			continue
		}
		if p.Branch.Remote != "" {
			behind, err := git.Contains(ctx, p.Branch.Commit, other.Commit)
			if err != nil {
				return err
			}
			// Another task may have the same name there.
			if d, _ := at(ctx, git, other.Commit, readDocument); behind || d.TaskID != p.TaskID {
				continue
			}
		}
		return Refuse(Diverged, "%s is at %.10s, but %s is at %.10s. If the one here is newer, push it; if the fetched one is, name that.", p.Branch, p.Branch.Commit, other, other.Commit)
	}
	return nil
}
