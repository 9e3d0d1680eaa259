package story

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"rig/rig"
	"rig/test/user"
)

func TestWhatIsPastALimitIsCutWithANote(t *testing.T) {
	u := begin(t)
	owner, checker := puppets(u, "")
	home := homeOf(u)
	u.Write("../task.md", "Title\rBody\r")
	u.Rig("send", "--file", "../task.md")
	equal(t, "a task with CR line ends", u.Task("T1").Title+"|"+u.Task("T1").Text, "Title|Title\nBody")

	owner.Next(rig.KindImplement)
	owner.Submit(`yes "$(printf %0999d 0)" | head -n 10000 >a.txt`)
	checker.Next(rig.KindReview)
	for _, diff := range []string{u.Rig("diff", "T1"), u.Read(home + "/seats/checker/read/candidate.diff")} {
		has(t, diff[len(diff)-200:], "0\n\\ rig cut this diff here, at 8 MB", "git diff "+u.Task("T1").Base)
		equal(t, "the diff is near the limit", len(diff)>>12 >= rig.MaxDiff>>12-1 && len(diff) < rig.MaxDiff+200, true)
	}

	logs := []string{filepath.Join(home, "daemon.log"), filepath.Join(home, "seats", "owner", "app-server.log")}
	for _, log := range logs {
		u.Write(log, strings.Repeat("old\n", 1<<19)+"newest\n")
	}
	checker.Do(user.Call("ask", `{"question": "Begin `+strings.Repeat("x", 100<<10)+` end?"}`))
	for _, text := range []string{u.AwaitItem(rig.NeedQuestion).Text, u.Rig("log", "--json")} {
		has(t, text, "Begin x", "bytes here]", "x end?")
		equal(t, "it is near the limit", len(text) < rig.MaxEntry+8<<10, true)
	}
	for _, log := range logs {
		u.Await(log+" to be cut", func() bool {
			data, _ := os.ReadFile(log)
			return len(data) < 1<<20 && strings.HasPrefix(string(data), "[rig cut") && strings.Contains(string(data), "newest\n")
		})
	}
}
