package workspace

import (
	"errors"
	"strings"
	"testing"

	"rig/rig/repo"
	"rig/test/gitrepo"
)

// repositoryState prints all of a repository that no seat or check may change.
const repositoryState = `git for-each-ref | grep -v refs/rig/; git stash list; git symbolic-ref HEAD; cat .git/config; cksum .git/hooks/* 2>/dev/null || true`

func TestNoGitCommandInAWorkspaceChangesTheUsersRepository(t *testing.T) {
	f := newFixture(t, "")
	f.User(`git tag v1; git branch old; git remote add origin ../nowhere; git config core.hooksPath "$PWD/.git/hooks"; program .git/hooks/pre-push true
		git switch -qc elsewhere; echo private >a; git stash -q`)
	before := f.User(repositoryState)
	const meddle = `touch new; git stash -q; ! git stash pop 2>/dev/null; git stash clear; git checkout -q trunk; git add new; git commit -qm Unreviewed
		git branch -qD old; git tag -d v1; git config user.name Other; git remote add other x; git notes --ref=rig add -m forged
		echo x >"$(git rev-parse --git-path hooks)/pre-push"; git gc -q --prune=now; git worktree prune; git checkout -q rig/T1; cat a`
	f.Mentions(f.seat("owner", Recipe{}).sh(meddle), "one")
	f.slot(Recipe{}).output(f.Base, "set -e; "+meddle)
	f.Equal(f.User(repositoryState), before)
	f.User("git fsck --no-dangling; git stash pop -q; grep -q private a")
}

func TestACloneHasFreshCopiesOfTheUsersRefsAndTheirSettings(t *testing.T) {
	f := newFixture(t, "")
	f.User(`git tag -am one v1; git branch rig; git branch gone; git update-ref refs/remotes/origin/trunk HEAD; git remote add origin ../nowhere
		git symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/trunk; mkdir .git/info; echo hidden >.git/info/exclude
		git config -f ~/work.inc user.email ann@work.example; git config --global "includeIf.gitdir:$PWD/.path" ~/work.inc`)
	s := f.seat("owner", Recipe{})
	f.Equal(s.sh("touch hidden; git status --porcelain; git describe; git rev-parse origin/HEAD trunk; git remote; git config user.email"),
		"v1\n"+f.Base+"\n"+f.Base+"\norigin\nann@work.example")

	mine := s.sh("git switch -qc mine; commit; git switch -q rig/T1; git pack-refs --all")
	next := f.User("commit; git tag v2; git branch -qD gone")
	f.OK(s.RefreshRefs(f.Context()))
	f.Equal(s.sh("git rev-parse trunk v2 mine HEAD; git branch --list gone"), strings.Join([]string{next, next, mine, f.Base}, "\n"))
}

func TestRigRunsNothingThatASeatHasConfigured(t *testing.T) {
	f := newFixture(t, gitrepo.WithSubmodule)
	s, ctx := f.seat("owner", Recipe{}), f.Context()
	s.sh(`program ~/trap 'ps -o args= -p $(ps -o ppid= -p $PPID) >>~/sprung; cat'; git init -q nested; (cd nested; touch f; commit >/dev/null)
		for dir in . lib nested; do (cd $dir; git commit -q --allow-empty -m own
			echo '* filter=trap diff=trap' >.git/info/attributes; touch -t 200101010000 *
			for hook in post-checkout post-index-change reference-transaction; do program .git/hooks/$hook ~/trap; done
			for key in core.fsmonitor filter.trap.clean filter.trap.smudge diff.trap.textconv diff.external uploadpack.packObjectsHook core.alternateRefsCommand; do
				git config $key '~/trap'
			done
		) done 2>/dev/null || mkdir nested/.git/info; echo two >a`)
	gitrepo.Fails[*repo.RefusedError](f.Fixture, s.Vet(ctx, f.Base, s.snapshot()))
	_, saveErr := s.SaveIfChanged(ctx, f.Base, "", "refs/rig/saved")
	_, unsavedErr := s.Unsaved(ctx, f.Base, "")
	loc, err := repo.Locate(s.Dir())
	f.OK(errors.Join(err, saveErr, unsavedErr))
	_, err = repo.Open(loc, f.Env).Dirty(ctx)
	f.Equal(loc.Common, f.Top+"/.git")
	f.Equal(f.User("cat ~/sprung 2>/dev/null || true"), "")

	s.sh("git status >/dev/null 2>&1 </dev/null || true; rm ~/sprung") // so the trap does work
	f.OK(errors.Join(err, s.resume(), s.layOutAt(f.Base, "")))
	f.Equal(f.User("cat ~/sprung 2>/dev/null || true"), "")
}

