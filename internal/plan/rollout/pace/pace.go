// Package pace chooses how many nodes a change replaces at a time, and says what to expect of it.
package pace

import (
	"fmt"
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/model/change"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/state"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// Input is all that the choice rests on.
type Input struct {
	group.Live
	Settings settings.Settings
	Change   change.Change
	Tries    state.Tries
	Last     state.TimedUpdate
	// Nodes is the cluster's view of the group, if drain is on and the cluster has answered.
	Nodes group.Inspection
	// Headroom is called only for pace=fast.
	Headroom func(live group.Live, types []string) group.Headroom
}

// Config is the update configuration that the settings ask a group to keep, given its own.
func Config(s settings.Settings, config group.UpdateConfig) group.UpdateConfig {
	if s.MaxUnavailable != nil {
		config.Unavailable = *s.MaxUnavailable
	}
	if s.Strategy == settings.StrategyDefault || s.Strategy == settings.StrategyMinimal {
		config.Minimal = s.Strategy == settings.StrategyMinimal
	}
	return config
}

// Choose returns the batch of a change that replaces nodes.
func Choose(r Input) state.Batch {
	desired, config := r.ASG.Sizes.Desired, Config(r.Settings, r.Nodegroup.UpdateConfig)
	config.Minimal = config.Minimal && r.Change.Kind == change.InPlace // nodetend itself always adds nodes first.
	b := state.Batch{Unavailable: config.Unavailable, Limit: "pace is group"}
	switch {
	case r.Change.Kind == change.Replace:
		return state.Batch{Nodes: desired, Extra: desired, Limit: "a new group takes all the pods", Expected: r.expected(1)}
	case r.Change.Kind == change.Switch:
		return r.ofSwitch(config.Unavailable)
	case r.Settings.Pace == settings.PaceFast && desired == 0:
		b = state.Batch{Fast: true, Unavailable: r.Nodegroup.UpdateConfig.Unavailable, Limit: "the group is empty"}
	case r.Settings.Pace == settings.PaceFast:
		var room group.Headroom
		if !config.Minimal {
			room = r.Headroom(r.Live, r.Change.Asked.Types)
		}
		tightest := r.tightest(config.Minimal, room)
		b = state.Batch{Fast: true, Unavailable: tightest.unavailable(desired), Limit: tightest.why}
		if len(room.Unread) > 0 {
			b.Limit += ", and " + strings.Join(room.Unread, " and ") + " could not be read"
		}
	case r.Settings.MaxUnavailable != nil:
		b.Limit = "max-unavailable is " + config.Unavailable.String()
	}
	replaced := desired
	if r.Change.Kind == change.Recycle && !r.Change.Renews.IsZero() {
		replaced = len(r.Change.Renews.Nodes)
	}
	b.Nodes, config.Unavailable = min(b.Unavailable.Of(desired), replaced), b.Unavailable
	b.Extra = b.Nodes
	if r.Change.Kind == change.InPlace {
		b.Extra = config.SurgeCeiling(r.ASG)
	}
	b.Expected = r.expected(batches(replaced, b.Nodes))
	return b
}

// ofSwitch is how many nodes a pair drains at a time. The standby starts whole, and nodetend's drain paces each workload by itself.
// So with pace=fast, and on the way back, only max-unavailable limits it.
func (r Input) ofSwitch(own group.Unavailable) state.Batch {
	desired, fast := r.ASG.Sizes.Desired, r.Settings.Pace == settings.PaceFast
	b := state.Batch{Fast: fast, Unavailable: own, Limit: "pace is group", Extra: desired}
	if r.Settings.MaxUnavailable != nil {
		b.Limit = "max-unavailable is " + own.String()
	} else if fast || r.Change.Backward {
		b.Unavailable, b.Limit = group.Unavailable{Percent: 100}, "that is the whole group"
	}
	b.Nodes = min(b.Unavailable.Of(desired), desired)
	if b.Unavailable.Percent == 100 {
		b.Nodes = desired
	}
	// The nodes start together, and after that a batch takes only as long as its pods do.
	b.Expected = r.expected(1) + time.Duration(max(batches(desired, b.Nodes)-1, 0))*time.Minute
	return b
}

// Size is the batch with its limit, such as "6 nodes at a time (33%), because drain is off".
func Size(b state.Batch) string {
	size := phrase.Count(b.Nodes, "node") + " at a time"
	if b.Unavailable.Percent > 0 {
		size += fmt.Sprintf(" (%v)", b.Unavailable)
	}
	return size + ", because " + b.Limit
}

// Describe is the sentences of Update Started on a fast update's batch.
func Describe(b state.Batch) string {
	extra := "no extra node"
	if b.Extra > 0 {
		extra = "up to " + phrase.Count(b.Extra, "extra node")
	}
	return fmt.Sprintf("It replaces %s. Expect %s, and about %s.", Size(b), extra, phrase.Span(b.Expected))
}
