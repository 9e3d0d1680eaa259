package repo

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Standing is what the notes say of a commit.
type Standing string

// The standings.
const (
	StandingVerified Standing = "verified" // checked and approved as it is
	StandingForced   Standing = "forced"   // landed by the user's override
	StandingAltered  Standing = "altered"  // not what rig landed, or its note does not hold up
	StandingForeign  Standing = "foreign"  // rig did not make it
)

// Verified is the standing of one commit.
type Verified struct {
	Commit   string   `json:"commit"`
	Subject  string   `json:"subject"`
	Standing Standing `json:"status"`
	Reason   string   `json:"reason"`
	// Record is the commit's note, or that of the commit that it is a rewrite of.
	Record *Record `json:"record,omitempty"`
}

// Verify holds commits against rig's notes, newest first. As for `git log`, revisions
// is "A..B" or a commit with all its history; "" is HEAD.
func (r *Repo) Verify(ctx context.Context, revisions string) ([]Verified, error) {
	from, to, err := r.ends(ctx, revisions)
	if err != nil {
		return nil, err
	}
	span := []string{to}
	if from != "" {
		span = append(span, "^"+from)
	}
	commits, err := r.identities(ctx, span...)
	if err != nil {
		return nil, err
	}
	notes, err := r.notes(ctx)
	if err != nil {
		return nil, err
	}
	records := make(map[string]*Record, len(notes))
	for commit, text := range notes {
		records[commit] = parseRecord(text)
	}
	gone, err := r.goneFrom(ctx, to, records, commits)
	if err != nil {
		return nil, err
	}
	results := make([]Verified, len(commits))
	for i, commit := range commits {
		v := Verified{Commit: commit.Hash, Subject: commit.Subject, Standing: StandingForeign, Reason: "rig did not make it"}
		if record, noted := records[commit.Hash]; record != nil && record.Format == recordsFormat && record.Records {
			v.Record = record
			if v.Standing, v.Reason, err = r.judgeRecords(ctx, commit, record, records[commit.Parent]); err != nil {
				return nil, err
			}
		} else if noted {
			v.Record = record
			v.Standing, v.Reason = record.judge(commit.Hash)
		} else if v.Record = original(commit, gone[commit.AuthorTime]); v.Record != nil {
			v.Standing, v.Reason = StandingAltered, fmt.Sprintf("it is a rewrite of %.12s, which rig landed", v.Record.Commit.Hash)
		}
		results[i] = v
	}
	return results, nil
}

// parseRecord returns nil for a note that is not one record. A squash can join several.
func parseRecord(text string) *Record {
	var record Record
	if json.Unmarshal([]byte(text), &record) != nil || record.Format == 0 {
		return nil
	}
	return &record
}

// goneFrom returns the records of the commits that tip's history lacks, by their author's time.
// That reads all of it, so only those count that an unnoted one of commits could be a rewrite of.
func (r *Repo) goneFrom(ctx context.Context, tip string, records map[string]*Record, commits []Identity) (map[int64][]*Record, error) {
	times := map[int64]bool{}
	for _, commit := range commits {
		if _, noted := records[commit.Hash]; !noted {
			times[commit.AuthorTime] = true
		}
	}
	missing := map[string]*Record{}
	for commit, record := range records {
		if record != nil && record.Commit.Hash == commit && times[record.Commit.AuthorTime] {
			missing[commit] = record
		}
	}
	if len(missing) == 0 {
		return nil, nil
	}
	history, err := r.stored().out(ctx, "rev-list", tip, "--")
	for commit := range strings.FieldsSeq(history) {
		delete(missing, commit)
	}
	gone := map[int64][]*Record{}
	for _, commit := range slices.Sorted(maps.Keys(missing)) {
		time := missing[commit].Commit.AuthorTime
		gone[time] = append(gone[time], missing[commit])
	}
	return gone, err
}

// original picks the record that commit is most evidently a rewrite of, among those with its author's time.
func original(commit Identity, records []*Record) *Record {
	for _, same := range []func(*Record) bool{
		func(r *Record) bool { return r.Commit.Tree == commit.Tree },
		func(r *Record) bool { return r.Commit.Subject == commit.Subject },
		func(r *Record) bool { return r.Commit.Parent == commit.Parent },
	} {
		if i := slices.IndexFunc(records, same); i >= 0 {
			return records[i]
		}
	}
	return nil
}

// judge says what this record, found on commit, proves.
func (r *Record) judge(commit string) (Standing, string) {
	switch {
	case r == nil:
		return StandingAltered, "its note is not a record of rig's"
	case r.Format != recordFormat:
		return StandingAltered, fmt.Sprintf("its note has format %d, which this rig cannot read: upgrade rig", r.Format)
	case r.Commit.Hash != commit:
		return StandingAltered, fmt.Sprintf("its note was written for %.12s", r.Commit.Hash)
	case r.Forced:
		return StandingForced, "it was landed with `rig land --force`"
	case len(r.Approvals) == 0:
		return StandingAltered, "its note has no approval"
	}
	for _, check := range r.Checks {
		if !check.Passed {
			return StandingAltered, fmt.Sprintf("its note says that `%s` failed", check.Command)
		}
	}
	var seats []string
	for _, approval := range r.Approvals {
		if slices.Contains(r.Authors, approval.Seat) {
			return StandingAltered, fmt.Sprintf("its note has an approval by %s, who wrote it", approval.Seat)
		}
		seats = append(seats, approval.Seat)
	}
	checked := "checks passed"
	if len(r.Checks) == 0 {
		checked = "unchecked"
	}
	return StandingVerified, checked + ", approved by " + strings.Join(seats, ", ")
}
