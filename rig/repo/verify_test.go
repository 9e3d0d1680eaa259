package repo

import (
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"testing"
)

func approved() Record {
	return Record{
		Task: "uuid", Level: 1, Authors: []string{"owner"},
		Checks: []RecordedCheck{{"a && b", true}}, Approvals: []RecordedApproval{{"checker", "codex"}},
	}
}

// landed commits a new file under a time of its own, and notes it.
func (f *fixture) landed(n int, record Record) string {
	f.Helper()
	commit := f.User(fmt.Sprintf("echo %[1]d >f%[1]d; git add -A; git commit -qm 'Add %[1]d' --date=@170000000%[1]d; git rev-parse HEAD", n))
	f.OK(f.repo.Note(f.Context(), commit, record))
	return commit
}

func (f *fixture) standings(r *Repo, revisions string) string {
	f.Helper()
	results, err := r.Verify(f.Context(), revisions)
	f.OK(err)
	var all []string
	for _, result := range results {
		all = append(all, string(result.Standing))
	}
	return strings.Join(all, " ")
}

func TestNoteIsAStoredFormat(t *testing.T) {
	f := newFixture(t, "")
	commit := f.landed(1, Record{})
	f.User("rm ~/.gitconfig; git config user.useConfigOnly true; git config commit.gpgSign true; program .git/hooks/reference-transaction false")
	f.OK(f.repo.Note(f.Context(), commit, approved()))
	f.Equal(f.User("git notes --ref=rig show"), fmt.Sprintf(`{"format":1,"commit":{"hash":%q,"tree":%q,"parent":%q,"author_time":1700000001,"subject":"Add 1"},`+
		`"task":"uuid","reviewed":"","level":1,"authors":["owner"],"checks":[{"command":"a && b","passed":true}],"approvals":[{"seat":"checker","harness":"codex"}],"forced":false}`,
		commit, f.User("git rev-parse HEAD^{tree}"), f.Base))
}

func TestNotesAtOnceAreAllKept(t *testing.T) {
	f := newFixture(t, "")
	var group sync.WaitGroup
	for commit := range strings.FieldsSeq(f.User("for n in 1 2 3 4 5 6; do commit; done")) {
		group.Go(func() {
			if err := f.repo.Note(f.Context(), commit, approved()); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	f.Equal(f.standings(f.repo, ""), strings.Repeat("verified ", 6)+"foreign")
}

func TestVerifyJudgesRecords(t *testing.T) {
	f := newFixture(t, "")
	for n, c := range []struct {
		change func(*Record)
		want   string
	}{
		{func(*Record) {}, "verified: checks passed, approved by checker"},
		{func(r *Record) { r.Checks = nil }, "verified: unchecked"},
		{func(r *Record) { r.Forced, r.Approvals = true, nil }, "forced: "},
		{func(r *Record) { r.Approvals = nil }, "altered: its note has no approval"},
		{func(r *Record) { r.Checks[0].Passed = false }, "altered: its note says that `a && b` failed"},
		{func(r *Record) { r.Authors = []string{"owner", "checker"} }, "altered: its note has an approval by checker"},
	} {
		record := approved()
		c.change(&record)
		f.landed(n, record)
		results, err := f.repo.Verify(f.Context(), "HEAD~..")
		f.OK(err)
		f.Equal(len(results), 1)
		f.Mentions(fmt.Sprint(results[0].Standing, ": ", results[0].Reason), c.want)
	}
}

func TestVerifyFindsRewritesFromAClone(t *testing.T) {
	for name, c := range map[string]struct{ script, want string }{
		"untouched":    {"true", "verified verified foreign"},
		"added to":     {"git commit -q --allow-empty -m 'Add 2' --date=@1700000002", "foreign verified verified foreign"},
		"replaced":     {"git reset -q --hard HEAD~; touch b; commit", "foreign verified foreign"},
		"amended":      {"touch b; git add b; git commit -q --amend -m Other", "altered verified foreign"},
		"reworded":     {"git commit -q --amend -m Other", "altered verified foreign"},
		"rebased":      {"git checkout -q HEAD~2; touch b; git rebase -q $(commit) trunk", "altered altered foreign foreign"},
		"note copied":  {"git -c notes.rewriteRef=refs/notes/rig commit -q --amend --reset-author -m Other", "altered verified foreign"},
		"note spoiled": {"git notes --ref=rig append -m fine", "altered verified foreign"},
		"newer format": {`git notes --ref=rig add -f -m '{"format":2}'`, "altered verified foreign"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, "")
			f.landed(1, approved())
			f.landed(2, approved())
			f.User(c.script + "; git clone -q --no-local . ../clone; git -C ../clone fetch -q origin refs/notes/rig:refs/notes/rig")
			clone := f.open(f.Home + "/clone")
			f.Equal(f.standings(clone, ""), c.want)
			f.Equal(f.standings(clone, "trunk~..trunk"), strings.Fields(c.want)[0])
		})
	}
}

// BenchmarkVerify reads a history of 100,000 commits, each with a note.
func BenchmarkVerify(b *testing.B) {
	const commits = 100_000
	f := newRepository(b, "")
	load := func(stream string) { f.OK(f.repo.git.input(stream).run(b.Context(), "fast-import", "--quiet")) }
	const header = "commit %s\ncommitter Ann <ann@example.com> %d +0000\ndata 4\nwork\n"
	var history, notes strings.Builder
	for n := range commits {
		fmt.Fprintf(&history, header, "refs/heads/long", n)
	}
	load(history.String())
	all, err := f.repo.identities(b.Context(), "long")
	f.OK(err)
	fmt.Fprintf(&notes, header, NotesRef, 0)
	for _, commit := range all {
		record := approved()
		record.Format, record.Commit = recordFormat, commit
		text, err := json.Marshal(record)
		f.OK(err)
		fmt.Fprintf(&notes, "M 644 inline %s/%s/%s\ndata %d\n%s\n", commit.Hash[:2], commit.Hash[2:4], commit.Hash[4:], len(text), text)
	}
	load(notes.String())
	for b.Loop() {
		f.Equal(strings.Count(f.standings(f.repo, "long"), "verified"), commits)
	}
}
