// Package early hides TERM while the libraries start. Lip Gloss would otherwise read the terminal's
// description and run `tmux info` before every command, for a writer that rig never uses.
//
// Go starts packages in the order of their names, each as soon as its imports allow. With syscall
// as its only import, this one comes before time, and so before os and all that needs it.
package early

import "syscall"

var term, wasSet = syscall.Getenv("TERM")

func init() { _ = syscall.Unsetenv("TERM") }

// Restore puts TERM back.
func Restore() {
	if wasSet {
		_ = syscall.Setenv("TERM", term)
	}
}
