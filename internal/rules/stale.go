package rules

import (
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/group"
	"github.com/nodetend/nodetend/internal/machine"
	"github.com/nodetend/nodetend/internal/rules/turn"
)

// readLag is how long a read is doubted for showing what a write has replaced.
// Neither Auto Scaling nor Parameter Store promises that a read sees the write before it.
// https://docs.aws.amazon.com/ec2/latest/devguide/eventual-consistency.html
const readLag = 30 * time.Second

// Written is the last call that wrote an ASG's sizes directly.
type Written struct {
	Token  string      `json:"token,omitempty"`
	ASG    string      `json:"asg,omitempty"`
	Before group.Sizes `json:"before,omitzero"`
	At     time.Time   `json:"at,omitzero"`
}

// noteWrite remembers the sizes that a move is about to replace.
func (d *decision) noteWrite(move turn.Move) {
	order := move.Order
	direct := move.Step != machine.Scale || order.SelfManaged
	if direct && order.Sizes != nil && order.Resize.Over(*order.Sizes) != *order.Sizes {
		d.state.Written = Written{Token: order.Token, ASG: order.ASG, Before: *order.Sizes, At: d.Now}
	}
}

// awaitFreshReads waits if one of the snapshot's reads is older than a write that is known to have been made.
func (d *decision) awaitFreshReads(s Snapshot) turn.Move {
	const pause = 2 * time.Second
	written := d.state.Written
	if result := d.OutcomeOf(written.Token).Result; result != "" && result != machine.Accepted {
		d.state.Written = Written{}
	} else if d.Now.Sub(written.At) < readLag && slices.ContainsFunc(s.Groups, func(l group.Live) bool {
		return l.ASG.Name == written.ASG && l.ASG.Sizes == written.Before
	}) {
		return turn.Wait(machine.WaitForEKS, pause, "the Auto Scaling group does not show our last call yet")
	}
	if s.Event.Unseen(d.Now, d.Settings) || d.state.Edits.Outdates(d.Settings) {
		return turn.Wait(machine.WaitForEdits, pause, "Parameter Store does not show the last edit yet")
	}
	return turn.Move{}
}
