// Package gate holds the gates that a change of nodes must pass. To add one, add an entry to gates.go.
package gate

import (
	"slices"

	"github.com/nodetend/nodetend/internal/model/change"
	"github.com/nodetend/nodetend/internal/model/notice"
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
	// Admitting is the last look, once edits have stopped. Its gates cost more reads.
	Admitting
	// Continuing is before each batch of a change that nodetend makes itself.
	Continuing
	// Resuming is Continuing's last look, for a change that had stopped.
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
}

// Expediting returns the settings that apply to the change, and reports whether it is expedited.
// A new Kubernetes version never is, since a security fix is no reason to take one at any hour.
func (r Request) Expediting() (settings.Settings, bool) {
	if r.Change.Kubernetes != "" {
		return r.Settings, false
	}
	return r.Settings.Expediting(r.Now, r.Change.Release)
}

// Gate is one thing that can hold a change.
type Gate struct {
	Code state.Code
	When Moment
	// HoldsEmergency is set if even the first try at a way back must wait.
	HoldsEmergency bool
	// HoldsRetry is set if on-alarm's later tries must wait, which are emergencies too.
	HoldsRetry bool
	// Notice, if set, is sent once when the gate holds a change from starting.
	Notice notice.Type
	// Check returns nil if the gate is open. The gate's code is filled in.
	Check func(Request) *state.Reason
}

func (g Gate) topic() string { return decision.Topic + string(g.Code) }

// Check returns the reason of the first gate that holds a change at a moment, or nil.
func Check(r Request, moment Moment) (held *state.Reason) {
	if r.Change.Release == "" {
		moment &^= Choosing
	}
	r.Settings, _ = r.Expediting()
	retry := r.History.TriesAt(r.Change.Goal).Failed > 0
	for _, gate := range gates {
		if gate.When&moment == 0 || r.Change.Emergency && !gate.HoldsEmergency && (!gate.HoldsRetry || !retry) {
			continue
		}
		why := gate.Check(r)
		if why == nil {
			continue
		}
		if why.Code == "" {
			why.Code = gate.Code
		}
		if gate.Notice != "" && moment&(Starting|Admitting) != 0 {
			r.NotifyOnce(gate.topic(), why.Message, r.Notice(gate.Notice, "The update to %s has not been started: %s.", r.Change.To, why.Message))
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

// KeepNotices is for a change that is still held. It stops the gates' notices from being sent again
// merely because an earlier gate hid them for a while.
func KeepNotices(in decision.Input) {
	for _, gate := range gates {
		in.Keep(gate.topic())
	}
	in.Keep(UndrainableTopic)
	in.KeepAll(approvalTopics)
}

// Notifies reports whether the gate with this code gives notice when it holds a change.
func Notifies(code state.Code) bool {
	return code == DryRun || code == Undrainable || slices.ContainsFunc(gates, func(g Gate) bool { return g.Code == code && g.Notice != "" })
}
