// Package bench times the built binary as its users meet it. The seats are scripts, so only rig is timed.
package bench

import (
	"slices"
	"strings"
	"testing"
	"time"

	"rig/test/sandbox"
	"rig/test/user"
)

func TestMain(m *testing.M) { sandbox.Main(m) }

// measure reports the median and the 99th percentile of what once returns.
func measure(b *testing.B, once func() time.Duration) {
	var times []time.Duration
	for b.Loop() {
		times = append(times, once())
	}
	report(b, map[string][]time.Duration{"": times})
}

// report gives the median and the 99th percentile of each series.
func report(b *testing.B, series map[string][]time.Duration) {
	b.ReportMetric(0, "ns/op")
	for name, times := range series {
		slices.Sort(times)
		b.ReportMetric(times[len(times)/2].Seconds()*1000, strings.TrimPrefix(name+"-median-ms", "-"))
		b.ReportMetric(times[len(times)*99/100].Seconds()*1000, strings.TrimPrefix(name+"-p99-ms", "-"))
	}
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

func shell(b *testing.B, u *user.User, script string) time.Duration {
	return command(b, u, "sh", "-c", script)
}
