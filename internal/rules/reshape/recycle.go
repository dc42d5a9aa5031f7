package reshape

import (
	"errors"
	"fmt"
	"slices"

	"github.com/nodetend/nodetend/internal/group"
	"github.com/nodetend/nodetend/internal/machine"
	"github.com/nodetend/nodetend/internal/notice"
	"github.com/nodetend/nodetend/internal/prose"
	"github.com/nodetend/nodetend/internal/rules/removal"
	"github.com/nodetend/nodetend/internal/rules/rollout"
	"github.com/nodetend/nodetend/internal/rules/turn"
)

// Recycling is the replacement of a self-managed group's outdated nodes.
type Recycling struct {
	Token   string `json:"token"` // of the last order to the ASG
	Started bool   `json:"started,omitempty"`
	Batch   *Batch `json:"batch,omitempty"`
	// Skew is how many nodes were in the wrong zone before the last batch that levelled them.
	Skew int `json:"skew,omitempty"`
	// Failure is why the batch is being undone.
	Failure string `json:"failure,omitempty"`
}

// Batch adds nodes and then removes as many. Like EKS it raises max with desired,
// so that max tells what has been written, whatever an autoscaler does to desired.
type Batch struct {
	Before   group.Sizes `json:"before"`
	Nodes    int         `json:"nodes"`
	Outdated int         `json:"outdated"`
	Grown    bool        `json:"grown,omitempty"`
	Arrival  Arrival     `json:"arrival"`
	// Stuck is set when the added nodes could not be removed either, and stay.
	Stuck bool `json:"stuck,omitempty"`
}

// recycling is one look at a group that is being recycled.
type recycling struct {
	*turn.Turn
	*Recycling
	removal  *removal.State
	outdated func(group.Instance) bool
}

func (s *State) look(t *turn.Turn, removing *removal.State) recycling {
	return recycling{t, s.Recycling, removing, outdated(t.ASG, s.shape(t).launch.Template)}
}

// BeginRecycle points the ASG at the change if need be, or else adds the first batch.
func (s *State) BeginRecycle(t *turn.Turn, change rollout.Change) turn.Move {
	s.Recycling = &Recycling{}
	r := s.look(t, nil)
	if move := r.point(change); move.Chosen() {
		s.Owed = true
		return move
	}
	return r.grow()
}

// point is the move that makes the ASG launch what the change wants, if it does not yet.
func (r recycling) point(change rollout.Change) turn.Move {
	template := r.ASG.Template
	if change.Template.ID != "" && r.Launch(template).Template != change.Template {
		template = change.Template
	}
	if template == r.ASG.Template && (len(change.Types) == 0 || sameTypes(change.Types, r.ASG.Types)) {
		return turn.Move{}
	}
	return r.order(machine.UseVersion, machine.Order{Template: template, Types: change.Types}, "new nodes are to have %s", change.To)
}

func (r recycling) order(step machine.Step, order machine.Order, format string, args ...any) turn.Move {
	move := r.Act(step, order, format, args...)
	r.Token = move.Order.Token
	return move
}

func (r recycling) grow() turn.Move {
	live, old := r.ASG.Sizes, len(r.ASG.Where(r.outdated))
	why, wanted := prose.Count(old, "node")+" outdated", old
	if old == 0 {
		why, wanted = "the zones are uneven", r.Skew
	}
	nodes := min(wanted, rollout.Pace(r.Settings, r.Group.UpdateConfig).Unavailable.Of(live.Desired))
	r.Batch = &Batch{Before: live, Nodes: nodes, Outdated: old, Arrival: Arrival{Since: r.Now}}
	return r.order(machine.Scale, machine.Order{Sizes: &live, Resize: group.Resize{Desired: new(live.Desired + nodes), Max: new(live.Max + nodes)}},
		"%s, so the group first grows by %d", why, nodes)
}

// Recycle takes a recycle one step on. It returns no move when the run has ended.
func (s *State) Recycle(t *turn.Turn, runs *rollout.State, removing *removal.State) turn.Move {
	r, run := s.look(t, removing), runs.Run
	refusal := denial(t, r.Token, "change the Auto Scaling group")
	if batch := r.Batch; batch != nil && !batch.Grown {
		if batch.Grown = t.ASG.Sizes.Max == batch.Before.Max+batch.Nodes; !batch.Grown {
			r.Batch = nil
		}
	}
	if !r.Started && refusal == nil {
		// If the first order was never carried out, the gates are passed afresh.
		if pointed := run.Template.ID != "" || len(run.Types) > 0; r.Batch == nil && (!pointed || r.point(run.Change).Chosen()) {
			s.Recycling, runs.Run = nil, nil
			return turn.Move{}
		}
		r.Started = true
		runs.Started(t)
	}

	if r.Failure == "" {
		move, err := r.advance(refusal)
		if move.Chosen() {
			return move
		}
		if err == nil {
			s.Recycling, s.Owed = nil, false
			runs.Succeed(t, fmt.Sprintf(" The group is %v.", t.ASG.Sizes))
			return turn.Move{}
		}
		r.Failure, r.Token = run.Failure(t, err.Error()), ""
	}
	if move := r.undo(); move.Chosen() {
		return move
	}
	s.Recycling = nil
	runs.Fail(t, run.Change, fmt.Sprintf("%s The group is %v, with %s.", r.Failure, t.ASG.Sizes, prose.Count(len(t.ASG.Where(r.outdated)), "outdated node")))
	return turn.Move{}
}

