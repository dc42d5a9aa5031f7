// Package analysis turns the timeline that nodetend verify records into answers about EKS, phase times,
// recommended settings and values for the simulator. It makes no call and reads no clock.
package analysis

import (
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/notice"
)

// Name identifies an experiment.
type Name string

// The experiments, in the order in which they run.
const (
	OneNode       Name = "one-node"        // One node is updated, not by nodetend, and EKS removes the surplus.
	Shrink        Name = "shrink"          // One node is updated, and nodetend removes the surplus in one step.
	PacedShrink   Name = "paced-shrink"    // One node is updated, and protection holds the surplus, which goes node by node.
	PartialShrink Name = "partial-shrink"  // One node is updated, and max is lowered by one during the scale-down.
	RaiseMin      Name = "raise-min"       // Min is raised above the present max.
	StaleDesired  Name = "stale-desired"   // Max is edited while EKS's copy of desired is behind.
	ConfigLag     Name = "config-lag"      // Desired is changed on the Auto Scaling group.
	MaxBelowBatch Name = "max-below-batch" // Max is lowered below the group's maxUnavailable.
	OneAtATime    Name = "one-at-a-time"   // Several nodes are updated one at a time.
	FastPace      Name = "fast-pace"       // The same nodes are updated with pace=fast.
)

// The experiments on a pair, in the order in which they run.
const (
	EmptyUpdate Name = "empty-update" // The standby is updated, not by nodetend.
	SwitchThere Name = "switch"       // The group moves to the standby.
	SwitchBack  Name = "switch-back"  // It moves to the half that it came from.
)

// LongestGap is the longest time between two looks at which an experiment still counts as observed.
const LongestGap = 90 * time.Second

// Timeline is all that one run saw.
type Timeline struct {
	// Pair is set if the group is one, and the experiments are a pair's.
	Pair  bool `json:"pair,omitempty"`
	Zones int  `json:"zones"`
	// OwnTemplate is set if the group has a launch template of its own, and EC2Rights if the stack's roles may use one.
	OwnTemplate bool         `json:"ownTemplate"`
	EC2Rights   bool         `json:"ec2Rights"`
	Experiments []Experiment `json:"experiments"`
}

// Experiment is what was seen between one cause and the end of its effects.
type Experiment struct {
	Name Name `json:"name"`
	// Problem says why the experiment did not run to its end.
	Problem string `json:"problem,omitempty"`
	// Skipped is set if that is because it was not tried.
	Skipped bool `json:"skipped,omitempty"`
	// Samples begin with the group as it was before. A poll that found no change adds none.
	Samples []Sample `json:"samples,omitempty"`
	// Activities are the changes of desired in the Auto Scaling group's history, oldest first.
	Activities []Activity      `json:"activities,omitempty"`
	Notices    []notice.Notice `json:"notices,omitempty"`
	Update     Update          `json:"update,omitzero"`
	Switch     Switch          `json:"switch,omitzero"`
	// SizeCalls are the times of the UpdateNodegroupConfig calls that carried sizes.
	SizeCalls []time.Time `json:"sizeCalls,omitempty"`
	// ByHand is when the command itself changed the Auto Scaling group.
	ByHand time.Time `json:"byHand,omitzero"`
	// Issues are the group's health issues at the end, or those of either half at any time in a switch.
	Issues []string `json:"issues,omitempty"`
	// Annotation is what the cluster said of the update's new nodes.
	Annotation Annotation `json:"annotation,omitzero"`
}

// Update is one version update.
type Update struct {
	Release string `json:"release"`
	// Older is set if the release is older than the one that the group ran.
	Older   bool      `json:"older,omitempty"`
	Created time.Time `json:"created,omitzero"`
	// Ended is zero if the update did not start.
	Ended   time.Time `json:"ended,omitzero"`
	Failure string    `json:"failure,omitempty"`
}

// Annotation counts the new nodes that had joined, and those of them that were marked scale-down-disabled.
type Annotation struct {
	Nodes   int    `json:"nodes"`
	Marked  int    `json:"marked"`
	Problem string `json:"problem,omitempty"`
}

// Activity is one request that changed desired.
type Activity struct {
	At   time.Time      `json:"at"`
	Call group.SizeCall `json:"call"`
	From int            `json:"from"`
	To   int            `json:"to"`
}

