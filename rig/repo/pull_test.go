package repo

import (
	"testing"

	"rig/test/gitrepo"
)

// withGitHub gives the repository a remote, and a gh that knows one pull request.
const withGitHub = `git init -q --bare ../remote; git remote add origin ../remote
program ~/bin/gh 'case $2 in
list) cat ~/open 2>/dev/null || true ;;
create) { printf "%s\n" "$GH_REPO" "$@"; cat; } >>~/asked; echo Creating >&2; echo https://example.com/pull/1 | tee ~/open ;;
esac'`

func (f *fixture) pullRequest(commit string) (string, error) {
	r := Open(f.repo.loc, f.Env.With("PATH", f.Home+"/bin:"+f.Env.Get("PATH")))
	return r.PullRequest(f.Context(), "trunk", "rig/t1", commit, "--web $(x)", "The report")
}

func TestPullRequest(t *testing.T) {
	f := newFixture(t, withGitHub)
	f.User("git remote rename origin hub; git remote add origin ../nowhere; git config branch.trunk.remote hub")
	first, revised := f.Candidate(f.Base, "touch b"), f.Candidate(f.Base, "touch c")
	for _, commit := range []string{first, first, revised} {
		url, err := f.pullRequest(commit)
		f.OK(err)
		f.Equal(url, "https://example.com/pull/1")
		f.Equal(f.User("git ls-remote hub"), commit+"\trefs/heads/rig/t1")
	}
	f.Equal(f.User("cat ~/asked"), "../remote\npr\ncreate\n--head=rig/t1\n--base=trunk\n--title=--web $(x)\n--body-file=-\nThe report")
}

func TestPullRequestSaysWhatToDo(t *testing.T) {
	for script, want := range map[string]string{
		"git remote remove origin":                      "git remote add origin",
		"rm -r ../remote":                               "could not push",
		"git push -q origin trunk:refs/heads/rig/t1":    "will not overwrite",
		"program ~/bin/gh 'echo not logged in; exit 4'": "gh auth login",
		"program ~/bin/gh true":                         "no address",
	} {
		t.Run(want, func(t *testing.T) {
			f := newFixture(t, withGitHub)
			f.User(script)
			_, err := f.pullRequest(f.Candidate(f.Base, "touch b"))
			gitrepo.Fails[error](f.Fixture, err, want)
		})
	}
	f := newFixture(t, "")
	_, err := Open(f.repo.loc, f.Env.With("PATH", f.Home)).PullRequest(f.Context(), "trunk", "rig/t1", f.Base, "", "")
	gitrepo.Fails[error](f.Fixture, err, "not on your PATH")
}