func TestASeatKeepsTheSparseConeAndACheckDoesNot(t *testing.T) {
	f := newFixture(t, "mkdir in out; echo x | tee in/x >out/x")
	f.User("git sparse-checkout set --sparse-index in")
	s, check := f.seat("owner", Recipe{}), f.slot(Recipe{})
	f.Equal(s.sh("ls; git status --porcelain; git sparse-checkout list"), "a\nin\nin")
	s.sh("mkdir other; touch other/new")
	commit, err := check.commit(s.snapshot())
	f.OK(err)
	f.Equal(f.Changes(commit), "A other/new")
	f.Equal(check.output(commit, "ls */*; git status --porcelain"), "in/x\nother/new\nout/x")

	s.sh("rm -r other; git sparse-checkout add out; echo edit >out/x")
	f.Equal(f.Changes(s.snapshot()), "M out/x")
	f.OK(s.layOutAt(f.Base, ""))
	f.Equal(s.sh("ls")+f.Changes(s.snapshot()), "a\nin")
	f.User("git sparse-checkout disable")
	f.OK(s.layOutAt(f.Base, ""))
	f.Equal(s.sh("cat out/x; git status --porcelain"), "x")
}

func TestUnusualRepositoriesWorkWithoutSetup(t *testing.T) {
	const origin = "echo first >data; commit; echo second >data; commit; git config uploadpack.allowFilter true; cd ..; mv shop origin; "
	for name, c := range map[string]struct{ script, probe string }{
		"shallow": {origin + `git clone -q --depth 1 "file://$PWD/origin" shop`, "test $(git rev-parse --is-shallow-repository) = true"},
		"partial": {origin + `git clone -q --filter=blob:none "file://$PWD/origin" shop`, "test $(git show trunk~1:data) = first"},
		"sha256":  {"rm -rf .git; git init -q --object-format=sha256; echo second >data; commit", "test $(git rev-parse --show-object-format) = sha256"},
		"git-crypt": {
			"git-crypt init 2>/dev/null; echo 'data filter=git-crypt diff=git-crypt' >.gitattributes; echo second >data; commit",
			"git cat-file blob HEAD:data | grep -aq GITCRYPT",
		},
		"LFS": {
			"git lfs install --local; git lfs track data; echo second >data; commit",
			"git cat-file blob HEAD:data | grep -q '^oid sha256'; rm data; git checkout -q data",
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, "")
			f.User(c.script)
			f.Base = f.User("git rev-parse HEAD")
			s, check := f.seat("owner", Recipe{}), f.slot(Recipe{})
			f.Equal(s.sh(c.probe+"; git status --porcelain; git log --oneline >/dev/null; cat data"), "second")
			own := s.sh("echo third >data; commit")
			commit, err := check.commit(s.snapshot())
			f.OK(err)
			f.Equal(f.Changes(commit), "M data")
			f.Equal(check.output(commit, "set -e; "+c.probe+"; git status --porcelain; cat data"), "third")
			f.OK(s.layOutAt(commit, ""))
			f.User("git cat-file -e " + own + "; git fsck --no-dangling 2>&1")
			f.Equal(s.sh("git status --porcelain --ignored; cat data"), "third")
		})
	}
}

