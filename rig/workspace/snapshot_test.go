package workspace

import (
	"os"
	"path/filepath"
	"testing"

	"rig/rig/repo"
	"rig/test/gitrepo"
)

func TestSnapshot(t *testing.T) {
	f := newFixture(t, "touch gone assumed skipped; echo base >local.json; mkdir dir; touch dir/x")
	f.User("echo secret >.env; echo secret >key.log; echo user >local.json")
	s := f.seat("owner", Recipe{Copy: []string{".env", "key.log", "local.json", "absent"}})
	s.sh(`touch committed; git add committed local.json; git commit -qm own
		rm -r gone dir; ln -s a dir; touch ./-rf ':(top)é*' out.log; echo x | tee assumed >skipped
		git update-index --assume-unchanged assumed; git update-index --skip-worktree skipped
		touch "$(git rev-parse --git-path index.lock)"`)
	const state = `git rev-parse HEAD; cksum <"$(git rev-parse --git-path index)"`
	before := s.sh(state)
	f.Equal(f.Changes(s.snapshot()), "A -rf\nA :(top)é*\nM assumed\nA committed\nA dir\nD dir/x\nD gone\nM skipped")
	f.Equal(s.sh(state), before)
	f.User("! git cat-file -e $(git hash-object .env)")
}

func TestSnapshotSeesAnEditInTheSecondOfACheckout(t *testing.T) {
	f := newFixture(t, "git config core.trustCtime false")
	s := f.seat("owner", Recipe{})
	s.sh(`at() { touch -t 200101010000 "$1"; }; at a; git update-index --refresh; echo two >a; at a; at "$(git rev-parse --git-path index)"`)
	f.Equal(f.Changes(s.snapshot()), "M a")
}

func TestSave(t *testing.T) {
	f := newFixture(t, "")
	s := f.seat("owner", Recipe{})
	save := func() string {
		_, err := s.SaveIfChanged(f.Context(), f.User("git mktree </dev/null"), "", "refs/rig/saved")
		f.OK(err)
		return f.User("git rev-parse refs/rig/saved")
	}
	f.Equal(save(), f.Base)
	own := s.sh("touch own; commit; echo two >a; git init -q nested")
	saved := save()
	f.Equal(f.User("git rev-parse "+saved+"^"), own)
	f.Equal(f.Changes(saved), "M a\nA nested\nA own")
	s.sh("rm -rf nested; git checkout -q --orphan fresh")
	f.Equal(f.Changes(save()), "M a\nA own")
}

func TestSaveIfChanged(t *testing.T) {
	f := newFixture(t, "")
	s := f.seat("owner", Recipe{})
	for _, step := range []struct {
		script string
		want   bool
	}{
		{"touch x.log", false},
		{"echo two >a", true},
		{"commit; echo one >a; commit", true},
		{"git -C ~/shop branch kept $(git rev-parse HEAD)", false},
	} {
		s.sh("git -C ~/shop update-ref -d refs/rig/saved; " + step.script)
		saved, err := s.SaveIfChanged(f.Context(), f.Base, "", "refs/rig/saved")
		f.OK(err)
		f.Equal(saved, step.want)
		f.Equal(f.User("git for-each-ref refs/rig") != "", step.want)
	}
}

func TestVet(t *testing.T) {
	const big, initialise = "head -c 5242881 /dev/zero >", "git submodule -q update --init; "
	for name, c := range map[string]struct{ base, script, reason string }{
		"no change":           {"", "touch x.log", "no change"},
		"large file":          {"", "touch b; " + big + "dump", "dump (5.0 MB)"},
		"large file moved":    {big + "dump", "mv dump moved", ""},
		"markers":             {"", `printf '++ x\n<<<<<<< ours\nx\n=======\ny\n>>>>>>> theirs\n' >'b c'`, "b c:2, b c:6"},
		"underline":           {"", `printf 'Title\n=======\n>>>>>>>> quoted\n' >b.md`, ""},
		"old markers":         {`printf '<<<<<<< x\n>>>>>>> y\n' >a`, "echo more >>a", ""},
		"nested":              {"", "git init -q app; cd app; commit", "app/.git"},
		"nested, empty":       {"", "git init -q app; touch app/x", "app/.git"},
		"submodule edited":    {gitrepo.WithSubmodule, initialise + "touch lib/new", "lib has uncommitted edits"},
		"link to the user's":  {"", "ln -s ~/shop/node_modules node_modules", "node_modules -> /"},
		"link up and out":     {"", "mkdir d; ln -s ../../owner/a d/l", "d/l -> ../../owner/a"},
		"link through a link": {"ln -s . here", "ln -s here/.. up", "up -> here/.."},
		"link inside":         {"", "mkdir d; ln -s ../a d/l; ln -s later dangling", ""},
		"old link out":        {"ln -s /etc/hosts hosts", "touch b", ""},
		"submodule absent":    {gitrepo.WithSubmodule, "rm -rf lib/.git; touch b lib/new", "not checked out"},
		"submodule ahead":     {gitrepo.WithSubmodule, initialise + "cd lib; commit", "none of its remotes"},
		"submodule bumped":    {gitrepo.WithSubmodule, initialise + "(cd ~/lib; commit); git -C lib pull -q origin trunk", ""},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, c.base)
			s := f.seat("owner", Recipe{})
			s.sh(c.script)
			if err := s.Vet(f.Context(), f.Base, s.snapshot()); c.reason == "" {
				f.OK(err)
			} else {
				gitrepo.Fails[*repo.RefusedError](f.Fixture, err, c.reason, "ubmit again")
			}
		})
	}
}

func TestPlumbingNeedsNoIdentityAndRunsNoHooks(t *testing.T) {
	f := newFixture(t, "")
	ctx := f.Context()
	f.User(`for h in post-checkout reference-transaction post-index-change pre-commit; do program .git/hooks/$h 'touch ~/ran; exit 1'; done
		git config commit.gpgSign true; git config gpg.program false; git config user.useConfigOnly true`)
	f.OK(os.Remove(filepath.Join(f.Home, ".gitconfig")))
	s := f.seat("owner", Recipe{})
	s.sh("echo two >a")
	wrapped, err := s.Repo.Wrap(ctx, f.Base, s.snapshot())
	f.OK(err)
	_, err = s.SaveIfChanged(ctx, f.Base, "", "refs/rig/saved")
	f.OK(err)
	for _, commit := range []string{wrapped, f.User("git rev-parse refs/rig/saved")} {
		f.Equal(f.User("git log -1 --format='%an %P' "+commit), "rig "+f.Base)
		f.Equal(f.Changes(commit), "M a")
	}
	f.OK(s.layOutAt(wrapped, ""))
	f.Equal(exists(f.Home+"/ran"), false)
}
