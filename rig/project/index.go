package project

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
)

// index has the files that bear each id in their names.
type index map[string][]string

func (x index) ids() []string { return slices.SortedFunc(maps.Keys(x), byNumber) }

func (p *Project) index(kind Kind) (index, error) {
	return p.indexes.get(kind, func() (index, error) {
		folder, ok := p.folders[kind]
		if !ok {
			return nil, nil
		}
		entries, err := p.files.list(folder)
		found := make(index, len(entries))
		for _, entry := range entries {
			rest, ours := strings.CutPrefix(strings.ToUpper(entry.Name()), string(kind)+"-")
			digits := rest[:len(rest)-len(strings.TrimLeft(rest, "0123456789"))]
			if _, number, ok := parseID(string(kind) + "-" + digits); ok && ours && strings.HasSuffix(rest, ".MD") {
				id := kind.id(number)
				found[id] = append(found[id], path.Join(folder, entry.Name()))
			}
		}
		return found, err
	})
}

// document returns the one document with that id. from, if given, is the id of one that links to it.
func (p *Project) document(id, from string) (*document, error) {
	found, err := p.index(kindOf(id))
	if err != nil {
		return nil, err
	}
	switch paths := found[id]; {
	case len(paths) > 1:
		return nil, blockedf("%s matches several files, %s: give all but one another id", id, strings.Join(paths, " and "))
	case len(paths) == 0 && from != "":
		return nil, blockedf("%s names %s, which has no file in %s: add it, or remove the link", from, id, p.folders[kindOf(id)])
	case len(paths) == 0:
		return nil, blockedf("%s has no file in %s: `rig state` lists what there is, and `rig new %s TITLE` starts one",
			id, p.folders[kindOf(id)], strings.ToLower(string(kindOf(id))))
	}
	return p.documents.get(id, func() (*document, error) {
		text, err := p.files.read(found[id][0])
		if err != nil {
			return nil, err
		}
		return parseDocument(id, found[id][0], text)
	})
}

// linked returns the documents that one links to.
func (p *Project) linked(from *document, ids []string) (documents []*document, err error) {
	for _, id := range ids {
		d, err := p.document(id, from.ID)
		if err != nil {
			return nil, err
		}
		documents = append(documents, d)
	}
	return documents, nil
}

// all returns every document of a kind.
func (p *Project) all(kind Kind) ([]*document, error) {
	found, err := p.index(kind)
	if err != nil {
		return nil, err
	}
	documents, errs := p.several(found.ids())
	return documents, cmp.Or(errs...)
}

// several gives a document or an error for each id.
func (p *Project) several(ids []string) ([]*document, []error) {
	documents, errs := make([]*document, len(ids)), make([]error, len(ids))
	inParallel(len(ids), func(i int) { documents[i], errs[i] = p.document(ids[i], "") })
	return documents, errs
}

// StepIDs lists the STEPs by the names of their files, without reading any.
func (p *Project) StepIDs() ([]string, error) {
	found, err := p.index(STEP)
	return found.ids(), err
}
