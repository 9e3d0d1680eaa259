package user

import "path/filepath"

// Share gives the repository a bare remote, which other, the same person at another computer, clones.
func (u *User) Share(other *User) {
	u.tb.Helper()
	remote := filepath.Join(u.Root, "remote.git")
	u.Git("init", "--quiet", "--bare", "--initial-branch=main", remote)
	u.Git("remote", "add", "origin", remote)
	u.Git("push", "--quiet", "--set-upstream", "origin", "main")
	other.Git("clone", "--quiet", remote, other.Repo)
}
