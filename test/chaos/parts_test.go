package chaos

import (
	"flag"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"rig/rig"
	"rig/test/user"
)

var rounds = flag.Int("rounds", 2, "how many times a STEP and a task to split are sent, for each way of landing")

const (
	// tasksInRound counts a STEP, a split task and its two parts.
	tasksInRound = 4
	// spareRounds follow while a boundary has had no kill: one elsewhere can come between an effect's storing and its end.
	spareRounds = 10
)

const splitter = `
case $kind in
triage) rig seat call triage '{"parts": [{"text": "One", "level": 1}, {"text": "Two", "level": 1, "after": [1]}]}' ;;
summary) rig seat call report '{"summary": "Both are there."}' ;;
esac`

// forge is a gh that would open a second pull request from one branch.
const forge = `#!/bin/sh
address=https://example.invalid/${3#--head=}
[ "$2" = list ] && { grep -x "$address" ~/pulls; exit 0; }
echo "$address" >> ~/pulls
echo "$address"
`

func TestSplitsStepsAndPullRequestsHappenOnce(t *testing.T) {
	t.Parallel()
	for way, last := range map[string]rig.Action{"auto": rig.DoLand, "pr": rig.DoPublish} {
		t.Run(way, func(t *testing.T) {
			s, round := newStorm(t), 0
			spared := s.ambush([]rig.Action{rig.DoSpawn, rig.DoAdmit, rig.DoRecord, last}, func(count int) bool { return count < round })
			s.Write(filepath.Join(s.Bin, "gh"), forge)
			files := map[string]string{"rig.yaml": s.Pair(user.Writer, user.Approver,
				"  lead: {harness: script, command: "+s.Script("lead", splitter)+"}\nchecks: ['true']\nland: "+way)}
			for n := 1; n <= *rounds+spareRounds; n++ {
				files[user.StepPath(n)] = user.Step(n, "", "- command: `true`")
			}
			s.InitRepo(files)
			s.Git("init", "--quiet", "--bare", s.Root+"/remote")
			s.Git("remote", "add", "origin", s.Root+"/remote")
			start, began := s.Git("rev-parse", "HEAD"), time.Now()
			s.Rig("up", "-d")
			stop := s.rage(func() bool { return s.total < 2*s.ambushed })

			for round < *rounds || spared() && round < *rounds+spareRounds {
				s.mu.Lock()
				round++
				s.mu.Unlock()
				s.Rig("send", "--level=1", "--step", fmt.Sprint("STEP-", round))
				s.Rig("send", "Split it")
				s.until("finished tasks", tasksInRound, func() int {
					for _, item := range s.Inbox() {
						if item.Kind != rig.NeedRestart {
							t.Fatalf("in the inbox: %+v\n%s", item, rig.Tail(s.Rig("log"), 8000))
						}
					}
					return tasksInRound - len(user.JSON[[]rig.Summary](s.User, "queue", "list"))
				})
			}
			stop()
			s.end(began)
			s.auditParts(start, round, last == rig.DoPublish)
		})
	}
}

// auditParts holds the branch, or the forge, against the tasks that there should be.
func (s *storm) auditParts(start string, rounds int, published bool) {
	t := s.t
	var commits, pulls []string
	all := user.JSON[[]rig.Summary](s.User, "queue", "list", "--all")
	for _, task := range all {
		if task.Title == "Split it" {
			if len(task.Children) != 2 {
				t.Errorf("%s has the parts %v", task.ID, task.Children)
			}
			continue
		}
		commits = append(commits, fmt.Sprint("Do ", task.ID))
		if task.Step != "" {
			commits = append(commits, "docs: record "+task.Step+" as completed")
		}
		if published {
			pulls = append(pulls, fmt.Sprintf("https://example.invalid/rig/%s-%.8s", task.ID, s.Task(task.ID.String()).UUID))
		}
	}
	if len(all) != rounds*tasksInRound {
		t.Errorf("rig knows %d tasks", len(all))
	}
	log := []string{"log", "--format=%s", "--branches", "^" + start}
	if published {
		log = append([]string{"-C", s.Root + "/remote"}, log...)
	} else {
		s.Rig("verify", "--strict", start+"..main")
	}
	for what, lists := range map[string][2][]string{"commits": {strings.Split(s.Git(log...), "\n"), commits}, "pull requests": {s.lines("pulls"), pulls}} {
		if got, want := slices.Sorted(slices.Values(lists[0])), slices.Sorted(slices.Values(lists[1])); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", what, got, want)
		}
	}
}
