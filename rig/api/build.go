package api

import (
	"cmp"
	"os"
	"runtime/debug"
	"sync"
	"time"
)

// Build is one binary of rig. Every later release has to read its JSON.
type Build struct {
	Version string `json:"version"`
	Path    string `json:"path"`
	// Committed is when its source was, if the go command knew, and Written when its file was. Both are Unix seconds.
	Committed int64 `json:"committed"`
	Written   int64 `json:"written"`
}

// Newer is one order over all builds, so that no two can replace each other in turn.
func (b Build) Newer(than Build) bool {
	source := cmp.Compare(cmp.Or(b.Committed, b.Written), cmp.Or(than.Committed, than.Written))
	return cmp.Or(source, cmp.Compare(b.Written, than.Written)) > 0
}

// ThisBuild is the running binary, as its file was when first asked.
var ThisBuild = sync.OnceValue(func() Build {
	b := Build{Version: "devel"}
	b.Path, _ = os.Executable()
	if file, err := os.Stat(b.Path); err == nil {
		b.Written = file.ModTime().Unix()
	}
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return b
	}
	if info.Main.Version != "" && info.Main.Version != "(devel)" {
		b.Version = info.Main.Version
	}
	for _, setting := range info.Settings {
		if at, err := time.Parse(time.RFC3339, setting.Value); err == nil && setting.Key == "vcs.time" {
			b.Committed = at.Unix()
		}
	}
	return b
})
