package repo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"rig/proc"
)

// mergeGrace is how long a merge may go on after its caller has given up.
// Ending it at once could leave the user's checkout half updated.
const mergeGrace = 5 * time.Second

// ErrMoved says that the branch is no longer at the candidate's base.
var ErrMoved = errors.New("the branch has moved since the candidate was made")

// BlockedError says what the user must clear away before a candidate can land.
type BlockedError struct{ Cause string }

func (e *BlockedError) Error() string { return e.Cause }

func blocked(format string, args ...any) error {
	return &BlockedError{Cause: fmt.Sprintf(format, args...)}
}

// Land fast-forwards branch from exactly base to exactly candidate, and leaves the user's
// uncommitted work as it is. It is safe to repeat. It fails with ErrMoved or a *BlockedError.
func (r *Repo) Land(ctx context.Context, branch, base, candidate string) error {
	if err := revisions(base, candidate); err != nil {
		return err
	}
	if landed, err := r.landed(ctx, branch, base, candidate); landed || err != nil {
		return err
	}
	if forward, err := r.contains(ctx, candidate, base); err != nil {
		return err
	} else if !forward {
		return fmt.Errorf("%s does not build on %s, so it cannot land as a fast-forward", candidate, base)
	}
	failure := r.advance(ctx, branch, base, candidate)
	// The branch has the last word: a hook can fail or hang after it has moved.
	if landed, err := r.landed(context.WithoutCancel(ctx), branch, base, candidate); landed || err != nil {
		return err
	}
	// The tip is the base, so there is nothing to rebase on, and another try would end the same.
	if failure == nil || errors.Is(failure, ErrMoved) {
		return blocked("%s was switched away from or taken back during the landing: look at your checkout and its post-merge hook, then land again", branch)
	}
	return failure
}

// landed reports whether branch contains candidate. If not, any tip but base is ErrMoved.
func (r *Repo) landed(ctx context.Context, branch, base, candidate string) (bool, error) {
	tip, err := r.Tip(ctx, branch)
	if err != nil || tip == candidate || tip == base {
		return tip == candidate, err
	}
	landed, err := r.contains(ctx, tip, candidate)
	if err == nil && !landed {
		err = ErrMoved
	}
	return landed, err
}

func (r *Repo) contains(ctx context.Context, commit, ancestor string) (bool, error) {
	return r.git.holds(ctx, "merge-base", "--is-ancestor", ancestor, commit)
}

func (r *Repo) advance(ctx context.Context, branch, base, candidate string) error {
	ref := "refs/heads/" + branch
	if err := unlocked(r.loc.Common, ref); err != nil {
		return err
	}
	dir, err := r.holder(ctx, branch)
	if err != nil {
		return err
	}
	if dir == "" {
		return r.git.updateRef(ctx, "-m", "rig: land", "--", ref, candidate, base)
	}
	if err := r.clearOfEdits(ctx, dir, base, candidate); err != nil {
		return err
	}
	if err := r.roomToLand(ctx, dir, base, candidate); err != nil {
		return err
	}
	// merge has no compare-and-swap, so look again at the last moment.
	if still, err := r.standsAt(ctx, dir, ref, base); !still {
		return cmp.Or(err, ErrMoved)
	}
	return r.merge(ctx, dir, branch, candidate)
}

func (r *Repo) merge(ctx context.Context, dir, branch, candidate string) error {
	patient, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(mergeGrace, cancel) })()
	// The strategy is named because a default one of "ours" overrules --ff-only.
	result, err := porcelain(r.env, dir).config("branch."+branch+".mergeOptions", "").job(patient, r.landLimit,
		"merge", "--ff-only", "--strategy=recursive", "--no-autostash", "--no-overwrite-ignore", "--quiet", candidate)
	if err != nil || result.OK() {
		return err
	}
	if result.TimedOut {
		return blocked("git merge did not finish in %s within %s: look at its hooks and at `git status` there, then land again", dir, r.landLimit)
	}
	// In every language, git indents the files that are in its way.
	var files []string
	for line := range strings.Lines(result.Log) {
		if file, ok := strings.CutPrefix(line, "\t"); ok {
			files = append(files, strings.TrimSuffix(file, "\n"))
		}
	}
	if len(files) > 0 {
		return overlapping(dir, files)
	}
	return blocked("git refused to fast-forward %s in %s: fix what it reports, then land again\n%s", branch, dir, strings.TrimSpace(result.Log))
}

