package story

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"rig/rig"
	"rig/test/user"
)

// onSmallDisk runs the calling test again in a mount namespace of its own, and returns nil once that is over.
// There it returns a user whose repository and state are on a small disk, and the function that fills and frees that.
func onSmallDisk(t *testing.T) (u *user.User, fill func() (free func())) {
	const inside = "RIG_TEST_OWN_MOUNTS"
	if os.Getenv(inside) == "" {
		attributes := &syscall.SysProcAttr{Unshareflags: syscall.CLONE_NEWNS}
		if os.Getuid() != 0 {
			attributes.Cloneflags = syscall.CLONE_NEWUSER
			attributes.UidMappings = []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}}
			attributes.GidMappings = []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}}
		}
		runAgain(t, attributes, inside+"=1")
		return nil, nil
	}
	u = user.New(t)
	disk := filepath.Join(u.Root, "disk")
	must(t, errors.Join(os.Mkdir(disk, 0o700), syscall.Mount("tmpfs", disk, "tmpfs", 0, "size=96m")))
	t.Cleanup(func() { must(t, syscall.Unmount(disk, syscall.MNT_DETACH)) })
	u.Repo, u.Env = filepath.Join(disk, "repo"), u.Env.With("RIG_HOME", filepath.Join(disk, "state"))
	return u, func() func() {
		ballast := filepath.Join(disk, "ballast")
		if err := os.WriteFile(ballast, make([]byte, 96<<20), 0o600); !errors.Is(err, syscall.ENOSPC) {
			t.Fatalf("the disk did not fill: %v", err)
		}
		return func() { must(t, os.Remove(ballast)) }
	}
}

func TestAFullDiskIsNamedAndTheRigGoesOnOnceThereIsRoom(t *testing.T) {
	u, fill := onSmallDisk(t)
	if u == nil {
		return
	}
	const full = "is full"
	gate := u.Fifo("gate")
	owner, checker := puppets(u, `checks: ['grep -q changed a.txt || exit 0; test -f ~/ran || { touch ~/ran; read x <~/gate; }; echo x >out.tmp']`)
	assign(u, owner)
	owner.Do("echo changed >a.txt")

	free := fill()
	u.Refused(1, full, "send", "Another")
	u.Refused(1, full, "send", "owner", "Hello")
	owner.Refused(full, user.Call("submit", `{"message": "Change it"}`))
	has(t, u.Rig("inbox"), "storage", full)
	free()
	equal(t, "the inbox", len(u.Inbox()), 0)
	owner.Submit("true")

	// The check fails for want of room. That is not the owner's fault.
	u.Await("the check to start", func() bool { return exists(filepath.Join(u.Home, "ran")) })
	free = fill()
	fmt.Fprintln(gate)
	u.Await("the check to end", func() bool { return len(running(u, "out.tmp")) == 0 })
	has(t, u.Rig("inbox"), full)
	free()
	checker.Do(user.Approval(checker.Next(rig.KindReview).Candidate))
	equal(t, "rounds used", u.AwaitTask("T1", rig.Ready).Round, 0)

	head := u.Git("rev-parse", "HEAD")
	free = fill()
	u.Refused(1, full, "land", "T1")
	free()
	u.Rig("down")
	free = fill()
	for _, command := range []string{"inbox", "send Another", "land T1", "up -d"} {
		u.Refused(1, full, strings.Fields(command)...)
	}
	free()
	equal(t, "the checkout", u.Git("rev-parse", "HEAD")+u.Git("status", "--porcelain"), head)
	u.Rig("land", "T1")
	equal(t, "a.txt", u.Read("a.txt"), "changed\n")
	equal(t, "the next task", u.Rig("send", "Another"), "T2")
}

func TestACheckThatFillsTheDiskFailsOnceAndItsFilesGo(t *testing.T) {
	u, _ := onSmallDisk(t)
	if u == nil {
		return
	}
	// It ignores the failure, and would go on for good.
	owner, checker := puppets(u, `checks: ['test -f greedy || exit 0; echo run >>~/runs; while :; do cat /dev/zero >>out.tmp; done 2>&-']`)
	assign(u, owner)
	owner.Submit("touch greedy")
	has(t, owner.Next(rig.KindFix).Text, "filled the disk", "its files were deleted")
	equal(t, "runs", homeFile(u, "runs"), "run\n")
	equal(t, "what is left of it", u.Sh(stateRoot(u), "find . -name out.tmp"), "")
	u.Rig("cancel", "T1")

	assign(u, owner)
	owner.Submit("touch modest")
	checker.Next(rig.KindReview)
}

func TestACheckThatFillsTheDiskFromOutsideItsWorktreeIsNotRunForEver(t *testing.T) {
	u, _ := onSmallDisk(t)
	if u == nil {
		return
	}
	hoard := u.Path("../hoard")
	u.Env = u.Env.With("HOARD", hoard)
	owner, _ := puppets(u, `checks: ['test -f greedy || exit 0; cat /dev/zero >$HOARD; echo run >>~/runs']`)
	assign(u, owner)
	owner.Submit("touch greedy")
	u.Await("the check to fail", func() bool {
		if len(running(u, "/dev/zero")) == 0 && strings.Contains(u.Try("inbox").Stdout, "is full") {
			_ = os.Remove(hoard) // as the user would
		}
		return len(u.Task("T1").Checks) > 0
	})
	has(t, u.Task("T1").Checks[0].Log, "twice, with files outside its worktree")
}

func TestLandingDoesNotBeginWithoutRoomForItsFiles(t *testing.T) {
	u, fill := onSmallDisk(t)
	if u == nil {
		return
	}
	u.Env = u.Env.Without("RIG_HOME") // so that only the checkout's disk fills
	u.Up(u.Pair(`echo changed >a.txt; seq 200000 >big.txt; submit`, user.Approver, ""))
	ready(u, "Large")
	u.Write("../some room", strings.Repeat("x", 700<<10))
	free := fill()
	must(t, os.Remove(u.Path("../some room")))
	u.Refused(1, "too full to land on", "land", "T1")
	has(t, u.AwaitItem(rig.NeedLanding).Text, "too full")
	equal(t, "the checkout", u.Git("status", "--porcelain"), "")
	free()
	u.Rig("land", "T1")
}
