package chaos

import (
	"bufio"
	"maps"
	"net"
	"path/filepath"
	"slices"
	"strings"

	"rig/proc"
	"rig/rig"
	"rig/test/sandbox"
)

// ambush kills before and after these effects, whenever due says so of the kills at that boundary so far.
// Each boundary takes the victims in turn, and one that is spared to the end fails the test.
func (s *storm) ambush(actions []rig.Action, due func(count int) bool) (spared func() bool) {
	struck, turn := map[string]int{}, map[string]int{}
	for _, action := range actions {
		for _, side := range []string{"before ", "after "} {
			struck[side+string(action)], turn[side+string(action)] = 0, s.dice.IntN(len(victims))
		}
	}
	s.halt(func(boundary string) {
		if count, wanted := struck[boundary]; wanted && due(count) && (s.kill(victims[(turn[boundary]+count)%len(victims)]) || s.kill(daemon)) {
			struck[boundary]++
			s.ambushed++
		}
	})
	spared = func() bool {
		s.mu.Lock()
		defer s.mu.Unlock()
		return slices.Contains(slices.Collect(maps.Values(struck)), 0)
	}
	s.t.Cleanup(func() {
		if spared() {
			s.t.Error("a boundary has had no kill")
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		s.t.Logf("%d kills at boundaries: %v", s.ambushed, struck)
	})
	return spared
}

// halt builds a rig that stops before and after each effect, and calls strike there, under the lock.
func (s *storm) halt(strike func(boundary string)) {
	s.WithGo()
	binary := filepath.Join(s.Root, "rig")
	if built := s.Run("env", "CGO_ENABLED=0", "go", "build", "-C", sandbox.ProjectRoot(), "-tags=chaos", "-o", binary, "./cmd/rig"); built.Exit != 0 {
		s.t.Fatal(built.Stderr)
	}
	s.Link("rig", binary)
	listener, err := net.Listen("unix", filepath.Join(s.Root, "chaos.sock"))
	if err != nil {
		s.t.Fatal(err)
	}
	s.t.Cleanup(func() { _ = listener.Close() })
	s.Env = s.Env.With("RIG_CHAOS_SOCKET", listener.Addr().String())
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			pid, _ := proc.Peer(conn.(*net.UnixConn))
			boundary, err := bufio.NewReader(conn).ReadString('\n')
			s.mu.Lock()
			if _, waiting := proc.Identify(pid); waiting && err == nil {
				strike(strings.TrimSpace(boundary))
			}
			s.mu.Unlock()
			_ = conn.Close()
		}
	}()
}
