package bench

import (
	"bufio"
	"context"
	"fmt"
	"net"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"rig/rig"
	"rig/test/model"
	"rig/test/sandbox"
	"rig/test/user"
)

// settle lets a harness finish with one turn or start before the next is timed.
const settle = 150 * time.Millisecond

const openInbox = `--settings={"crossSessionInbound": "accept"}`

// harness is a real program, whose model is scripted.
type harness struct {
	name    string
	install func(*sandbox.World, string, ...sandbox.Option)
	bare    []string // as a person runs it, without rig
	prompt  rune     // starts its input box
}

var (
	claude = harness{"claude", (*sandbox.World).WithClaude, []string{"claude", "--permission-mode=acceptEdits", openInbox}, '❯'}
	codex  = harness{"codex", (*sandbox.World).WithCodex, []string{"codex", "--no-daemon"}, '›'}
)

func onBoth(b *testing.B, run func(*testing.B, harness)) {
	for _, h := range []harness{claude, codex} {
		b.Run(h.name, func(b *testing.B) { run(b, h) })
	}
}

// desk is a user with one harness, and a rig file that seats it as an owner.
type desk struct {
	*user.User
	harness
	b     *testing.B
	model *model.Server
	count int
	steps atomic.Pointer[[]model.Step] // what the model does before it answers
}

func newDesk(b *testing.B, h harness) *desk {
	d := &desk{User: user.New(b), harness: h, b: b}
	d.model = model.Serve(b, func(_ context.Context, r model.Request) model.Step {
		if steps := d.steps.Load(); steps != nil && len(r.Results) < len(*steps) {
			return (*steps)[len(r.Results)]
		}
		return model.Say("Heard " + r.Prompt[strings.LastIndex(r.Prompt, "-")+1:])
	})
	h.install(d.World, d.model.URL)
	d.InitRepo(map[string]string{"rig.yaml": fmt.Sprintf(
		"seats:\n  owner: {harness: %s}\n  checker: {harness: script, command: exec sleep 1000000}\n", h.name)})
	return d
}

// note is a message that has not been sent before.
func (d *desk) note() string {
	d.count++
	return fmt.Sprintf("note-%d.", d.count)
}

// heard returns when the last note reached the model, once the answer is on the screen.
func (d *desk) heard(pane string) time.Time {
	request := d.model.Await(d.b, func(r model.Request) bool { return strings.HasSuffix(r.Prompt, fmt.Sprintf("note-%d.", d.count)) })
	d.AwaitScreen(pane, fmt.Sprintf("Heard %d.", d.count))
	<-time.After(settle)
	return request.At
}

// start is how long a harness took to be ready, and to make its first request.
type start struct{ ready, request time.Duration }

// startBare has a first message on its command line. It is ready when it draws its input box.
func (d *desk) startBare() start {
	note := d.note()
	output := d.Fifo(note)
	_ = output.SetReadDeadline(time.Now().Add(sandbox.Patience))
	began := time.Now()
	d.Tmux(slices.Concat([]string{"new-session", "-d", "-s", "bare", "-x", "200", "-y", "50"}, d.bare,
		[]string{note, ";", "pipe-pane", `exec cat > "$HOME/` + note + `"`})...)
	for drawn := bufio.NewReader(output); ; {
		if r, _, err := drawn.ReadRune(); err != nil {
			d.b.Fatal(err)
		} else if r == d.prompt {
			break
		}
	}
	ready := time.Since(began)
	_ = output.Close() // which ends cat
	return start{ready, d.heard("bare").Sub(began)}
}

// press types a note into the bare harness, and returns when it began to press Enter.
func (d *desk) press(note string) time.Time {
	d.Tmux("set-buffer", note, ";", "paste-buffer", "-p", "-t", "bare")
	d.AwaitScreen("bare", note)
	began := time.Now()
	d.Tmux("send-keys", "-t", "bare", "Enter")
	return began
}

