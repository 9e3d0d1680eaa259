package sandbox

import "path/filepath"

// WithToolchains puts pnpm, uv and Rust on this world's PATH, and sets up Go. They work offline.
func (w *World) WithToolchains() {
	w.tb.Helper()
	w.WithGo()
	for name, folder := range map[string]string{
		"pnpm":    "pnpm-" + Version("pnpm") + "/node_modules/.bin",
		"uv":      "uv-" + Version("uv") + "/bin",
		"cargo":   "rust/bin",
		"rustc":   "rust/bin",
		"rustdoc": "rust/bin",
	} {
		path := filepath.Join(w.host.Tools, folder, name)
		if !exists(path) {
			w.tb.Fatalf("%s is missing. %s", path, installAdvice)
		}
		w.Link(name, path)
	}
	w.Env = append(w.Env, "UV_OFFLINE=1", "CARGO_NET_OFFLINE=true", "PIP_NO_INDEX=1", "PIP_DISABLE_PIP_VERSION_CHECK=1")
	w.Write(filepath.Join(w.Home, ".npmrc"), "audit=false\nfund=false\nupdate-notifier=false\n")
}
