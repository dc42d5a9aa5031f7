package gate

import (
	"slices"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/notice"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/plan/rollout/bake"
	"github.com/nodetend/nodetend/internal/plan/rollout/stage"
	"github.com/nodetend/nodetend/internal/settings"
)

// This file has the gates that ask whether an alarm has blocked a build.

// Block says which alarm keeps a change from the group, or returns nil.
func Block(r Request) *condition.Condition {
	return Gate{Rule: notBlocked, Remember: keepBlock}.ask(r, Continuing)
}

func notBlocked(r Request) *condition.Condition {
	if block, found := findBlock(r); found {
		return blockedBy(r, block)
	}
	return nil
}

// keepBlock stores a block that a stage's alarm has only just given, since CloudWatch forgets. Another site keeps its own.
func keepBlock(r Request, _ *condition.Condition) {
	if block, _ := findBlock(r); block.Leader.Site == "" && !slices.Contains(slices.Concat(r.Facts.Blocks(), r.Shared.Blocks), block) {
		r.Shared.Blocks = append(r.Shared.Blocks, block)
	}
}

func findBlock(r Request) (release.Block, bool) {
	shapeRollback := r.Change.Backward && !r.Change.ByRelease()
	if r.Change.Build() == "" || shapeRollback {
		return release.Block{}, false
	}
	if block, halted := bake.Halted(r.Input, r.Change); halted && !r.overrides(block) {
		return block, true
	}
	// A pin overrides what the stages say whenever it was written, unless it could not be rolled back.
	pinned := r.Settings.Pins(r.Change.Release) && r.Change.Kubernetes == ""
	if r.Change.Release == "" || pinned || len(r.Settings.After)+len(r.Settings.Alarms) == 0 {
		return release.Block{}, false
	}
	block, blocked := stageBlock(r)
	// A pipeline writes image for each stage in turn, and knows nothing of an earlier stage's alarm.
	answered := r.overrides(block) && (r.Change.ByRelease() || block.Leader == r.Ref)
	return block, blocked && !answered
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
	case r.Change.ByRelease():
		return r.Settings.Pins(r.Change.Release) && since(settings.Release)
	case r.Change.Cause == notice.ByRestart:
		return since(settings.Restart)
	case r.Change.PlainRecycle():
		return false
	case r.Change.Asked.Image != "":
		return since(settings.Image)
	}
	return since(settings.InstanceType)
}

func blockedBy(r Request, block release.Block) *condition.Condition {
	name, pinned := block.Build, r.Settings.Pins(r.Change.Release)
	ofThisBuild := release.Means(name, r.Change.Release)
	if ofThisBuild && !pinned && release.ImageOf(r.Change.Release) == "" {
		name = r.Change.Release
	}
	why := condition.BuildBlocked.With("name", release.Typed(name), "site", block.Leader.Site,
		"pinned", pinned, "unpinned", !pinned && r.Change.ByRelease())
	switch {
	case r.Change.Release == "":
		why = condition.ShapeBlocked.With()
	case block.Halting() && r.Change.Kubernetes != "" && !ofThisBuild:
		why = condition.VersionHalted.With("version", r.Change.Kubernetes, "name", release.Typed(name))
	}
	// Alarm After Update has told of the group's own halt.
	why.Quiet = block.Leader == r.Ref && block.Halts.Covers(r.Ref)
	return why.And("cause", block.Cause(), "blockedBuild", block.Build)
}

// shapeNotBlocked is for an instance type, which is not chosen as a release is.
func shapeNotBlocked(r Request) *condition.Condition {
	if r.Change.Release != "" {
		return nil
	}
	return notBlocked(r)
}

func noOtherGroupHalts(r Request) *condition.Condition {
	if block, halting := bake.Halting(r.Input, r.Change); halting && !r.overrides(block) {
		why := blockedBy(r, block)
		why.Quiet = true // It is told once that group has stored the block.
		return why
	}
	return nil
}
