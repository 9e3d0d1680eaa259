package sandbox

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"rig/proc"
)

// rootVar marks the processes of a space.
const rootVar = "RIG_TEST_WORLD"

// Without maintenance, git leaves no process in the background.
const gitConfig = `[user]
	name = Test User
	email = user@example.invalid
[init]
	defaultBranch = main
[maintenance]
	auto = false
`

// space is a scratch folder and the environment that keeps programs inside it.
// Each World has one, and so has the test process itself.
type space struct {
	Root string // holds all the rest; free for a test's own files
	Home string
	Bin  string // first on PATH
	Env  proc.Env
}

func newSpace(h host) (s space, err error) {
	for s.Root == "" || errors.Is(err, fs.ErrExist) {
		// Shorter than the names of os.MkdirTemp.
		s.Root = filepath.Join(h.Scratch, "rig"+strings.ToLower(rand.Text()[:4]))
		err = os.Mkdir(s.Root, 0o700)
	}
	if err != nil {
		return s, err
	}
	if err := s.furnish(h); err != nil {
		return s, errors.Join(err, s.destroy())
	}
	return s, nil
}

func (s *space) furnish(h host) error {
	s.Home, s.Bin = filepath.Join(s.Root, "home"), filepath.Join(s.Root, "bin")
	tmp, run := filepath.Join(s.Root, "tmp"), filepath.Join(s.Root, "run")
	var err error
	for _, dir := range []string{s.Home, s.Bin, tmp, run} {
		err = errors.Join(err, os.Mkdir(dir, 0o700))
	}
	// Links, because the folders of these programs may hold the user's harnesses too.
	for name, target := range h.Programs {
		err = errors.Join(err, os.Symlink(target, filepath.Join(s.Bin, name)))
	}
	system, failed := s.systemPath()
	path := s.Bin + ":" + system
	language := "C.UTF-8"
	if runtime.GOOS == "darwin" {
		language = "en_US.UTF-8"
	}
	s.Env = proc.Env{
		rootVar + "=" + s.Root,
		"HOME=" + s.Home,
		"PATH=" + path,
		"LANG=" + language,
		"TERM=xterm-256color",
		"SHELL=/bin/sh",
		"TMPDIR=" + tmp,
		"XDG_RUNTIME_DIR=" + run,
		"TMUX_TMPDIR=" + run,
		"GIT_CONFIG_NOSYSTEM=1",
	}
	return errors.Join(err, failed, os.WriteFile(filepath.Join(s.Home, ".gitconfig"), []byte(gitConfig), 0o644))
}

// systemPath lists the system's folders of programs. One in which the user has
// installed a harness, or rig, is replaced by links to all its other programs.
func (s *space) systemPath() (string, error) {
	hidden := []string{"claude", "codex", "rig"}
	dirs := []string{"/usr/bin", "/bin", "/usr/sbin", "/sbin"}
	for i, dir := range dirs {
		if !slices.ContainsFunc(hidden, func(name string) bool { return exists(filepath.Join(dir, name)) }) {
			continue
		}
		dirs[i] = filepath.Join(s.Root, "system", dir)
		entries, err := os.ReadDir(dir)
		err = errors.Join(err, os.MkdirAll(dirs[i], 0o700))
		for _, entry := range entries {
			if name := entry.Name(); !slices.Contains(hidden, name) {
				err = errors.Join(err, os.Symlink(filepath.Join(dir, name), filepath.Join(dirs[i], name)))
			}
		}
		if err != nil {
			return "", err
		}
	}
	return strings.Join(dirs, ":"), nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// destroy ends the space's processes and removes its files.
func (s *space) destroy() error {
	// First too: Codex, hung up on by a dying tmux, may get only as far as removing its link.
	s.loosen()
	survivors := s.killAll()
	s.loosen()
	return errors.Join(survivors, os.RemoveAll(s.Root))
}

// loosen deals with what RemoveAll cannot: read-only folders and sockets kept elsewhere.
func (s *space) loosen() {
	_ = filepath.WalkDir(s.Root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700) // RemoveAll reports what stays
		} else if err == nil && entry.Type() == fs.ModeSymlink {
			removeCodexSocket(path)
		}
		return nil
	})
}