// post puts a note into the inbox socket of a bare Claude Code, and returns when it began to.
func (d *desk) post() time.Time {
	sockets, _ := filepath.Glob(filepath.Join(d.Root, "*", "cc-socks*", d.Tmux("display-message", "-p", "-t", "bare", "#{pane_pid}")+".sock"))
	if len(sockets) != 1 {
		d.b.Fatalf("want one inbox, found %q", sockets)
	}
	began := time.Now()
	inbox, err := net.Dial("unix", sockets[0])
	if err != nil {
		d.b.Fatal(err)
	}
	defer inbox.Close()
	fmt.Fprintf(inbox, `{"type": "user", "message": {"role": "user", "content": %q}}`+"\n", d.note())
	return began
}

func (d *desk) stopBare() {
	d.Tmux("kill-server")
	d.Await("the harness to end", func() bool { return len(d.Processes()) == 0 })
}

func (d *desk) startSeat() start {
	began := time.Now()
	d.Rig("up", "-d", "--fresh=owner")
	ready := time.Since(began)
	d.Rig("send", "owner", d.note())
	return start{ready, d.heard(d.Pane("owner")).Sub(began)}
}

// BenchmarkHarnessMessage runs until the model has the request: from the start of `rig send SEAT`,
// from that of the tmux that presses Enter in the bare harness, and from a write to a bare Claude Code's inbox.
// They take turns, so all meet the same load.
func BenchmarkHarnessMessage(b *testing.B) {
	const rounds = 15 // Claude Code's inbox slows down after 28
	onBoth(b, func(b *testing.B, h harness) {
		times := map[string][]time.Duration{}
		bare, seated := newDesk(b, h), newDesk(b, h)
		for b.Loop() {
			bare.startBare()
			seated.startSeat()
			pane := seated.Pane("owner")
			for range rounds {
				began := bare.press(bare.note())
				times["typed"] = append(times["typed"], bare.heard("bare").Sub(began))
				if h.name == claude.name {
					began = bare.post()
					times["inbox"] = append(times["inbox"], bare.heard("bare").Sub(began))
				}

				seated.AwaitSeat("owner", rig.SeatIdle)
				began = time.Now()
				seated.Rig("send", "owner", seated.note())
				times["rig"] = append(times["rig"], seated.heard(pane).Sub(began))
			}
			bare.stopBare()
			seated.Rig("down")
		}
		report(b, times)
	})
}

// BenchmarkHarnessStart runs from `rig up` and from `tmux new-session`, with no daemon or tmux server running.
// Each program has its own idea of ready, so the first request is the closer comparison.
func BenchmarkHarnessStart(b *testing.B) {
	const rounds = 5
	onBoth(b, func(b *testing.B, h harness) {
		bare, seated := newDesk(b, h), newDesk(b, h)
		round := func() map[string]start {
			alone := bare.startBare()
			bare.stopBare()
			defer seated.Rig("down")
			return map[string]start{"bare": alone, "rig": seated.startSeat()}
		}
		round() // a harness's very first start fills its home folder
		times := map[string][]time.Duration{}
		for b.Loop() {
			for range rounds {
				for name, took := range round() {
					times[name+"-ready"] = append(times[name+"-ready"], took.ready)
					times[name+"-request"] = append(times[name+"-request"], took.request)
				}
			}
		}
		report(b, times)
	})
}

