package codex

import (
	"bufio"
	"bytes"
	"encoding/json"
	"os"

	"rig/adapters"
	"rig/rig"
)

// tokens is a count as the server sends it. Cached tokens are part of the input, and reasoning of the output.
type tokens struct {
	Input  int64 `json:"inputTokens"`
	Cached int64 `json:"cachedInputTokens"`
	Output int64 `json:"outputTokens"`
}

// savedTokens is the same count in a thread's file.
type savedTokens struct {
	Input  int64 `json:"input_tokens"`
	Cached int64 `json:"cached_input_tokens"`
	Output int64 `json:"output_tokens"`
}

func (t tokens) usage() rig.Usage {
	return rig.Usage{Input: t.Input, Cached: t.Cached, Output: t.Output}
}

func (s *session) memo() adapters.Memo {
	return adapters.Memo{Conversation: s.thread, Meter: adapters.Meter{Counted: s.counted}, Prompt: s.left}
}

// count spends what the thread's total has grown by.
func (s *session) count(total rig.Usage) {
	if spent := adapters.Growth(s.counted, total); spent.Total() > 0 {
		s.counted = adapters.Sum(s.counted, spent)
		s.host.Spend(spent, s.memo())
	}
}

// metered takes a notification. A total below the last one has been set back, as by a full context window.
func (s *session) metered(total, last rig.Usage) {
	if total.Total() < s.announced {
		s.counted = adapters.Growth(last, total)
		s.host.Remember(s.memo())
	}
	s.announced = total.Total()
	s.count(total)
}

// savedTotal is the last total in a thread's file, or zero.
func savedTotal(path string) (total rig.Usage) {
	file, err := os.Open(path)
	if err != nil {
		return total
	}
	defer file.Close()
	lines := bufio.NewScanner(file)
	lines.Buffer(nil, maxFrame)
	for lines.Scan() {
		var entry struct {
			Payload struct {
				Info struct {
					Total *savedTokens `json:"total_token_usage"`
				} `json:"info"`
			} `json:"payload"`
		}
		if bytes.Contains(lines.Bytes(), []byte(`"total_token_usage"`)) && json.Unmarshal(lines.Bytes(), &entry) == nil && entry.Payload.Info.Total != nil {
			total = tokens(*entry.Payload.Info.Total).usage()
		}
	}
	return total
}
