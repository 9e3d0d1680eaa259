package main

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"rig/rig/project"
	"rig/rig/repo"
)

func (a *app) newCommand() *cobra.Command {
	return a.withJSON(&cobra.Command{
		Use:   "new step|req|adr|oq|prn TITLE",
		Short: "Start a step, requirement, decision, open question or principle",
		Long: `Writes an empty document with the next free id, and prints its path.
Fill it in and commit it: the team sees only what is committed.`,
		Example:   "  rig new step \"Parse ISO 8601 dates\"\n  rig new adr \"Store times in UTC\"",
		Args:      takes(2, 2),
		ValidArgs: []string{"step", "req", "adr", "oq", "prn"},
		RunE: func(_ *cobra.Command, args []string) error {
			location, err := repo.Locate(a.dir)
			if err != nil {
				return err
			}
			p, err := project.Open(os.DirFS(location.Top))
			if err != nil {
				return err
			}
			draft, err := p.New(project.Kind(strings.ToUpper(args[0])), args[1], time.Now())
			if err != nil {
				return err
			}
			return report(a, func(draft project.Draft) {
				// As seen from here, so that it can be handed to an editor.
				file := filepath.Join(location.Top, draft.Path)
				if here, err := filepath.Abs(a.dir); err == nil && here == location.Top {
					file = draft.Path
				}
				a.say("%s", file)
			})(draft, writeDraft(location.Top, draft))
		},
	})
}

func writeDraft(top string, draft project.Draft) error {
	if err := os.MkdirAll(filepath.Join(top, path.Dir(draft.Path)), 0o777); err != nil {
		return err
	}
	file, err := os.OpenFile(filepath.Join(top, draft.Path), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, os.ErrExist) {
		return fmt.Errorf("%s has just been made by something else, and is left as it is. Try again.", draft.Path)
	} else if err != nil {
		return err
	}
	_, err = file.WriteString(draft.Text)
	if err = errors.Join(err, file.Close()); err != nil {
		_ = os.Remove(file.Name()) // half a document would block every context
	}
	return err
}