// Sample is one poll of the group.
type Sample struct {
	At time.Time `json:"at"`
	// Since is the time of the poll before, so whatever is new happened between Since and At.
	Since time.Time   `json:"since"`
	Sizes group.Sizes `json:"sizes"`
	// ConfigDesired and ConfigMax are from EKS's scalingConfig.
	ConfigDesired int          `json:"configDesired"`
	ConfigMax     int          `json:"configMax"`
	Status        group.Status `json:"status"`
	// Batch is the group's maxUnavailable.
	Batch     group.Unavailable `json:"batch"`
	Instances []Instance        `json:"instances"`
}

// Instance is one member of the Auto Scaling group.
type Instance struct {
	ID        string `json:"id"`
	Lifecycle string `json:"lifecycle"`
	Protected bool   `json:"protected,omitempty"`
}

func (i Instance) inService() bool { return group.Instance{Lifecycle: i.Lifecycle}.InService() }
func (i Instance) leaving() bool   { return group.Instance{Lifecycle: i.Lifecycle}.Leaving() }

// Add records a poll, unless it found the same as the last.
func (e *Experiment) Add(s Sample) {
	if n := len(e.Samples); n > 0 {
		last := e.Samples[n-1]
		if last.Sizes == s.Sizes && last.ConfigDesired == s.ConfigDesired && last.ConfigMax == s.ConfigMax &&
			last.Status == s.Status && last.Batch == s.Batch && slices.Equal(last.Instances, s.Instances) {
			return
		}
	}
	e.Samples = append(e.Samples, s)
}

// Find returns an experiment. One that is not in the timeline has a Problem that says so.
func (t Timeline) Find(name Name) Experiment {
	for _, e := range t.Experiments {
		ran := e.Problem != "" || len(e.Samples) > 0
		if e.Name == name && ran {
			return e
		}
	}
	return Experiment{Name: name, Problem: "the run ended before it"}
}

func (e Experiment) before() group.Sizes { return e.Samples[0].Sizes }
func (e Experiment) last() Sample        { return e.Samples[len(e.Samples)-1] }

// notice returns the first notice of a type.
func (e Experiment) notice(kind notice.Type) (notice.Notice, bool) {
	if i := slices.IndexFunc(e.Notices, func(n notice.Notice) bool { return n.Type == kind }); i >= 0 {
		return e.Notices[i], true
	}
	return notice.Notice{}, false
}

// when dates what is new in a sample: by the activity that changed desired if there is one, or else between the two looks.
func (e Experiment) when(i int) time.Time {
	s := e.Samples[i]
	if i > 0 && s.Sizes.Desired != e.Samples[i-1].Sizes.Desired {
		for _, a := range e.Activities {
			if a.To == s.Sizes.Desired && !a.At.Before(s.Since) && !a.At.After(s.At) {
				return a.At
			}
		}
	}
	return s.middle()
}

func (s Sample) middle() time.Time { return s.Since.Add(s.At.Sub(s.Since) / 2) }

// isOld reports whether an instance was there before the experiment.
func (e Experiment) isOld(i Instance) bool {
	return slices.ContainsFunc(e.Samples[0].Instances, func(old Instance) bool { return old.ID == i.ID })
}

func count(s Sample, keep func(Instance) bool) (n int) {
	for _, i := range s.Instances {
		if keep(i) {
			n++
		}
	}
	return n
}

// oldStaying counts the old instances that have not begun to terminate.
func (e Experiment) oldStaying(s Sample) int {
	return count(s, func(i Instance) bool { return e.isOld(i) && !i.leaving() })
}

// SurgeInService lists the new instances, once the group has all that it asks for in service.
func (e Experiment) SurgeInService() (ids []string) {
	if s := e.last(); count(s, Instance.inService) >= s.Sizes.Desired {
		for _, i := range s.Instances {
			if !e.isOld(i) && i.inService() {
				ids = append(ids, i.ID)
			}
		}
	}
	return ids
}

// ScaleDownBegun reports whether the latest sample shows a step of EKS's scale-down.
func (e Experiment) ScaleDownBegun() bool {
	n := len(e.Samples)
	return n > 1 && e.oldStaying(e.Samples[n-2]) == 0 && e.last().Sizes.Max < e.Samples[n-2].Sizes.Max
}
