package runner

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestRelocation(t *testing.T) {
	move := Relocation{From: []string{"/app/linked", "/app"}, To: "/tree", Except: []string{"/app/.state", "/"}}
	for text, want := range map[string]string{
		"/app":                          "/tree",
		"/app/bin:/usr/bin:/app":        "/tree/bin:/usr/bin:/tree",
		"/app/linked/src":               "/tree/src",
		`{"root": "/app/x"} --dir=/app`: `{"root": "/tree/x"} --dir=/tree`,
		"-I/app/include -Wl,-L/app":     "-I/tree/include -Wl,-L/tree",
		"file:///app sqlite:////app/db": "file:///tree sqlite:////tree/db",
		// None of these is a path into the checkout.
		"/app-old /app.git /apple /appé":        "",
		"/usr/src/app ./app ~/app src/app":      "",
		"https://host/app http://host:3000/app": "",
		"http://app/x":                          "",
		"/app/.state/shop":                      "",
	} {
		if want == "" {
			want = text
		}
		if got := move.Text(text); got != want {
			t.Errorf("%s became %s, want %s", text, got, want)
		}
	}
}

func TestRelocatingThereAndBackChangesNothing(t *testing.T) {
	there, back := Relocation{From: []string{"/a/b"}, To: "/c d"}, Relocation{From: []string{"/c d"}, To: "/a/b"}
	rapid.Check(t, func(t *rapid.T) {
		pieces := rapid.SliceOf(rapid.SampledFrom([]string{" /a/b", ":/a/b", "/a", "/b", "x", "/", ":", " ", "é", "\xff", "\n"})).Draw(t, "pieces")
		text := strings.Join(pieces, "")
		moved := there.Text(text)
		if back.Text(moved) != text || there.Text(moved) != moved {
			t.Fatalf("%q became %q, and then %q", text, moved, back.Text(moved))
		}
	})
}
