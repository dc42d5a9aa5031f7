package gate

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/model/notice"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/plan/rollout/bake"
	"github.com/nodetend/nodetend/internal/plan/rollout/stage"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/state"
)

// This file has the gates that ask what other groups have made of a build.

func reliableStages(r Request) *state.Reason {
	if len(r.Settings.After) == 0 {
		return nil
	}
	follower := stage.FollowerOf(r.Input)
	for _, fault := range []func() string{follower.Missing, follower.Fault} {
		if why := fault(); why != "" {
			return because("%s", why)
		}
	}
	return readable(settings.Soak)(r)
}

const unheardTopic = decision.Topic + string(stage.Unheard)

// Heard ends a silence, so that the next is timed and told anew.
func Heard(r Request) {
	r.History.NoReportSince = time.Time{}
	r.Outbox.Forget(unheardTopic)
}

// stagesHeard holds at once, but tells only of a silence that lasts, so that one failed read wakes nobody.
func stagesHeard(r Request) *state.Reason {
	silence := stage.FollowerOf(r.Input).Unheard()
	if silence == nil {
		return nil
	}
	if r.History.NoReportSince = cmp.Or(r.History.NoReportSince, silence.Since, r.Now); r.Now.Sub(r.History.NoReportSince) >= stage.ReportLife {
		r.NotifyOnce(unheardTopic, "", r.Notice(notice.UpdateBlocked,
			"%s waits, because %s. It goes on by itself once there is a fresh report.", r.Change.To, silence.Why))
	}
	return because("%s", silence.Why)
}

func soaked(r Request) *state.Reason {
	var why *state.Reason
	if follower, c := stage.FollowerOf(r.Input), r.Change; c.Kubernetes == "" {
		why = follower.Soaked(c.Build())
	} else {
		known := append(r.Facts.Releases(c.Channel(r.Group)).After(r.Group.Release), release.Release{Name: c.Release})
		why = follower.SoakedVersion(c.Kubernetes, c.Build(), known)
	}
	if why != nil && why.Code == stage.EmptyLeader {
		r.NotifyOnce(decision.Topic+"empty-leader", why.Message,
			r.Notice(notice.UpdateBlocked, "%s waits: %v. Give that group a node, or take it out of after.", r.Change.To, why))
	} else if why != nil && why.Code == stage.IdleLeader {
		r.NotifyOnce(decision.Topic+string(why.Code), why.Message,
			r.Notice(notice.UpdateBlocked, "%s waits: %v. Update that group, or list the others in after.", r.Change.To, why))
	}
	return why
}

// expeditedSoaked keeps a group on an expedited build for as long as its followers need.
func expeditedSoaked(r Request) *state.Reason {
	_, hurried := r.Expediting()
	if _, soaking := r.Settings.Expediting(r.Now, r.Group.Release); soaking && !hurried {
		if end := r.Baseline.Current().Since.Add(settings.ExpeditedSoak); r.Now.Before(end) {
			return because("the group is soaking the expedited %s", r.Group.Release).Till(end)
		}
	}
	return nil
}

// Block says which alarm keeps a change from the group, or returns nil.
func Block(r Request) *state.Reason {
	if r.Change.Build() == "" || r.Change.Backward && r.Change.Release == "" {
		return nil
	}
	block, blocked := bake.Halted(r.Input, r.Change)
	if blocked && !r.overrides(block) {
		return tellBlock(r, block)
	}
	// A pin overrides what the stages say whenever it was written, unless there would be no way back.
	pinned := r.Settings.Release == r.Change.Release && r.Change.Kubernetes == ""
	if r.Change.Release == "" || pinned || len(r.Settings.After)+len(r.Settings.Alarms) == 0 {
		return nil
	}
	if block, blocked = stageBlock(r); !blocked || r.overrides(block) {
		return nil
	}
	// The block is stored, since CloudWatch forgets. Another site keeps its own.
	if block.Leader.Site == "" && !slices.Contains(slices.Concat(r.Facts.Blocks(), r.Shared.Blocks), block) {
		r.Shared.Blocks = append(r.Shared.Blocks, block)
	}
	return tellBlock(r, block)
}

// stageBlock finds what an earlier stage, or the group's own past, holds against a release.
func stageBlock(r Request) (release.Block, bool) {
	follower, c := stage.FollowerOf(r.Input), r.Change
	if c.Kubernetes != "" {
		// AWS ships one build for all versions. If the group runs it already, only the new version is in question.
		if block, blocked := follower.BlockOnVersion(c.Kubernetes, c.Release); blocked || release.Means(c.Build(), r.Group.Release) {
			return block, blocked
		}
	}
	return follower.Block(c.Build())
}

// overrides reports whether someone has asked for the change by name since an alarm blocked it.
func (r Request) overrides(block release.Block) bool {
	since := func(name settings.Name) bool { return r.Settings.Source(name).Modified.After(block.Fired) }
	switch {
	case r.Change.Release != "":
		return r.Settings.Release == r.Change.Release && since(settings.Release)
	case r.Change.Asked.Image != "":
		return since(settings.Image)
	}
	return since(settings.InstanceType)
}

func blockedBy(block release.Block) *state.Reason {
	return state.Because(stage.Blocked, "it is blocked, because %s", block.Cause())
}

func tellBlock(r Request, block release.Block) *state.Reason {
	why := blockedBy(block)
	if block.Leader == r.Ref && block.Halts.Covers(r.Ref) {
		return why // Alarm After Update has told of it.
	}
	name := block.Build
	if release.Means(name, r.Change.Release) {
		name = r.Change.Release
	}
	remedy := fmt.Sprintf("Pin it or run `nodetend unblock %s`", name)
	switch {
	case block.Leader.Site != "":
		remedy += " at " + block.Leader.Site
	case r.Change.Release == "" || r.Settings.Release == r.Change.Release:
		remedy = fmt.Sprintf("Write the setting again or run `nodetend unblock %s`", block.Build)
	}
	r.NotifyOnce(decision.Topic+"blocked/"+block.Build, why.Message,
		r.Notice(notice.ReleaseBlocked, "%s is not taken: %v. %s to take it all the same.", r.Change.To, why, remedy))
	return why
}

// shapeNotBlocked is for an image or a type, which is not chosen as a release is.
func shapeNotBlocked(r Request) *state.Reason {
	if r.Change.Release != "" {
		return nil
	}
	return Block(r)
}

func noOtherGroupHalts(r Request) *state.Reason {
	if block, halting := bake.Halting(r.Input, r.Change); halting && !r.overrides(block) {
		return blockedBy(block)
	}
	return nil
}
