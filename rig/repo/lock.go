package repo

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"time"

	"rig/proc"
)

const (
	// lockAge is how old a lock must be to count as stale: a program other than git holds one for a moment only.
	lockAge = time.Second
	// lockWait is how long the gits that could hold a lock get to end.
	lockWait = 3 * time.Second
)

// ownRefLock finds the lock of a ref that only rig writes, in any language.
var ownRefLock = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`/(refs/(?:rig/[\w./-]+|notes/rig)\.lock)\b`) })

// clearing keeps one caller from removing the new lock of another, who has just cleared the old one.
var clearing sync.Mutex

// clearRefLock removes the lock that a command failed on, if that is a stale one on a ref of rig's.
func (g git) clearRefLock(ctx context.Context, failure error) (cleared bool, _ error) {
	if g.common == "" || !strings.Contains(failure.Error(), ".lock") {
		return false, nil
	}
	found := ownRefLock().FindStringSubmatch(failure.Error())
	if found == nil || !filepath.IsLocal(found[1]) {
		return false, nil
	}
	return clearStale(ctx, filepath.Join(g.common, found[1]), g.common)
}

// Unlock removes the locks that a killed git has left in the worktree.
func (w *Worktree) Unlock(ctx context.Context) error {
	c, err := w.open()
	if err != nil {
		return err
	}
	if err := unlock(ctx, c.admin); err != nil || !isRealDir(c.dir, ".git") {
		return err
	}
	return unlock(ctx, c.clone().dir)
}

func unlock(ctx context.Context, gitDir string) error {
	for _, name := range []string{"index.lock", "HEAD.lock"} {
		if _, err := clearStale(ctx, filepath.Join(gitDir, name), gitDir); err != nil {
			return err
		}
	}
	return nil
}

// clearStale removes a lock once it has outlasted every git that works on scope, a git folder.
// A lock does not name its holder, and git does not keep it open.
func clearStale(ctx context.Context, lock, scope string) (cleared bool, _ error) {
	before, _ := os.Lstat(lock)
	if before == nil || !before.Mode().IsRegular() {
		return false, nil
	}
	suspects, err := gitsOn(scope)
	if err != nil {
		return false, fmt.Errorf("git has locked %s, and rig cannot tell whether it still runs (%w): if it does not, delete that file and try again", lock, err)
	}
	patient, cancel := context.WithTimeout(ctx, lockWait)
	defer cancel()
	var holder int
	for _, suspect := range suspects {
		if suspect.Wait(patient) != nil && suspect.Alive() {
			holder = suspect.PID
		}
	}
	if proc.Pause(ctx, min(lockAge-time.Since(before.ModTime()), lockAge)); ctx.Err() != nil {
		return false, ctx.Err()
	}
	clearing.Lock()
	defer clearing.Unlock()
	switch now, err := os.Lstat(lock); {
	case errors.Is(err, fs.ErrNotExist):
		return true, nil
	case err != nil:
		return false, err
	case !os.SameFile(before, now) || !before.ModTime().Equal(now.ModTime()):
		return false, fmt.Errorf("git keeps locking %s: let it finish, then try again", lock)
	case holder != 0:
		return false, fmt.Errorf("%s is locked, perhaps by the git with the process id %d: let that finish or end it, then try again", lock, holder)
	}
	err = os.Remove(lock)
	return err == nil, err
}