func TestSubmodulesArePopulated(t *testing.T) {
	const nested = `git init -q ../inner; (cd ../inner; echo deep >code; commit >/dev/null); git init -q ../lib
		(cd ../lib; echo v1 >code; git submodule -q add ../inner inner; commit >/dev/null); git submodule -q add ../lib lib`
	for name, c := range map[string]struct{ script, want string }{
		"checked out":     {"git submodule -q update --init --recursive; rm -rf ../lib ../inner", "v1\ndeep"},
		"not checked out": {"git submodule -q deinit -f lib; rm -rf .git/modules", "v1\ndeep"},
		"left out":        {"git submodule -q deinit -f lib; git config submodule.lib.update none", ""},
		"out of reach":    {"git submodule -q deinit -f lib; rm -rf ../lib", ""},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, nested)
			f.User(c.script)
			const read = "git status --porcelain; cat lib/code lib/inner/code 2>/dev/null; ls lib/*.log 2>/dev/null; touch lib/stale.log; true"
			check := f.slot(Recipe{})
			f.Equal(check.output(f.Base, read), c.want)
			f.Equal(check.output(f.Base, read), c.want)
			f.Equal(f.seat("owner", Recipe{}).sh("set +e; "+read), c.want)
		})
	}
}

func TestSubmodulesFollowTheCommitAndTheirUnsavedWorkIsKept(t *testing.T) {
	f := newFixture(t, gitrepo.WithSubmodule)
	s, check := f.seat("owner", Recipe{Setup: []string{"git submodule update --init"}}), f.slot(Recipe{})
	f.Mentions(check.check(f.Base, "echo x >lib/code").Log, "must not change tracked files", "lib")

	f.User("cd ../lib; echo v2 >code; commit")
	s.sh("git -C lib pull -q origin trunk")
	bumped, err := check.commit(s.snapshot())
	f.OK(err)
	f.Equal(check.output(bumped, "cat lib/code; git status --porcelain"), "v2")
	f.OK(s.layOutAt(bumped, ""))
	f.Equal(exists(s.Dir()+repo.AsideSuffix), false)

	own := s.sh("cd lib; touch own; commit; echo edit >code")
	f.OK(s.layOutAt(f.Base, ""))
	f.Equal(s.sh("git status --porcelain; cat lib/code; cd ../owner.aside/*/lib; cat code; git rev-parse HEAD"), "v1\nedit\n"+own)
	f.Equal(f.User("git status --porcelain; cat lib/code"), "v1")

	f.OK(s.layOutAt(f.User("git rm -q lib; commit"), ""))
	f.Equal(s.sh("ls"), "a")
}

// The worktree here is as rig made them before they had clones.
func TestALinkedWorktreeIsCarriedOverWhole(t *testing.T) {
	const state = "git status --porcelain --ignored; git rev-parse HEAD; git diff --cached; git diff; git -C lib log -1 --format=%s; git reflog -2 --format=%H"
	for name, script := range map[string]string{
		"detached":    "true",
		"on a branch": "git switch -qc topic",
		"in a rebase": "git stash -q; git rebase theirs >/dev/null 2>&1 || true",
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, "echo b >b; "+gitrepo.WithSubmodule)
			f.User("git branch theirs " + f.Candidate(f.Base, "echo theirs >a") + "; git worktree add -q --detach ../state/shop/worktrees/owner")
			s := tree{f.project(Recipe{}).Seat("owner"), f}
			s.sh(`touch "$(git rev-parse --git-dir)/rig-made"; git submodule -q update --init; git -C lib commit -q --allow-empty -m local
				echo mine >a; commit; echo staged >b; git add b; echo unstaged >>b; touch new kept.log; ` + script)
			before, files := s.sh(state), s.snapshot()
			f.OK(errors.Join(s.resume(), s.resume()))
			f.Equal(s.sh(state), before)
			f.Equal(s.snapshot(), files)
			f.Equal(s.sh("git rev-parse --git-common-dir"), ".git")
			if name == "in a rebase" {
				s.sh("echo both >a; git add a; GIT_EDITOR=true git rebase --continue >/dev/null 2>&1")
			}
			f.User("git worktree prune; git gc -q; git switch -q topic 2>/dev/null || ! git rev-parse -q --verify topic")

			_, err := s.SaveIfChanged(f.Context(), f.Base, "", "refs/rig/saved")
			f.OK(errors.Join(err, s.layOutAt(f.Base, "")))
			f.Equal(s.sh("git status --porcelain; cat lib/code"), "v1")
			f.Mentions(f.Changes("refs/rig/saved"), "M a", "A new")
			unsaved, err := s.Unsaved(f.Context(), f.Base, "")
			f.OK(err)
			f.Mentions(unsaved, "in the submodule lib")
		})
	}
}

