package repo

import "testing"

// withGitHub gives the repository a remote, and a gh that knows one pull request.
const withGitHub = `git init -q --bare ../remote; git remote add origin ../remote
program ~/bin/gh 'case $2 in
list) cat ~/open 2>/dev/null || true ;;
create) { printf "%s\n" "$GH_REPO" "$@"; cat; } >>~/asked; echo Creating >&2; echo https://example.com/pull/1 | tee ~/open ;;
esac'`

func (f *fixture) pullRequest(commit string) (string, error) {
	r := Open(f.repo.loc, f.env.With("PATH", f.home+"/bin:"+f.env.Get("PATH")))
	return r.PullRequest(f.Context(), "trunk", "rig/t1", commit, "--web $(x)", "The report")
}

func TestPullRequest(t *testing.T) {
	f := newFixture(t, withGitHub)
	f.user("git remote rename origin hub; git remote add origin ../nowhere; git config branch.trunk.remote hub")
	first, revised := f.candidate(f.base, "touch b"), f.candidate(f.base, "touch c")
	for _, commit := range []string{first, first, revised} {
		url, err := f.pullRequest(commit)
		f.ok(err)
		f.equal(url, "https://example.com/pull/1")
		f.equal(f.user("git ls-remote hub"), commit+"\trefs/heads/rig/t1")
	}
	f.equal(f.user("cat ~/asked"), "../remote\npr\ncreate\n--head=rig/t1\n--base=trunk\n--title=--web $(x)\n--body-file=-\nThe report")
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
			f.user(script)
			_, err := f.pullRequest(f.candidate(f.base, "touch b"))
			fails[error](f, err, want)
		})
	}
	f := newFixture(t, "")
	_, err := Open(f.repo.loc, f.env.With("PATH", f.home)).PullRequest(f.Context(), "trunk", "rig/t1", f.base, "", "")
	fails[error](f, err, "not on your PATH")
}
