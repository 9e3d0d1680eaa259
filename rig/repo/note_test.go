package repo

import (
	"encoding/json"
	"fmt"
	"testing"
)

// A note of each format, with every key that it can have. Never edit these: every later release has to read them.
const (
	frozenWork = `{"format":1,"commit":{"hash":%q,"tree":%q,"parent":%q,"author_time":1700000001,"subject":"Add 1"},"task":"uuid","reviewed":%[1]q,"level":2,` +
		`"authors":["owner"],"harnesses":["codex"],"checks":[{"command":"true","passed":true}],"approvals":[{"seat":"checker","harness":"claude"}],"forced":false,` +
		`"step":"STEP-001","handoff":{"task":"there","commit":"abc","claimed_harnesses":["claude"]}}`
	frozenRecords = `{"format":2,"commit":{"hash":%q,"tree":%q,"parent":%q,"author_time":1700000001,"subject":"Add 1"},"task":"uuid","reviewed":%[3]q,"level":0,` +
		`"authors":null,"checks":null,"approvals":null,"forced":false,"step":"STEP-001","records":true}`
)

func TestFrozenNotesOfBothFormatsVerifyWhole(t *testing.T) {
	f := newFixture(t, "")
	for _, c := range [][2]string{{"work.txt", frozenWork}, {"STEP-001.md", frozenRecords}} {
		commit := f.User("touch " + c[0] + "; git add -A; git commit -qm 'Add 1' --date=@1700000001; git rev-parse HEAD")
		note := fmt.Sprintf(c[1], commit, f.User("git rev-parse HEAD^{tree}"), f.User("git rev-parse HEAD^"))
		f.User("git notes --ref=rig add -m '" + note + "'")
		results, err := f.repo.Verify(f.Context(), "HEAD~..")
		f.OK(err)
		f.Equal(results[0].Standing, StandingVerified)
		read, err := json.Marshal(results[0].Record)
		f.OK(err)
		f.Equal(string(read), note)
	}
}
