package story

import (
	"bytes"
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	_ "modernc.org/sqlite" // the driver

	"rig/rig"
	"rig/test/user"
)

const page = 4096

func rewrite(change func([]byte) []byte) func(string) error {
	return func(path string) error {
		data, err := os.ReadFile(path)
		return errors.Join(err, os.WriteFile(path, change(data), 0o600))
	}
}

// damages are ways to ruin a database, with what rig has to say of each.
var damages = []struct {
	name, says string
	do         func(path string) error
}{
	{"garbage header", "is damaged", rewrite(func(data []byte) []byte { return append(bytes.Repeat([]byte("x"), 100), data[100:]...) })},
	{"zero bytes", "is damaged", func(path string) error { return os.Truncate(path, 0) }},
	{"half", "is damaged", rewrite(func(data []byte) []byte { return data[:len(data)/2] })},
	{"gone", "is damaged", os.Remove},
	{"newer", "Upgrade rig", func(path string) error {
		db, err := sql.Open("sqlite", path)
		if err != nil {
			return err
		}
		_, err = db.Exec("PRAGMA busy_timeout = 10000; PRAGMA user_version = 999")
		return errors.Join(err, db.Close())
	}},
	{"corrupt page", "is damaged", rewrite(func(data []byte) []byte {
		copy(data[len(data)/page/2*page:], bytes.Repeat([]byte("x"), page))
		return data
	})},
}

func homeOf(u *user.User) string { return filepath.Dir(filepath.Dir(u.Seat("owner").Dir)) }

func TestADamagedDatabaseIsRefusedAndLeftAsItIs(t *testing.T) {
	u := begin(t)
	owner, _ := puppets(u, "checks: ['true']")
	assign(u, owner)
	owner.Do(user.Call("check", "{}") + " && echo unsaved >new.txt")
	home := homeOf(u)
	path := filepath.Join(home, "rig.db")
	u.Rig("down")
	sound := u.Read(path)
	for _, damage := range damages {
		t.Log(damage.name)
		must(t, damage.do(path))
		before, _ := os.ReadFile(path)
		for _, command := range []string{"up -d", "send Another", "land T1", "gc"} {
			u.Refused(1, damage.says, strings.Fields(command)...)
		}
		if after, _ := os.ReadFile(path); !bytes.Equal(before, after) || before == nil && exists(path) {
			t.Fatalf("%s: the file has changed", damage.name)
		}
		must(t, errors.Join(os.RemoveAll(path+"-wal"), os.RemoveAll(path+"-shm"), os.WriteFile(path, []byte(sound), 0o600)))
		equal(t, "after a backup is put back", u.Task("T1").State, rig.Implementing)
	}

	// The way out that the message names keeps the edits.
	must(t, errors.Join(os.Remove(path), os.Remove(filepath.Join(home, "rig.json"))))
	u.Rig("up", "-d")
	assign(u, owner)
	has(t, u.Git("log", "--glob=refs/rig/saved/owner/2*", "--patch"), "+unsaved")
	has(t, u.Rig("gc"), "no record of")
}

func TestDamageUnderARunningRigStopsItsWrites(t *testing.T) {
	t.Parallel()
	for _, damage := range damages[:5] { // SQLite has the corrupt page in its cache
		t.Run(damage.name, func(t *testing.T) {
			u := begin(t)
			owner, _ := puppets(u, "")
			assign(u, owner)
			path := filepath.Join(homeOf(u), "rig.db")
			must(t, damage.do(path))
			before, _ := os.ReadFile(path)
			u.Refused(1, damage.says, "send", "Another")
			owner.Refused(damage.says, "echo new >new.txt && "+user.Call("submit", `{"message": "New"}`))
			has(t, u.Inbox()[0].Text, damage.says)
			u.Refused(0, damage.says, "down")
			awaitNoProcess(t, u)
			u.Refused(1, damage.says, "up", "-d")
			// A sound file does get what is in its log, which is the newer rig's own write.
			if after, _ := os.ReadFile(path); !bytes.Equal(before, after) && damage.name != "newer" {
				t.Error("the file has changed")
			}
		})
	}
}

func TestStaleLocksAreClearedOnlyWhereTheyAreRigsOwn(t *testing.T) {
	u := begin(t)
	owner, checker := puppets(u, "checks: [test -f a.txt]")
	assign(u, owner)
	owner.Do("echo b >b.txt && " + user.Call("check", "{}"))
	locks := []string{"worktrees/check-1/index.lock", "worktrees/check-1/HEAD.lock", "worktrees/seat-checker/index.lock", "refs/notes/rig.lock", "refs/rig/tasks/" + u.Task("T1").UUID + "/work.lock"}
	for _, lock := range locks {
		u.Write(".git/"+lock, "")
	}
	owner.Submit("echo c >b.txt")
	checker.Do(user.Approval(checker.Next(rig.KindReview).Candidate))
	for _, lock := range []string{"index.lock", "HEAD.lock", "refs/heads/main.lock"} {
		path := u.Path(".git/" + lock)
		u.Write(path, "")
		u.Refused(1, path, "land", "T1")
		has(t, u.AwaitItem(rig.NeedLanding).Text, path)
		must(t, os.Remove(path))
	}
	u.Rig("land", "T1")
	u.Rig("verify", "--strict", "HEAD~1..HEAD")
	for _, lock := range locks {
		equal(t, lock, exists(u.Path(".git/"+lock)), false)
	}
}
