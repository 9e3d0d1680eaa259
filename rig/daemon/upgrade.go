package daemon

import (
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"rig/proc"
	"rig/rig/api"
)

// exitReplaced tells the parent that Program is now a newer binary, which it is to become.
const exitReplaced = 75

// Program is the rig's own link to, or copy of, the binary that runs it. The daemon
// and the seats' `rig` are this file, so the user's may be moved, replaced or deleted.
func Program(home api.Home) string { return home.Path("program", "rig") }

// install makes a build the rig's Program, and reports whether that was another one.
func install(home api.Home, build api.Build) (changed bool, err error) {
	source, err := filepath.EvalSymlinks(build.Path)
	if err != nil {
		return false, err
	}
	theirs, err := os.Stat(source)
	if err != nil {
		return false, err
	}
	if theirs.ModTime().Unix() != build.Written {
		return false, fmt.Errorf("%s has been replaced since this command began. Run it again.", source)
	}
	program := Program(home)
	if ours, err := os.Stat(program); err == nil && ours.Size() == theirs.Size() && ours.ModTime().Unix() == build.Written {
		return false, nil
	}
	next := program + ".new"
	_ = os.Remove(next)
	if err = os.MkdirAll(filepath.Dir(program), 0o700); err == nil && os.Link(source, next) != nil {
		err = errors.Join(copyProgram(source, next), os.Chtimes(next, time.Time{}, theirs.ModTime()))
	}
	if err != nil {
		return false, err
	}
	return true, os.Rename(next, program)
}

func copyProgram(source, target string) error {
	from, err := os.Open(source)
	if err != nil {
		return err
	}
	defer from.Close()
	// A child forked meanwhile would hold the file open for writing, and so keep it from being run.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	to, err := os.OpenFile(target, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o700)
	if err != nil {
		return err
	}
	_, err = io.Copy(to, from)
	return errors.Join(err, to.Sync(), to.Close())
}

// replacer is the server's Replace. The daemon leaves as abruptly as if it were
// killed, which stops no seat, and the next one takes up all that it has stored.
func (d *Daemon) replacer(lock, socket *os.File) func(api.Build, func(string)) {
	return func(with api.Build, tell func(string)) {
		d.upDown.Lock()
		defer d.upDown.Unlock()
		if d.life.Err() != nil {
			return
		}
		if changed, err := install(d.home, with); !changed || err != nil {
			if err != nil {
				slog.Error("taking in a newer rig", "error", err)
			}
			return
		}
		drained := make(chan struct{})
		go func() {
			d.server.Drain()
			close(drained)
		}()
		select {
		case <-drained:
		case <-time.After(lastFrames):
		}
		line := fmt.Sprintf("Replaced the daemon (rig %s) with the newer %s (%s). The seats keep running.", d.server.Build.Version, with.Path, with.Version)
		d.note("upgraded", "", line)
		tell(line)
		d.mu.Lock()
		if os.Getppid() != d.parent { // it has died, and only this process still has the environment of `rig up`
			slog.Error("becoming the parent", "error", becomeParent(d.home, d.place.env.Without(proc.MarkVar), lock, socket))
		}
		os.Exit(exitReplaced)
	}
}

// becomeParent runs Program in this very process, with the lock and the socket still open. It returns only if it cannot.
func becomeParent(home api.Home, env proc.Env, lock, socket *os.File) error {
	syscall.ForkLock.RLock() // no child may inherit them
	defer syscall.ForkLock.RUnlock()
	for _, file := range []*os.File{lock, socket} {
		if _, err := unix.FcntlInt(file.Fd(), unix.F_SETFD, 0); err != nil {
			return err
		}
		defer syscall.CloseOnExec(int(file.Fd()))
	}
	argv := []string{Program(home), "daemon", "--home", string(home), fmt.Sprintf("--inherit=%d,%d", lock.Fd(), socket.Fd())}
	return syscall.Exec(argv[0], argv, env)
}
