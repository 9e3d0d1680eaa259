package repo

import (
	"cmp"
	"context"
	"slices"

	"rig/proc"
)

// Baseline is what a worktree can hold without any of it being unsaved.
type Baseline struct {
	Files string // a commit or tree; "" means HEAD
	// Spare is a commit that HEAD may be on although no ref reaches it.
	Spare string
	// Copied are the paths that are nobody's work.
	Copied PathSet
}

// SaveIfChanged stores the worktree's state under ref, as a commit of rig's on top of HEAD or as
// HEAD itself, unless its files are those of since and some ref reaches HEAD. It reports whether it saved.
func (w *Worktree) SaveIfChanged(ctx context.Context, since Baseline, ref string) (bool, error) {
	if w.untouched(ctx, since.Files) {
		if safe, _ := w.repo.reachable(ctx, since.Files); safe {
			return false, nil
		}
	}
	s, err := w.state(ctx, since.Copied)
	if err != nil {
		return false, err
	}
	if what, err := s.unsaved(ctx, since); what == "" || err != nil {
		return false, err
	}
	err = s.save(ctx, ref)
	return err == nil, err
}

// untouched is the quick proof that the worktree is exactly at commit, as a reviewer mostly leaves it. In any doubt it says no.
func (w *Worktree) untouched(ctx context.Context, commit string) bool {
	c, err := w.open()
	if err != nil || commit == "" || c.clone().head() != commit {
		return false
	}
	listed := proc.Ahead(func() (listing, error) { return c.clone().withIndex().files(ctx) })
	edited, err := c.clone().hasEdits(ctx)
	l, listErr := listed()
	return err == nil && listErr == nil && !edited && len(l.untracked)+len(l.nested)+len(l.assumed)+len(l.skipped) == 0
}

// Unsaved names work that would be lost with the worktree, or returns "". Files that git ignores do not count.
func (w *Worktree) Unsaved(ctx context.Context, since Baseline) (string, error) {
	s, err := w.state(ctx, since.Copied)
	if err != nil {
		return "", err
	}
	if operation := underWay(cmp.Or(s.clone().dir, s.admin)); operation != "" {
		return "an unfinished " + operation, nil
	}
	if exists(s.admin, "locked") {
		return "a `git worktree lock`", nil
	}
	if within, err := s.clone().unsavedRepositories(ctx, s.admin); err != nil {
		return "", err
	} else if len(within) > 0 {
		return within[0].what, nil
	}
	if what, err := s.unsavedModules(ctx, s.admin); what != "" || err != nil {
		return what, err
	}
	if what, err := s.unsaved(ctx, since); what != "" || err != nil {
		return what, err
	}
	if len(slices.DeleteFunc(s.stranded, func(commit string) bool { return commit == since.Spare })) > 0 {
		return "a branch or a stash that no ref of your repository holds", nil
	}
	return "", nil
}

// state is all that a worktree holds at one moment.
type state struct {
	checkout
	head     string // "" on a branch with no commits
	snapshot string
	stranded []string // the clone's own commits that the user's repository does not keep
}

func (w *Worktree) state(ctx context.Context, copied PathSet) (s state, err error) {
	if s.checkout, err = w.open(); err != nil {
		return s, err
	}
	if s.stranded, err = s.strandedCommits(ctx); err != nil {
		return s, err
	}
	s.head = s.clone().head()
	if s.head != "" && !slices.Contains(given(s.admin), s.head) {
		err = s.importCommits(ctx, []string{s.head}) // it may be one that was fetched into the clone
	}
	base := s.head
	if err == nil && base == "" {
		base, err = s.line(ctx, "mktree")
	}
	if err == nil {
		s.snapshot, err = w.Snapshot(ctx, base, copied)
	}
	return s, err
}

// unsaved names what would be lost with the files and HEAD, or returns "".
func (s state) unsaved(ctx context.Context, since Baseline) (string, error) {
	const edits = "edits that are not saved"
	if s.head == "" {
		return edits, nil
	}
	files := cmp.Or(since.Files, s.head)
	if err := revisions(files); err != nil {
		return "", err
	}
	if same, err := s.equals(ctx, files); !same {
		return edits, err
	}
	if s.head == since.Spare {
		return "", nil
	}
	if safe, err := s.repo.reachable(ctx, s.head); !safe {
		return "commits that no ref holds", err
	}
	return "", nil
}

func (s state) equals(ctx context.Context, rev string) (bool, error) {
	tree, err := s.line(ctx, "rev-parse", "-q", "--verify", rev+"^{tree}")
	if saidNo(err) {
		return false, nil // it has been pruned
	}
	return tree == s.snapshot, err
}

func (s state) save(ctx context.Context, ref string) (err error) {
	commit, unedited := s.head, false
	if s.head != "" {
		unedited, err = s.equals(ctx, s.head)
	}
	if err == nil && !unedited {
		commit, err = s.commitTree(ctx, "Uncommitted edits, saved by rig", s.snapshot, s.head)
	}
	if err != nil {
		return err
	}
	return s.setRef(ctx, ref, commit)
}
