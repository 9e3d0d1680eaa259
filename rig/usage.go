package rig

// Usage is a number of tokens that a seat's model has read and written.
type Usage struct {
	Seat   string `json:"seat"`
	Input  int64  `json:"input"`  // all input, cached included
	Cached int64  `json:"cached"` // the part of Input that was read from the vendor's cache
	Output int64  `json:"output"`
}

// Total is all the tokens, each counted once.
func (u Usage) Total() int64 { return u.Input + u.Output }
