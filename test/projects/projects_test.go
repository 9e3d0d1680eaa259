// Package projects holds rig's checks against fresh clones, on projects that are built with the real tools.
package projects

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"rig/rig"
	"rig/test/kinds"
	"rig/test/sandbox"
	"rig/test/user"
)

func TestMain(m *testing.M) { sandbox.Main(m) }

func begin(t *testing.T) *user.User {
	t.Helper()
	if testing.Short() {
		t.Skip("it builds real projects")
	}
	t.Parallel()
	return user.New(t)
}

const team = "seats:\n  owner: {" + user.PuppetSeat + "}\n  checker: {" + user.PuppetSeat + "}\n"

type edit struct {
	name, script string
	sound        bool
}

// sequence is each of a kind's edits in a random order, with harmless ones between them.
func sequence(k kinds.Kind, random *rand.Rand) (edits []edit) {
	for _, name := range slices.Sorted(maps.Keys(k.Sound)) {
		edits = append(edits, edit{name, k.Sound[name], true})
	}
	for _, name := range slices.Sorted(maps.Keys(k.Broken)) {
		edits = append(edits, edit{name, k.Broken[name], false})
	}
	edits = append(edits, edit{"touch", k.Touch, true}, edit{"nothing but a note", "", true})
	random.Shuffle(len(edits), func(i, j int) { edits[i], edits[j] = edits[j], edits[i] })
	// The first leaves something behind for all the others to stumble on, and the last shows that none of them has.
	return slices.Concat([]edit{{"touch", k.Touch, true}}, edits, []edit{{"nothing but a note", "", true}})
}

// Set RIG_TEST_SEED for another order.
func TestEachResultIsThatOfAFreshClone(t *testing.T) {
	seed, err := strconv.ParseUint(cmp.Or(os.Getenv("RIG_TEST_SEED"), "1"), 10, 64)
	if err != nil {
		t.Fatal(err)
	}
	for stream, k := range kinds.All() {
		t.Run(k.Name, func(t *testing.T) {
			u, random := begin(t), rand.New(rand.NewPCG(seed, uint64(stream)))
			owner, checker := u.Puppet("owner"), u.Puppet("checker")
			k.Create(u, team)
			u.Rig("up", "-d")
			edits := sequence(k, random)
			for i, e := range edits {
				// Now and then a broken task is cancelled while its checks run.
				if rushed := edits[random.IntN(len(edits))]; !rushed.sound && random.IntN(2) == 0 {
					id := submit(u, owner, rushed)
					u.Await("its commit", func() bool { return u.Task(id).Candidate != "" })
					u.Rig("cancel", id)
				}
				id := submit(u, owner, e)
				var result rig.Check
				u.Await("the check of "+e.name, func() bool {
					checks := u.Task(id).Checks
					if len(checks) > 0 {
						result = checks[0]
					}
					return len(checks) > 0
				})
				fresh := inFreshClone(u, k, result.Candidate)
				if passes := fresh.Exit == 0; result.Passed != passes || passes != e.sound {
					t.Fatalf("edit %d of seed %d, %q: rig passed it: %t, a fresh clone: %t\nrig:\n%s\nthe clone:\n%s%s", i, seed, e.name, result.Passed, passes, result.Log, fresh.Stdout, fresh.Stderr)
				}
				if !result.Passed {
					owner.Next(rig.KindFix) // and not "fails on the base too"
					u.Rig("cancel", id)
					continue
				}
				checker.Next(rig.KindReview)
				checker.Do(k.Check)
				if random.IntN(3) == 0 {
					u.Rig("cancel", id)
					continue
				}
				checker.Do(user.Approval(result.Candidate))
				u.Rig("land", id)
			}
		})
	}
}

func submit(u *user.User, owner *user.Puppet, e edit) (id string) {
	id = u.Rig("send", e.name)
	owner.Next(rig.KindImplement)
	owner.Submit(fmt.Sprintf("set -e\n%s\necho %s >note-%[2]s", e.script, id))
	return id
}

// inFreshClone tests a commit in a new folder, with nothing of the user's checkout or of rig, and without Go's cached results.
func inFreshClone(u *user.User, k kinds.Kind, commit string) sandbox.Result {
	dir := filepath.Join(u.Root, "fresh-"+commit)
	u.Git("clone", "--quiet", "--shared", u.Repo, dir)
	u.Git("-C", dir, "checkout", "--quiet", commit)
	return u.TrySh(dir, `PATH=${PATH#"$VIRTUAL_ENV/bin:"}; unset VIRTUAL_ENV; export GOFLAGS="$GOFLAGS -count=1"`+"\n"+k.Script())
}