// BenchmarkHarnessTool runs from one request of the model's to the next, with a file written in between.
// In a seat of Claude Code that includes two hooks. Codex needs none.
func BenchmarkHarnessTool(b *testing.B) {
	const rounds, calls = 5, 10
	onBoth(b, func(b *testing.B, h harness) {
		times := map[string][]time.Duration{}
		turn := func(name string, d *desk, dir, pane string, send func(note string)) {
			note := d.note()
			var steps []model.Step
			for i := range calls {
				steps = append(steps, model.WriteFile(filepath.Join(dir, fmt.Sprint(note, i)), "text\n"))
			}
			d.steps.Store(&steps)
			send(note)
			last := d.heard(pane)
			for i := range calls {
				next := d.model.Await(b, func(r model.Request) bool { return strings.HasSuffix(r.Prompt, note) && len(r.Results) == i+1 }).At
				times[name], last = append(times[name], next.Sub(last)), next
				d.Read(filepath.Join(dir, fmt.Sprint(note, i)))
			}
		}
		for b.Loop() {
			bare, seated := newDesk(b, h), newDesk(b, h)
			bare.startBare()
			seated.startSeat()
			for range rounds {
				turn("bare", bare, bare.Repo, "bare", func(note string) { bare.press(note) })
				seated.AwaitSeat("owner", rig.SeatIdle)
				turn("rig", seated, seated.Seat("owner").Dir, seated.Pane("owner"), func(note string) { seated.Rig("send", "owner", note) })
			}
			// A hook that reaches nobody would be quick too.
			seated.steps.Store(&[]model.Step{model.Shell("sleep 1")})
			seated.Rig("send", "owner", seated.note())
			seated.Await("word of the tool", func() bool { return strings.Contains(seated.Seat("owner").Detail, "sleep 1") })
			bare.stopBare()
			seated.Rig("down")
		}
		report(b, times)
	})
}

// BenchmarkHarnessInterrupt runs from the start of `rig interrupt`, while the model thinks, until its exit and until the seat is idle.
func BenchmarkHarnessInterrupt(b *testing.B) {
	const rounds = 5
	onBoth(b, func(b *testing.B, h harness) {
		d := newDesk(b, h)
		d.startSeat()
		d.steps.Store(&[]model.Step{model.Say("").After(make(chan struct{}))})
		series(b, d.User, func(t *tour) {
			for range rounds {
				note := d.note()
				d.Rig("send", "owner", note)
				d.model.Await(b, func(r model.Request) bool { return strings.HasSuffix(r.Prompt, note) })
				<-time.After(settle)
				t.times["idle"] = append(t.times["idle"], timed(func() {
					t.rig("interrupt", "owner")
					d.AwaitSeat("owner", rig.SeatIdle)
				}))
			}
		})
	})
}

// BenchmarkHarnessMemory looks at a seat after one turn: at rig's helpers, and at the harness with rig and without.
func BenchmarkHarnessMemory(b *testing.B) {
	onBoth(b, func(b *testing.B, h harness) {
		d := newDesk(b, h)
		weigh := func(name string, match func(argv []string) bool) {
			var count, resident, proportional float64
			for _, p := range d.Processes() {
				if len(p.Argv) > 0 && match(p.Argv) {
					path := fmt.Sprintf("/proc/%d/smaps_rollup", p.PID)
					count, resident, proportional = count+1, resident+field(b, d.User, path, "Rss:"), proportional+field(b, d.User, path, "Pss:")
				}
			}
			if count == 0 {
				b.Fatalf("no %s among %v", name, d.Processes())
			}
			b.ReportMetric(count, name+"-processes")
			b.ReportMetric(resident/1024, name+"-RSS-MB")
			b.ReportMetric(proportional/1024, name+"-PSS-MB")
		}
		runs := func(argv []string, program string) bool { return filepath.Base(argv[0]) == program }
		isHarness := func(argv []string) bool { return runs(argv, h.name) || runs(argv, "node") }
		for b.Loop() {
			d.startBare()
			<-time.After(time.Second) // for the short-lived processes that follow a turn
			weigh("bare", isHarness)
			d.stopBare()

			d.startSeat()
			<-time.After(time.Second)
			weigh("seated", isHarness)
			weigh("helper", func(argv []string) bool { return runs(argv, "rig") && argv[1] == "seat" })
			d.Rig("down")
		}
		b.ReportMetric(0, "ns/op")
	})
}
