package claude

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"rig/adapters"
	"rig/proc"
	"rig/rig"
)

// purse is a seat that only keeps what is spent, as a database would.
type purse struct {
	adapters.Host
	spent rig.Usage
	memo  []byte
}

func (p *purse) Spend(tokens rig.Usage, memo adapters.Memo) {
	p.spent = adapters.Sum(p.spent, tokens)
	p.memo, _ = json.Marshal(memo)
}

// The scripted model has no cache, no subagents and no replies of several blocks.
func TestEachReplyIsCountedOnce(t *testing.T) {
	config := t.TempDir()
	seat := &purse{memo: []byte(`{"conversation":"c","meter":{"since":"2030-01-01T00:00:01Z"}}`)}
	line := func(id string, second, output int) string {
		return fmt.Sprintf(`{"type":"assistant","timestamp":%q,"message":{"id":%q,"usage":`+
			`{"input_tokens":1,"cache_creation_input_tokens":2,"cache_read_input_tokens":7,"output_tokens":%d}}}`+"\n",
			time.Date(2030, 1, 1, 0, 0, second, 0, time.UTC).Format(time.RFC3339), id, output)
	}
	begun := line("from-before", 0, 1000) + "not JSON\n" + line("a", 1, 1)
	for _, step := range []struct {
		name, file, text string
		replies, output  int64
	}{
		{"half a line", "c.jsonl", begun + line("a", 2, 5)[:40], 1, 1},
		{"a second block", "c.jsonl", begun + line("a", 2, 5), 1, 5},
		{"a subagent", "c/subagents/agent-1.jsonl", line("b", 3, 20), 2, 25},
		{"a rewritten file", "c.jsonl", line("a", 2, 5) + line("c", 4, 100), 3, 125},
		{"another conversation", "d.jsonl", line("d", 5, 1000), 3, 125},
	} {
		path := filepath.Join(config, "projects", "p", step.file)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(step.text), 0o600); err != nil {
			t.Fatal(err)
		}
		// Each step has a new session, as after a restart.
		s := &session{host: seat, launch: adapters.Launch{Env: proc.Env{"CLAUDE_CONFIG_DIR=" + config}}}
		if err := json.Unmarshal(seat.memo, &s.memo); err != nil {
			t.Fatal(err)
		}
		s.count()
		s.count()
		if want := (rig.Usage{Input: 10 * step.replies, Cached: 7 * step.replies, Output: step.output}); seat.spent != want {
			t.Fatalf("after %s: spent %v, want %v", step.name, seat.spent, want)
		}
	}
}
