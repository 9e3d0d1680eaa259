package repo

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"rig/proc"
)

func TestALockIsClearedOnlyOnceItsGitHasDied(t *testing.T) {
	f := newFixture(t, "")
	const ref = "refs/rig/saved/owner/down"
	holder := proc.Command(f.Context(), f.env, f.top, "git", "update-ref", "--stdin")
	in, err := holder.StdinPipe()
	f.ok(err)
	out, err := holder.StdoutPipe()
	f.ok(err)
	f.ok(holder.Start())
	fmt.Fprintf(in, "start\nupdate %s %s\nprepare\n", ref, f.base)
	for said := bufio.NewScanner(out); said.Scan(); {
		if said.Text() == "prepare: ok" {
			break
		}
	}
	lock := filepath.Join(f.repo.loc.Common, ref+".lock")
	fails[error](f, f.repo.SetRef(f.Context(), ref, f.base), lock, "process id")
	_, err = os.Stat(lock)
	f.ok(err)

	f.ok(holder.Process.Kill())
	_ = holder.Wait() // it was killed
	f.ok(f.repo.SetRef(f.Context(), ref, f.base))
	f.equal(f.user("git rev-parse "+ref), f.base)
}
