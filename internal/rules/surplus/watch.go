// Package surplus follows the nodes that EKS adds for an update, removes them in
// one step, and puts right what the update leaves behind.
package surplus

import (
	"time"

	"github.com/nodetend/nodetend/internal/group"
	"github.com/nodetend/nodetend/internal/machine"
	"github.com/nodetend/nodetend/internal/prose"
	"github.com/nodetend/nodetend/internal/rules/baseline"
	"github.com/nodetend/nodetend/internal/rules/turn"
)

// State is what is known of a group's surplus.
type State struct {
	Watch    *Watch    `json:"watch,omitempty"`
	Leftover *Leftover `json:"leftover,omitempty"`
}

// Watch is what has been seen during one update.
type Watch struct {
	Ours bool `json:"ours,omitempty"`
	// Baseline is nil if the sizes from before the update are not known.
	Baseline *baseline.Shape `json:"baseline,omitempty"`
	// High is the most nodes that anyone but EKS has wanted.
	High   int         `json:"high"`
	Last   group.Sizes `json:"last"`
	RoseAt time.Time   `json:"roseAt"`

	Adding *Adding `json:"adding,omitempty"`
	// Unmet is why the last look did not shrink.
	Unmet string `json:"unmet,omitempty"`
	// GaveUp is set when Shrink Skipped has been told and there will be no other try.
	GaveUp bool   `json:"gaveUp,omitempty"`
	Write  *Write `json:"write,omitempty"`
}

// NewWatch starts to watch an update.
func NewWatch(t *turn.Turn, before *baseline.Shape, ours bool) *Watch {
	w := &Watch{Ours: ours, Baseline: before, Last: t.ASG.Sizes, RoseAt: t.Now}
	if before != nil {
		w.High = before.Sizes.Desired
	}
	return w
}

// surge is what EKS has added to max, and so the most that it can have added to desired.
func (w *Watch) surge(live group.Sizes) int {
	if w.Baseline == nil {
		return 0
	}
	return max(0, live.Max-w.Baseline.Sizes.Max)
}

// Observe takes in one look at the ASG of an update that began at a time. edited is set while size edits wait.
func (w *Watch) Observe(t *turn.Turn, began time.Time, edited bool) {
	live := t.ASG.Sizes
	if live.Max > w.Last.Max || live.Desired > w.Last.Desired {
		w.RoseAt = t.Now
	}
	w.Last = live
	w.High = max(w.High, live.Desired-w.surge(live))
	// The history takes more calls, so it is read only when a decision rests on it.
	if w.Write == nil && (edited || w.replaced(t.ASG) && w.shrinks(t.Settings) && !w.GaveUp) {
		w.recount(t, began)
	}
	if adding := w.Adding; adding != nil {
		if t.OutcomeOf(adding.Token).Result != machine.Stale || live.Desired >= adding.Desired {
			w.High = max(w.High, adding.Nodes)
		}
		w.Adding = nil
	}
}

// Calm is what the sizes would be without the update.
func (w *Watch) Calm(t *turn.Turn) group.Sizes {
	live := t.ASG.Sizes
	return group.Sizes{Min: live.Min, Desired: w.High, Max: live.Max - w.surge(live)}
}

// replaced reports whether the last old node is gone. Every instance also matches the
// ASG's template before EKS has changed it, and after a rollback.
func (w *Watch) replaced(asg group.ASG) bool {
	return w.Baseline != nil && asg.Template != w.Baseline.Template && len(asg.Outdated()) == 0
}

// Adding is a raise of desired in mid-update, stored before it is made.
type Adding struct {
	Token   string `json:"token"`
	Nodes   int    `json:"nodes"`   // what the group then wants, surge aside
	Desired int    `json:"desired"` // what is written
}

// AddNodes raises desired for an edit that asks for more nodes, as an autoscaler would.
// Once the old nodes are gone that would make EKS quit, so the shrink's target rises instead.
func (w *Watch) AddNodes(t *turn.Turn, asked int) turn.Move {
	live, calm := t.ASG.Sizes, w.Calm(t)
	desired := min(live.Max, live.Desired+min(asked, calm.Max)-calm.Desired)
	if desired <= live.Desired || w.replaced(t.ASG) || t.ASG.Operator != "" {
		return turn.Move{}
	}
	move := t.Act(machine.AddNodes, machine.Order{Sizes: &live, Resize: group.Resize{Desired: &desired}},
		"an edit asks for %s, and %d more need not wait for the update", prose.Count(asked, "node"), desired-live.Desired)
	w.Adding = &Adding{Token: move.Order.Token, Nodes: calm.Desired + desired - live.Desired, Desired: desired}
	return move
}

// Wait is the pause until the next look at the update.
func (w *Watch) Wait(t *turn.Turn) turn.Move {
	old := len(t.ASG.Outdated())
	staying := len(t.ASG.Where(func(i group.Instance) bool { return i.Counts() && i.Template != t.ASG.Template }))
	switch {
	case w.Write != nil:
		return turn.Wait(machine.WaitForLastBatch, turn.Brisk, "the surplus is gone, and EKS has yet to end the update")
	case w.Baseline != nil && t.ASG.Template == w.Baseline.Template:
		return turn.Wait(machine.WaitForUpdate, turn.Steady, "EKS has yet to replace any node")
	case old == 0 && (w.GaveUp || w.Baseline == nil || !w.shrinks(t.Settings)):
		return turn.Wait(machine.WaitForUpdate, turn.Steady, "EKS is finishing in its own way")
	case old == 0:
		return turn.Wait(machine.WaitForLastBatch, w.untilStill(t), "no old node is left, but %s", w.Unmet)
	case staying <= t.Group.UpdateConfig.Unavailable.Of(t.ASG.Sizes.Desired):
		return turn.Wait(machine.WaitForLastBatch, turn.Brisk, "EKS is down to its last batch, with %s listed", prose.Count(old, "old node"))
	}
	return turn.Wait(machine.WaitForUpdate, turn.Steady, "EKS has %s to replace", prose.Count(old, "old node"))
}

// untilStill shortens a wait that would overshoot the moment at which the sizes count as still.
func (w *Watch) untilStill(t *turn.Turn) time.Duration {
	if left := w.RoseAt.Add(stillFor).Sub(t.Now); left > 0 {
		return min(left, turn.Brisk)
	}
	return turn.Brisk
}
