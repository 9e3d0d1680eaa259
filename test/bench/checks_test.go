package bench

import (
	"fmt"
	"testing"
	"time"

	"rig/rig"
	"rig/test/kinds"
	"rig/test/user"
)

// BenchmarkChecks times a candidate's setup and check, after the first, against the same commands in the user's warm checkout.
func BenchmarkChecks(b *testing.B) {
	for _, k := range kinds.All() {
		b.Run(k.Name, func(b *testing.B) {
			u := user.New(b)
			u.Env = u.Env.With("FILES_IN_DEPENDENCY", "10000")
			k.Create(u, u.Pair(`sh -c '`+k.Touch+`'; submit`, user.Approver, ""))
			u.Rig("up", "-d")
			checkTime(u)
			series(b, u, func(t *tour) {
				for range 5 {
					whole, command := checkTime(u)
					t.times["rig"] = append(t.times["rig"], whole)
					if k.Setup == "" {
						t.times["own"] = append(t.times["own"], whole-command)
					}
					u.Sh(u.Repo, k.Touch)
					t.shell("warm", "set -e\n"+k.Setup+"\n"+k.Check)
				}
			})
		})
	}
}

// BenchmarkCheckOverhead times rig's own part of a check, by the number of files in the repository.
func BenchmarkCheckOverhead(b *testing.B) {
	for _, count := range []int{20, 5_000, 50_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			u := user.New(b)
			files := map[string]string{"rig.yaml": u.Pair(user.Writer, user.Approver, "checks: ['true']")}
			for i := range count {
				files[fmt.Sprintf("src/%d/%d.txt", i/25, i)] = fmt.Sprint(i)
			}
			u.InitRepo(files)
			u.Rig("up", "-d")
			// git reads every file again while its time is in the same second as the index's.
			for began := time.Now(); time.Since(began) < 2*time.Second; {
				checkTime(u)
			}
			checkTime(u)
			measure(b, func() time.Duration {
				whole, command := checkTime(u)
				return whole - command
			})
		})
	}
}

// checkTime sends a task. It returns the time from its commit to its check's result, and the part of it that the check's command took.
func checkTime(u *user.User) (whole, command time.Duration) {
	id := u.Rig("send", "Change it")
	u.Rig("wait", id)
	at := map[string]time.Time{}
	for _, entry := range user.JSON[[]rig.Entry](u, "log", id) {
		at[entry.Kind] = entry.Time
	}
	return at["check_passed"].Sub(at["committed"]), time.Duration(u.Task(id).Checks[0].Millis) * time.Millisecond
}
