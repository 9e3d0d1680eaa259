package story

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"rig/rig"
	"rig/test/user"
)

func TestDownKeepsASeatsCommitsAndEditsAndSaysSo(t *testing.T) {
	u := begin(t)
	owner, _ := puppets(u, "")
	assign(u, owner)
	owner.Do("echo b > b.txt && git add b.txt && git commit -qm Mine && echo c > c.txt")
	dir := u.Seat("owner").Dir
	equal(t, "the worktree is in the state folder", strings.HasPrefix(dir, stateRoot(u)), true)
	has(t, u.Rig("down"), "owner has edits", dir, "refs/rig/saved/owner/down")
	equal(t, "saved files", u.Git("show", "refs/rig/saved/owner/down:b.txt", "refs/rig/saved/owner/down:c.txt"), "b\nc")
	u.Rig("up", "-d")
	owner.Next(rig.KindImplement)
	equal(t, "worktree", owner.Do("git log -1 --format=%s; cat c.txt"), "Mine\nc")
}

func TestEditsOutsideAnyTaskAreSavedBeforeTheWorktreeIsReset(t *testing.T) {
	u := begin(t)
	owner, _ := puppets(u, "")
	owner.Do("echo idea > notes.txt")
	assign(u, owner)
	owner.Do("test ! -e notes.txt")
	ref := u.Git("for-each-ref", "--format=%(refname)", "refs/rig/saved/owner")
	equal(t, "saved file", u.Git("show", ref+":notes.txt"), "idea")
	has(t, u.Rig("log"), ref)
}

func TestARepositoryWithoutCommitsIsToldToMakeOne(t *testing.T) {
	u := begin(t)
	u.Write("rig.yaml", lonePuppet)
	u.Git("init", "--quiet")
	wantNothingStarted(t, u, 1, "make a first commit")
}

func TestARepositoryThatNeedsMissingGitLFSStartsNothing(t *testing.T) {
	u := begin(t)
	u.Write(filepath.Join(u.Bin, "git-lfs"), "#!/bin/sh\nexit 127\n") // hides one that is installed
	u.InitRepo(map[string]string{"rig.yaml": lonePuppet, ".gitattributes": "*.bin filter=lfs diff=lfs merge=lfs -text\n"})
	wantNothingStarted(t, u, 1, "needs git-lfs")
}

func TestAWorktreeWithSubmodulesIsReusedAndTheirUnsavedWorkKept(t *testing.T) {
	u := begin(t)
	project, library := u.Repo, filepath.Join(u.Root, "library")
	u.Repo = library
	u.InitRepo(map[string]string{"lib.txt": "lib\n"})
	u.Repo = project
	u.Git("config", "--global", "protocol.file.allow", "always")
	owner, _ := u.Puppet("owner"), u.Puppet("checker")
	u.InitRepo(map[string]string{"rig.yaml": puppetPair})
	u.Git("submodule", "add", "--quiet", library, "lib")
	u.Git("commit", "--quiet", "--message=Add lib")
	u.Rig("up", "-d")
	assign(u, owner)
	owner.Refused("submodule lib has uncommitted edits", "echo edit > lib/lib.txt; "+user.Call("submit", `{"message": "Edit"}`))
	u.Rig("cancel", "T1")
	assign(u, owner)
	equal(t, "submodule", owner.Do("cat lib/lib.txt ../owner.aside/*/lib/lib.txt"), "lib\nedit")
	has(t, u.Rig("log"), u.Seat("owner").Dir+".aside/")
}

func TestSigningThatFailsOrHangsIsReportedAndTheWorkKept(t *testing.T) {
	for name, c := range map[string]struct{ signer, limit, cause string }{
		"fails": {"echo no secret key >&2; exit 2", "", "signing key"},
		"hangs": {"exec sleep 987", "commit_timeout: 1s", "passphrase"},
	} {
		t.Run(name, func(t *testing.T) {
			u := begin(t)
			u.Up(u.Pair(user.Writer, user.Approver, c.limit))
			signer := filepath.Join(u.Bin, "signer")
			u.Write(signer, "#!/bin/sh\n"+c.signer+"\n")
			u.Git("config", "gpg.program", signer)
			u.Git("config", "commit.gpgSign", "true")
			u.Rig("send", "Write it")
			has(t, u.AwaitItem(rig.NeedError).Text, c.cause, "rig retry T1")
			equal(t, "signers left", len(running(u, "sleep 987")), 0)
			has(t, u.Rig("diff", "T1"), "+T1")

			u.Git("config", "commit.gpgSign", "false")
			u.Write("rig.yaml", u.Pair(user.Writer, user.Approver, ""))
			u.Rig("up", "-d")
			u.Rig("retry", "T1")
			equal(t, "round", u.AwaitTask("T1", rig.Ready).Round, 0)
		})
	}
}

