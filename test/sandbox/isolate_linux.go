package sandbox

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"syscall"

	"golang.org/x/sys/unix"

	"rig/proc"
)

// offline says that an isolated process has no way out to the network.
const offline = true

// freshVar is set while the new namespace's loopback is still down.
const freshVar = "RIG_TEST_FRESH_NETWORK"

// startIsolated starts a command in a new network namespace.
func startIsolated(prepare func() *exec.Cmd) (cmd *exec.Cmd, err error) {
	privileged := syscall.SysProcAttr{Cloneflags: unix.CLONE_NEWNET}
	// The ids map to themselves: as a pretended root, tests would ignore file modes.
	unprivileged := syscall.SysProcAttr{
		Cloneflags:  unix.CLONE_NEWNET | unix.CLONE_NEWUSER,
		UidMappings: []syscall.SysProcIDMap{{ContainerID: os.Getuid(), HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{ContainerID: os.Getgid(), HostID: os.Getgid(), Size: 1}},
		AmbientCaps: []uintptr{unix.CAP_NET_ADMIN},
	}
	for _, attributes := range []syscall.SysProcAttr{privileged, unprivileged} {
		attributes.Pdeathsig = syscall.SIGKILL
		cmd = prepare()
		cmd.Env, cmd.SysProcAttr = proc.Env(cmd.Env).With(freshVar, "1"), &attributes
		if err = cmd.Start(); err == nil {
			return cmd, nil
		}
	}
	return nil, refused(err)
}

func refused(err error) error {
	return fmt.Errorf("cannot set up a network namespace: %w. Run the tests as root, or allow unprivileged user namespaces", err)
}

// finishIsolation brings loopback up, then starts the process over without the
// capability that this took: Codex's own sandbox refuses to run with any.
func finishIsolation() error {
	if os.Getenv(freshVar) == "" {
		return nil
	}
	if err := raiseLoopback(); err != nil {
		return refused(err)
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	runtime.LockOSThread() // capabilities belong to a thread
	if err := unix.Prctl(unix.PR_CAP_AMBIENT, unix.PR_CAP_AMBIENT_CLEAR_ALL, 0, 0, 0); err != nil {
		return err
	}
	return syscall.Exec(self, os.Args, proc.Env(os.Environ()).Without(freshVar))
}

func raiseLoopback() error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(socket)
	request, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP)
	return unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request)
}
