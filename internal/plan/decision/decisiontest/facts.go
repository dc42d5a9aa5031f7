// Package decisiontest builds the input of a rule for table tests.
package decisiontest

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/state"
)

// The world of the tests.
const (
	Root       = "/nodetend"
	OldRelease = "1.33.8-20260115"
	NewRelease = "1.33.8-20260304"
)

// Web is the group under test, and Now a Monday morning.
var (
	Web = group.Ref{Cluster: "prod", Name: "web"}
	Now = time.Date(2026, time.March, 9, 9, 0, 0, 0, time.UTC)
)

// Group is an idle group on OldRelease, with its nodes spread over three zones.
func Group(sizes group.Sizes) group.Live {
	live := group.Live{
		Nodegroup: group.Nodegroup{
			Name: Web.Name, ARN: "arn", Status: group.Active, Kubernetes: "1.33", AMIType: "AL2023_x86_64_STANDARD", Release: OldRelease,
			ASG: "eks-web", UpdateConfig: group.UpdateConfig{Unavailable: group.Unavailable{Nodes: 1}},
			LaggingDesired: sizes.Desired, LaggingMax: sizes.Max,
		},
		ASG: group.ASG{Name: "eks-web", Sizes: sizes, Zones: 3, Template: group.Template{ID: "lt-1", Version: "1"}, ReadAt: Now},
	}
	for i := range sizes.Desired {
		live.ASG.Instances = append(live.ASG.Instances,
			group.Instance{ID: fmt.Sprintf("i-%03d", i), Zone: string(rune('a' + i%3)), Lifecycle: "InService", Template: live.ASG.Template})
	}
	return live
}

// Standby is the other half of a pair with a Group, marked as such.
func Standby(nodes int) group.Live {
	live := Group(Sizes(0, nodes, 6))
	live.Nodegroup.Name, live.Nodegroup.ARN, live.Nodegroup.ASG = "web-standby", "arn-standby", "eks-web-standby"
	live.ASG.Name, live.ASG.Tags = live.Nodegroup.ASG, map[string]string{group.StandbyTag: "true"}
	return live
}

// Settings resolves assignments such as "release=latest", written a minute ago. They are the group's own,
// unless they begin with "cluster:" or "fleet:".
func Settings(ref group.Ref, assignments ...string) settings.Settings {
	var parameters []settings.Parameter
	for _, assignment := range assignments {
		name, value, _ := strings.Cut(assignment, "=")
		level := ref
		if scope, rest, scoped := strings.Cut(name, ":"); scoped {
			level, name = map[string]group.Ref{"cluster": group.ClusterScope(ref.Cluster), "fleet": group.Fleet}[scope], rest
		}
		parameters = append(parameters, settings.Parameter{
			Name: settings.ParameterName(Root, level, settings.Name(name)), Value: value, Version: 1, Modified: Now.Add(-time.Minute),
		})
	}
	return settings.Resolve(Root, ref, parameters)
}

// Input is a decision about a Group with these sizes and Settings.
func Input(facts *Facts, sizes group.Sizes, assignments ...string) decision.Input {
	in := decision.Input{Now: Now, Ref: Web, Settings: Settings(Web, assignments...), Facts: facts}
	in.Effects = &decision.Effects{}
	return in.About(Group(sizes))
}

// Facts answers from its fields.
type Facts struct {
	Created   time.Time
	Updates   []group.Update
	History   []group.Activity
	NoHistory *state.Reason
	Refresh   bool
	Instances []group.Machine // oldest first
	// MachineReads counts the calls of Machines.
	MachineReads int
	Known        []release.Release // newest first
	Stored       []release.Block
	Disabled     *state.ShrinkDisabled
	Alarms       map[string]group.Alarm
	Changes      map[string][]group.AlarmChange
	Settings     map[group.Ref]settings.Settings
	Peers        map[group.Ref]decision.Peer
	Soaks        state.SoakRequests
	Baking       []decision.GroupBake
	Hub          map[group.Ref]decision.RemoteCluster // by site and cluster, with no name
	Version      string
	Cluster      group.Status // ACTIVE unless set
	NoVersion    *condition.Condition
	Updating     []string // with no slot of ours
	Holders      []decision.Holder
	Trials       []state.Trial
	Failures     []decision.JoinFailure
	Launches     map[group.Template]group.Launch
	Images       map[string]group.Image
	TypeClasses  map[string][]string
	Room         group.Headroom
}

var _ decision.Facts = (*Facts)(nil)

