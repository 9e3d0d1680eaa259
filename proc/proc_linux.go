package proc

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// Positions in /proc/PID/stat, counted from the field after the command name.
const (
	statState    = 0
	statParent   = 1
	statSession  = 3
	statThreads  = 17
	statStart    = 19
	statMemory   = 20
	statCode     = 23
	statEnvStart = 47
	statEnvEnd   = 48
)

const getTermios, inputQueue = unix.TCGETS, unix.TIOCINQ

// readStat gives no fields for a process that is gone.
func readStat(pid int) (data []byte, fields []string) {
	data, _ = os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	return data, strings.Fields(string(data[bytes.LastIndexByte(data, ')')+1:]))
}

func inspect(pid int) (info, bool) {
	data, fields := readStat(pid)
	if len(fields) <= statStart {
		return info{}, false
	}
	// The state is that of the first thread, which also ends when another one calls exec.
	ended := fields[statState] == "Z" || fields[statState] == "X"
	p := info{ID: ID{PID: pid}, zombie: ended && (fields[statThreads] == "1" || fields[statThreads] == "0")}
	p.name = string(data[bytes.IndexByte(data, '(')+1 : bytes.LastIndexByte(data, ')')])
	p.parent, _ = strconv.Atoi(fields[statParent])
	p.session, _ = strconv.Atoi(fields[statSession])
	p.Start, _ = strconv.ParseInt(fields[statStart], 10, 64)
	return p, true
}

func pids() (all []int) {
	dir, err := os.Open("/proc")
	if err != nil {
		return nil
	}
	defer dir.Close()
	names, _ := dir.Readdirnames(0)
	for _, name := range names {
		if name[0] <= '9' {
			pid, _ := strconv.Atoi(name)
			all = append(all, pid)
		}
	}
	return all
}

// environ waits out an exec, during which the kernel gives no environment or only its start.
// A process that is read just then would pass for one without a mark.
func environ(pid int) []byte {
	const tries, pause = 500, time.Millisecond
	for try := 1; ; try++ {
		data, err := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/environ")
		if err != nil || bytes.HasSuffix(data, []byte{0}) || try == tries || hasEnvironOfSize(pid, len(data)) {
			return data
		}
		time.Sleep(pause)
	}
}

// hasEnvironOfSize is also true of a process that has no memory to read, such as a kernel thread.
func hasEnvironOfSize(pid, size int) bool {
	_, fields := readStat(pid)
	if len(fields) <= statEnvEnd || fields[statMemory] == "0" {
		return true
	}
	start, _ := strconv.Atoi(fields[statEnvStart])
	end, _ := strconv.Atoi(fields[statEnvEnd])
	return fields[statCode] != "0" && end-start == size // exec sets the address of the code last
}

// startAt is the Start of a process that began at a time: hundredths of a second since the machine did.
func startAt(t time.Time) int64 {
	var now unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_BOOTTIME, &now) // which every supported kernel has
	return int64((time.Duration(now.Nano()) - time.Since(t.Round(0))) / (10 * time.Millisecond))
}

func inputOf(pid int) input {
	switch target, _ := os.Readlink("/proc/" + strconv.Itoa(pid) + "/fd/0"); {
	case target == os.DevNull:
		return inputNull
	case strings.HasPrefix(target, "socket:"):
		return inputSocket
	}
	return inputOther
}

// awaitExit returns when the process or ctx has ended.
func (id ID) awaitExit(ctx context.Context) error {
	fd, err := unix.PidfdOpen(id.PID, 0)
	if err != nil {
		return err
	}
	err = unix.SetNonblock(fd, true) // which has Go poll it, so that no thread is held
	file := os.NewFile(uintptr(fd), "exit")
	defer file.Close()
	defer context.AfterFunc(ctx, func() { _ = file.SetReadDeadline(time.Now()) })()
	raw, rawErr := file.SyscallConn()
	if err := errors.Join(err, rawErr); err != nil {
		return err
	}
	return raw.Read(func(fd uintptr) bool {
		exited, _ := unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}, 0)
		return exited > 0 || !id.Alive()
	})
}

// trueCase leaves a path as it is: letter case matters here.
func trueCase(path string) string { return path }

func peer(fd int) (int, error) {
	cred, err := unix.GetsockoptUcred(fd, unix.SOL_SOCKET, unix.SO_PEERCRED)
	if err != nil {
		return 0, err
	}
	return int(cred.Pid), nil
}

// AwaitsInput reports whether a process of the session that leader leads is
// blocked on its terminal, or in a call that could be watching it.
func AwaitsInput(leader int) bool {
	// Most often it is the leader itself, which spares a look at every process.
	if p, ok := inspect(leader); ok && p.session == leader && p.awaitsInput() {
		return true
	}
	return slices.ContainsFunc(table(nil), func(p info) bool { return p.session == leader && p.awaitsInput() })
}

func (p info) awaitsInput() bool {
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/wchan", p.PID))
	if len(threads) == 0 && !p.zombie {
		return true // this kernel does not tell
	}
	for _, thread := range threads {
		place, _ := os.ReadFile(thread)
		for _, word := range []string{"wait_woken", "tty", "poll", "select"} {
			if bytes.Contains(place, []byte(word)) {
				return true
			}
		}
	}
	return false
}
