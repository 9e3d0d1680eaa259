package bench

import (
	"bufio"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"rig/proc"
	"rig/rig"
	"rig/test/user"
)

func BenchmarkCommand(b *testing.B) {
	for _, size := range []struct{ files, tasks int }{{20, 10}, {5000, 10_000}} {
		b.Run(fmt.Sprintf("files=%d,tasks=%d", size.files, size.tasks), func(b *testing.B) {
			u := user.New(b)
			repository(u, inert, size.files)
			u.Rig("up", "-d")
			fill(b, u, size.tasks)
			u.Await("the first tasks to be handed out", func() bool { return u.Seat("owner-5").Mail > 0 })
			for _, line := range []string{
				"git status --porcelain", "tmux list-sessions", "rig version",
				"rig ps", "rig queue list", "rig show T1", "rig inbox", "rig log", "rig capture owner-1", "rig send task",
			} {
				b.Run(line, func(b *testing.B) {
					measure(b, func() time.Duration { return command(b, u, strings.Fields(line)...) })
				})
			}
		})
	}
}

func BenchmarkIdle(b *testing.B) {
	u := user.New(b)
	u.Up(inert)
	fill(b, u, 10)
	b.Run("daemon", func(b *testing.B) { idle(b, u, pids(u, "daemon --serve")) })
	b.Run("daemon and parent", func(b *testing.B) { idle(b, u, pids(u, "rig daemon")) })
	open(b, u).await("owner-5")
	b.Run("those and the dashboard", func(b *testing.B) { idle(b, u, pids(u, "rig daemon", "rig tui")) })
}

func BenchmarkUpTenSeats(b *testing.B) {
	measure(b, func() time.Duration {
		u := user.New(b)
		repository(u, inert, 20)
		defer u.Rig("down")
		return command(b, u, "rig", "up", "-d")
	})
}

// BenchmarkMessage runs from the start of `rig send SEAT` until the seat's program has the text.
func BenchmarkMessage(b *testing.B) {
	for harness, loop := range map[string]string{
		"script":   `while rig seat next; do :; done > "$HOME/got"`,
		"terminal": `exec cat > "$HOME/got"`,
	} {
		b.Run(harness, func(b *testing.B) {
			u := user.New(b)
			got := bufio.NewReader(u.Fifo("got"))
			u.Up(fmt.Sprintf("seats:\n  a: {role: none, harness: %s, command: '%s'}\n", harness, loop))
			measure(b, func() time.Duration {
				u.AwaitSeat("a", rig.SeatIdle)
				send := u.Command("rig", "send", "a", "hello")
				defer send.Wait() //nolint:errcheck // the text's arrival is the proof
				return timed(func() {
					_ = send.Start()
					if line, err := got.ReadString('\n'); !strings.Contains(line, "hello") {
						b.Fatalf("got %q, %v", line, err)
					}
				})
			})
		})
	}
}

// BenchmarkSubmit runs from the start of `submit` until the checker has its brief, with an empty check.
func BenchmarkSubmit(b *testing.B) {
	for _, files := range []int{20, 5000} {
		b.Run(fmt.Sprint("files=", files), func(b *testing.B) {
			u := user.New(b)
			signals := bufio.NewReader(u.Fifo("signals"))
			repository(u, u.Pair(`echo "$task" > "$task.txt"; echo > "$HOME/signals"; submit`, `echo > "$HOME/signals"; approve`, `checks: ["true"]`), files)
			u.Rig("up", "-d")
			once := func() time.Duration {
				id := u.Rig("send", "a task")
				defer u.Rig("wait", id)
				_, _ = signals.ReadString('\n')
				return timed(func() { _, _ = signals.ReadString('\n') })
			}
			once() // makes the worktree for checks
			measure(b, once)
		})
	}
}

func BenchmarkMCP(b *testing.B) {
	u := user.New(b)
	u.Up(`seats: {a: {role: none, harness: script, command: 'echo "$RIG_SOCKET" > "$HOME/socket"; echo up; exec sleep 1000000'}}`)
	u.AwaitScreen(u.Pane("a"), "up")
	connect := func() *mcp.ClientSession {
		server := u.Command("rig", "seat", "mcp")
		server.Env = proc.Env(server.Env).With("RIG_SEAT", "a").With("RIG_SOCKET", strings.TrimSpace(u.Read(u.Home+"/socket")))
		session, err := mcp.NewClient(&mcp.Implementation{Name: "bench"}, nil).Connect(b.Context(), &mcp.CommandTransport{Command: server}, nil)
		if err != nil {
			b.Fatal(err)
		}
		return session
	}
	b.Run("start", func(b *testing.B) {
		measure(b, func() time.Duration {
			var session *mcp.ClientSession
			defer func() { _ = session.Close() }()
			return timed(func() { session = connect() })
		})
	})
	b.Run("call", func(b *testing.B) {
		session := connect()
		defer session.Close()
		measure(b, func() time.Duration {
			return timed(func() {
				if result, err := session.CallTool(b.Context(), &mcp.CallToolParams{Name: "tasks"}); err != nil || result.IsError {
					b.Fatalf("%+v, %v", result, err)
				}
			})
		})
	})
}
