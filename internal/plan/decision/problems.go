package decision

import (
	"fmt"

	"github.com/nodetend/nodetend/internal/text/phrase"
)

// The kinds of problem. Each is also the state that status shows for it.
const (
	Short    = "short"
	Failed   = "failed"
	Degraded = "degraded"
	Rejected = "rejected"
	Blocked  = "blocked"
	Drifted  = "drifted"
)

// Problem is something about a group that stays wrong until a person acts. It is found anew in each decision, and so ends
// with its cause. Its text has no age in it, since a site writes it to the hub whenever it changes.
type Problem struct {
	State string `json:"state"`
	// Cause says what is wrong, and Detail has what AWS or the cluster said of it.
	Cause  string `json:"cause"`
	Detail string `json:"detail,omitempty"`
	// Command is what to type next, and Advice what to know or do first.
	Command string `json:"command"`
	Advice  string `json:"advice,omitempty"`
}

// NewProblem makes a problem. Its cause may be a clause.
func NewProblem(state, format string, args ...any) Problem {
	return Problem{State: state, Cause: phrase.Sentence(fmt.Sprintf(format, args...))}
}

// Run gives the problem its command, which follows the word nodetend.
func (p Problem) Run(format string, args ...any) Problem {
	p.Command = "nodetend " + fmt.Sprintf(format, args...)
	return p
}

// Advise gives the problem its advice.
func (p Problem) Advise(format string, args ...any) Problem {
	p.Advice = fmt.Sprintf(format, args...)
	return p
}

// Found notes a problem that only a rule can see. It sends no notice and stores nothing.
func (e *Effects) Found(p Problem) { e.Problems = append(e.Problems, p) }