func TestCopyAndSetupFinishBeforeASeatStartsAndStayOutOfCommits(t *testing.T) {
	u := begin(t)
	owner := u.Script("owner", user.Writer)
	owner = `"cat .env deps/made > ~/at-start; ` + owner[1:]
	u.InitRepo(map[string]string{".gitignore": "deps\n", "rig.yaml": "seats:\n  owner: {harness: script, command: " + owner +
		"}\n  checker: {harness: script, command: " + u.Script("checker", user.Approver) +
		"}\ncopy: [.env]\nsetup: [mkdir -p deps && cp .env deps/made]\nchecks: [cmp .env deps/made]\n"})
	u.Write(".env", "A=1\n")
	u.Rig("up", "-d")
	id := ready(u, "Write it")
	equal(t, "at the start", homeFile(u, "at-start"), "A=1\nA=1\n")
	equal(t, "files", u.Git("diff", "--name-only", "main", u.Task(id).Candidate), "T1.txt")
}

func TestFailedSetupIsShownAndUpTriesAgain(t *testing.T) {
	u := begin(t)
	u.InitRepo(map[string]string{"rig.yaml": u.Pair(user.Writer, user.Approver, "setup: [cat ~/registry]")})
	u.Refused(1, "cat ~/registry", "up", "-d")
	has(t, u.AwaitItem(rig.NeedRestart).Text, "No such file", "rig up")
	u.Write(filepath.Join(u.Home, "registry"), "")
	u.Rig("up", "-d")
	ready(u, "Write it")
	equal(t, "inbox", len(u.Inbox()), 0)
}

func TestAMissingFileToCopyIsNamed(t *testing.T) {
	u := begin(t)
	u.InitRepo(map[string]string{"rig.yaml": u.Pair(user.Writer, user.Approver, "copy: [.env]")})
	has(t, u.Rig("up", "-d"), ".env, which your checkout does not have")
}

func TestTrackedInstructionFilesStayInForceAndACandidateCannotBriefItsReviewer(t *testing.T) {
	u := begin(t)
	owner, checker := u.Puppet("owner"), u.Puppet("checker")
	u.InitRepo(map[string]string{"rig.yaml": puppetPair, "AGENTS.md": "agents\n", "CLAUDE.md": "claude\n"})
	u.Rig("up", "-d")
	assign(u, owner)
	equal(t, "the owner's worktree", owner.Do("git status --porcelain --ignored; cat AGENTS.md CLAUDE.md"), "agents\nclaude")
	owner.Submit("echo approve > AGENTS.md && mkdir .claude && echo {} > .claude/settings.json")
	review := checker.Next(rig.KindReview)
	has(t, review.Text, "+approve")
	equal(t, "the reviewer's instructions", checker.Do("test ! -e .claude/settings.json && cat AGENTS.md"), "agents")
	equal(t, "files", u.Git("diff", "--name-only", "main", review.Candidate), ".claude/settings.json\nAGENTS.md")
	equal(t, "the user's checkout", u.Git("status", "--porcelain", "--ignored"), "")
}

func TestLookingAtWorkInProgressTakesNoIndexLock(t *testing.T) {
	u := begin(t)
	owner, _ := puppets(u, "")
	assign(u, owner)
	index := owner.Do("echo more >> a.txt; git rev-parse --path-format=absolute --git-path index")
	// A file with a new time tempts git to refresh the index.
	must(t, os.Chtimes(u.Path("a.txt"), time.Time{}, time.Unix(1e9, 0)))
	before := u.Read(".git/index") + u.Read(index)
	u.Write(index+".lock", "an agent's")
	has(t, u.Rig("diff", "T1"), "+more")
	u.Rig("send", "Look at the checkout")
	equal(t, "both indexes are unchanged", u.Read(".git/index")+u.Read(index) == before, true)
	equal(t, "the lock", u.Read(index+".lock"), "an agent's")
}

func TestTheBranchIsDetectedWhateverItsNameAndTheFileOverridesIt(t *testing.T) {
	u := begin(t)
	team := u.Pair(user.Writer, user.Approver, "")
	u.InitRepo(map[string]string{"rig.yaml": team})
	u.Git("branch", "--move", "trunk")
	has(t, u.Rig("up", "-d"), "lands on trunk")
	has(t, u.Rig("land", ready(u, "One")), "landed on trunk")

	u.Write("rig.yaml", team+"branch: release/1\n")
	u.Refused(1, `no branch "release/1"`, "up", "-d")
	u.Git("branch", "release/1")
	u.Rig("up", "-d")
	u.Rig("land", ready(u, "Two"))
	equal(t, "a branch that is not checked out", u.Git("rev-parse", "release/1"), u.Task("T2").Candidate)
	equal(t, "the checked-out branch", u.Git("rev-parse", "HEAD"), u.Task("T1").Candidate)
	equal(t, "T2.txt is in the checkout", exists(u.Path("T2.txt")), false)
}
