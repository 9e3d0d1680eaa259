package repo

import (
	"errors"
	"io/fs"
	"testing"
	"testing/fstest"
)

func TestATreeIsOneCommitAsAFileSystem(t *testing.T) {
	f := newFixture(t, `mkdir -p d/e d.x; echo deep >'d/e/é f'; : >d.x/empty; program run true; ln -s d/e link`)
	f.User(`echo later >a; git add a; git update-index --add --cacheinfo 160000,` + f.Base + `,module; git commit -qm later`)
	tree, err := f.repo.Tree(t.Context(), f.Base)
	f.OK(err)
	defer tree.Close()
	f.OK(fstest.TestFS(tree, "a", "d/e/é f", "d.x/empty", "run", "link"))
	if text, _ := fs.ReadFile(tree, "a"); string(text) != "one\n" {
		t.Errorf("a holds %q", text)
	}
	if target, _ := fs.ReadLink(tree, "link"); target != "d/e" {
		t.Errorf("the link points at %q", target)
	}
	if _, err := tree.Open("link/é f"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("through a link: %v", err)
	}

	later, err := f.repo.Tree(t.Context(), "trunk")
	f.OK(err)
	defer later.Close()
	if entries, err := later.ReadDir("module"); err != nil || len(entries) > 0 {
		t.Errorf("a submodule holds %v, %v", entries, err)
	}
	if _, err := f.repo.Tree(t.Context(), "nowhere"); err == nil {
		t.Error("a commit that does not exist was opened")
	}
}
