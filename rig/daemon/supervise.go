package daemon

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"syscall"
	"time"

	"rig/proc"
	"rig/rig/api"
)

// The descriptors that the parent hands to the daemon.
const (
	fdListener = 3 + iota
	fdLock
	fdEnv
)

const (
	// A daemon that ends within shortLife has failed to start; maxFailures of those in a row end the parent.
	shortLife, maxFailures = time.Second, 8
	restartPause           = 20 * time.Millisecond
)

// ErrRunning says that the rig has a daemon already.
var ErrRunning = errors.New("This rig's daemon is running already.")

// Supervise is the daemon's small parent. It holds the rig's lock and its socket, so that
// calls wait out a restart, and the environment of `rig up`, which is kept nowhere else.
// It calls listening once clients can connect.
func Supervise(home api.Home, listening func()) error {
	lock, socket, err := claim(home)
	if err != nil {
		return err
	}
	if _, err := install(home, api.ThisBuild()); err != nil {
		return errors.Join(err, os.Remove(home.Socket()))
	}
	return supervise(home, lock, socket, listening, false)
}

// Inherit is Supervise for a process that was an older rig's parent until a moment ago, and has its descriptors.
func Inherit(home api.Home, lock, socket int) error {
	syscall.CloseOnExec(lock)
	syscall.CloseOnExec(socket)
	return supervise(home, os.NewFile(uintptr(lock), "lock"), os.NewFile(uintptr(socket), "listener"), func() {}, true)
}

func supervise(home api.Home, lock, socket *os.File, listening func(), crashed bool) error {
	defer lock.Close()
	defer os.Remove(home.Sockets()) // it stays if something else is in it
	defer os.Remove(home.Socket())  // the next daemon would replace it
	defer socket.Close()
	flags := os.O_WRONLY | os.O_CREATE | os.O_APPEND
	if info, err := os.Stat(home.Log()); err == nil && info.Size() > logLimit {
		flags |= os.O_TRUNC
	}
	log, err := os.OpenFile(home.Log(), flags, 0o600)
	if err != nil {
		return err
	}
	defer log.Close()
	listening()

	env := proc.Env(os.Environ())
	for failures := 0; failures < maxFailures; crashed = true {
		began := time.Now()
		argv := []string{Program(home), "daemon", "--serve", "--home", string(home), fmt.Sprint("--crashed=", crashed)}
		if env, err = runOnce(argv, env, log, socket, lock); err == nil {
			return nil
		}
		exit, ended := errors.AsType[*exec.ExitError](err)
		if ended && exit.ExitCode() == exitReplaced {
			err = becomeParent(home, env, lock, socket)
		}
		fmt.Fprintln(log, time.Now().Format(time.RFC3339), "the daemon ended:", err)
		// One that was killed has not failed, however young.
		if time.Since(began) > shortLife || ended && !exit.Exited() {
			failures = 0
		} else {
			failures++
		}
		time.Sleep(restartPause << failures)
	}
	return err
}

// runOnce runs the daemon to its end, and returns the last environment that it handed up.
func runOnce(argv []string, env proc.Env, log, socket, lock *os.File) (proc.Env, error) {
	updates, theirs, err := os.Pipe()
	if err != nil {
		return env, err
	}
	defer updates.Close()
	cmd := proc.Command(context.Background(), env, "/", argv...)
	cmd.Stderr, cmd.ExtraFiles = log, []*os.File{socket, lock, theirs}
	if err := errors.Join(cmd.Start(), theirs.Close()); err != nil {
		return env, err
	}
	for in := json.NewDecoder(updates); ; {
		var next proc.Env
		if in.Decode(&next) != nil {
			return env, cmd.Wait()
		}
		env = next.Without(proc.MarkVar)
	}
}

func claim(home api.Home) (lock, socket *os.File, err error) {
	if err := os.MkdirAll(string(home), 0o700); err != nil {
		return nil, nil, err
	}
	if lock, err = os.OpenFile(home.Path("daemon.lock"), os.O_RDWR|os.O_CREATE, 0o600); err != nil {
		return nil, nil, err
	}
	if err = syscall.Flock(int(lock.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); errors.Is(err, syscall.EWOULDBLOCK) {
		err = ErrRunning
	}
	if err == nil {
		socket, err = listen(home)
	}
	if err != nil {
		_ = lock.Close()
	}
	return lock, socket, err
}

func listen(home api.Home) (*os.File, error) {
	if err := errors.Join(os.MkdirAll(home.Sockets(), 0o700), api.CheckPrivate(home.Sockets())); err != nil {
		return nil, err
	}
	_ = os.Remove(home.Socket()) // the lock says that nobody listens on it
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: home.Socket()})
	if err != nil {
		return nil, err
	}
	listener.SetUnlinkOnClose(false)
	defer listener.Close()
	if err := os.Chmod(home.Socket(), 0o600); err != nil {
		return nil, err
	}
	return listener.File()
}
