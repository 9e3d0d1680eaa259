package bench

import (
	"context"
	"database/sql"
	"fmt"
	"net"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/uuid"
	_ "modernc.org/sqlite" // the driver

	"rig/rig/api"
	"rig/test/sandbox"
	"rig/test/user"
)

// inert is a team whose seats do nothing, so that tasks stay in the queue.
func inert(seats int) string {
	return fmt.Sprintf(`seats:
  owner: {harness: script, command: exec sleep 1000000, count: %d}
  checker: {harness: script, command: exec sleep 1000000, count: %[1]d}
`, seats/2)
}

// size is how large a rig has grown.
type size struct{ seats, files, finished int }

func (s size) String() string {
	return fmt.Sprintf("seats=%d,files=%d,finished=%d", s.seats, s.files, s.finished)
}

var (
	usual = size{seats: 10, files: 20, finished: 10}
	busy  = size{seats: 100, files: 20, finished: 100_000}
	wide  = size{seats: 4, files: 50_000, finished: 10}
)

// withPast starts a team, or else the pair that did the work, in a rig where T1 has landed, T2 is ready, and copies of T1 follow.
func withPast(b *testing.B, s size, team string) *user.User {
	u := user.New(b)
	repository(u, u.Pair(user.Writer, user.Approver, `checks: ["true"]`), s.files)
	age(b, u)
	u.Rig("up", "-d")
	u.Rig("wait", u.Rig("send", "Add a file"))
	u.Rig("land", "T1")
	u.Rig("wait", u.Rig("send", "Add another"))
	home := homeOf(u)
	u.Rig("down")

	db, err := sql.Open("sqlite", home.Database())
	if err == nil {
		_, err = db.ExecContext(b.Context(), fmt.Sprintf(`BEGIN;
			CREATE TEMP TABLE n AS WITH RECURSIVE n(i) AS (SELECT 3 UNION ALL SELECT i + 1 FROM n WHERE i <= %d) SELECT i FROM n;
			INSERT INTO tasks SELECT i, uuid || i, active, added_by, json_set(summary, '$.id', 'T' || i), json_set(doc, '$.id', 'T' || i, '$.uuid', uuid || i) FROM n, tasks WHERE id = 1;
			INSERT INTO task_texts SELECT i, text FROM n, task_texts WHERE id = 1;
			INSERT INTO log SELECT NULL, time, kind, i, seat, text FROM n CROSS JOIN (SELECT * FROM log WHERE task = 1);
			INSERT INTO messages SELECT NULL, NULL, seat, sender, kind, i, candidate, assignment, state, created, text FROM n CROSS JOIN (SELECT * FROM messages WHERE task = 1);
			UPDATE tallies SET tasks = tasks * %[1]d, first_pass = first_pass * %[1]d, millis = millis * %[1]d;
			COMMIT`, s.finished))
	}
	if err != nil || db.Close() != nil {
		b.Fatal(err)
	}
	if team != "" {
		u.Write("rig.yaml", team)
		u.Git("commit", "-qam", "Change the team")
	}
	copyRefs(u, u.Task("T1").UUID, s.finished)
	u.Rig("up", "-d")
	return u
}

// copyRefs gives the copies of a task its refs, packed as git's own upkeep leaves them.
func copyRefs(u *user.User, uuid string, count int) {
	u.Git("pack-refs", "--all")
	lines := slices.Collect(strings.Lines(u.Read(".git/packed-refs")))
	for _, line := range lines {
		for id := 3; id <= count+1 && strings.Contains(line, uuid); id++ {
			lines = append(lines, strings.Replace(line, uuid, uuid+strconv.Itoa(id), 1))
		}
	}
	name := func(line string) string { return line[strings.IndexByte(line, ' '):] }
	slices.SortFunc(lines[1:], func(a, b string) int { return strings.Compare(name(a), name(b)) })
	u.Write(".git/packed-refs", strings.Join(lines, ""))
}

// grown starts an inert rig with a past, in which each seat has a task waiting.
func grown(b *testing.B, s size) *user.User {
	u := withPast(b, s, inert(s.seats))
	fill(b, u, s.seats)
	u.Await("the first tasks to be handed out", func() bool {
		for i := range s.seats / 2 {
			if u.Seat(fmt.Sprint("owner-", i+1)).Mail == 0 {
				return false
			}
		}
		return true
	})
	return u
}

func homeOf(u *user.User) api.Home {
	return api.Home(filepath.Dir(filepath.Dir(user.JSON[[]api.SeatInfo](u, "ps")[0].Dir)))
}

// fill queues tasks through the daemon's socket, which is quicker than a process for each.
func fill(b *testing.B, u *user.User, count int) {
	home := homeOf(u)
	client := api.Client{Dial: func(ctx context.Context, _ api.Class, _ int) (net.Conn, error) {
		return api.Connect(ctx, home.Socket())
	}}
	for i := range count {
		task := api.NewTask{Text: fmt.Sprintf("Handle case %d of the parser, and say so in the manual", i)}
		if _, err := api.Add.Call(b.Context(), client, api.AddParams{Key: uuid.NewString(), NewTask: task}); err != nil {
			b.Fatal(err)
		}
	}
}

// repository makes one with that many files besides the rig file.
func repository(u *user.User, rigFile string, count int) {
	files := map[string]string{"rig.yaml": rigFile}
	for i := range count {
		files[fmt.Sprintf("src/%d/%d.txt", i/100, i)] = strconv.Itoa(i) + "\n"
	}
	u.InitRepo(files)
}

// age packs a repository and dates its files back, as in one that has been in use: git reads again each file that is no older than its index.
func age(b *testing.B, u *user.User) {
	shell(b, u, `git ls-files -z | xargs -0 touch -t 202001010000 && git update-index --refresh && git repack -adq`)
}

// withEmpty puts a Go program that does nothing on PATH, as empty.
func withEmpty(b *testing.B, u *user.User) {
	u.WithGo()
	path := filepath.Join(u.Home, "empty")
	command(b, u, "go", "build", "-C", sandbox.ProjectRoot(), "-o", path, "./test/bench/testdata/empty")
	u.Link("empty", path)
}
