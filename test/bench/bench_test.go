// Package bench times the built binary as its users meet it. The seats are scripts, so only rig is timed.
package bench

import (
	"context"
	"fmt"
	"net"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"

	"rig/rig/api"
	"rig/test/sandbox"
	"rig/test/user"
)

func TestMain(m *testing.M) { sandbox.Main(m) }

// inert is a team of ten whose seats do nothing, so that tasks stay in the queue.
const inert = `seats:
  owner: {harness: script, command: exec sleep 1000000, count: 5}
  checker: {harness: script, command: exec sleep 1000000, count: 5}
`

// measure reports the median and the 99th percentile of what once returns.
func measure(b *testing.B, once func() time.Duration) {
	var times []time.Duration
	for b.Loop() {
		times = append(times, once())
	}
	slices.Sort(times)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(times[len(times)/2].Seconds()*1000, "median-ms")
	b.ReportMetric(times[len(times)*99/100].Seconds()*1000, "p99-ms")
}

func timed(do func()) time.Duration {
	began := time.Now()
	do()
	return time.Since(began)
}

// command times a program from its start to its exit.
func command(b *testing.B, u *user.User, argv ...string) time.Duration {
	cmd := u.Command(argv...)
	return timed(func() {
		if err := cmd.Run(); err != nil {
			b.Fatalf("%q: %v", argv, err)
		}
	})
}

// fill queues tasks through the daemon's socket, which is quicker than a process for each.
func fill(b *testing.B, u *user.User, count int) {
	home := api.Home(filepath.Dir(filepath.Dir(user.JSON[[]api.SeatInfo](u, "ps")[0].Dir)))
	client := api.Client{Dial: func(ctx context.Context, _ api.Class, _ int) (net.Conn, error) {
		return api.Connect(ctx, home.Socket())
	}}
	for i := range count {
		task := api.NewTask{Text: fmt.Sprintf("Handle case %d of the parser, and say so in the manual", i)}
		if _, err := api.Add.Call(b.Context(), client, api.AddParams{Key: uuid.NewString(), NewTask: task}); err != nil {
			b.Fatal(err)
		}
	}
}

// repository makes one with that many files besides the rig file.
func repository(u *user.User, rigFile string, count int) {
	files := map[string]string{"rig.yaml": rigFile}
	for i := range count {
		files[fmt.Sprintf("src/%d/%d.txt", i/100, i)] = strconv.Itoa(i) + "\n"
	}
	u.InitRepo(files)
}

// pids finds the processes whose command line holds one of the phrases.
func pids(u *user.User, phrases ...string) (found []int) {
	for _, p := range u.Processes() {
		if line := strings.Join(p.Argv, " "); slices.ContainsFunc(phrases, func(s string) bool { return strings.Contains(line, s) }) {
			found = append(found, p.PID)
		}
	}
	return found
}

// field reads a number from a file of /proc, such as a process's status.
func field(b *testing.B, u *user.User, path, name string) (value float64) {
	_, rest, _ := strings.Cut(u.Read(path), name)
	if _, err := fmt.Sscan(rest, &value); err != nil {
		b.Fatalf("%s in %s: %v", name, path, err)
	}
	return value
}

// idle reports what the processes cost over ten seconds in which nothing happens.
func idle(b *testing.B, u *user.User, pids []int) {
	const span = 10 * time.Second
	cpu := func() (nanos float64) {
		for _, pid := range pids {
			threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", pid))
			for _, thread := range threads {
				nanos += field(b, u, thread, "")
			}
		}
		return nanos
	}
	for b.Loop() {
		before := cpu()
		<-time.After(span) // the span is what is measured
		b.ReportMetric(100*(cpu()-before)/float64(span), "%-of-a-core")
	}
	var resident, proportional float64
	for _, pid := range pids {
		resident += field(b, u, fmt.Sprintf("/proc/%d/smaps_rollup", pid), "Rss:")
		proportional += field(b, u, fmt.Sprintf("/proc/%d/smaps_rollup", pid), "Pss:")
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(resident/1024, "RSS-MB")
	b.ReportMetric(proportional/1024, "PSS-MB")
}
