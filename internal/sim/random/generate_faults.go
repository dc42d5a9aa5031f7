package random

import (
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/sim/scenario"
)

// abortable are the states of the machine that an execution can be stopped in.
var abortable = []string{
	"Plan", "What next?", "Scale", "Add nodes", "Configure", "Update", "Protect", "Shrink", "Repair", "Unprotect", "Let AWS settle", "Report",
	"Wait for more edits", "Wait for EKS", "Wait for the update", "Wait for the last batch", "Wait for new nodes", "Wait for nodes to leave",
}

// abortableWithPods are the states that a drain, a twin or a recycle adds or leans on.
var abortableWithPods = []string{
	"Inspect", "Drain", "Uncordon", "Wait for evictions", "Add template version", "Use template version", "Create twin", "Delete group",
	"Scale", "Shrink", "Let AWS settle", "Add nodes", "Tag", "Repair",
}

// faults are what befalls nodetend itself. Some worlds have none, since only there can it be held to a deadline.
func faults(b *builder) {
	if b.chance(0.2) {
		return
	}
	share := func(choices ...scenario.Share) scenario.Share { return pick(b, choices...) }
	if b.chance(0.7) {
		b.Events = scenario.Events{Lose: share(0, 0.2, 0.5, 1), Repeat: share(0, 0.3), Late: share(0, 0.3)}
		b.at(b.storm, scenario.Step{Events: &scenario.Events{}})
	}
	if b.chance(0.7) {
		b.Faults = scenario.Faults{
			Throttle: share(0, 0.1, 0.3), Crash: share(0, 0.01, 0.04), EmptyPages: share(0, 0.3), StaleReads: share(0, 0.3),
		}
		b.at(b.storm, scenario.Step{Faults: &scenario.Faults{}})
	}
	for range pick(b, 0, 0, 1, 3, 6) {
		abort := &scenario.Abort{Group: pick(b, b.Groups...).Key}
		if b.chance(0.7) {
			abort.State = pick(b, abortable...)
			if len(b.Workloads) > 0 && b.chance(0.7) {
				abort.State = pick(b, abortableWithPods...)
			}
			b.at(b.between(0, b.storm/2), scenario.Step{Abort: abort})
		} else {
			b.sometime(abort.Group, scenario.Step{Abort: abort})
		}
	}
	if b.chance(0.25) {
		b.at(b.moment(), scenario.Step{LoseTable: true})
	}
}

// failures are what befalls updates and launches.
func failures(b *builder) {
	g := pick(b, b.Groups...)
	if !g.Value.SelfManaged && b.chance(0.25) {
		b.spell(
			scenario.Step{FailUpdates: &scenario.FailUpdates{Group: g.Key, Code: pick(b, "NodeCreationFailure", "PodEvictionFailure")}},
			scenario.Step{FailUpdates: &scenario.FailUpdates{Group: g.Key, Code: "none"}})
	}
	if b.chance(0.1) {
		b.spell(
			scenario.Step{FailLaunches: &scenario.FailLaunches{Group: g.Key}},
			scenario.Step{FailLaunches: &scenario.FailLaunches{Group: g.Key, Reason: "none"}})
	}
	if !g.Value.OwnImage() && b.chance(0.1) {
		release := releaseOf(g.Value, running+1)
		b.at(0, scenario.Step{RefuseRelease: release})
		b.at(b.between(time.Second, b.storm), scenario.Step{AcceptRelease: release})
	}
}

// retries are asked for after a failure, and when nothing has failed.
func retries(b *builder) {
	if b.chance(0.6) {
		b.at(b.moment(), put(pick(b, b.Groups...).Key, "retry", "now"))
	}
	for _, step := range slices.Clone(b.Steps) {
		f := step.FailUpdates
		if f != nil && f.Code == "none" {
			b.at(time.Duration(*step.At)+b.between(0, 20*time.Minute), put(f.Group, "retry", "now"))
		}
	}
}

func lifecycle(b *builder) {
	g := pick(b, b.Groups...)
	name := g.Key
	switch {
	case g.Value.SelfManaged: // The simulator deletes only managed groups.
	case b.chance(0.06):
		b.sometime(name, scenario.Step{DeleteGroup: name})
	case b.chance(0.12):
		b.sometime(name, scenario.Step{RecreateGroup: name})
	}
}
