package api

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"rig/proc"
)

// maxSocketDir leaves room, within macOS's 104 bytes, for the longest name that rig gives a socket.
const maxSocketDir = 104 - len("/12345678.sock") - 1

// Home is the folder that holds all state of one rig.
type Home string

// Root is the folder that holds every rig's Home.
func Root(env proc.Env) (string, error) {
	if env.Get("RIG_HOME") == "" && env.Get("HOME") == "" {
		return "", errors.New("Neither HOME nor RIG_HOME is set, so rig has no place for its state. Set one of them.")
	}
	return filepath.Abs(env.Folder("RIG_HOME", ".local", "state", "rig"))
}

// HomeOf is the home of the repository whose common git folder is gitDir.
func HomeOf(root, gitDir string) Home {
	folder := gitDir
	if filepath.Base(folder) == ".git" {
		folder = filepath.Dir(folder)
	}
	// A colon would split the seats' PATH, which has a folder of the home in it.
	name := strings.ReplaceAll(filepath.Base(folder), ":", "_")
	return Home(filepath.Join(root, fmt.Sprintf("%.24s-%s", name, Digest(gitDir))))
}

// Digest is a short name for text that is safe everywhere.
func Digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:4])
}

// ID tells this rig from every other on the machine.
func (h Home) ID() string { return Digest(string(h)) }

// Path is a path inside the home.
func (h Home) Path(parts ...string) string {
	return filepath.Join(append([]string{string(h)}, parts...)...)
}

// Database is the path of the rig's database.
func (h Home) Database() string { return h.Path("rig.db") }

// Log is the path of the daemon's own error output.
func (h Home) Log() string { return h.Path("daemon.log") }

// Sockets is the folder of the rig's sockets. It depends on no variable, so every shell finds the same.
func (h Home) Sockets() string {
	if dir := h.Path("run"); len(dir) <= maxSocketDir {
		return dir
	}
	return fmt.Sprintf("/tmp/rig-%d-%s", os.Getuid(), h.ID())
}

// Socket is the path of the daemon's socket.
func (h Home) Socket() string { return filepath.Join(h.Sockets(), "rig.sock") }

// CheckPrivate refuses a folder for sockets that another user could have prepared.
func CheckPrivate(dir string) error {
	info, err := os.Lstat(dir)
	if err != nil {
		return err
	}
	if stat, ok := info.Sys().(*syscall.Stat_t); !ok || !info.IsDir() || int(stat.Uid) != os.Getuid() || info.Mode().Perm()&0o077 != 0 {
		return fmt.Errorf("%s is not a folder that only you can open, so rig will not use a socket in it. Remove it, then try again.", dir)
	}
	return nil
}

// Card says whose home this is, for commands that look for a rig by its name.
type Card struct {
	Name     string `json:"name"`
	Checkout string `json:"checkout"`
	File     string `json:"file"` // the rig file last applied, if any
}

const cardFile = "rig.json"

// Card reads the home's card.
func (h Home) Card() (card Card, err error) {
	data, err := os.ReadFile(h.Path(cardFile))
	if err == nil {
		err = json.Unmarshal(data, &card)
	}
	return card, err
}

// Homes lists the rigs under root.
func Homes(root string) iter.Seq2[Home, Card] {
	return func(yield func(Home, Card) bool) {
		entries, _ := os.ReadDir(root)
		for _, entry := range entries {
			home := Home(filepath.Join(root, entry.Name()))
			if card, err := home.Card(); err == nil && !yield(home, card) {
				return
			}
		}
	}
}

// WriteCard replaces the home's card.
func (h Home) WriteCard(card Card) error {
	data, err := json.Marshal(card)
	if err == nil {
		err = os.WriteFile(h.Path(cardFile+".new"), data, 0o600)
	}
	if err != nil {
		return err
	}
	return os.Rename(h.Path(cardFile+".new"), h.Path(cardFile))
}