// clearOfEdits looks for the overlaps that merge overwrites unasked: a file that the
// user deleted, and a newly staged one where the candidate has a folder, or the reverse.
func (r *Repo) clearOfEdits(ctx context.Context, dir, base, candidate string) error {
	edits, err := plumbing(r.env, dir).list(ctx, "status", "--porcelain", "-z", "--no-renames", "--untracked-files=no", "--ignore-submodules=all")
	if len(edits) == 0 {
		return err
	}
	paths, err := r.changedPaths(ctx, base, candidate)
	if err != nil {
		return err
	}
	changed, parents := PathSet{}, PathSet{}
	for _, path := range paths {
		changed[path] = true
		parents.AddParents(path)
	}
	var files []string
	for _, edit := range edits {
		unstaged, path := edit[1] != ' ', edit[3:]
		// A staged change to the very same path is left to merge: it may be a landing that was cut short.
		if changed[path] && unstaged || !changed[path] && (changed.Covers(path) || parents[path]) {
			files = append(files, path)
		}
	}
	if len(files) > 0 {
		return overlapping(dir, files)
	}
	return nil
}

// roomToLand keeps a merge from running out of room, which would leave the user's files half written.
func (r *Repo) roomToLand(ctx context.Context, dir, base, candidate string) error {
	const plenty, block = 4 << 30, 4 << 10
	if min(proc.FreeSpace(dir), proc.FreeSpace(r.loc.Common)) > plenty {
		return nil
	}
	raw, err := r.diff(ctx, base, candidate, "--raw", "-z", "--no-renames", "--diff-filter=d")
	if err != nil {
		return err
	}
	sizes, err := r.git.sizes(ctx, entriesOf(parseRaw(raw)))
	if err != nil {
		return err
	}
	files, index := spareRoom, spareRoom
	for _, size := range sizes {
		files += size + block
	}
	admin, _ := adminDir(dir)
	if info, err := os.Stat(filepath.Join(admin, "index")); err == nil {
		index += int(info.Size())
	}
	if proc.FreeSpace(dir) < float64(files+index) || proc.FreeSpace(admin) < float64(index) {
		return blocked("the disk that holds %s is too full to land on: free %d MB or more on it, then land again", dir, (files+index)>>20+1)
	}
	return nil
}

func overlapping(dir string, files []string) error {
	return blocked("landing would overwrite uncommitted work in %s (%s): commit, stash or move it, then land again", dir, Names(files))
}

func unlocked(dir string, files ...string) error {
	for _, file := range files {
		if exists(dir, file+".lock") {
			return blocked("git has locked %s: let it finish, or delete that file if no git is running, then land again", filepath.Join(dir, file+".lock"))
		}
	}
	return nil
}

// holder returns the worktree that has branch checked out, or "" if none has.
// It fails if any worktree is in the middle of something on that branch.
func (r *Repo) holder(ctx context.Context, branch string) (string, error) {
	registry.Lock()
	out, err := r.git.line(ctx, "worktree", "list", "--porcelain")
	registry.Unlock()
	if err != nil {
		return "", err
	}
	holder := ""
	for i, block := range strings.Split(out, "\n\n") {
		lines := strings.Split(block, "\n")
		dir := proc.RealPath(strings.TrimPrefix(lines[0], "worktree "))
		if i == 0 && dir == r.loc.Common {
			dir = r.detachedMain(ctx)
		}
		has := slices.Contains(lines, "branch refs/heads/"+branch)
		admin, ok := adminDir(dir)
		if !ok || commonDir(admin) != r.loc.Common {
			if has && !strings.Contains(block, "\nprunable") {
				return "", blocked("%s is checked out in a worktree that rig cannot reach (%s): restore or remove that worktree, then land again", branch, dir)
			}
			continue
		}
		if operation := underWay(admin); operation != "" && (has || returnsTo(admin, branch)) {
			return "", blocked("a %s is under way on %s in %s: finish or abort it, then land again", operation, branch, dir)
		}
		if has {
			if err := unlocked(admin, "index", "HEAD"); err != nil {
				return "", err
			}
			if holder != r.loc.Top {
				holder = dir
			}
		}
	}
	return holder, nil
}

// detachedMain finds a main worktree whose git folder lies elsewhere, as a submodule's
// does. `git worktree list` gives that folder in its place.
func (r *Repo) detachedMain(ctx context.Context) string {
	if admin, _ := adminDir(r.loc.Top); admin == r.loc.Common {
		return r.loc.Top
	}
	if top, err := plumbing(r.env, r.loc.Common).line(ctx, "rev-parse", "--show-toplevel"); err == nil {
		return top
	}
	return r.loc.Common
}
