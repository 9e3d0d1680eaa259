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
	for _, shape := range []struct {
		name string
		time func(*testing.B, *user.User) map[string][]time.Duration
	}{{"join", join}, {"queue", longQueue}, {"copy", largeCopy}, {"history", longHistory}} {
		b.Run(shape.name, func(b *testing.B) { report(b, shape.time(b, user.New(b))) })
	}
}

// repeated times each line of shell in turn, for as long as the benchmark asks.
func repeated(b *testing.B, u *user.User, lines map[string]string) map[string][]time.Duration {
	times := map[string][]time.Duration{}
	for b.Loop() {
		for name, line := range lines {
			times[name] = append(times[name], shell(b, u, line))
		}
	}
	return times
}

// join has one task come after 30 that are ready, which are then stacked for it.
func join(b *testing.B, u *user.User) map[string][]time.Duration {
	u.Up(u.Pair(user.Writer, user.Approver, `checks: ["true"]`))
	var ids []string
	for range 30 {
		ids = append(ids, u.Rig("send", "Add a file"))
	}
	u.Rig("wait", "T30")
	joined := timed(func() { u.Rig("wait", u.Rig("send", "--after", strings.Join(ids, ","), "Join them")) })
	times := repeated(b, u, map[string]string{"pass": "rig send owner Hello && rig ps"})
	times["joined"] = []time.Duration{joined}
	return times
}

func longQueue(b *testing.B, u *user.User) map[string][]time.Duration {
	u.Up(inert(2))
	fill(b, u, 2000)
	return repeated(b, u, map[string]string{"move": "rig queue move T9 top && rig queue move T9 bottom", "list": "rig queue list"})
}

func largeCopy(b *testing.B, u *user.User) map[string][]time.Duration {
	u.InitRepo(map[string]string{".gitignore": "deps\n", "rig.yaml": u.Pair(user.Writer, user.Approver, "checks: ['true']\ncopy: [deps]")})
	for i := range 50_000 {
		u.Write(fmt.Sprintf("deps/%d/lib/src/%d.js", i/50, i), "x")
	}
	once := map[string][]time.Duration{"cp": {shell(b, u, "cp -a deps ~/deps")}, "up": {shell(b, u, "rig up -d")}}
	const task = "rig wait $(rig send 'Add a file')"
	shell(b, u, task)
	times := repeated(b, u, map[string]string{"task": task, "find": "find deps -mtime +1"})
	times["cp"], times["up"] = once["cp"], once["up"]
	return times
}

// longHistory has rig land one commit on 100,000.
func longHistory(b *testing.B, u *user.User) map[string][]time.Duration {
	u.InitRepo(map[string]string{"rig.yaml": u.Pair(user.Writer, user.Approver, "")})
	var commits strings.Builder
	commits.WriteString("reset refs/heads/main\nfrom refs/heads/main^0\n")
	for i := range 100_000 {
		fmt.Fprintf(&commits, "commit refs/heads/main\ncommitter A <a@example.invalid> %d +0000\ndata 0\n", 1_500_000_000+i)
	}
	u.Write(u.Home+"/commits", commits.String())
	const task = "id=$(rig send 'Add a file') && rig wait $id && rig land $id"
	shell(b, u, "git fast-import --quiet < ~/commits && rig up -d && "+task)
	return repeated(b, u, map[string]string{"task": task, "verify": "rig verify --strict HEAD~..HEAD"})
}
