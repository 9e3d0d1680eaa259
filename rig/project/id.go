package project

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"rig/rig"
)

// Kind is a kind of document, as its ids begin.
type Kind string

// The kinds of document.
const (
	STEP Kind = "STEP"
	REQ  Kind = "REQ"
	ADR  Kind = "ADR"
	OQ   Kind = "OQ"
	PRN  Kind = "PRN"
)

// Kinds lists every kind of document.
var Kinds = []Kind{STEP, REQ, ADR, OQ, PRN}

func (k Kind) id(number int) string {
	digits := strconv.Itoa(number)
	return string(k) + "-000"[:1+max(3-len(digits), 0)] + digits
}

// parseID reads an id in any letter case, with or without its zeros.
func parseID(text string) (kind Kind, number int, ok bool) {
	prefix, digits, _ := strings.Cut(strings.TrimSpace(text), "-")
	kind = Kind(strings.ToUpper(prefix))
	n, err := strconv.ParseUint(digits, 10, 30)
	return kind, int(n), err == nil && slices.Contains(Kinds, kind)
}

// StepID gives a STEP's id its usual form: "step-1" is "STEP-001".
func StepID(text string) (string, error) {
	kind, number, ok := parseID(text)
	if !ok || kind != STEP {
		return "", rig.Invalidf("%.40q is not the id of a STEP. Give one such as STEP-001: `rig state` lists them.", text)
	}
	return kind.id(number), nil
}

func kindOf(id string) Kind {
	prefix, _, _ := strings.Cut(id, "-")
	return Kind(prefix)
}

// byNumber orders ids of one kind, so that STEP-999 comes before STEP-1000.
func byNumber(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) }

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
