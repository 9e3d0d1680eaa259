package proc

import (
	"context"
	"errors"
	"runtime"
	"strings"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	zombieState = 5          // SZOMB
	inputQueue  = 0x4004667f // FIONREAD
	getTermios  = unix.TIOCGETA
)

func inspect(pid int) (info, bool) {
	k, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil || pid == 0 {
		return info{}, false
	}
	session, _ := unix.Getsid(pid)
	id := ID{PID: pid, Start: k.Proc.P_starttime.Nano()}
	return info{ID: id, name: unix.ByteSliceToString(k.Proc.P_comm[:]), parent: int(k.Eproc.Ppid), session: session, zombie: k.Proc.P_stat == zombieState}, true
}

func pids() (all []int) {
	rows, _ := unix.SysctlKinfoProcSlice("kern.proc.uid", unix.Getuid())
	for i := range rows {
		all = append(all, int(rows[i].Proc.P_pid))
	}
	return all
}

// environ also holds the arguments, which is harmless: rig puts no mark there.
func environ(pid int) []byte {
	data, _ := unix.SysctlRaw("kern.procargs2", pid)
	return data
}

func startAt(t time.Time) int64 { return t.UnixNano() }

// inputOf cannot tell on macOS, so only a process that has left its parent or its session counts as being in the background.
func inputOf(int) input { return inputOther }

// awaitExit returns when the process or ctx has ended. It blocks in kevent, since Go's
// poller would also register the queue for writing, which XNU refuses.
func (id ID) awaitExit(ctx context.Context) error {
	queue, err := unix.Kqueue() // a child never inherits one
	if err != nil {
		return err
	}
	defer unix.Close(queue) //nolint:errcheck // nothing was written
	watched := []unix.Kevent_t{
		{Ident: uint64(id.PID), Filter: unix.EVFILT_PROC, Flags: unix.EV_ADD, Fflags: unix.NOTE_EXIT},
		{Filter: unix.EVFILT_USER, Flags: unix.EV_ADD},
	}
	_, err = unix.Kevent(queue, watched, nil, nil)
	if errors.Is(err, unix.ESRCH) { // also of a process that is exiting, and still counts as alive
		return nil
	} else if err != nil || !id.Alive() { // the pid may be another process's by now
		return err
	}
	triggered := make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		_, _ = unix.Kevent(queue, []unix.Kevent_t{{Filter: unix.EVFILT_USER, Fflags: unix.NOTE_TRIGGER}}, nil, nil)
		close(triggered)
	})
	for err = unix.EINTR; errors.Is(err, unix.EINTR); {
		_, err = unix.Kevent(queue, nil, make([]unix.Kevent_t, 1), nil)
	}
	if !stop() {
		<-triggered // the queue must outlive that call
	}
	return err
}

// trueCase spells a path as the disk does. The usual file system of macOS opens it in any letter case.
func trueCase(path string) string {
	fd, err := unix.Open(path, unix.O_EVTONLY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return path
	}
	defer unix.Close(fd) //nolint:errcheck // nothing was written
	name := new([unix.PathMax]byte)
	var pin runtime.Pinner // the address is passed as a number, so the buffer must not move
	pin.Pin(name)
	defer pin.Unpin()
	_, err = unix.FcntlInt(uintptr(fd), unix.F_GETPATH, int(uintptr(unsafe.Pointer(name))))
	// A file with several hard links may be given by another of its names.
	if spelled := unix.ByteSliceToString(name[:]); err == nil && strings.EqualFold(spelled, path) {
		return spelled
	}
	return path
}

func peer(fd int) (int, error) {
	return unix.GetsockoptInt(fd, unix.SOL_LOCAL, unix.LOCAL_PEERPID)
}

// AwaitsInput is always true: macOS does not tell where a process is blocked.
func AwaitsInput(int) bool { return true }
