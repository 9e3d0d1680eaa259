package story

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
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
		t.Parallel()
		self, err := os.Executable()
		must(t, err)
		cmd := exec.Command(self, "-test.run=^"+t.Name()+"$", "-test.v")
		cmd.Env = append(os.Environ(), inside+"=1")
		cmd.SysProcAttr = &syscall.SysProcAttr{Unshareflags: syscall.CLONE_NEWNS}
		if os.Getuid() != 0 {
			cmd.SysProcAttr.Cloneflags = syscall.CLONE_NEWUSER
			cmd.SysProcAttr.UidMappings = []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}}
			cmd.SysProcAttr.GidMappings = []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}}
		}
		if out, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(out), "--- PASS: "+t.Name()) {
			t.Fatalf("%v\n%s", err, out)
		}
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
	owner, checker := puppets(u, `checks: ['test -f ~/ran || { touch ~/ran; read x <~/gate; }; echo x >out.tmp']`)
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
