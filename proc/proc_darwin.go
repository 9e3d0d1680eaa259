package proc

import (
	"errors"
	"time"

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

func exitDescriptor(pid int) (int, error) {
	queue, err := unix.Kqueue()
	if err != nil {
		return 0, err
	}
	unix.CloseOnExec(queue)
	watch := unix.Kevent_t{Ident: uint64(pid), Filter: unix.EVFILT_PROC, Flags: unix.EV_ADD, Fflags: unix.NOTE_EXIT}
	if _, err := unix.Kevent(queue, []unix.Kevent_t{watch}, nil, nil); err != nil {
		return 0, errors.Join(err, unix.Close(queue))
	}
	// The call reports ENOTTY for a kqueue, yet sets the flag that makes Go poll it.
	_ = unix.SetNonblock(queue, true)
	return queue, nil
}

func exited(queue int) bool {
	n, _ := unix.Kevent(queue, nil, make([]unix.Kevent_t, 1), &unix.Timespec{})
	return n > 0
}

func peer(fd int) (int, error) {
	return unix.GetsockoptInt(fd, unix.SOL_LOCAL, unix.LOCAL_PEERPID)
}

// AwaitsInput is always true: macOS does not tell where a process is blocked.
func AwaitsInput(int) bool { return true }
