// Package gate holds the gates that a change of nodes must pass. To add one, write its rule, list it in gates.go,
// and give its condition a row in the catalogue.
package gate

import (
	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/change"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/plan/operation/leftover"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/state"
)

// Moment is when a gate is asked. Several can be combined.
type Moment int

// The moments, in the order in which a change meets them.
const (
	// Choosing asks whether a release is fit for the group at all. latest takes the newest that is.
	Choosing Moment = 1 << iota
	// Starting asks whether a change may start now.
	Starting
	// Admitting is the last check, once edits have stopped. Its gates cost more reads.
	Admitting
	// Continuing is before each batch of a change that nodetend makes itself.
	Continuing
	// Resuming is Continuing's last check, for a change that had stopped.
	Resuming
)

// Request is a change that asks to pass.
type Request struct {
	decision.Input
	Change   change.Change
	History  *state.History
	Baseline *state.Baseline
	Leftover leftover.Restorer
	// OurProtection are the nodes that we have protected and have yet to release.
	OurProtection []string
	// Slot is the one that the change has or asks for. Crowd is as in state.ClusterCheck.
	Slot  state.Slot
	Crowd int
}

// Expediting returns the settings that apply to the change, and reports whether it is expedited.
// A new Kubernetes version never is, since a security fix is no reason to take one at any hour.
// A node that someone has named waits for no window.
func (r Request) Expediting() (settings.Settings, bool) {
	if r.Change.Renews.Named {
		r.Settings.Windows = nil
	}
	if r.Change.Kubernetes != "" {
		return r.Settings, false
	}
	return r.Settings.Expediting(r.Now, r.Change.Release)
}

// Preparation is what a closed gate means for a pair's standby.
type Preparation int

// By default the standby waits too.
const (
	// MayGoAhead is for a gate that is only about when pods may move.
	MayGoAhead Preparation = iota + 1
	// Prepares is for the gate that waits for the standby to take the change.
	Prepares
)

// Gate is one thing that can hold a change.
type Gate struct {
	When Moment
	// HoldsEmergency is set if even the first try at a rollback must wait.
	HoldsEmergency bool
	// HoldsRetry is set if on-alarm's later tries must wait, which are emergencies too.
	HoldsRetry bool
	// Standby says whether a pair's standby takes the change while the gate is closed.
	Standby Preparation
	// Rule returns nil if the gate is open. It sends nothing and stores nothing.
	Rule func(Request) *condition.Condition
	// Remember, if set, stores what the rule has seen and a later decision could not see again.
	Remember func(Request, *condition.Condition)
}

func (g Gate) applies(r Request, moment Moment) bool {
	if g.When&moment == 0 {
		return false
	}
	holdsThisRetry := g.HoldsRetry && r.History.TriesAt(r.Change.Goal).Failed > 0
	return !r.Change.Emergency || g.HoldsEmergency || holdsThisRetry
}

// ask enters the gate's hold, if there is one, among the decision's conditions.
func (g Gate) ask(r Request, moment Moment) *condition.Condition {
	why := decision.Due(r.Change).Held(g.Rule(r)).Why
	if why != nil && g.Remember != nil {
		g.Remember(r, why)
	}
	// A change that can't resume has one notice for all its reasons.
	if moment != Resuming {
		r.Tell(why)
	}
	return why
}

// Check returns the reason of the first gate that holds a change at a moment, or nil.
func Check(r Request, moment Moment) (held *condition.Condition) {
	if r.Change.Release == "" {
		moment &^= Choosing
	}
	r.Settings, _ = r.Expediting()
	for _, gate := range gates {
		if !gate.applies(r, moment) {
			continue
		}
		why := gate.ask(r, moment)
		if why == nil {
			continue
		}
		if held == nil || why.Until.After(held.Until) {
			held = why
		}
		// Of two waits for a release to ripen, the longer is the one to show.
		if moment != Choosing || held.Until.IsZero() {
			break
		}
	}
	return held
}
