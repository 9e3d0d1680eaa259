package bench

import (
	"bufio"
	"fmt"
	"strings"
	"testing"
	"time"

	"rig/rig"
	"rig/test/user"
)

func BenchmarkCommand(b *testing.B) {
	for _, s := range []size{usual, busy, wide} {
		b.Run(s.String(), func(b *testing.B) {
			u := grown(b, s)
			withEmpty(b, u)
			for _, line := range []string{
				"empty", "git status --porcelain", "tmux list-sessions", "rig version",
				"rig ps", "rig queue list", "rig show T2", "rig report T2", "rig diff T2", "rig wait T2", "rig inbox", "rig log",
				"rig capture owner-1", "rig __complete show T", "rig allow", "rig roles", "rig verify HEAD~", "rig gc --dry-run",
				"rig stats", "rig queue list --all", "rig up -d", "rig up --plan", "rig ls", "rig ps -A", "rig discover", "rig doctor",
				"rig schema", "rig adapters", "rig init --project --dry-run", "rig send task",
			} {
				b.Run(line, func(b *testing.B) {
					measure(b, func() time.Duration { return command(b, u, strings.Fields(line)...) })
				})
			}
			b.Run("rig send, until its id", func(b *testing.B) { measure(b, func() time.Duration { return untilID(b, u) }) })
			b.Run("rig whoami", func(b *testing.B) {
				inSeat := []string{"env", "RIG_SEAT=owner-1", "RIG_SOCKET=" + homeOf(u).Socket(), "rig", "whoami"}
				measure(b, func() time.Duration { return command(b, u, inSeat...) })
			})
			for name, argv := range map[string][]string{"tmux attach": {"tmux", "attach", "-t", u.Pane("owner-1")}, "rig attach": {"rig", "attach", "owner-1"}} {
				b.Run(name, func(b *testing.B) {
					measure(b, func() time.Duration {
						began, v := time.Now(), onTerminal(b, u.Command(argv...))
						defer v.close()
						return v.await("owner-1").Sub(began) // in the status line
					})
				})
			}
			b.Run("rig restart", func(b *testing.B) {
				measure(b, func() time.Duration {
					defer u.AwaitSeat("checker-2", rig.SeatIdle)
					return command(b, u, "rig", "restart", "checker-2")
				})
			})
			b.Run("rig cancel", func(b *testing.B) {
				measure(b, func() time.Duration { return command(b, u, "rig", "cancel", u.Rig("send", "task")) })
			})
			b.Run("decisions", func(b *testing.B) {
				id := "T2"
				series(b, u, func(t *tour) { id = t.decisions(id) })
			})
			b.Run("rig down and up", func(b *testing.B) { series(b, u, func(t *tour) { t.rig("down"); t.rig("up -d") }) })
		})
	}
}

// untilID times `rig send` until it prints the task's id, which it does once the task is on disk.
func untilID(b *testing.B, u *user.User) time.Duration {
	send := u.Command("rig", "send", "task")
	out, _ := send.StdoutPipe()
	defer send.Wait() //nolint:errcheck // the id is the proof
	return timed(func() {
		_ = send.Start()
		if id, err := bufio.NewReader(out).ReadString('\n'); !strings.HasPrefix(id, "T") {
			b.Fatalf("got %q, %v", id, err)
		}
	})
}

func BenchmarkUp(b *testing.B) {
	b.Run("git and tmux", func(b *testing.B) {
		measure(b, func() time.Duration {
			u := user.New(b)
			repository(u, inert(10), 20)
			defer u.Tmux("kill-server")
			return shell(b, u, `for n in 0 1 2 3 4 5 6 7 8 9; do
				git worktree add -q --detach ../$n && tmux new-session -d -s $n -c "$PWD/../$n" sleep 1000000 || exit; done`)
		})
	})
	for _, seats := range []int{10, 100} {
		b.Run(fmt.Sprint("seats=", seats), func(b *testing.B) {
			measure(b, func() time.Duration {
				u := user.New(b)
				repository(u, inert(seats), 20)
				defer u.Rig("down")
				return command(b, u, "rig", "up", "-d")
			})
		})
	}
	b.Run("down", func(b *testing.B) {
		u := user.New(b)
		repository(u, inert(10), 20)
		measure(b, func() time.Duration {
			u.Rig("up", "-d")
			return command(b, u, "rig", "down")
		})
	})
}

// BenchmarkRun takes a one-file task from the start of the command to its report, with an empty check.
func BenchmarkRun(b *testing.B) {
	for _, s := range []size{usual, busy, wide} {
		b.Run(s.String(), func(b *testing.B) {
			u := withPast(b, s, "")
			measure(b, func() time.Duration { return command(b, u, "rig", "run", "Add a file") })
		})
	}
	b.Run("demo", func(b *testing.B) {
		u := user.New(b)
		measure(b, func() time.Duration { return command(b, u, "rig", "demo") })
	})
}

// BenchmarkLargeDiff shows a change of 10 MB, in 200 files. rig cuts it at its limit of 8 MB.
func BenchmarkLargeDiff(b *testing.B) {
	u := user.New(b)
	u.Up(u.Pair(`seq 1 250000 | sed 's/$/ is the number of this short line/' | split -l 1250 -d -a 3; submit`, user.Approver, ""))
	u.Rig("wait", u.Rig("send", "a task"))
	for _, line := range []string{"git show " + u.Task("T1").Candidate, "rig diff T1", "rig show T1"} {
		b.Run(strings.Join(strings.Fields(line)[:2], " "), func(b *testing.B) {
			measure(b, func() time.Duration { return command(b, u, strings.Fields(line)...) })
		})
	}
	b.Run("dashboard opens it", func(b *testing.B) {
		measure(b, func() time.Duration {
			v := open(b, u)
			defer v.close()
			v.await("▸T1 ")
			return v.press("3", "file 1 of ")
		})
	})
	b.Run("dashboard key", func(b *testing.B) {
		v := open(b, u)
		v.await("▸T1 ")
		v.press("3", "file 1 of ")
		measure(b, func() time.Duration {
			defer v.press("[", "file 1 of ")
			return v.press("]", "file 2 of ")
		})
	})
}
