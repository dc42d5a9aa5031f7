package condition

import (
	"fmt"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/notice"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// String is what the condition says: a clause for a hold, and otherwise sentences.
func (c *Condition) String() string { return c.fill(c.Entry().Says) }

// sentence is String, with a hold's change and end in front.
func (c *Condition) sentence() string {
	if c.Entry().Kind != Hold {
		return c.String()
	}
	return Waits(c.Args["to"], c.String(), c.Until)
}

// Waits is the sentence of a held change. to is empty if no change was found, and until is zero if time alone does not end the hold.
func Waits(to, hold string, until time.Time) string {
	switch {
	case to == "":
		return fmt.Sprintf("No update: %s.", hold)
	case until.IsZero():
		return fmt.Sprintf("%s waits: %s.", phrase.Opening(to), hold)
	}
	return fmt.Sprintf("%s waits until %s: %s.", phrase.Opening(to), phrase.Clock(until), hold)
}

// Problem is a condition that needs a person, in words. It has no age in it, since a site writes it to the hub whenever it changes.
type Problem struct {
	// Code is empty in the report of a site that has an earlier release.
	Code  Code     `json:"code,omitempty"`
	State Severity `json:"state"`
	// Cause says what is wrong, and Detail has what AWS or the cluster said of it.
	Cause  string `json:"cause"`
	Detail string `json:"detail,omitempty"`
	// Command is what to type next, and Advice what to know or do first.
	Command string `json:"command"`
	Advice  string `json:"advice,omitempty"`
}

// Explain puts the condition into words.
func (c *Condition) Explain() Problem {
	e := c.Entry()
	return Problem{
		Code: c.Code, State: e.Severity, Cause: c.sentence(), Detail: c.fill(e.Detail), Command: c.fill(e.Run), Advice: c.fill(e.Then),
	}
}

// For gives the condition the arguments that name its group.
func (c *Condition) For(ref group.Ref) *Condition { return c.And("group", ref, "cluster", ref.Cluster) }

// Message is the text of the condition's notice: what happened, what that means, and what to type.
func (c *Condition) Message() string {
	p, run := c.Explain(), ""
	if to := c.Args["to"]; c.Entry().Kind == Hold && to != "" {
		p.Cause = fmt.Sprintf("The update to %s is held: %v.", to, c)
	}
	if p.Command != "" {
		run = "Run `" + p.Command + "`."
	}
	return phrase.Sentences(p.Cause, p.Detail, p.Advice, run)
}

// Notice tells of the condition.
func (c *Condition) Notice(now time.Time, ref group.Ref) notice.Notice {
	e := c.Entry()
	n := notice.New(now, ref, e.Notice, c.For(ref).Message())
	n.Code, n.Change, n.Phases, n.Alarm = string(c.Code), c.Change, c.Phases, c.Args["alarmName"]
	n.NeedsPerson = (n.NeedsPerson || e.Pages || c.Urgent) && !c.Routine
	return n
}
