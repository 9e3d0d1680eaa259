// Package docs holds the manual against the code.
package docs

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"
)

var root = os.DirFS("../..")

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := fs.ReadFile(root, path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestEveryTestThatAPromiseNamesExists(t *testing.T) {
	var tests strings.Builder
	for _, pattern := range []string{"*/*_test.go", "*/*/*_test.go"} {
		files, _ := fs.Glob(root, pattern)
		for _, file := range files {
			tests.WriteString(read(t, file))
		}
	}
	named := regexp.MustCompile("`(Test\\w+)`").FindAllStringSubmatch(read(t, "docs/reliability.md"), -1)
	if len(named) == 0 {
		t.Fatal("the page names no test")
	}
	for _, name := range named {
		if !strings.Contains(tests.String(), "func "+name[1]+"(") {
			t.Errorf("there is no %s", name[1])
		}
	}
}

func TestTheReadmeListsEveryPageOnce(t *testing.T) {
	_, table, _ := strings.Cut(read(t, "README.md"), "\n## Manual\n")
	names, _ := fs.Glob(root, "docs/*.md")
	for _, page := range names {
		if n := strings.Count(table, "]("+page+")"); n != 1 {
			t.Errorf("the table has %s %d times", page, n)
		}
	}
}

func TestTheArchitectureNamesEveryPackage(t *testing.T) {
	page, folders := read(t, "docs/architecture.md"), map[string]bool{}
	for _, pattern := range []string{"*/*.go", "*/*/*.go"} {
		files, _ := fs.Glob(root, pattern)
		for _, file := range files {
			folders[path.Dir(file)] = true
		}
	}
	for folder := range folders {
		if !strings.Contains(page, "`"+folder+"`") {
			t.Errorf("it does not name %s", folder)
		}
	}
}
