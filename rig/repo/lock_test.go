package repo

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"rig/proc"
	"rig/test/gitrepo"
)

func TestALockIsClearedOnlyOnceItsGitHasDied(t *testing.T) {
	f := newFixture(t, "")
	const ref = "refs/rig/saved/owner/down"
	holder := proc.Command(f.Context(), f.Env, f.Top, "git", "update-ref", "--stdin")
	in, err := holder.StdinPipe()
	f.OK(err)
	out, err := holder.StdoutPipe()
	f.OK(err)
	f.OK(holder.Start())
	fmt.Fprintf(in, "start\nupdate %s %s\nprepare\n", ref, f.Base)
	for said := bufio.NewScanner(out); said.Scan(); {
		if said.Text() == "prepare: ok" {
			break
		}
	}
	lock := filepath.Join(f.repo.loc.Common, ref+".lock")
	gitrepo.Fails[error](f.Fixture, f.repo.SetRef(f.Context(), ref, f.Base), lock, "process id")
	_, err = os.Stat(lock)
	f.OK(err)

	f.OK(holder.Process.Kill())
	_ = holder.Wait() // it was killed
	f.OK(f.repo.SetRef(f.Context(), ref, f.Base))
	f.Equal(f.User("git rev-parse "+ref), f.Base)
}
