package bench

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"

	"rig/test/sandbox"
	"rig/test/user"
)

const columns, rows = 200, 50

// viewer is a terminal with a program in it, as a rule the dashboard.
type viewer struct {
	b        *testing.B
	cmd      *exec.Cmd
	pty      *os.File
	emulator *vt.Emulator
	output   chan chunk
}

type chunk struct {
	data []byte
	at   time.Time
}

func open(b *testing.B, u *user.User) *viewer { return onTerminal(b, u.Command("rig", "tui")) }

func onTerminal(b *testing.B, cmd *exec.Cmd) *viewer {
	v := &viewer{b: b, cmd: cmd, emulator: vt.NewEmulator(columns, rows), output: make(chan chunk, 1<<12)}
	var err error
	if v.pty, err = pty.StartWithSize(v.cmd, &pty.Winsize{Cols: columns, Rows: rows}); err != nil {
		b.Fatal(err)
	}
	go func() { _, _ = io.Copy(v.pty, v.emulator) }()
	go func() {
		for {
			data := make([]byte, 32<<10)
			n, err := v.pty.Read(data)
			if err != nil {
				return
			}
			v.output <- chunk{data[:n], time.Now()}
		}
	}()
	b.Cleanup(v.close)
	return v
}

func (v *viewer) close() {
	_ = v.cmd.Process.Kill()
	_ = v.cmd.Wait()
	_ = v.pty.Close()
}

// await returns when the bytes arrived that put text on the screen, so that the emulator's own time does not count.
func (v *viewer) await(text string) (arrived time.Time) {
	for timeout := time.After(sandbox.Patience); arrived.IsZero() || !strings.Contains(v.emulator.String(), text); {
		select {
		case c := <-v.output:
			_, _ = v.emulator.Write(c.data)
			arrived = c.at
		case <-timeout:
			v.b.Fatalf("no %q in\n%s", text, v.emulator.String())
		}
	}
	return arrived
}

// press times one key, after a pause as short as a held key's.
func (v *viewer) press(key, shows string) time.Duration {
	<-time.After(30 * time.Millisecond)
	began := time.Now()
	fmt.Fprint(v.pty, key)
	return v.await(shows).Sub(began)
}

// upAndDown presses j and k in turn, between two rows that show as first and second.
func (v *viewer) upAndDown(b *testing.B, first, second string) {
	down := false
	measure(b, func() time.Duration {
		if down = !down; down {
			return v.press("j", second)
		}
		return v.press("k", first)
	})
}

func BenchmarkDashboard(b *testing.B) {
	for _, s := range []size{usual, busy} {
		b.Run(s.String(), func(b *testing.B) {
			u := grown(b, s)
			b.Run("first frame", func(b *testing.B) {
				measure(b, func() time.Duration {
					began, v := time.Now(), open(b, u)
					defer v.close()
					return v.await("▸T2 ").Sub(began)
				})
			})
			b.Run("key", func(b *testing.B) {
				v := open(b, u)
				v.await("▸T2 ")
				v.upAndDown(b, "▸T2 ", fmt.Sprintf("▸T%d ", s.finished+2))
			})
			for _, view := range [][3]string{
				{"diff", "3", "file 1 of 1"}, {"inbox", "4", "Nothing needs you"},
				{"log", "5", "timeline"}, {"stats", "6", "FIRST-PASS"}, {"project", "7", "no STEP yet"},
			} {
				b.Run(view[0], func(b *testing.B) {
					measure(b, func() time.Duration {
						v := open(b, u)
						defer v.close()
						v.await("▸T2 ")
						return v.press(view[1], view[2])
					})
				})
			}
		})
	}
	b.Run("seat output", func(b *testing.B) {
		u := user.New(b)
		lines := u.Fifo("lines")
		u.Up(`seats: {a: {role: none, harness: script, command: 'echo up; exec cat "$HOME/lines"'}}`)
		v := open(b, u)
		v.await("│up")
		n := 0
		measure(b, func() time.Duration {
			n++
			<-time.After(30 * time.Millisecond) // so that each line stands alone
			began := time.Now()
			fmt.Fprintf(lines, "line %d.\n", n)
			return v.await(fmt.Sprintf("line %d.", n)).Sub(began)
		})
	})
	b.Run("key while ten seats flood", func(b *testing.B) {
		u := user.New(b)
		u.Up(strings.ReplaceAll(inert(10), "sleep 1000000", "seq 1 1000000000000"))
		fill(b, u, 2)
		v := open(b, u)
		v.await("▸T1 ")
		v.upAndDown(b, "▸T1 ", "▸T2 ")
	})
}