// TableCreated implements decision.Facts.
func (f *Facts) TableCreated() time.Time { return f.Created }

// UpdateIDs implements decision.Facts.
func (f *Facts) UpdateIDs(string) []string {
	var ids []string
	for _, update := range f.Updates {
		ids = append(ids, update.ID)
	}
	return ids
}

// Update implements decision.Facts.
func (f *Facts) Update(_, id string) group.Update {
	return f.Updates[slices.IndexFunc(f.Updates, func(u group.Update) bool { return u.ID == id })]
}

// Activities implements decision.Facts.
func (f *Facts) Activities(string, time.Time) []group.Activity { return f.History }

// Autoscaled implements decision.Facts.
func (f *Facts) Autoscaled(string) (int, *state.Reason) {
	return group.Autoscaled(group.SizeChanges(f.History, time.Time{})), f.NoHistory
}

// Refreshing implements decision.Facts.
func (f *Facts) Refreshing(string) bool { return f.Refresh }

// Machines implements decision.Facts.
func (f *Facts) Machines(group.ASG) []group.Machine {
	f.MachineReads++
	return slices.Clone(f.Instances)
}

// Releases implements decision.Facts.
func (f *Facts) Releases(channel release.Channel) release.History {
	return release.History{Channel: channel, Releases: f.Known}
}

// RecommendedRelease implements decision.Facts.
func (f *Facts) RecommendedRelease(channel release.Channel) release.Release {
	return f.Releases(channel).Recommended()
}

// SoakRequests implements decision.Facts.
func (f *Facts) SoakRequests() state.SoakRequests { return f.Soaks }

// Blocks implements decision.Facts.
func (f *Facts) Blocks() []release.Block { return f.Stored }

// ShrinkDisabled implements decision.Facts.
func (f *Facts) ShrinkDisabled() *state.ShrinkDisabled { return f.Disabled }

// Alarm implements decision.Facts.
func (f *Facts) Alarm(name string) group.Alarm { return f.Alarms[name] }

// AlarmHistory implements decision.Facts.
func (f *Facts) AlarmHistory(name string, _ time.Time) []group.AlarmChange { return f.Changes[name] }

// SettingsOf implements decision.Facts.
func (f *Facts) SettingsOf(ref group.Ref) settings.Settings { return f.Settings[ref] }

// Peer implements decision.Facts.
func (f *Facts) Peer(ref group.Ref) decision.Peer { return f.Peers[ref] }

// Enrolled implements decision.Facts.
func (f *Facts) Enrolled(cluster string) []group.Ref {
	return slices.DeleteFunc(slices.SortedFunc(maps.Keys(f.Peers), group.Ref.Compare), func(ref group.Ref) bool {
		return ref.Cluster != cluster || !f.Settings[ref].Enroll
	})
}

// Bakes implements decision.Facts.
func (f *Facts) Bakes(group.Ref) []decision.GroupBake { return f.Baking }

// Remote implements decision.Facts.
func (f *Facts) Remote(site, cluster string) decision.RemoteCluster {
	if f.Hub == nil {
		return decision.RemoteCluster{NoHub: true}
	}
	return f.Hub[group.Ref{Site: site, Cluster: cluster}]
}

// ClusterStatus implements decision.Facts.
func (f *Facts) ClusterStatus() group.Status { return cmp.Or(f.Cluster, group.Active) }

// ControlPlane implements decision.Facts.
func (f *Facts) ControlPlane() (string, *condition.Condition) { return f.Version, f.NoVersion }

// Slots implements decision.Facts.
func (f *Facts) Slots() decision.Slots {
	slots := decision.Slots{Holders: slices.Clone(f.Holders), Trials: f.Trials}
	for _, name := range f.Updating {
		slots.Holders = append(slots.Holders, decision.Holder{Name: name})
	}
	return slots
}

// JoinFailures implements decision.Facts.
func (f *Facts) JoinFailures() []decision.JoinFailure { return f.Failures }

// NamesOfASG implements decision.Facts.
func (f *Facts) NamesOfASG(string) []string { return nil }

// Launch implements decision.Facts.
func (f *Facts) Launch(template group.Template) group.Launch { return f.Launches[template] }

// Image implements decision.Facts.
func (f *Facts) Image(id string) group.Image { return f.Images[id] }

// Architectures implements decision.Facts.
func (f *Facts) Architectures(instanceType string) []string { return f.TypeClasses[instanceType] }

// Headroom implements decision.Facts.
func (f *Facts) Headroom(group.Live, []string) group.Headroom { return f.Room }
