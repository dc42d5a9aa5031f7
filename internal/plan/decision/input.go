// Package decision is what the rule packages share during one decision: the input that
// they read, and the result and effects that they produce.
package decision

import (
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/settings"
)

// QuietPeriod is how long the parameters must be left alone, so that quick edits make one change.
const QuietPeriod = 5 * time.Second

// Input is what a rule reads. It is passed by value, so no rule can change what another sees.
type Input struct {
	Now      time.Time
	Ref      group.Ref
	Settings settings.Settings
	Rights   group.Rights
	Group    group.Nodegroup
	ASG      group.ASG
	// Standby is the other half of a pair, or zero.
	Standby group.Live
	// Answer is what became of the call that the last decision ordered.
	Answer Answer
	Facts  Facts

	*Effects
}

// About returns the input with another node group in it.
func (in Input) About(live group.Live) Input {
	in.Group, in.ASG = live.Nodegroup, live.ASG
	return in
}

// Live is the node group that the input is about.
func (in Input) Live() group.Live { return group.Live{Nodegroup: in.Group, ASG: in.ASG} }

// AwaitQuiet waits while the parameters are still being edited.
func (in Input) AwaitQuiet() Result {
	if left := QuietPeriod - in.Now.Sub(in.Settings.Edited); left > 0 {
		return Wait(machine.WaitForEdits, min(left, QuietPeriod), "more edits may follow")
	}
	return Result{}
}

// Activities is the ASG's recent history, newest first.
func (in Input) Activities() []group.Activity { return in.Facts.Activities(in.ASG.Name, time.Time{}) }

// SizeChanges are the requests that have changed the ASG's desired since a time, oldest first.
func (in Input) SizeChanges(since time.Time) []group.SizeChange {
	return group.SizeChanges(in.Facts.Activities(in.ASG.Name, since), since)
}
