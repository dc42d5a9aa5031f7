package status

import (
	"cmp"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/plan"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// Problem is a condition that stays wrong until a person acts, with the command to type next.
type Problem = condition.Problem

// add gives the group a condition. One that needs a person becomes its state, unless work is running and not stuck.
func (g *Group) add(c *condition.Condition, now time.Time) {
	if !c.Counts(now) {
		return
	}
	if !slices.Contains(g.Conditions, c.Code) {
		g.Conditions = append(g.Conditions, c.Code)
	}
	if c.Severity(now) == "" {
		return
	}
	if p := c.For(g.Group).Explain(); !slices.Contains(g.Problems, p) {
		g.Problems = append(g.Problems, p)
	}
	slices.SortStableFunc(g.Problems, func(a, b Problem) int {
		return cmp.Compare(slices.Index(condition.Severities, a.State), slices.Index(condition.Severities, b.State))
	})
	g.NeedsPerson = true
	if g.Change == nil {
		g.State = string(g.Problems[0].State)
	}
	if g.Change == nil && g.asAsked {
		g.Reason = g.Problems[0].Cause
	}
}

// drop takes away the conditions of some kinds, for one that says more.
func (g *Group) drop(kinds ...*condition.Entry) {
	for _, e := range kinds {
		g.Problems = slices.DeleteFunc(g.Problems, func(p Problem) bool { return p.Code == e.Code })
		g.Conditions = slices.DeleteFunc(g.Conditions, func(code condition.Code) bool { return code == e.Code })
	}
}

// Stop gives the group a condition that keeps its work from going on, which then is its state.
func (g *Group) Stop(c *condition.Condition) {
	g.add(c, time.Time{})
	g.State = string(c.Entry().Severity)
}

// Has reports whether the group has a problem of one of some severities.
func (g *Group) Has(severities ...condition.Severity) bool {
	return slices.ContainsFunc(g.Problems, func(p Problem) bool { return slices.Contains(severities, p.State) })
}

// Unread is the status of a group that could not be read.
func Unread(ref group.Ref, why string) Group {
	g := Group{Group: ref, Reason: why}
	g.Stop(condition.GroupUnread.With("error", phrase.Sentence(why)))
	return g
}

// addAll takes in a decision's conditions.
func (g *Group) addAll(s plan.Snapshot, conditions []*condition.Condition) {
	// An application's whole configuration may lie under a group's name.
	const mostRejections = 10
	rejections := 0
	g.Skipped = SkippedIn(conditions)
	for _, c := range conditions {
		switch {
		case c.Is(condition.NodesLacking, condition.LaunchesFailing):
			g.addShortage(s, c)
		case c.Is(condition.SettingRejected) && rejections >= mostRejections:
		case c.Is(condition.SettingRejected):
			rejections++
			g.add(c, s.Now)
		default:
			g.add(c, s.Now)
		}
	}
}
