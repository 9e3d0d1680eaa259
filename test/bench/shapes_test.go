package bench

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"rig/test/user"
)

// BenchmarkShape times rigs that are large in other ways than those of BenchmarkCommand.
func BenchmarkShape(b *testing.B) {
	b.Run("join", join)
	b.Run("queue", longQueue)
	b.Run("copy", largeCopy)
	b.Run("history", longHistory)
}

// shell times a line of shell under a name.
func (t *tour) shell(name, line string) {
	t.times[name] = append(t.times[name], shell(t.b, t.User, line))
}

// join has one task come after 30 that are ready, which are then stacked for it.
func join(b *testing.B) {
	u := user.New(b)
	u.Up(u.Pair(user.Writer, user.Approver, `checks: ["true"]`))
	var ids []string
	for range 30 {
		ids = append(ids, u.Rig("send", "Add a file"))
	}
	u.Rig("wait", "T30")
	joined := timed(func() { u.Rig("wait", u.Rig("send", "--after", strings.Join(ids, ","), "Join them")) })
	series(b, u, func(t *tour) { t.shell("pass", "rig send owner Hello && rig ps") })
	report(b, map[string][]time.Duration{"joined": {joined}})
}

func longQueue(b *testing.B) {
	u := user.New(b)
	u.Up(inert(2))
	fill(b, u, 2000)
	series(b, u, func(t *tour) {
		t.shell("move", "rig queue move T9 top && rig queue move T9 bottom")
		t.shell("list", "rig queue list")
	})
}

func largeCopy(b *testing.B) {
	u := user.New(b)
	u.InitRepo(map[string]string{".gitignore": "deps\n", "rig.yaml": u.Pair(user.Writer, user.Approver, "checks: ['true']\ncopy: [deps]")})
	for i := range 50_000 {
		u.Write(fmt.Sprintf("deps/%d/lib/src/%d.js", i/50, i), "x")
	}
	once := map[string][]time.Duration{"cp": {shell(b, u, "cp -a deps ~/deps")}, "up": {shell(b, u, "rig up -d")}}
	const task = "rig wait $(rig send 'Add a file')"
	shell(b, u, task)
	series(b, u, func(t *tour) { t.shell("task", task); t.shell("find", "find deps -mtime +1") })
	report(b, once)
}

// longHistory has rig land one commit on 100,000.
func longHistory(b *testing.B) {
	u := user.New(b)
	u.InitRepo(map[string]string{"rig.yaml": u.Pair(user.Writer, user.Approver, "")})
	var commits strings.Builder
	commits.WriteString("reset refs/heads/main\nfrom refs/heads/main^0\n")
	for i := range 100_000 {
		fmt.Fprintf(&commits, "commit refs/heads/main\ncommitter A <a@example.invalid> %d +0000\ndata 0\n", 1_500_000_000+i)
	}
	u.Write(u.Home+"/commits", commits.String())
	const task = "id=$(rig send 'Add a file') && rig wait $id && rig land $id"
	shell(b, u, "git fast-import --quiet < ~/commits && rig up -d && "+task)
	series(b, u, func(t *tour) { t.shell("task", task); t.shell("verify", "rig verify --strict HEAD~..HEAD") })
}
