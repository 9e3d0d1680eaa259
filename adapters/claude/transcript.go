package claude

import (
	"bytes"
	"context"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"rig/proc"
)

// The transcript is written a moment after the hook that tells of the same error.
const flushPoll, flushTime = 20 * time.Millisecond, 10 * time.Second

// transcript returns the path of a saved conversation, or "".
func transcript(env proc.Env, conversation string) string {
	projects := filepath.Join(configDir(env), "projects")
	found, _ := fs.Glob(os.DirFS(projects), "*/"+conversation+".jsonl")
	if len(found) == 0 {
		return ""
	}
	return filepath.Join(projects, found[0])
}

type entry struct {
	Type  string    `json:"type"`
	Time  time.Time `json:"timestamp"`
	Quota struct {
		ResetsAt int64 `json:"resetsAt"`
	} `json:"quotaLimits"`
}

// entries returns those of the transcript that contain text.
func entries(path, text string) ([]entry, error) {
	if path == "" {
		return nil, nil
	}
	data, err := os.ReadFile(path)
	var found []entry
	for line := range bytes.Lines(data) {
		var e entry
		if bytes.Contains(line, []byte(text)) && json.Unmarshal(line, &e) == nil {
			found = append(found, e)
		}
	}
	return found, err
}

// inTranscript reports whether a marked message has become part of the conversation.
func inTranscript(path, marker string) (bool, error) {
	found, err := entries(path, marker)
	for _, e := range found {
		if e.Type != "queue-operation" { // only its arrival in the inbox
			return true, nil
		}
	}
	return false, err
}

// limitReset is when the usage limit that ended a turn lifts, or zero. Only subscriptions say.
func limitReset(env proc.Env, conversation string, turnBegan time.Time) time.Time {
	ctx, cancel := context.WithTimeout(context.Background(), flushTime)
	defer cancel()
	for proc.Pause(ctx, flushPoll) {
		found, _ := entries(transcript(env, conversation), `"isApiErrorMessage":true`)
		if len(found) == 0 || found[len(found)-1].Time.Before(turnBegan) {
			continue
		}
		if at := found[len(found)-1].Quota.ResetsAt; at != 0 {
			return time.Unix(at, 0)
		}
		break
	}
	return time.Time{}
}
