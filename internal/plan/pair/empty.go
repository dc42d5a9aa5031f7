package pair

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/plan/operation/removal"
	"github.com/nodetend/nodetend/internal/state"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// This file drains away the nodes that a switch has left in the standby, and any that appear there.

// Empty has no step once the standby has no node, or while those that it has must stay.
func (k Keeper) Empty(in decision.Input) decision.Result {
	half := in.About(in.Standby)
	if half.ASG.Name == "" || in.Settings.DryRun {
		return decision.Result{}
	}
	if !half.ASG.HasNodes() && k.Removal.Drain == nil {
		return k.emptied(half)
	}
	if !half.ASG.IsStandby() || !isSpare(in.Live(), in.Standby) || in.Settings.UpdatesStopped()+in.Settings.CannotRemove() != "" {
		return k.stop(half)
	}
	if why := k.leftAlone(half); why != "" {
		k.Staying = nil
		in.Found(condition.StandbyLeftAlone.With("standby", half.Group.Name, "nodes", phrase.Count(half.ASG.Sizes.Desired, "node"), "why", why))
		return k.Remover().Finish(half)
	}
	if k.Staying != nil && in.Now.Before(k.Staying.Until) && !k.Removal.Active() {
		k.show(half)
		return k.stop(half)
	}
	if k.Staying == nil && !k.Removal.Active() && len(half.ASG.Members()) > 0 {
		in.Tell(condition.StandbyHasNodes.With("standby", half.Group.Name, "nodes", phrase.Count(len(half.ASG.Members()), "node")))
	}
	result, err := k.Remover().Empty(half, removal.Goal{For: state.ForOutdated, Partial: true})
	if result.HasStep() {
		return result
	}
	k.Leave(half, err)
	if grow := k.makeRoom(in); grow.HasStep() {
		return grow
	}
	if !half.ASG.HasNodes() {
		return k.emptied(half)
	}
	k.show(half)
	return k.stop(half)
}

// leftAlone says why the standby's nodes are not nodetend's to remove, or is "". A drain that has begun is seen through.
func (k Keeper) leftAlone(half decision.Input) string {
	switch {
	case half.ASG.Sizes.Min > 0:
		return fmt.Sprintf("its min is %d", half.ASG.Sizes.Min)
	case !half.Settings.Drain && !k.Removal.Unfinished():
		return "drain is off"
	}
	return ""
}

// Leave ends a drain of the input's node group, which is the standby. It notes why nodes stay, if any do.
func (k Keeper) Leave(in decision.Input, err error) {
	const soonest, latest = time.Minute, 15 * time.Minute
	remover := k.Remover()
	why := state.Because(state.AwaitsPods, "%s", remover.Awaited())
	if err != nil || remover.Partly() != "" {
		why = state.Because("", "%v", cmp.Or(err, errors.New(remover.Partly())))
		if k.Removal.Drain != nil && k.Removal.Drain.LackedRoom {
			why.Code = state.NoRoom
		}
	}
	k.Name, k.StayingSince = in.Group.Name, cmp.Or(k.StayingSince, in.Now)
	// A look takes the drain function three calls, so they get rarer as the wait gets longer.
	pause := min(max(in.Now.Sub(k.StayingSince)/20, soonest), latest)
	if why.Code != state.AwaitsPods {
		pause = latest
	}
	k.Staying = why.Till(in.Now.Add(pause))
	remover.Rest()
}

// makeRoom gives the half in use, once, the nodes that someone wanted on the standby.
func (k Keeper) makeRoom(in decision.Input) decision.Result {
	const boot = 3 * time.Minute
	to := in.ASG.Sizes
	to.Desired = min(to.Desired+len(in.Standby.ASG.Members()), to.Max)
	// A group at zero is meant to have no node.
	if k.Staying.Code != state.NoRoom || k.MadeRoom || to == in.ASG.Sizes || in.ASG.Sizes.Desired == 0 {
		return decision.Result{}
	}
	k.MadeRoom, k.Staying.Until = true, in.Now.Add(boot)
	k.Staying.Code = makingRoom
	return in.Resize(state.Anyone, machine.AddNodes, to, "the pods on the standby %s need room", in.Standby.Nodegroup.Name)
}

const makingRoom state.Code = "making-room"

// stop gives back the nodes of a drain that does not go on. They keep their protection, or the ASG would even out its zones.
func (k Keeper) stop(half decision.Input) decision.Result {
	if k.Staying != nil && k.Staying.Code == state.AwaitsPods {
		k.Remover().Rest()
		return decision.Result{}
	}
	return k.Remover().Stop(half)
}

func (k Keeper) emptied(half decision.Input) decision.Result {
	k.Staying, k.StayingSince, k.MadeRoom = nil, time.Time{}, false
	half.Ended(condition.StandbyNotDrained)
	return k.Remover().Finish(half)
}

func (k Keeper) show(half decision.Input) {
	kind := condition.StandbyNotDrained
	if k.Staying.Code == state.AwaitsPods || k.Staying.Code == makingRoom {
		kind = condition.StandbyAwaitsPods
	}
	half.Found(kind.With("standby", half.Group.Name, "nodes", phrase.Count(len(half.ASG.Members()), "node"), "why", k.Staying.Message).
		From(k.StayingSince))
}
