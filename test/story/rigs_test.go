package story

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"rig/rig"
	"rig/rig/api"
	"rig/test/user"
)

const catSeat = "{harness: terminal, role: none, command: exec cat}"

func previewed(u *user.User, args ...string) string {
	var rows []string
	for _, seat := range user.JSON[[]api.SeatPlan](u, append([]string{"up", "--plan"}, args...)...) {
		rows = append(rows, seat.Seat+":"+string(seat.Change))
	}
	return strings.Join(rows, " ")
}

func TestUpChangesOnlyTheSeatsThatTheFileChanges(t *testing.T) {
	u := begin(t)
	owner, checker, heir := u.Puppet("owner"), u.Puppet("checker"), u.Puppet("heir")
	same := "seats:\n  checker: {" + user.PuppetSeat + "}\n  same: " + catSeat + "\n"
	u.Up(same + "  owner: {" + user.PuppetSeat + "}\n  aide: " + catSeat + "\n")
	assign(u, owner)
	owner.Do("echo half > half.txt")
	u.Write(filepath.Join(u.Seat("aide").Dir, "note.txt"), "mine")
	u.Rig("send", "owner", "for later")
	before := map[string]int{"checker": u.Seat("checker").PID, "same": u.Seat("same").PID, "aide": u.Seat("aide").PID}

	commit(u, "web/index.html", "")
	next := same + "  heir: {role: owner, " + user.PuppetSeat + "}\n  aide: {harness: terminal, role: none, command: 'echo \"$V\"; exec cat', env: {V: changed}}\n"
	u.Write("rig.yaml", next+"  new: {harness: terminal, role: none, command: 'pwd; exec cat', dir: web, startup: Good morning}\n")
	equal(t, "the plan", previewed(u), "checker:keep same:keep heir:start aide:restart new:start owner:stop")
	equal(t, "the aide after a plan", u.Seat("aide").PID, before["aide"])
	u.Rig("up", "-d")
	for name, pid := range before {
		equal(t, name+" is untouched", u.Seat(name).PID == pid, name != "aide")
	}
	u.AwaitScreen(u.Pane("aide"), "changed")
	equal(t, "the changed seat's file", u.Read(filepath.Join(u.Seat("aide").Dir, "note.txt")), "mine")
	has(t, u.AwaitScreen(u.Pane("new"), "Good morning"), filepath.Join(u.Seat("new").Dir, "web"))
	lacks(t, u.Tmux("list-sessions"), "-owner:")

	heir.Next(rig.KindImplement)
	heir.Submit("test -f half.txt")
	checker.Do(user.Approval(checker.Next(rig.KindReview).Candidate))
	u.AwaitTask("T1", rig.Ready)
	has(t, u.Rig("diff", "T1"), "+half")

	u.Write("rig.yaml", next+"  owner: {"+user.PuppetSeat+", dir: nowhere}\n")
	has(t, u.Rig("up", "-d"), "no folder nowhere")
	equal(t, "the mail of a seat that returns", owner.Next(rig.KindMessage).Text, "for later")
	equal(t, "its folder", owner.Do("pwd"), u.Seat("owner").Dir)
}

func TestAShellDoesNotRunWhatWasMeantForTheSeatBeforeIt(t *testing.T) {
	u := begin(t)
	u.Up("seats: {aide: {harness: script, role: none, command: exec cat, startup: echo theirs}}")
	u.Write("rig.yaml", "seats: {aide: {harness: terminal, role: none, startup: echo $((6 * 7))th}}")
	u.Rig("up", "-d")
	lacks(t, u.AwaitScreen(u.Pane("aide"), "42th"), "theirs")
}

