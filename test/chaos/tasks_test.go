package chaos

import (
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"rig/rig"
	"rig/test/user"
)

var (
	tasks = flag.Int("tasks", 12, "how many tasks are sent")
	kills = flag.Int("kills", 40, "the least number of kills that they go through")
)

// window is how many tasks are under way at once, so that most have to be rebased.
const window = 6

// Each brief gets an edit of its own, logged once it is made. By their numbers, tasks
// fail the check, ask a question, or write to one file and so conflict.
const owner = `
[ "$kind" = message ] && continue
n=${task#T} edit="$task $kind ${message%%,*} $$"
echo "$edit" >> "$task.txt" && echo "$edit" >> ~/edits
if [ "$kind" = fix ]; then rm -f "$task.bad"; elif [ $((n % 5)) = 2 ]; then : > "$task.bad"; fi
if [ $((n % 10)) -ge 8 ]; then
  sed '/^[<=>|]\{7\}/d' shared.txt > "$HOME/$RIG_SEAT.merged" && mv "$HOME/$RIG_SEAT.merged" shared.txt
  grep -qx "$task" shared.txt || echo "$task" >> shared.txt
fi
case $((n % 7)):$message in
4:*Go-on*) ;;
4:*) [ "$kind" = implement ] && { rig seat call ask '{"question": "May I?"}'; continue; } ;;
esac
submit`

// It wants a fix round of every fourth task, and logs an approval before it gives it.
const checker = `
[ "$kind" = review ] || continue
if [ $((${task#T} % 4)) = 3 ] && ! grep -q fix "$task.txt"; then reject "$task.txt"; continue; fi
echo "$task $candidate" >> ~/approvals
approve`

// reached lists the effects that these tasks go through.
var reached = []rig.Action{rig.DoBrief, rig.DoRelease, rig.DoCommit, rig.DoCheck, rig.DoProve, rig.DoRebase, rig.DoLand}

func TestTasksLandOnceAndWhole(t *testing.T) {
	s := newStorm(t)
	// Half of the kills are at boundaries, spread evenly over them and over the run.
	landed := 0
	due := func(count, of int) bool { return count < of && count*(*tasks) < (landed+window)*of }
	share := max(*kills/2/(2*len(reached)), 1)
	s.ambush(reached, func(count int) bool { return due(count, share) })
	s.InitRepo(map[string]string{"shared.txt": "", "rig.yaml": fmt.Sprintf(`
seats:
  owner: {harness: script, count: 2, command: %s}
  checker: {harness: script, count: 2, command: %s}
checks: ['! ls *.bad']
land: auto
`, s.Script("owner", owner), s.Script("checker", checker))})
	start, began := s.Git("rev-parse", "HEAD"), time.Now()
	s.Rig("up", "-d")
	stop := s.rage(func() bool { return due(s.total-s.ambushed, *kills-*kills/2) || landed == *tasks && s.total < *kills })

	sent := 0
	s.until("landed tasks and kills", *tasks+*kills, func() int {
		open := user.JSON[[]rig.Summary](s.User, "queue", "list")
		done := sent - len(open)
		for ; sent < min(*tasks, done+window); sent++ {
			text := "Do it"
			if sent%6 == 4 {
				text = "bugfix: Mend it"
			}
			if id := s.Rig("send", "--level=1", text); id != fmt.Sprint("T", sent+1) {
				t.Fatalf("task %d is %s", sent+1, id)
			}
		}
		for _, item := range s.Inbox() {
			switch item.Kind {
			case rig.NeedQuestion:
				s.Try("answer", item.ID, "Go-on") // if the daemon dies first, the question is still there
			case rig.NeedRestart:
			default:
				t.Fatalf("in the inbox: %+v\n%s", item, rig.Tail(s.Rig("log"), 8000))
			}
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		landed = done
		return landed + min(s.total, *kills)
	})
	stop()
	s.Await("an empty inbox", func() bool {
		s.tend()
		return len(s.Inbox()) == 0
	})
	s.end(began)
	s.audit(start)
}

// changes maps each commit to the files that it touches and the lines that it adds and removes.
func (s *storm) changes(revisions ...string) map[string]string {
	changes, commit := map[string]string{}, ""
	for line := range strings.Lines(s.Git(append([]string{"log", "--format=commit %H", "--patch", "--unified=0"}, revisions...)...) + "\n") {
		if hash, ok := strings.CutPrefix(line, "commit "); ok {
			commit = strings.TrimSpace(hash)
			changes[commit] = ""
		} else if strings.HasPrefix(line, "diff ") || line[0] == '+' || line[0] == '-' {
			changes[commit] += line
		}
	}
	return changes
}

// audit holds the branch against what the seats have logged themselves.
func (s *storm) audit(start string) {
	t := s.t
	approvals := map[string]string{}
	for _, line := range s.lines("approvals") {
		task, candidate, _ := strings.Cut(line, " ")
		approvals[candidate] = task
	}
	approved := map[string]string{}
	for candidate, change := range s.changes(append([]string{"--no-walk"}, slices.Collect(maps.Keys(approvals))...)...) {
		approved[change] = approvals[candidate]
	}
	commits := map[string]int{}
	for commit, change := range s.changes(start + "..main") {
		if approved[change] == "" {
			t.Errorf("no checker has approved the change of %s:\n%s", commit, change)
		}
		commits[approved[change]]++
	}
	all := user.JSON[[]rig.Summary](s.User, "queue", "list", "--all")
	if len(all) != *tasks {
		t.Errorf("rig knows %d tasks", len(all))
	}
	shared := strings.Fields(s.Read("shared.txt"))
	for _, task := range all {
		if id := task.ID.String(); task.State != rig.Landed || commits[id] != 1 || slices.Contains(shared, id) != (task.ID%10 >= 8) {
			t.Errorf("%s is %s, with %d commits on the branch, and shared.txt has %s", id, task.State, commits[id], shared)
		}
	}
	edits := s.lines("edits")
	for _, edit := range edits {
		if task, _, _ := strings.Cut(edit, " "); !strings.Contains(s.Read(task+".txt"), edit+"\n") {
			t.Errorf("the edit %q is lost:\n%s", edit, s.Rig("log", task))
		}
	}
	if left := s.Git("status", "--porcelain") + s.Git("log", "--format=%h", "main", "--", "*.bad"); left != "" {
		t.Errorf("the checkout is not clean, or a commit that fails the check has landed:\n%s", left)
	}
	s.Rig("verify", "--strict", start+"..main")

	happened := map[string]int{}
	for _, entry := range user.JSON[[]rig.Entry](s.User, "log", "--lines=-1") {
		happened[entry.Kind]++
	}
	t.Logf("%d tasks, %d edits; in the log: %v", *tasks, len(edits), happened)
	for _, kind := range []string{"check_failed", "rejected", "rebased"} {
		if happened[kind] == 0 {
			t.Errorf("the log has no %s", kind)
		}
	}
}
