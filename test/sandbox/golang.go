package sandbox

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"rig/proc"
)

// goEnv lets go work offline. It shares the machine's caches, which `go test`
// has just filled: a cold one costs each test the whole standard library.
func (h host) goEnv(env proc.Env) proc.Env {
	return env.
		With("GOCACHE", h.Go.GOCACHE).
		With("GOMODCACHE", h.Go.GOMODCACHE).
		With("GOPROXY", "off").
		With("GOTOOLCHAIN", "local").
		With("GOFLAGS", "-buildvcs=false")
}

// WithGo lets go build and test offline in this world, with this project's dependencies.
func (w *World) WithGo() {
	w.tb.Helper()
	w.Env = w.host.goEnv(w.Env).With(toolsVar, w.host.Tools)
	w.output("go", "telemetry", "off") // or go leaves a process and files behind
}

// Rig returns the path of the rig binary, which is built once for all tests.
func Rig(tb testing.TB) string {
	tb.Helper()
	if built := os.Getenv("RIG_TEST_BINARY"); built != "" {
		return built
	}
	needMain(tb)
	path, err := buildRig()
	must(tb, err)
	return path
}

var buildRig = sync.OnceValues(func() (string, error) {
	h, err := thisHost()
	if err != nil {
		return "", err
	}
	path := filepath.Join(h.Scratch, "rig")
	build := proc.Command(context.Background(), h.goEnv(os.Environ()).With("CGO_ENABLED", "0"), ProjectRoot(), "go", "build", "-o", path, "./cmd/rig")
	if log, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("go build ./cmd/rig: %w\n%s", err, log)
	}
	return path, nil
})

// WithRig puts the rig binary on this world's PATH.
func (w *World) WithRig() {
	w.tb.Helper()
	w.Link("rig", Rig(w.tb))
}

func needMain(tb testing.TB) {
	tb.Helper()
	if !isolated() {
		tb.Fatal("This package needs: func TestMain(m *testing.M) { sandbox.Main(m) }")
	}
}