func TestSeveralRigsFromAnywhere(t *testing.T) {
	u := begin(t)
	type row struct {
		ID, State, Checkout string
		Gone                bool
	}
	has(t, u.Rig("ls"), "no rig yet")
	u.InitRepo(map[string]string{"rig.yaml": "name: shop\nseats:\n  aide: " + catSeat + "\n"})
	equal(t, "the plan", previewed(u), "aide:start")
	equal(t, "state after a plan", exists(stateRoot(u)), false)
	second := filepath.Join(u.Home, "zz", "shop")
	u.Git("clone", "--quiet", ".", second)
	u.Rig("up", "-d")
	u.Rig("up", "-d", "--cwd", second)
	listed := func() (ours, theirs row) {
		for _, r := range user.JSON[[]row](u, "ls") {
			if r.Checkout == second {
				theirs = r
			} else {
				ours = r
			}
		}
		return ours, theirs
	}
	u.Rig("send", "aide@shop", "to the first") // the working folder's rig wins

	u.Repo = u.Home
	ours, theirs := listed()
	equal(t, "states", ours.State+" "+theirs.State, "up up")
	for _, args := range [][]string{{"up", "shop"}, {"down", "shop"}, {"send", "aide@shop", "x"}} {
		u.Refused(2, fmt.Sprintf("%s (%s)", second, theirs.ID), args...)
	}
	u.Refused(2, "rig ls", "up", "shoe")
	u.Rig("broadcast", "--rig", theirs.ID, "to the second")
	u.Await("the message", func() bool { return strings.Contains(u.Rig("capture", "aide@"+theirs.ID), "to the second") })
	lacks(t, u.Rig("capture", "--rig", ours.ID), "to the second")
	has(t, u.Rig("ps", "-A"), ours.ID, theirs.ID)

	must(t, os.RemoveAll(second))
	_, theirs = listed()
	equal(t, "gone", theirs.Gone, true)
	u.Refused(1, "no longer at "+second, "up", theirs.ID)
	u.Rig("down", theirs.ID)
	u.Rig("down", "shop")
	awaitNoProcess(t, u)
	equal(t, "the plan by name", previewed(u, "shop"), "aide:start")
	has(t, u.Rig("ls"), "down", "(gone)")
	equal(t, "seats of all rigs", len(user.JSON[[]api.SeatInfo](u, "ps", "-A")), 2)
	equal(t, "processes after looking", len(u.Processes()), 0)
	has(t, u.Rig("up", "shop"), "aide: ready")

	killDaemons(t, u)
	ours, _ = listed()
	equal(t, "with its daemon killed", ours.State, "interrupted")
	u.Rig("ps", "-A")
	equal(t, "daemons after looking", len(running(u, " daemon ")), 0)
}

func TestOpenRigsEverydayCommands(t *testing.T) {
	u := begin(t)
	impl := u.Puppet("dev-impl")
	u.Up("name: shop\nseats:\n  dev-impl: {role: owner, pod: dev, " + user.PuppetSeat + "}\n  dev-qa: {role: checker, pod: dev, harness: terminal, command: exec cat}\n" +
		"  ops-human: {harness: terminal, role: none, pod: ops}\n")
	has(t, impl.Do("cd / && rig whoami"), "dev-impl@shop", "owner", "dev-qa, ops-human")
	u.Refused(1, "not a seat", "whoami")

	sent := u.Try("broadcast", "one\ntwo\nthree")
	has(t, sent.Stderr, "ops-human is a shell")
	has(t, sent.Stdout, "dev-impl", "dev-qa")
	equal(t, "the message", impl.Next(rig.KindMessage).Text, "one\ntwo\nthree")
	u.Await("the last line", func() bool { return u.Rig("capture", "dev.qa@shop", "--lines", "1") == "three" })
	lacks(t, u.Rig("capture", "--pod", "ops"), "three", "dev-qa")
	u.Refused(1, "No seat is left", "broadcast", "--pod", "ops", "x")
	u.Refused(2, "dev, ops", "broadcast", "--pod", "web", "x")

	u.Repo = u.Home
	create := []string{"queue", "create", "--source", "me", "--destination", "dev-impl@shop", "--body", "Add it", "--priority", "urgent", "--id", "k"}
	equal(t, "the task, and the same again", u.Rig(create...)+u.Rig(create...), "T1T1")
	u.Refused(2, "not an owner", "queue", "create", "--destination", "dev-qa@shop", "--body", "x")
	u.Refused(2, "No owner seat goes by", "queue", "create", "--destination", "dev-x@shop", "--body", "x")
	u.Refused(2, "routine, urgent", "queue", "create", "--priority", "now", "--body", "x")
	impl.Next(rig.KindImplement)
	has(t, impl.Do("rig queue show T1"), "T1  implementing  Add it")
}

func TestASpecAndItsImportAreOneTeam(t *testing.T) {
	u := begin(t)
	u.InitRepo(map[string]string{"web/a": ""})
	u.Write(filepath.Join(u.Home, "secret.md"), "a secret")
	file := filepath.Join(u.Home, "specs", "rig.yaml")
	u.Write(file, `{version: "0.2", name: desk, culture_file: link.md, pods: [{id: ops, members: [
  {id: human, runtime: terminal, cwd: web, startup: {actions: [{type: send_text, value: touch ran}]}}]}]}`)
	must(t, os.Symlink("../secret.md", filepath.Join(u.Home, "specs", "link.md")))
	started := u.Try("up", "-d", file)
	equal(t, "exit", started.Exit, 0)
	has(t, started.Stderr, `"link.md" is left out`, "ops-human is a shell")
	u.Rig("send", "ops-human@desk", `echo "in $(pwd) with $(ls)."`)
	u.AwaitScreen(u.Pane("ops-human"), "/web with a.")

	imported := u.Try("import", file)
	equal(t, "what is left out", imported.Stderr, started.Stderr)
	lacks(t, imported.Stdout, "secret")
	u.Write("rig.yaml", imported.Stdout)
	equal(t, "the plan for the imported file", previewed(u), "ops-human:keep")
	u.Refused(2, "nothing to import", "import", "rig.yaml")
	u.Write("rig.yaml", "seats: {audit: {harness: claude, role: one-of-the-project}}\n")
	u.Refused(2, "nothing to import", "import", "rig.yaml")
}
