package claude

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"rig/adapters"
	"rig/rig"
)

// FuzzTranscript holds that a transcript counts the same wherever its writing was interrupted, and only once.
func FuzzTranscript(f *testing.F) {
	const block = `{"type":"assistant","timestamp":"2026-01-02T03:04:05Z","message":{"id":"a","usage":{"input_tokens":5,"cache_read_input_tokens":2,"output_tokens":3}}}` + "\n"
	f.Add(block+block+"{\n"+strings.Replace(block, `"a"`, `"b"`, 1)+`{"type":"queue-operation","content":"[m1]"}`+"\n", uint16(200))
	path := filepath.Join(f.TempDir(), "c.jsonl")
	f.Fuzz(func(t *testing.T, text string, cut uint16) {
		read := func(text string, mark *adapters.Bookmark) rig.Usage {
			_ = os.Remove(path) // truncating a file makes some file systems flush it
			if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
			return readOn(path, mark, &written{})
		}
		var mark adapters.Bookmark
		whole := read(text, &adapters.Bookmark{})
		parts := adapters.Sum(read(text[:int(cut)%(len(text)+1)], &mark), read(text, &mark))
		if again := read(text, &mark); parts != whole || again != (rig.Usage{}) || mark.Offset != int64(strings.LastIndex(text, "\n")+1) {
			t.Fatalf("whole %+v, in parts %+v, again %+v, up to %d", whole, parts, again, mark.Offset)
		}
		if has, err := inTranscript(path, "[m1]"); err != nil || has && !strings.Contains(text, "[m1]") {
			t.Fatalf("it has the message: %v, %v", has, err)
		}
	})
}
