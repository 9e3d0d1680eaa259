package main

import "testing"

func TestACommandIsMadeAloneByItsOwnName(t *testing.T) {
	a := new(app)
	for _, g := range a.groups() {
		for _, c := range g.commands {
			if made := a.root(c.name).Commands(); len(made) != 1 || made[0].Name() != c.name || len(made[0].Aliases) > 0 {
				t.Errorf("%q in the table makes %d commands, the first %q with the aliases %q", c.name, len(made), made[0].Name(), made[0].Aliases)
			}
		}
	}
}
