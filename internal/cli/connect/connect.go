// Package connect lets a stack's drain function in to clusters, and takes that back, with the operator's own credentials.
// It reads each cluster's facts, makes a plan of them with no I/O, and carries the plan out.
package connect

import (
	"fmt"
	"slices"

	"github.com/nodetend/nodetend/internal/text/phrase"
)

// Plan is what there is to do in one cluster and, once it has been carried out, what came of it.
type Plan struct {
	Cluster string   `json:"cluster"`
	Steps   []Step   `json:"steps"`
	Notes   []string `json:"notes,omitempty"`
	// Left is what a person must do before the command can finish.
	Left []Task `json:"left,omitempty"`
	// Skipped says that the cluster is left alone on purpose.
	Skipped bool `json:"skipped,omitempty"`

	// doubts are what connect could not set up or see. They are Left only if the drain function then fails its try.
	doubts []Task
	facts  facts
	// shown is how many of the notes came with the question.
	shown int
}

// Verb is what a step does.
type Verb string

// The verbs. Only an entry is replaced, and a step that tries has no object.
const (
	Create  Verb = "create"
	Update  Verb = "update"
	Replace Verb = "replace"
	Delete  Verb = "delete"
	Try     Verb = "try"
	Write   Verb = "write"
)

// Step acts on an access entry, an RBAC object or the parameter, or tries the drain function.
type Step struct {
	Verb Verb   `json:"verb"`
	What string `json:"what"`
	Done bool   `json:"done"`

	entry     *entry
	object    *object
	parameter string
}

// Title names what the step acts on, in fewer words than What.
func (s Step) Title() string {
	switch {
	case s.entry != nil:
		return "the access entry"
	case s.object != nil:
		return s.object.title()
	case s.parameter != "":
		return s.parameter
	}
	return "the drain function"
}

// Task is something that only a person can do.
type Task struct {
	Why      string   `json:"why"`
	Commands []string `json:"commands,omitempty"`
}

func task(commands []string, format string, args ...any) Task {
	return Task{phrase.Sentence(fmt.Sprintf(format, args...)), commands}
}

func newPlan(f facts) Plan { return Plan{Cluster: f.name, Steps: []Step{}, facts: f} }

// NewNotes are those that were not shown with the steps.
func (p *Plan) NewNotes() []string { return p.Notes[p.shown:] }

// agreed marks the plan as one that the operator has seen. One with no step is not shown.
func (p *Plan) agreed() {
	if len(p.Steps) > 0 {
		p.shown = len(p.Notes)
	}
}

func (p *Plan) add(s Step, format string, args ...any) {
	s.What = fmt.Sprintf(format, args...)
	p.Steps = append(p.Steps, s)
}

func (p *Plan) note(format string, args ...any) {
	p.Notes = append(p.Notes, phrase.Sentence(fmt.Sprintf(format, args...)))
}

// leave names a task once, although several steps may fail for want of it.
func (p *Plan) leave(t Task) {
	known := func(other Task) bool { return len(t.Commands) > 0 && slices.Equal(other.Commands, t.Commands) }
	if !slices.ContainsFunc(p.Left, known) {
		p.Left = append(p.Left, t)
	}
}
