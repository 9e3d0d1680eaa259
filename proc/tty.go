package proc

import "golang.org/x/sys/unix"

// TTY is the state of a terminal device.
type TTY struct {
	Raw    bool // its program reads key by key, not line by line
	Unread int  // bytes typed that the program has not taken yet
}

// ReadTTY looks at a terminal device without taking any of its input.
func ReadTTY(path string) (TTY, error) {
	fd, err := unix.Open(path, unix.O_RDONLY|unix.O_NOCTTY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return TTY{}, err
	}
	defer unix.Close(fd)
	modes, err := unix.IoctlGetTermios(fd, getTermios)
	if err != nil {
		return TTY{}, err
	}
	unread, err := unix.IoctlGetInt(fd, inputQueue)
	return TTY{Raw: modes.Lflag&unix.ICANON == 0, Unread: unread}, err
}
