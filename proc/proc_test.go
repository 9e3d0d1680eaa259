package proc

import (
	"context"
	"errors"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // the command line overrides it
	os.Exit(m.Run())
}

func testEnv(t *testing.T) Env {
	return Env{"PATH=/usr/bin:/bin", MarkVar + "=" + strconv.Itoa(os.Getpid()) + "/" + t.Name()}
}

func alive(t *testing.T, pid string) bool {
	n, err := strconv.Atoi(pid)
	if err != nil {
		t.Fatal(err)
	}
	_, ok := Identify(n)
	return ok
}

func TestAJobTakesAllThatItStartedWithIt(t *testing.T) {
	t.Parallel()
	// One child in the job's group, and one that has left its group, its session and its parent.
	const line = `sleep 1000 & echo $!; perl -MPOSIX -e '$|=1; exit if fork; setsid; print "$$\n"; close STDOUT; exec "sleep", 1000' | head -n 1; exit 3`
	result, err := Job{Argv: Shell(line), Env: testEnv(t), Timeout: time.Minute}.Run(t.Context())
	pids := strings.Fields(result.Log)
	if err != nil || result.Exit != 3 || result.TimedOut || len(pids) != 2 {
		t.Fatalf("got %+v, %v", result, err)
	}
	if slices.ContainsFunc(pids, func(pid string) bool { return alive(t, pid) }) {
		t.Fatalf("one of %v is still running", pids)
	}
}

func TestAJobThatIgnoresItsTimeLimitIsKilled(t *testing.T) {
	t.Parallel()
	result, err := Job{Argv: Shell(`trap '' TERM HUP; sleep 1000`), Env: testEnv(t), Timeout: 200 * time.Millisecond}.Run(t.Context())
	if err != nil || !result.TimedOut || result.OK() {
		t.Fatalf("got %+v, %v", result, err)
	}
}

func TestEndSparesWhatIsNotUnderTheMark(t *testing.T) {
	t.Parallel()
	env := testEnv(t)
	mark := env.Get(MarkVar)
	start := func(mark string) ID {
		cmd := Command(t.Context(), env.With(MarkVar, mark), "/", Shell("echo; exec sleep 1000")...)
		out, _ := cmd.StdoutPipe()
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = cmd.Wait() })
		_, _ = out.Read(make([]byte, 1))
		id, _ := Identify(cmd.Process.Pid)
		return id
	}
	own, other := start(mark+"/seat/a/1"), start(mark+"/seat/a2/1")
	End(mark+"/seat/a", own)
	if own.Alive() || !other.Alive() {
		t.Fatalf("own alive: %v, other alive: %v", own.Alive(), other.Alive())
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
	defer cancel()
	if err := other.Wait(ctx); !errors.Is(err, context.DeadlineExceeded) {
		t.Fatalf("waiting for a live process gave %v", err)
	}
	if (ID{PID: other.PID, Start: other.Start + 1}).Alive() {
		t.Fatal("a reused pid passes for the process that had it")
	}
}

func TestLookPathIgnoresRelativeFolders(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "tool"), nil, 0o700); err != nil {
		t.Fatal(err)
	}
	t.Chdir(dir)
	if path, err := (Env{"PATH=.:"}).LookPath("tool"); err == nil {
		t.Fatalf("found %s", path)
	}
	if _, err := (Env{"PATH=" + dir}).LookPath("tool"); err != nil {
		t.Fatal(err)
	}
}

func TestQuotedWordsReachTheProgramAsTheyAre(t *testing.T) {
	env := testEnv(t)
	rapid.Check(t, func(t *rapid.T) {
		words := rapid.SliceOfN(rapid.StringOf(rapid.RuneFrom([]rune("a '\"\\$`;*\né#"))), 1, 4).Draw(t, "words")
		out, err := Command(context.Background(), env, "/", Shell(`printf '%s\0' `+Quote(words...))...).Output()
		if want := strings.Join(words, "\x00") + "\x00"; err != nil || string(out) != want {
			t.Fatalf("got %q, %v", out, err)
		}
	})
}

func TestALogKeepsBothEndsAndSaysWhatItCut(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var log boundedLog
		var whole strings.Builder
		for i, size := range rapid.SliceOf(rapid.IntRange(0, LogLimit)).Draw(t, "writes") {
			text := strings.Repeat(strconv.Itoa(i%10), size)
			_, _ = log.Write([]byte(text))
			whole.WriteString(text)
		}
		want := whole.String()
		if cut := len(want) - LogLimit; cut > 0 {
			want = want[:logHead] + "\n[rig cut " + strconv.Itoa(cut) + " bytes here]\n" + want[logHead+cut:]
		}
		if log.String() != want {
			t.Fatalf("kept %d bytes of %d wrongly", len(log.String()), whole.Len())
		}
	})
}

func TestAProcessKeepsItsMarkWhileItCallsExec(t *testing.T) {
	t.Parallel()
	env := testEnv(t)
	const again = `exec sh -c "$0" "$0"`
	cmd := Command(t.Context(), env, "/", "sh", "-c", again, again)
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	defer cmd.Wait()         //nolint:errcheck // it is killed
	defer cmd.Process.Kill() //nolint:errcheck // it runs until then
	for range 2000 {
		if mark := markOf(cmd.Process.Pid); mark != env.Get(MarkVar) {
			t.Fatalf("its mark was read as %q", mark)
		}
	}
}
