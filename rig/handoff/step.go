package handoff

import (
	"context"
	"fmt"
	"io/fs"

	"rig/rig/project"
	"rig/rig/repo"
)

// contract is a STEP as one commit has it.
type contract struct {
	project.Step
	hash, basis string
	ready       bool // it holds a plan, with a passing review of that very plan
}

func contractAt(ctx context.Context, git *repo.Repo, commit, id string) (contract, error) {
	return at(ctx, git, commit, func(files fs.FS) (c contract, err error) {
		p, err := project.Open(files)
		if err != nil {
			return c, Refuse(ContractUnproven, "The project cannot be read at %.10s: %v", commit, err)
		}
		var data []byte
		if c.Step, err = p.Step(id); err == nil {
			data, err = fs.ReadFile(files, c.Path)
		}
		if err != nil {
			return c, Refuse(StepUnsafe, "%s cannot be read at %.10s: %v", id, commit, err)
		}
		if c.basis, err = p.Basis(id); err != nil {
			return c, Refuse(ContractUnproven, "What %s rests on cannot be read at %.10s: %v", id, commit, err)
		}
		if c.ready, _, err = p.PlanReady(id); err != nil {
			return c, Refuse(PlanInvalid, "The plan in %s cannot be read at %.10s: %v", id, commit, err)
		}
		c.hash = hashOf(string(data))
		return c, nil
	})
}

// proveStep holds the STEP at the branch's tip against the document.
func proveStep(ctx context.Context, git *repo.Repo, tip string, d Document) error {
	now, err := contractAt(ctx, git, tip, d.StepID)
	switch {
	case err != nil:
		return err
	case now.hash != d.Facts.StepHash:
		return Refuse(StepChanged, "%s has changed since the handoff was written. %s", now.Path, rewrite)
	case now.basis != d.Facts.Basis:
		return Refuse(ContractStale, "A document that %s rests on has changed since the handoff was written. %s", d.StepID, rewrite)
	case d.Facts.PlanStatus != PlanStored:
		return nil
	}
	// The work may itself change what the plan rests on. Then the review can only be shown to hold for the base.
	was, err := contractAt(ctx, git, d.Source.Base, d.StepID)
	if err == nil && (!was.ready || !now.ready && now.basis == was.basis && now.hash == was.hash) {
		err = Refuse(ReviewMissing, "The handoff says that the plan in %s was reviewed, but the branch has no passing review of that plan. %s", d.StepID, rewrite)
	}
	return err
}

// fitsHere holds the STEP on the local branch, where the new task will read it, against the one that the work was begun on.
func fitsHere(ctx context.Context, git *repo.Repo, onto repo.Branch, d Document, unpushed bool) error {
	advice := "Send it anew with `rig send --step " + d.StepID + "`; the work so far stays on " + d.Source.Branch + "."
	if unpushed {
		advice = "The other computer has commits that it did not push. Take them with `git merge " + d.Source.Base + "`, then resume again."
	}
	was, err := contractAt(ctx, git, d.Source.Base, d.StepID)
	if err != nil {
		return err
	}
	switch now, err := contractAt(ctx, git, onto.Commit, d.StepID); {
	case err != nil && unpushed:
		return fmt.Errorf("%w\n%s", err, advice)
	case err != nil:
		return fmt.Errorf("%w\nMend that on %s, then resume again.", err, onto.Name)
	case now.Closed():
		return Refuse(StepNotInProgress, "%s is %s on %s, so there is nothing to resume.", d.StepID, now.Status, onto.Name)
	case now.basis != was.basis || hashOf(now.Plan.Text) != hashOf(was.Plan.Text):
		return Refuse(ContractStale, "On %s, the contract or the plan of %s is not the one that the work was begun on. %s", onto.Name, d.StepID, advice)
	case d.Facts.PlanStatus == PlanStored && !now.ready:
		return Refuse(ReviewMissing, "%s has no passing review of the plan in %s, which the work was begun on. %s", onto.Name, d.StepID, advice)
	}
	return nil
}
