package bench

import (
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"rig/test/user"
)

// BenchmarkQueue has eight owners land 200 small tasks through the merge queue.
// The time runs from the first task sent to the last one landed.
func BenchmarkQueue(b *testing.B) {
	const tasks = 200
	u := user.New(b)
	trace := filepath.Join(u.Home, "git.trace")
	u.Env = u.Env.With("GIT_TRACE", trace)
	repository(u, fmt.Sprintf(`seats:
  owner: {harness: script, command: %s, count: 8}
  checker: {harness: script, command: %s, count: 2}
checks: ['echo >> "$HOME/checks"']
land: auto
`, u.Script("owner", user.Writer), u.Script("checker", user.Approver)), 20)
	u.Rig("up", "-d")
	u.Write(trace, "")

	sent := 0
	for b.Loop() {
		ids := make([]string, tasks)
		for i := range ids {
			ids[i] = u.Rig("send", "--level=1", "Add a file")
		}
		for _, id := range ids {
			u.Rig("wait", id)
		}
		sent += tasks
	}

	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(sent)/b.Elapsed().Seconds(), "tasks/s")
	b.ReportMetric(float64(strings.Count(u.Read(trace), "built-in: git"))/float64(sent), "gits/task")
	// A task is checked once before its review, and once more if it lands by a rebase.
	checks := len(u.Read(filepath.Join(u.Home, "checks")))
	b.ReportMetric(float64(checks)/float64(sent), "checks/task")
	if checks > 2*sent {
		b.Errorf("the checks ran %d times for %d tasks", checks, sent)
	}
	if got := u.Git("rev-list", "--count", "--no-merges", "main"); got != strconv.Itoa(sent+1) {
		b.Errorf("main has %s commits after %d tasks", got, sent)
	}
}
