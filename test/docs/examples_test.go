package docs

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/syntax"

	"rig/rig"
	"rig/rig/spec"
	"rig/test/sandbox"
	"rig/test/user"
)

func TestMain(m *testing.M) { sandbox.Main(m) }

func pages(t *testing.T) []string {
	t.Helper()
	names, err := fs.Glob(root, "docs/*.md")
	if err != nil || len(names) == 0 {
		t.Fatal("no pages", err)
	}
	return append(names, "README.md", "CHANGELOG.md")
}

// blocks returns the code of a page that is in one of the languages.
func blocks(t *testing.T, page, languages string) (code []string) {
	t.Helper()
	for _, found := range regexp.MustCompile("(?ms)^```(?:"+languages+")\n(.*?)^```$").FindAllStringSubmatch(read(t, page), -1) {
		code = append(code, found[1])
	}
	return code
}

// In these pages, the blocks marked sh are run in order. Those marked bash need an account or a seat in some state.
func TestTheGuidesRunAsWritten(t *testing.T) {
	for page, commits := range map[string]string{"docs/getting-started.md": "2", "docs/workflows.md": "4"} {
		t.Run(page, func(t *testing.T) {
			t.Parallel()
			u := user.New(t)
			reader := `[ "$kind" = review ] && { approve || rig seat call report '{"summary": "It is fine."}'; }`
			u.InitRepo(map[string]string{"rig.yaml": u.Pair(user.Writer, reader, "")})
			if result := u.Run("sh", "-ex", "-c", strings.Join(blocks(t, page, "sh"), "")); result.Exit != 0 {
				t.Fatalf("exit %d\n%s%s", result.Exit, result.Stdout, result.Stderr)
			}
			if got := u.Git("rev-list", "--count", "HEAD"); got != commits {
				t.Errorf("the branch has %s commits, not %s", got, commits)
			}
		})
	}
}

func TestAWrappedAgentWritesAndReviews(t *testing.T) {
	t.Parallel()
	u := user.New(t)
	wrapper, err := filepath.Abs("../../examples/wrap-agent.sh")
	if err != nil {
		t.Fatal(err)
	}
	u.Link("wrap-agent.sh", wrapper)
	u.Write(filepath.Join(u.Bin, "my-agent"), `#!/bin/sh
candidate=$(printf '%s\n' "$2" | sed -n 's/^Candidate: //p')
[ -n "$candidate" ] || { echo "$1" > b.txt; exit; }
rig seat call verdict "{\"candidate\": \"$candidate\", \"decision\": \"approve\", \"summary\": \"It works.\"}"
`)
	u.Up(blocks(t, "docs/other-agents.md", "yaml")[0])
	const title = `Add "b", for $(this)`
	u.Rig("wait", u.Rig("send", title))
	if task := u.Task("T1"); task.State != rig.Ready || task.Message != title || !strings.Contains(u.Rig("diff", "T1"), "+--prompt") {
		t.Errorf("the task is %+v", task)
	}
}

func TestEveryCommandInTheManualExistsWithItsOptions(t *testing.T) {
	t.Parallel()
	u := user.New(t)
	for _, page := range pages(t) {
		for _, code := range blocks(t, page, "sh|bash") {
			file, err := syntax.NewParser().Parse(strings.NewReader(code), page)
			if err != nil {
				t.Fatal(err)
			}
			for node := range syntax.Preorder(file) {
				if call, ok := node.(*syntax.CallExpr); ok && len(call.Args) > 1 && call.Args[0].Lit() == "rig" {
					var args []string
					for _, word := range call.Args[1:] {
						args = append(args, word.Lit())
					}
					if result := u.Try(append(args, "--help")...); result.Exit != 0 || !strings.Contains(result.Stdout, "\n  rig "+args[0]) {
						t.Errorf("%s: rig %q: %s", page, args, result.Stderr)
					}
				}
			}
		}
	}
}

func TestEveryTeamInTheManualIsARigFile(t *testing.T) {
	for _, page := range pages(t) {
		for _, code := range blocks(t, page, "yaml") {
			if regexp.MustCompile(`(?m)^seats:`).MatchString(code) {
				if _, err := spec.Parse(page, []byte(code), "shop", os.DirFS(t.TempDir())); err != nil {
					t.Error(err)
				}
			}
		}
	}
}

func TestEveryLinkLeadsSomewhere(t *testing.T) {
	for _, page := range pages(t) {
		for _, link := range regexp.MustCompile(`\]\(([^)#:]*)(?:#([^)]+))?\)`).FindAllStringSubmatch(read(t, page), -1) {
			target := page
			if link[1] != "" {
				target = path.Join(path.Dir(page), link[1])
			}
			if _, err := fs.Stat(root, target); err != nil {
				t.Errorf("%s: %v", page, err)
				continue
			}
			heading := regexp.MustCompile(`(?im)^#+ \W*` + strings.ReplaceAll(link[2], "-", `\W+`) + `\W*$`)
			if link[2] != "" && !heading.MatchString(strings.ReplaceAll(read(t, target), "'", "")) {
				t.Errorf("%s: %s has no heading %s", page, target, link[2])
			}
		}
	}
}
