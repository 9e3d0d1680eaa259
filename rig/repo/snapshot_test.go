package repo

import "testing"

func TestSnapshot(t *testing.T) {
	f := newFixture(t, "touch gone assumed skipped; echo base >local.json; mkdir dir; touch dir/x")
	f.user("echo secret >.env; echo secret >key.log; echo user >local.json")
	s := f.seat("owner", Recipe{Copy: []string{".env", "key.log", "local.json", "absent"}})
	f.ok(s.Prepare(f.Context()))
	s.sh(`touch committed; git add committed local.json; git commit -qm own
		rm -r gone dir; ln -s a dir; touch ./-rf ':(top)é*' out.log; echo x | tee assumed >skipped
		git update-index --assume-unchanged assumed; git update-index --skip-worktree skipped
		touch "$(git rev-parse --git-path index.lock)"`)
	const state = `git rev-parse HEAD; cksum <"$(git rev-parse --git-path index)"`
	before := s.sh(state)
	f.equal(f.changes(s.snapshot()), "A -rf\nA :(top)é*\nM assumed\nA committed\nA dir\nD dir/x\nD gone\nM skipped")
	f.equal(s.sh(state), before)
	s.sh("! git cat-file -e $(git hash-object .env)")
}

func TestSnapshotSeesAnEditInTheSecondOfACheckout(t *testing.T) {
	f := newFixture(t, "git config core.trustCtime false")
	s := f.seat("owner", Recipe{})
	s.sh(`at() { touch -t 200101010000 "$1"; }; at a; git update-index --refresh; echo two >a; at a; at "$(git rev-parse --git-path index)"`)
	f.equal(f.changes(s.snapshot()), "M a")
}

func TestSave(t *testing.T) {
	f := newFixture(t, "")
	s := f.seat("owner", Recipe{})
	save := func() string {
		_, err := s.SaveIfChanged(f.Context(), f.user("git mktree </dev/null"), "refs/rig/saved")
		f.ok(err)
		return f.user("git rev-parse refs/rig/saved")
	}
	f.equal(save(), f.base)
	own := s.sh("touch own; commit; echo two >a; git init -q nested")
	saved := save()
	f.equal(f.user("git rev-parse "+saved+"^"), own)
	f.equal(f.changes(saved), "M a\nA nested\nA own")
	s.sh("rm -rf nested; git checkout -q --orphan fresh")
	f.equal(f.changes(save()), "M a\nA own")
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
		{"git branch kept", false},
	} {
		s.sh("git update-ref -d refs/rig/saved; " + step.script)
		saved, err := s.SaveIfChanged(f.Context(), f.base, "refs/rig/saved")
		f.ok(err)
		f.equal(saved, step.want)
		f.equal(f.user("git for-each-ref refs/rig") != "", step.want)
	}
}

func TestVet(t *testing.T) {
	const big, initialise = "head -c 5242881 /dev/zero >", "git submodule -q update --init; "
	for name, c := range map[string]struct{ base, script, reason string }{
		"no change":        {"", "touch x.log", "no change"},
		"large file":       {"", "touch b; " + big + "dump", "dump (5.0 MB)"},
		"large file moved": {big + "dump", "mv dump moved", ""},
		"markers":          {"", `printf '++ x\n<<<<<<< ours\nx\n=======\ny\n>>>>>>> theirs\n' >'b c'`, "b c:2, b c:6"},
		"underline":        {"", `printf 'Title\n=======\n>>>>>>>> quoted\n' >b.md`, ""},
		"old markers":      {`printf '<<<<<<< x\n>>>>>>> y\n' >a`, "echo more >>a", ""},
		"nested":           {"", "git init -q app; cd app; commit", "app/.git"},
		"nested, empty":    {"", "git init -q app; touch app/x", "app/.git"},
		"submodule edited": {withSubmodule, initialise + "touch lib/new", "lib has uncommitted edits"},
		"submodule absent": {withSubmodule, "touch b lib/new", "not checked out"},
		"submodule ahead":  {withSubmodule, initialise + "cd lib; commit", "none of its remotes"},
		"submodule bumped": {withSubmodule, initialise + "(cd ~/lib; commit); git -C lib pull -q origin trunk", ""},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, c.base)
			s := f.seat("owner", Recipe{})
			s.sh(c.script)
			if err := s.Vet(f.Context(), f.base, s.snapshot()); c.reason == "" {
				f.ok(err)
			} else {
				fails[*RefusedError](f, err, c.reason, "ubmit again")
			}
		})
	}
}
