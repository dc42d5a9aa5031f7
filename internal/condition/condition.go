// Package condition is what nodetend concludes about a group: why work waits, what is wrong, and what has just happened.
// A rule returns a Condition, which is a code and its arguments. The catalogue, in the files whose names begin with that word,
// has each code's sentence, severity and next command.
package condition

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/model/notice"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// Code names a kind of condition. Programs rely on it, so it never changes.
type Code string

// Condition is one conclusion.
type Condition struct {
	Code Code
	Args map[string]string
	// Since is when it began, if that is known. Until is when it ends, if time alone ends it.
	Since, Until time.Time

	// Quiet is set if another notice tells of it.
	Quiet bool
	// Urgent and Routine say that this one's notice does or does not need a person, whatever its kind's does.
	Urgent, Routine bool
	// Change and Phases are passed on to its notice.
	Change *notice.NodeChange
	Phases []notice.PhaseTime
}

// With returns a condition of this kind. Its arguments come in pairs of a name and a value.
func (e *Entry) With(args ...any) *Condition {
	return (&Condition{Code: e.Code}).And(args...)
}

// And returns the condition with further arguments. Those that it has already stay.
func (c *Condition) And(args ...any) *Condition {
	more := *c
	more.Args = map[string]string{}
	for pair := range slices.Chunk(args, 2) {
		if value := text(pair[1]); value != "" {
			more.Args[fmt.Sprint(pair[0])] = value
		}
	}
	maps.Copy(more.Args, c.Args)
	return &more
}

// text is empty for what is absent, so that the optional part of a sentence is left out.
func text(value any) string {
	switch v := value.(type) {
	case nil:
		return ""
	case bool:
		return map[bool]string{true: "yes"}[v]
	case time.Time:
		if v.IsZero() {
			return ""
		}
		return phrase.Clock(v)
	case time.Duration:
		return phrase.Span(v)
	case []string:
		return phrase.List(v)
	}
	return fmt.Sprint(value)
}

// Till gives the condition its end.
func (c *Condition) Till(end time.Time) *Condition {
	c.Until = end
	return c
}

// From gives the condition its beginning.
func (c *Condition) From(since time.Time) *Condition {
	c.Since = since
	return c
}

// About names the change of nodes that the condition is about.
func (c *Condition) About(change notice.NodeChange) *Condition {
	c.Change = &change
	return c
}

// Is reports whether there is a condition, and it is of one of some kinds.
func (c *Condition) Is(kinds ...*Entry) bool {
	return c != nil && slices.ContainsFunc(kinds, func(e *Entry) bool { return e.Code == c.Code })
}

// Severity says how the condition needs a person by now. It is empty if it needs nobody, or is nil.
func (c *Condition) Severity(now time.Time) Severity {
	if c == nil || !c.Counts(now) {
		return ""
	}
	return c.Entry().Severity
}

// Tells reports whether the condition is worth a notice by now.
func (c *Condition) Tells(now time.Time) bool {
	return c.Entry().Notice != "" && !c.Quiet && c.Counts(now)
}

// Entry is the condition's row in the catalogue.
func (c *Condition) Entry() *Entry { return catalogue[c.Code] }

// Counts reports whether the condition has lasted for as long as its kind must before anyone hears of it.
func (c *Condition) Counts(now time.Time) bool {
	after := c.Entry().After
	if after == 0 {
		return true
	}
	return !c.Since.IsZero() && now.Sub(c.Since) >= after
}

// LookAgain is the next moment at which time alone ends the condition or makes its notice due, or zero.
func (c *Condition) LookAgain(now time.Time) time.Time {
	if c.Entry().Notice != "" && !c.Counts(now) && !c.Since.IsZero() {
		return c.Since.Add(c.Entry().After)
	}
	return c.Until
}
