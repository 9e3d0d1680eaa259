package project

// StepIDs lists the STEPs by the names of their files, without reading any.
func (p *Project) StepIDs() ([]string, error) {
	found, err := p.index(STEP)
	return found.ids(), err
}
