package repo

import (
	"context"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"sync"
)

const (
	// NotesRef holds a Record for each commit that rig landed.
	NotesRef = "refs/notes/rig"
	// recordFormat changes when an older rig would misread a Record.
	recordFormat = 1
	// recordsFormat is that of the note on a STEP's records, which a reader of format 1 would take for unapproved work.
	recordsFormat = 2
)

// noting serialises notes: git writes their ref without comparing, so one of two at once would be lost.
var noting sync.Mutex

// Record is the note on a landed commit. Its JSON is a stored format.
type Record struct {
	Format    int                `json:"format"`   // set by Note
	Commit    Identity           `json:"commit"`   // set by Note
	Task      string             `json:"task"`     // its UUID
	Reviewed  string             `json:"reviewed"` // the commit that the reviewers saw, which differs after a clean rebase
	Level     int                `json:"level"`
	Authors   []string           `json:"authors"`
	Harnesses []string           `json:"harnesses,omitempty"` // that wrote it
	Checks    []RecordedCheck    `json:"checks"`
	Approvals []RecordedApproval `json:"approvals"`
	Forced    bool               `json:"forced"`
	Step      string             `json:"step,omitempty"`
	// Records marks rig's own commit of that STEP's status and reports, whose parent is Reviewed.
	Records bool             `json:"records,omitempty"`
	Handoff *RecordedHandoff `json:"handoff,omitempty"`
}

// RecordedHandoff says that the task was begun on another computer.
type RecordedHandoff struct {
	Task   string `json:"task"` // its UUID there
	Commit string `json:"commit"`
	// Harnesses wrote it there, on that computer's word alone.
	Harnesses []string `json:"claimed_harnesses,omitempty"`
}

// RecordedCheck is a check that ran on the very commit.
type RecordedCheck struct {
	Command string `json:"command"`
	Passed  bool   `json:"passed"`
}

// RecordedApproval names a seat that approved the change.
type RecordedApproval struct {
	Seat    string `json:"seat"`
	Harness string `json:"harness"`
}

// Identity is enough of a commit to recognise a rewrite of it where the commit itself is gone.
type Identity struct {
	Hash       string `json:"hash"`
	Tree       string `json:"tree"`
	Parent     string `json:"parent"`
	AuthorTime int64  `json:"author_time"`
	Subject    string `json:"subject"`
}

// Note puts record on a landed commit, in place of any that it has.
func (r *Repo) Note(ctx context.Context, commit string, record Record) error {
	if err := revisions(commit); err != nil {
		return err
	}
	found, err := r.identities(ctx, "--max-count=1", commit+"^{commit}")
	if err != nil {
		return err
	}
	if len(found) != 1 {
		return fmt.Errorf("%q does not name a commit", commit)
	}
	if record.Format, record.Commit = recordFormat, found[0]; record.Records {
		record.Format = recordsFormat
	}
	var text strings.Builder
	out := json.NewEncoder(&text)
	out.SetEscapeHTML(false)
	if err := out.Encode(record); err != nil {
		return err
	}
	noting.Lock()
	defer noting.Unlock()
	// Cut short, git would leave the ref locked.
	return r.git.asRig().input(text.String()).run(context.WithoutCancel(ctx), "notes", "--ref="+NotesRef, "add", "--force", "--file=-", record.Commit.Hash)
}

// stored reads objects as they are, whatever `git replace` would show in their place.
func (r *Repo) stored() git { return r.git.with("GIT_NO_REPLACE_OBJECTS", "1") }

// identities describes the commits that rev-list picks by args, newest first.
func (r *Repo) identities(ctx context.Context, args ...string) ([]Identity, error) {
	fixed := []string{"rev-list", "--no-commit-header", "--encoding=UTF-8", "--format=%H%x00%T%x00%P%x00%at%x00%s"}
	out, err := r.stored().out(ctx, append(append(fixed, args...), "--")...)
	var found []Identity
	for line := range strings.Lines(out) {
		if fields := strings.SplitN(strings.TrimSuffix(line, "\n"), "\x00", 5); len(fields) == 5 {
			parent, _, _ := strings.Cut(fields[2], " ")
			time, _ := strconv.ParseInt(fields[3], 10, 64)
			found = append(found, Identity{Hash: fields[0], Tree: fields[1], Parent: parent, AuthorTime: time, Subject: strings.ToValidUTF8(fields[4], "\uFFFD")})
		}
	}
	return found, err
}

// notes returns the text of every note by the hash of its commit, which this clone need not have.
func (r *Repo) notes(ctx context.Context) (map[string]string, error) {
	list, err := r.stored().out(ctx, "notes", "--ref="+NotesRef, "list")
	if err != nil || list == "" {
		return nil, err
	}
	// Each line is a blob and its commit, which comes back as the rest.
	out, err := r.stored().input(list).out(ctx, "cat-file", "--buffer", "--batch=%(objectsize) %(rest)")
	notes := map[string]string{}
	for out != "" {
		header, rest, _ := strings.Cut(out, "\n")
		length, commit, _ := strings.Cut(header, " ")
		size, err := strconv.Atoi(length)
		if err != nil || size >= len(rest) {
			return nil, fmt.Errorf("%s is damaged (%s): fetch it again", NotesRef, header)
		}
		notes[commit], out = rest[:size], rest[size+1:]
	}
	return notes, err
}
