// Package early hides two variables while the libraries start, which spares every command work that it has no use for.
// With TERM, Lip Gloss would read the terminal's description and run `tmux info`. With PATH, the text box
// would search every folder for six clipboard programs.
//
// Go starts packages in the order of their names, each as soon as its imports allow. With syscall
// as its only import, this one comes before time, and so before os and all that needs it.
package early

import "syscall"

var hidden = map[string]string{}

func init() {
	for _, name := range []string{"TERM", "PATH"} {
		if value, set := syscall.Getenv(name); set {
			hidden[name], _ = value, syscall.Unsetenv(name)
		}
	}
}

// Restore puts them back.
func Restore() {
	for name, value := range hidden {
		_ = syscall.Setenv(name, value)
	}
}
