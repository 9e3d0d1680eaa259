package claude

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"rig/adapters"
	"rig/proc"
	"rig/rig"
)

// A reply reaches the transcript a moment after the hook that follows it. Its tokens are waited for this long.
const tokensPoll, tokensTime = 10 * time.Millisecond, time.Second

// reply is what a transcript's entry says of a call to the model. Each block of a reply is an entry.
type reply struct {
	Type    string    `json:"type"`
	Subtype string    `json:"subtype"`
	Time    time.Time `json:"timestamp"`
	Cost    float64   `json:"totalCostUSD"`
	Message struct {
		ID      string `json:"id"`
		Stop    string `json:"stop_reason"`
		Content []struct {
			ID   string `json:"id"`
			Tool string `json:"name"`
		} `json:"content"`
		Usage struct {
			Input   int64 `json:"input_tokens"` // only what the cache had no part in
			Written int64 `json:"cache_creation_input_tokens"`
			Read    int64 `json:"cache_read_input_tokens"`
			Output  int64 `json:"output_tokens"`
		} `json:"usage"`
	} `json:"message"`
}

func (r reply) usage() rig.Usage {
	u := r.Message.Usage
	return rig.Usage{Input: u.Input + u.Written + u.Read, Cached: u.Read, Output: u.Output}
}

// written is how far the transcript has caught up with the hooks.
type written struct {
	turnEnd time.Time // zero if a reply has followed
	handIn  string    // the id of the newest call of a finishing tool
	cost    float64   // of the whole conversation, when it was last left
}

func (w *written) note(r reply) {
	switch {
	case r.Type == "cost-state":
		w.cost = r.Cost
	case r.Subtype == "stop_hook_summary", r.Message.Stop != "" && r.Message.Stop != "tool_use":
		w.turnEnd = r.Time
	case r.Type == "assistant":
		w.turnEnd = time.Time{}
	}
	for _, block := range r.Message.Content {
		if slices.Contains(finishingTools, block.Tool) {
			w.handIn = block.ID
		}
	}
}

// tokensDue counts, and reports whether the last reply of a turn that has just ended is still to come.
func (s *session) tokensDue() bool {
	s.count()
	return time.Since(s.turnEnded) < tokensTime && !s.written.turnEnd.After(s.turnBegan)
}

// awaitHandIn holds up a finishing tool until the reply that calls it is counted, so that the task's report has it.
func (s *session) awaitHandIn(call string) {
	counted := func() bool {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.count()
		return s.written.handIn == call
	}
	ctx, cancel := context.WithTimeout(context.Background(), tokensTime)
	defer cancel()
	for !counted() {
		if !proc.Pause(ctx, tokensPoll) {
			return
		}
	}
}

// count spends the tokens that the conversation's transcripts have gained.
func (s *session) count() {
	if spent := s.tally(); spent.Total() > 0 {
		s.host.Spend(spent, s.memo)
	}
}

func (s *session) tally() (spent rig.Usage) {
	if s.transcript == "" {
		if s.transcript = transcript(s.launch.Env, s.memo.Conversation); s.transcript == "" {
			return spent
		}
	}
	files := map[string]adapters.Bookmark{}
	maps.Copy(files, s.memo.Meter.Files)
	for _, path := range append(subagentTranscripts(s.transcript), s.transcript) {
		name := filepath.Base(path)
		mark, known := files[name]
		if !known {
			mark.Time = s.memo.Meter.Since
		}
		progress := &s.written
		if path != s.transcript {
			progress = &written{} // a subagent's turns are not the seat's
		}
		spent = adapters.Sum(spent, readOn(path, &mark, progress))
		files[name] = mark
	}
	s.memo.Meter.Files = files
	return spent
}

// moveTo settles the count of the conversation, and takes up another, whose replies count from since.
func (s *session) moveTo(conversation string, since time.Time) {
	if conversation != s.memo.Conversation {
		s.count()
		s.memo.Conversation, s.memo.Meter, s.transcript, s.unused = conversation, adapters.Meter{Since: since}, "", true
	}
}

// lastReply is the time of the newest reply that has been counted.
func (s *session) lastReply() time.Time {
	if mark, ok := s.memo.Meter.Files[s.memo.Conversation+".jsonl"]; ok {
		return mark.Time
	}
	return s.memo.Meter.Since
}

func subagentTranscripts(main string) (paths []string) {
	_ = filepath.WalkDir(filepath.Join(strings.TrimSuffix(main, ".jsonl"), "subagents"), func(path string, _ fs.DirEntry, _ error) error {
		if filepath.Ext(path) == ".jsonl" {
			paths = append(paths, path)
		}
		return nil
	})
	return paths
}

// readOn moves mark over the whole lines that follow it, and returns their tokens.
func readOn(path string, mark *adapters.Bookmark, progress *written) (spent rig.Usage) {
	file, err := os.Open(path)
	if err != nil {
		return spent
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Size() < mark.Offset {
		mark.Offset = 0 // it was rewritten; the times tell what is new
	}
	if _, err := file.Seek(mark.Offset, io.SeekStart); err != nil {
		return spent
	}
	for lines := bufio.NewReader(file); ; {
		line, err := lines.ReadBytes('\n')
		if err != nil {
			return spent
		}
		mark.Offset += int64(len(line))
		var r reply
		if json.Unmarshal(line, &r) != nil {
			continue
		}
		if progress.note(r); r.Type != "assistant" || r.Time.Before(mark.Time) {
			continue
		}
		if r.Message.ID != mark.Reply {
			mark.Reply, mark.Counted = r.Message.ID, rig.Usage{}
		}
		more := adapters.Growth(mark.Counted, r.usage())
		mark.Time, mark.Counted, spent = r.Time, adapters.Sum(mark.Counted, more), adapters.Sum(spent, more)
	}
}
