package bench

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"rig/proc"
	"rig/rig"
	"rig/test/user"
)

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
// Bare git commits the same change, and checks it out in two other worktrees.
func BenchmarkSubmit(b *testing.B) {
	for _, files := range []int{20, 50_000} {
		b.Run(fmt.Sprint("files=", files), func(b *testing.B) {
			u := user.New(b)
			signals := bufio.NewReader(u.Fifo("signals"))
			repository(u, u.Pair(`echo "$task" > "$task.txt"; echo > "$HOME/signals"; submit`, `echo > "$HOME/signals"; approve`, `checks: ["true"]`), files)
			age(b, u)
			u.Rig("up", "-d")
			var land func() time.Duration
			submit := func() time.Duration {
				id := u.Rig("send", "a task")
				defer u.Rig("wait", id)
				land = func() time.Duration { return command(b, u, "rig", "land", id) }
				_, _ = signals.ReadString('\n')
				return timed(func() { _, _ = signals.ReadString('\n') })
			}
			submit() // makes the worktree for checks
			b.Run("rig", func(b *testing.B) { measure(b, submit) })
			b.Run("rig land", func(b *testing.B) { measure(b, func() time.Duration { submit(); return land() }) })
			b.Run("git", func(b *testing.B) {
				const round = `echo >> a.txt && git add -A && git commit -qm a && git -C ../a checkout -q --detach main && git -C ../b checkout -q --detach main`
				shell(b, u, `git worktree add -q --detach ../a && git worktree add -q --detach ../b && `+round)
				measure(b, func() time.Duration { return shell(b, u, round) })
			})
		})
	}
}

func connect(b *testing.B, server *exec.Cmd) *mcp.ClientSession {
	session, err := mcp.NewClient(&mcp.Implementation{Name: "bench"}, nil).Connect(b.Context(), &mcp.CommandTransport{Command: server}, nil)
	if err != nil {
		b.Fatal(err)
	}
	return session
}

// serving times an MCP server's start, and each call, given as a tool's name and its arguments.
func serving(b *testing.B, server func() *exec.Cmd, calls ...string) {
	b.Run("start", func(b *testing.B) {
		measure(b, func() time.Duration {
			var session *mcp.ClientSession
			defer func() { _ = session.Close() }()
			return timed(func() { session = connect(b, server()) })
		})
	})
	for _, call := range calls {
		name, arguments, _ := strings.Cut(call, " ")
		b.Run(name, func(b *testing.B) {
			session := connect(b, server())
			defer session.Close()
			measure(b, func() time.Duration { return callTool(b, session, name, arguments) })
		})
	}
}

func callTool(b *testing.B, session *mcp.ClientSession, name, arguments string) time.Duration {
	return timed(func() {
		result, err := session.CallTool(b.Context(), &mcp.CallToolParams{Name: name, Arguments: json.RawMessage(arguments)})
		if err != nil {
			b.Fatal(err)
		} else if result.IsError {
			b.Fatalf("%s: %+v", name, result.Content[0])
		}
	})
}

// asSeat is a `rig seat` command that speaks for an inert seat.
func asSeat(u *user.User, socket, seat, command string) *exec.Cmd {
	cmd := u.Command("rig", "seat", command)
	cmd.Env = proc.Env(cmd.Env).With("RIG_SEAT", seat).With("RIG_SOCKET", socket)
	return cmd
}

func BenchmarkMCP(b *testing.B) {
	for _, s := range []size{usual, busy} {
		b.Run(s.String(), func(b *testing.B) {
			u := grown(b, s)
			b.Run("seat", func(b *testing.B) {
				socket := homeOf(u).Socket()
				serving(b, func() *exec.Cmd { return asSeat(u, socket, "owner-1", "mcp") }, `tasks {}`, `task {"id": "T2"}`)
			})
			b.Run("user", func(b *testing.B) {
				serving(b, func() *exec.Cmd { return u.Command("rig", "mcp") },
					`list {}`, `show {"id": "T2"}`, `report {"id": "T2"}`, `wait {"id": "T2"}`, `send {"text": "a task"}`)
			})
		})
	}
}
