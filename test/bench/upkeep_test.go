package bench

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"rig/test/user"
)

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
	<-time.After(3 * time.Second) // for the work that follows a start
	for b.Loop() {
		before := cpu()
		<-time.After(span) // the span is what is measured
		b.ReportMetric(100*(cpu()-before)/float64(span), "%-of-a-core")
	}
	var resident, proportional, private float64
	for _, pid := range pids {
		resident += field(b, u, fmt.Sprintf("/proc/%d/smaps_rollup", pid), "Rss:")
		proportional += field(b, u, fmt.Sprintf("/proc/%d/smaps_rollup", pid), "Pss:")
		private += field(b, u, fmt.Sprintf("/proc/%d/smaps_rollup", pid), "Anonymous:")
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(resident/1024, "RSS-MB")
	b.ReportMetric(proportional/1024, "PSS-MB")
	b.ReportMetric(private/1024, "anonymous-MB")
}

func BenchmarkIdle(b *testing.B) {
	for _, s := range []size{usual, busy} {
		b.Run(s.String(), func(b *testing.B) {
			u := grown(b, s)
			b.Run("daemon", func(b *testing.B) { idle(b, u, pids(u, "daemon --serve")) })
			open(b, u).await("owner-1")
			b.Run("and dashboard", func(b *testing.B) { idle(b, u, pids(u, "daemon --serve", "rig tui")) })
			b.Run("and parent", func(b *testing.B) { idle(b, u, pids(u, " daemon --", "rig tui")) })
		})
	}
}

// BenchmarkSoak lands tasks for ten minutes, with the dashboard open and a seat flooding it.
// It reports what the daemon holds after the first minute and after the last.
func BenchmarkSoak(b *testing.B) {
	u := user.New(b)
	u.Up(strings.Replace(u.Pair(`echo "$task" > a.txt; submit`, user.Approver, "checks: [\"true\"]\nland: auto"),
		"seats:\n", "seats:\n  flood: {role: none, harness: script, command: exec nice seq 1 1000000000000}\n", 1))
	home, v := homeOf(u), open(b, u)
	go func() {
		for range v.output { //nolint:revive // an unread dashboard would stop drawing
		}
	}()
	daemon, dashboard, landed := pids(u, "daemon --serve")[0], pids(u, "rig tui")[0], 0
	work := func(span time.Duration, when string) {
		for began := time.Now(); time.Since(began) < span; landed++ {
			u.Rig("wait", u.Rig("send", "Change the file"))
		}
		files, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", daemon))
		b.ReportMetric(float64(len(files)), when+"-files")
		b.ReportMetric(field(b, u, fmt.Sprintf("/proc/%d/status", daemon), "VmRSS:")/1024, when+"-daemon-MB")
		b.ReportMetric(field(b, u, fmt.Sprintf("/proc/%d/status", dashboard), "VmRSS:")/1024, when+"-dashboard-MB")
		b.ReportMetric(weight(string(home))/1024/float64(landed), when+"-state-KB/task")
	}
	for b.Loop() {
		work(time.Minute, "first")
		work(9*time.Minute, "last")
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(landed), "tasks")
	// A Go program lists its goroutines as it quits. The parent then starts another daemon.
	goroutines := func() float64 {
		pid := pids(u, "daemon --serve")[0]
		u.Write(home.Log(), "")
		_ = syscall.Kill(pid, syscall.SIGQUIT)
		u.Await("the next daemon", func() bool { return !slices.Contains(pids(u, "daemon --serve"), pid) })
		u.Rig("wait", u.Rig("send", "Change the file"))
		return float64(strings.Count(u.Read(home.Log()), "\ngoroutine "))
	}
	b.ReportMetric(goroutines(), "last-goroutines")
	b.ReportMetric(goroutines(), "fresh-goroutines")
}

// weight is the bytes in a folder's files.
func weight(dir string) (bytes float64) {
	_ = filepath.Walk(dir, func(_ string, info fs.FileInfo, err error) error {
		if err == nil {
			bytes += float64(info.Size())
		}
		return nil
	})
	return bytes
}
