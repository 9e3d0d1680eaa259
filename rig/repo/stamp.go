package repo

import (
	"bytes"
	"encoding/gob"
	"os"
	"path/filepath"
)

// stampFile lives in the admin folder, where no commit can pick it up.
const stampFile = "rig-prepared"

// stamp is what Prepare has done to a worktree. It is stored as gob because paths need not be UTF-8.
type stamp struct {
	// Copies maps each copied path to the version of its source, or to "" if the copy may differ.
	Copies map[string]string
	// Inputs are the fingerprints for which setup has succeeded.
	Inputs []string
	// Outputs are the files that setup made and git does not ignore.
	Outputs []string
}

func (c checkout) readStamp() stamp {
	var s stamp
	data, err := os.ReadFile(filepath.Join(c.admin, stampFile))
	if err != nil || gob.NewDecoder(bytes.NewReader(data)).Decode(&s) != nil {
		return stamp{} // so everything is done again
	}
	return s
}

func (c checkout) writeStamp(s stamp) error {
	var data bytes.Buffer
	if err := gob.NewEncoder(&data).Encode(s); err != nil {
		return err
	}
	name := filepath.Join(c.admin, stampFile)
	if err := os.WriteFile(name+".new", data.Bytes(), 0o600); err != nil {
		return err
	}
	return os.Rename(name+".new", name)
}
