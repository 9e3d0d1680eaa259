// Package handoff carries an unfinished task to another computer on a git branch: one commit
// with the work and its papers, and on it one with only the document that vouches for them.
package handoff

import (
	"errors"
	"fmt"

	"rig/rig/api"
)

// Code is the reason for an outcome, for programs to go by.
type Code string

// The outcomes of a command that succeeds.
const (
	Written Code = "HANDOFF_WRITTEN_NOT_PUBLISHED"
	Proven  Code = "HANDOFF_PROVEN_NOT_EXECUTION"
	Resumed Code = "HANDOFF_RESUMED_AS_NEW_TASK"
)

// The refusals. docs/handoff.md gives the condition of each.
const (
	NotPublishable    Code = "REPOSITORY_NOT_PUBLISHABLE"
	StateInvalid      Code = "REPOSITORY_STATE_INVALID"
	GitUnavailable    Code = "GIT_UNAVAILABLE"
	ProofUnavailable  Code = "GIT_PROOF_UNAVAILABLE"
	InvalidStepID     Code = "INVALID_STEP_ID"
	StepNotInProgress Code = "STEP_NOT_IN_PROGRESS"
	StepUnsafe        Code = "STEP_UNSAFE"
	PlanInvalid       Code = "PLAN_INVALID"
	ContractUnproven  Code = "CONTRACT_UNPROVEN"
	PathUnsafe        Code = "HANDOFF_PATH_UNSAFE"
	Collision         Code = "HANDOFF_COLLISION"
	NotFound          Code = "HANDOFF_NOT_FOUND"
	SchemaInvalid     Code = "HANDOFF_SCHEMA_INVALID"
	BranchChanged     Code = "HANDOFF_BRANCH_CHANGED"
	SourceUnreachable Code = "HANDOFF_SOURCE_UNREACHABLE"
	StepChanged       Code = "HANDOFF_STEP_CHANGED"
	ContractStale     Code = "HANDOFF_CONTRACT_STALE"
	Outdated          Code = "HANDOFF_OUTDATED"
	Mixed             Code = "HANDOFF_PUBLICATION_MIXED"
	Diverged          Code = "HANDOFF_UPSTREAM_DIVERGED"
	HeadChanged       Code = "HANDOFF_HEAD_CHANGED"
	ReviewMissing     Code = "HANDOFF_REVIEW_MISSING"
	Behind            Code = "HANDOFF_BRANCH_BEHIND"
	LocalProgress     Code = "HANDOFF_LOCAL_PROGRESS"
)

// Refusal is an error with a code.
type Refusal struct {
	Code Code
	Text string
}

func (r *Refusal) Error() string { return r.Text }

// Refuse makes a Refusal.
func Refuse(code Code, format string, args ...any) error {
	return &Refusal{code, fmt.Sprintf(format, args...)}
}

// Outcome is result under the code done, unless there is an error. One that is no Refusal gets the code failed.
func Outcome(result api.Handoff, err error, done, failed Code) api.Handoff {
	if err == nil {
		result.Status, result.ReasonCode = api.HandoffPass, string(done)
		return result
	}
	if refusal, ok := errors.AsType[*Refusal](err); ok {
		failed = refusal.Code
	}
	return api.Handoff{Status: api.HandoffBlocked, ReasonCode: string(failed), Message: err.Error()}
}
