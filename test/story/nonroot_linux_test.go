package story

import (
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"rig/rig"
	"rig/test/user"
)

// withoutPrivileges returns a user for whom file modes count. As root, it runs the calling test
// again in a user namespace where it has no capability, and returns nil once that is over.
func withoutPrivileges(t *testing.T) *user.User {
	if os.Getuid() != 0 {
		return begin(t)
	}
	runAgain(t, &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER,
		UidMappings: []syscall.SysProcIDMap{{ContainerID: 1000, Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{ContainerID: 1000, Size: 1}},
	})
	return nil
}

// runAgain runs the calling test in a process of its own, where it has to pass.
func runAgain(t *testing.T, attributes *syscall.SysProcAttr, env ...string) {
	t.Parallel()
	self, err := os.Executable()
	must(t, err)
	cmd := exec.Command(self, "-test.run=^"+t.Name()+"$", "-test.v")
	cmd.Env, cmd.SysProcAttr = append(os.Environ(), env...), attributes
	if out, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(out), "--- PASS: "+t.Name()) {
		t.Fatalf("%v\n%s", err, out)
	}
}

func TestFoldersThatATestLeavesReadOnlyAreCleaned(t *testing.T) {
	u := withoutPrivileges(t)
	if u == nil {
		return
	}
	const lock = "mkdir -p ro/in hidden $TMPDIR/ro; touch ro/in/f hidden/f $TMPDIR/ro/f; chmod 555 ro/in ro $TMPDIR/ro src .git/refs .; chmod 0 hidden"
	owner, checker := u.Puppet("owner"), u.Puppet("checker")
	u.InitRepo(map[string]string{"src/a.txt": "one\n", "rig.yaml": puppetPair + "checks: ['test ! -e ro || exit; test ! -f bad || { " + lock + "; false; }']"})
	u.Rig("up", "-d")
	assign(u, owner)
	owner.Submit("touch bad; echo two >src/a.txt")
	owner.Next(rig.KindFix)
	owner.Refused("Permission denied", lock+"; touch ro/new")
	u.Rig("cancel", "T1")

	assign(u, owner)
	owner.Submit("test ! -e ro && echo three >src/b.txt")
	checker.Next(rig.KindReview)
}
