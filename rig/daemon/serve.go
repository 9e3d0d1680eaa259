package daemon

import (
	"encoding/json"
	"net"
	"os"
	"sync"
	"syscall"
	"time"

	"rig/proc"
	"rig/rig/api"
)

const (
	// firstCall is how long a daemon whose rig is down waits for the command that started it.
	firstCall = 5 * time.Second
	// lastFrames is how long clients get to read their last answers.
	lastFrames = time.Second
	// acceptPause paces a listener that is out of descriptors.
	acceptPause = 100 * time.Millisecond
)

// Serve is the daemon proper, as Supervise starts it. It returns once the rig is down and nobody is calling.
func Serve(home api.Home, crashed bool) error {
	for _, fd := range []int{fdListener, fdLock, fdEnv} {
		syscall.CloseOnExec(fd)
	}
	socket, lock := os.NewFile(fdListener, "listener"), os.NewFile(fdLock, "lock")
	listener, err := net.FileListener(socket)
	if err != nil {
		return err
	}
	d, err := open(home, os.Environ(), true)
	if err != nil {
		return err
	}
	defer d.store.Close()
	parent := json.NewEncoder(os.NewFile(fdEnv, "parent"))
	d.parent = os.Getppid()
	d.keep = func(env proc.Env) { _ = parent.Encode(env) } // a parent that is gone restarts nothing
	d.server.Build, d.server.Replace = api.ThisBuild(), d.replacer(lock, socket)
	if err := d.recover(crashed); err != nil {
		return err
	}

	called := sync.OnceFunc(d.count(&d.calls))
	time.AfterFunc(firstCall, called)
	var calls sync.WaitGroup
	calls.Go(func() {
		for d.life.Err() == nil {
			conn, err := listener.Accept()
			if err != nil {
				proc.Pause(d.life, acceptPause)
				continue
			}
			done := d.count(&d.calls)
			called()
			if d.life.Err() != nil {
				_ = conn.Close() // never accepted, so the client tries again with the next daemon
				return
			}
			calls.Go(func() {
				defer done()
				d.server.Serve(d.life, conn)
			})
		}
	})
	go d.announce()
	d.coordinate()
	_, _ = listener.Close(), socket.Close()

	// `rig down` finishes first. The lock is kept, so that one which is still waiting
	// for it loses its connection and asks the next daemon, rather than find the store closed.
	d.upDown.Lock()
	d.work.Wait()
	answered := make(chan struct{})
	go func() {
		calls.Wait()
		close(answered)
	}()
	select {
	case <-answered:
	case <-time.After(lastFrames):
	}
	return nil
}
