package spec_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"rig/proc"
	"rig/rig"
	"rig/rig/spec"
)

func seedFiles(f *testing.F, pattern string) {
	paths, _ := filepath.Glob(pattern)
	if len(paths) == 0 {
		f.Fatal("no file matches ", pattern)
	}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(string(data))
	}
}

// readsAlike holds that a file is refused by line, or means the same however it was saved. It reports whether it was taken.
func readsAlike[T any](t *testing.T, text string, parse func([]byte) (T, error)) (T, bool) {
	got, err := parse([]byte(text))
	if err != nil {
		refusal, ok := errors.AsType[*spec.Error](err)
		if !ok || len(refusal.Problems) == 0 || slices.ContainsFunc(refusal.Problems, func(p spec.Problem) bool { return p.Line < 1 || p.Line > len(text)+1 || p.Text == "" }) {
			t.Fatalf("a refusal without its line: %v", err)
		}
	}
	if !utf8.ValidString(text) || strings.ContainsAny(text, "\r\uFEFF") || len(text) > 64<<10 {
		return got, err == nil
	}
	for _, ending := range []string{"\r\n", "\r"} {
		again, failure := parse([]byte("\uFEFF" + strings.ReplaceAll(text, "\n", ending)))
		if (failure == nil) != (err == nil) || err == nil && !reflect.DeepEqual(again, got) {
			t.Fatalf("got %+v, %v\nbut with %q %+v, %v", got, err, ending, again, failure)
		}
	}
	return got, err == nil
}

func FuzzRigFile(f *testing.F) {
	seedFiles(f, "../../examples/*.yaml")
	f.Add("seats:\n  a: &a {harness: script, role: none, command: x, env: {A: b}}\n  b: {<<: *a, count: 2}\ncopy: [.env]\n")
	f.Add("seats: {a: {harness: terminal, role: none}}\nchecks:\n  - '! x'\n  - |\n    y\n")
	safe := regexp.MustCompile(`^[a-z0-9][a-z0-9_-]*$`)
	f.Fuzz(func(t *testing.T, text string) {
		s, ok := readsAlike(t, text, func(data []byte) (rig.Spec, error) { return spec.Parse("f", data, "shop", nil) })
		if !ok {
			return
		}
		names := map[string]bool{}
		for _, seat := range s.Seats {
			if names[seat.Name] || !safe.MatchString(seat.Name) || seat.Role == "" || seat.Harness == "" {
				t.Fatalf("it took the seat %+v", seat)
			}
			names[seat.Name] = true
		}
		if len(names) == 0 || s.Rounds < 1 || s.Rounds > 5 || s.CheckJobs < 1 || s.CheckTimeout <= 0 || slices.ContainsFunc(s.Copy, func(path string) bool { return !filepath.IsLocal(path) }) {
			t.Fatalf("it took %+v", s)
		}
	})
}

func FuzzTemplate(f *testing.F) {
	seedFiles(f, "../brief/templates/*.yaml")
	f.Fuzz(func(t *testing.T, text string) {
		rules, ok := readsAlike(t, text, func(data []byte) (rig.Rules, error) { return spec.Template("f", data, rig.Rules{Level: 2}) })
		if ok && (rules.Level < rig.MinLevel || rules.Level > rig.MaxLevel || rules.Readers < 0 || !slices.Contains([]rig.ProofKind{"", rig.ProveTests, rig.ProveBench}, rules.Proof)) {
			t.Fatalf("it took %+v", rules)
		}
	})
}

// FuzzAllowed holds what is allowed against the shell itself, which has to see one call with the same words.
// The shell is a restricted one with no PATH, in an empty folder, in case a line slips through.
func FuzzAllowed(f *testing.F) {
	for _, rest := range []string{`./... -run 'A|B'`, `"a\"b" c\ d ''`, `$ a$ "$"`, "a; b", "$(b)", "a#b ~ {a,b}", "!x a=b"} {
		f.Add(rest)
	}
	bash, err := exec.LookPath("bash")
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, rest string) {
		line, prefix := "words "+rest, [][]string{{"words"}}
		for _, found := range spec.CommandPrefixes([]string{rest}) {
			if len(found) == 0 || strings.Contains(strings.Join(found, ""), "\x00") {
				t.Fatalf("the check gives the prefix %q", found)
			}
		}
		words, err := spec.Words(line)
		if allowed := spec.Allowed(line, prefix); allowed != (err == nil) || !allowed && spec.Allowed("bash -lc "+proc.Quote(line), prefix) {
			t.Fatalf("allowed is %v, with the words %q, %v", allowed, words, err)
		}
		if err != nil {
			return
		}
		dir := t.TempDir()
		out, err := proc.Command(t.Context(), proc.Env{"PATH=" + dir}, dir, bash, "--norc", "-r", "-c", "enable -n kill; words() { printf '%s\\0' words \"$@\"; }\n"+line).CombinedOutput()
		if want := strings.Join(words, "\x00") + "\x00"; string(out) != want || err != nil {
			t.Fatalf("the shell saw %q (%v), and rig %q", out, err, want)
		}
	})
}