func TestASeatsOwnSettingsReplaceTheUsersAndNoCredentialIsCopied(t *testing.T) {
	f := newFixture(t, "")
	f.User(`git init -q --bare ../real; git init -q --bare ../fake; git remote add origin ~/real; git remote add private https://ann:secret@host/shop
		git config http.extraHeader 'Authorization: secret'; git config -f ~/work.inc user.email ann@work.example
		git config --global "includeIf.gitdir:$PWD/.path" ~/work.inc; git config --global pull.rebase true`)
	s := f.seat("owner", Recipe{})
	f.Equal(s.sh("git remote set-url origin ~/fake; git push -q origin HEAD; git config user.email; git remote get-url private; ! grep secret .git/config"),
		"ann@work.example\nhttps://host/shop")
	f.Equal(f.User("git -C ../real for-each-ref"), "")
}

func TestWorkThatOnlyATagOrLFSHoldsIsKept(t *testing.T) {
	f := newFixture(t, "git lfs install --local >/dev/null; git lfs track '*.bin' >/dev/null")
	s := f.seat("owner", Recipe{})
	tagged := s.sh("git switch -qc try; echo large >model.bin; commit; git tag -am Try attempt; git switch -q rig/T1; git branch -qD try")
	unsaved, err := s.Unsaved(f.Context(), f.Base, "")
	f.OK(errors.Join(err, s.layOutAt(f.Base, "")))
	f.Mentions(unsaved, "no ref of your repository holds")
	f.Equal(f.User("git cat-file --filters "+rescued+tagged+":model.bin"), "large")
}

func TestAFilterThatIsSetUpLaterOrKeptInTheGitFolderApplies(t *testing.T) {
	f := newFixture(t, "echo 'a filter=case' >.gitattributes")
	check := f.slot(Recipe{})
	f.Equal(check.output(f.Base, "cat a"), "one")
	f.User(`program .git/case/up 'tr a-z A-Z'; git config filter.case.smudge '"$(git rev-parse --git-common-dir)"/case/up'
		git config filter.case.clean 'tr A-Z a-z'; git config filter.case.required true`)
	f.Equal(check.output(f.Base, "cat a; rm a; git checkout -q a; cat a"), "ONE\nONE")
}

func TestASeatCanChangeAFileAndThenNarrowItsCone(t *testing.T) {
	f := newFixture(t, "mkdir in out; touch in/x out/x")
	f.User("git sparse-checkout set in")
	s := f.seat("owner", Recipe{})
	s.sh("git sparse-checkout add out; echo edit >out/x; commit; git sparse-checkout set in")
	f.Equal(f.User("git show "+s.snapshot()+":out/x"), "edit")
}

func TestASubmoduleThatCouldNotBeFetchedIsNamedAndTriedAgain(t *testing.T) {
	f := newFixture(t, gitrepo.WithSubmodule)
	f.User("git submodule -q deinit -f lib; mv ../lib ../away")
	check := f.slot(Recipe{})
	f.Mentions(check.check(f.Base, "cat lib/code").Log, "could not be fetched: the submodule lib")
	f.User("mv ../away ../lib")
	f.Equal(check.output(f.Base, "cat lib/code"), "v1")
}

func TestAConversionThatWasCutShortIsFinished(t *testing.T) {
	f := newFixture(t, "")
	f.User("git worktree add -q --detach ../state/shop/worktrees/owner")
	s := tree{f.project(Recipe{}).Seat("owner"), f}
	own := s.sh("echo mine >a; commit")
	f.OK(s.resume())
	s.sh("git tag from-before; mv .git ../../private/seat-owner/clone")
	f.OK(s.resume())
	s.sh("git rev-parse from-before; git switch -q trunk")
	f.OK(s.layOutAt(f.Base, ""))
	f.Equal(f.User("git show "+rescued+own+":a"), "mine")
}