// advance returns neither a move nor an error when no outdated node is left.
func (r recycling) advance(refusal error) (turn.Move, error) {
	r.closeBatch()
	if refusal != nil {
		return turn.Move{}, refusal
	}
	old := len(r.ASG.Where(r.outdated))
	if r.Batch == nil {
		if move := r.removal.Finish(r.Turn); move.Chosen() || old == 0 && !r.mustLevel() {
			return move, nil
		}
	}
	if err := alarmed(r.Turn); err != nil {
		return turn.Move{}, err
	}
	switch {
	case r.Batch == nil:
		return r.grow(), nil
	case old > r.Batch.Outdated:
		return turn.Move{}, errors.New("the new nodes are outdated too")
	}
	if move, err := r.Batch.Arrival.await(r.Turn, r.current); move.Chosen() || err != nil {
		return move, err
	}
	only := r.outdated
	if r.Batch.Outdated == 0 {
		only = every
	}
	move, err := r.shrink(removal.Outdated, only)
	if err != nil {
		r.Tell(notice.DrainBlocked, "The outdated nodes were not drained: %v. None of them is removed, and our cordons are lifted.", err)
	}
	return move, err
}

// mustLevel reports whether one more batch is needed to even out the zones. New nodes need
// not land where the old ones were, and the ASG would rebalance without draining. It stops
// once a batch has not helped, as when a zone has no capacity.
func (r recycling) mustLevel() bool {
	before := r.Skew
	r.Skew = skew(r.ASG)
	return r.Skew > 0 && r.ASG.Suspends("AZRebalance") == "" && (before == 0 || r.Skew < before)
}

// skew is how many nodes must change zone for no two zones to differ by more than one.
func skew(asg group.ASG) int {
	members, zones := asg.Members(), max(asg.Zones, 1)
	counts := map[string]int{}
	for _, i := range members {
		counts[i.Zone]++
	}
	least, most := len(members)/zones, (len(members)+zones-1)/zones
	over, under := 0, least*(zones-len(counts))
	for _, count := range counts {
		over, under = over+max(0, count-most), under+max(0, least-count)
	}
	return max(over, under)
}

func (r recycling) current(i group.Instance) bool { return i.Counts() && !r.outdated(i) }

// closeBatch ends a batch whose max has come down again.
func (r recycling) closeBatch() {
	if batch := r.Batch; batch != nil && r.ASG.Sizes.Max != batch.Before.Max+batch.Nodes {
		if r.Batch = nil; r.removal.For != "" {
			r.removal.Lowered = r.Now
		}
	}
}

// shrink takes the batch's worth of nodes away again, from among those given. It never goes
// below the size from before the batch, and what an autoscaler added meanwhile stays.
func (r recycling) shrink(purpose removal.Purpose, only func(group.Instance) bool) (turn.Move, error) {
	live, batch := r.ASG.Sizes, r.Batch
	desired := max(live.Desired-batch.Nodes, min(live.Desired, batch.Before.Desired), live.Min)
	desired = min(live.Desired, max(desired, len(slices.DeleteFunc(r.ASG.Members(), only))))
	target := group.Sizes{Min: live.Min, Desired: desired, Max: max(batch.Before.Max, desired)}
	if target.Max == live.Max {
		r.Batch = nil // an autoscaler has taken up all the room, so there is nothing to write
		return turn.Wait(machine.WaitForNewNodes, turn.Glance, "the group wants all of its %s", prose.Count(desired, "node")), nil
	}
	if desired < len(r.ASG.Members()) {
		move, err := r.removal.Prepare(r.Turn, removal.Goal{For: purpose, Target: target, Drain: true, Only: only})
		if move.Chosen() || err != nil {
			return move, err
		}
	}
	return r.order(machine.Shrink, machine.Order{Sizes: &live, MembersHash: r.ASG.MembersHash(), Resize: group.Resize{Desired: &target.Desired, Max: &target.Max}},
		"the batch is over: %v to %v", live, target), nil
}

// undo removes the nodes that a failed batch added, or leaves them if they can't be drained.
func (r recycling) undo() turn.Move {
	if r.closeBatch(); r.OutcomeOf(r.Token).Denied() {
		r.Batch = nil
	}
	if r.Batch != nil && !r.Batch.Stuck {
		move, err := r.shrink(removal.Undo, r.current)
		if err == nil {
			return move
		}
		r.Batch.Stuck = true
		r.Failure += fmt.Sprintf(" The batch could not be taken back either, so the group keeps %s.", prose.Count(r.Batch.Nodes, "extra node"))
	}
	if move := r.removal.Finish(r.Turn); move.Chosen() || r.Batch == nil {
		return move
	}
	move, _ := r.shrink(removal.Undo, func(group.Instance) bool { return false }) // it removes no node, so it can't fail
	return move
}
