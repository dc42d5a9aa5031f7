package decision

import (
	"time"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/state"
)

// Facts are the things that are read only when a rule needs them. Each is read once for a decision.
// A read that fails ends the decision, so a rule never sees a missing answer.
type Facts interface {
	// TableCreated is when nodetend's memory begins.
	TableCreated() time.Time

	// UpdateIDs lists a node group's updates, and Update describes one.
	UpdateIDs(nodegroup string) []string
	Update(nodegroup, id string) group.Update
	// Activities is an ASG's history back to a time, newest first. With no time it is the recent part.
	Activities(asg string, since time.Time) []group.Activity
	// Autoscaled is the size that an ASG owes to an autoscaler, by its history, or why AWS won't show that.
	Autoscaled(asg string) (nodes int, unknown *state.Reason)
	// Machines are an ASG's members, the oldest first. One that has only just been launched may be missing.
	Machines(group.ASG) []group.Machine
	// Refreshing reports whether an instance refresh is under way.
	Refreshing(asg string) bool

	// Releases is what the poll has seen of a channel.
	Releases(release.Channel) release.History
	// RecommendedRelease is read from AWS now. Its Name is empty if there is none.
	RecommendedRelease(release.Channel) release.Release
	// Blocks are all the blocks, cleared ones too.
	Blocks() []release.Block
	// ShrinkDisabled is nil unless the shrink has been switched off everywhere.
	ShrinkDisabled() *state.ShrinkDisabled

	Alarm(name string) group.Alarm
	// AlarmHistory is an alarm's changes of state since a time, oldest first.
	AlarmHistory(name string, since time.Time) []group.AlarmChange

	// SettingsOf and Peer look at another group.
	SettingsOf(group.Ref) settings.Settings
	Peer(group.Ref) Peer
	// Enrolled lists the managed groups that nodetend looks after in a cluster.
	Enrolled(cluster string) []group.Ref
	// SoakRequests are what followers, here and at other sites, needed of their leaders when they were last swept.
	SoakRequests() state.SoakRequests
	// Bakes are those of the groups under a scope that have not been seen to end.
	Bakes(scope group.Ref) []GroupBake
	// Remote is what the hub has of another site's cluster. It never fails, so that an outage holds only followers.
	Remote(site, cluster string) RemoteCluster

	// ControlPlane is the Kubernetes version of the group's cluster, or why that is not known. It never fails.
	ControlPlane() (version string, unknown *condition.Condition)
	// ClusterStatus is the control plane's. It takes no further read once ControlPlane has answered.
	ClusterStatus() group.Status
	// Slots, JoinFailures and NamesOfASG look at the group's cluster.
	Slots() Slots
	JoinFailures() []JoinFailure
	NamesOfASG(asg string) []string

	// Launch reads a launch template version, and gives the number of $Latest or $Default.
	Launch(group.Template) group.Launch
	Image(id string) group.Image
	// Architectures are those of an instance type. There are none if the Region has no such type.
	Architectures(instanceType string) []string
	// Headroom is the room for more nodes in a group: of these types, or else of those that it runs. It never fails.
	Headroom(live group.Live, types []string) group.Headroom
}

// Peer is what is known of another group.
type Peer struct {
	Exists   bool
	Channel  release.Channel
	Record   state.Baseline
	Releases []string  // what EKS says that it runs, its replacement group's too
	Updating time.Time // when its running update began, if one is being followed
}

// GroupBake is another group's bake.
type GroupBake struct {
	Group group.Ref
	ASG   string
	release.Bake
}

// StageReport is all that a group's followers need to know of it. A site publishes it to the hub, so it only ever gains fields.
type StageReport struct {
	Group  group.Ref      `json:"group"`
	Family release.Family `json:"family,omitempty"`
	// After are the groups that it follows itself.
	After []group.Ref `json:"after,omitempty"`
	// Fault says why its alarms can't be relied on, or is empty.
	Fault string `json:"fault,omitempty"`
	// Enrolled is false for a group that is only reported because another follows it. Latest is set if it takes new releases.
	Enrolled bool `json:"enrolled,omitempty"`
	Latest   bool `json:"latest,omitempty"`

	// Periods have their evidence as of At.
	Periods state.ReleasePeriods `json:"periods,omitempty"`
	// Deny and Rollback are the end of those settings, as they apply to the group.
	Deny     []string `json:"deny,omitempty"`
	Rollback []string `json:"rollback,omitempty"`
	// Silent is an alarm of the group that has had no data since SilentSince.
	Silent      string    `json:"silent,omitempty"`
	SilentSince time.Time `json:"silentSince,omitzero"`
	// Wakes is when its schedule gives nodes to a group that has none.
	Wakes time.Time `json:"wakes,omitzero"`
	// Updating is when its running update began. Unsure is set if it has changed since nodetend last looked at it.
	Updating time.Time `json:"updating,omitzero"`
	Unsure   bool      `json:"unsure,omitempty"`
	// Blocks are only in a report for another site, which can't read the group's alarms.
	Blocks []release.Block `json:"blocks,omitempty"`

	// At is when all this was known to be so. It is zero if there is no report.
	At time.Time `json:"-"`
}

// RemoteCluster is the reports of a cluster at another site.
type RemoteCluster struct {
	Reports []StageReport
	// Blocks are those that the site has stored for the cluster's groups, past ones too.
	Blocks []release.Block
	// Listed is when the site last knew these to be all of the cluster's groups.
	Listed time.Time
	// NoHub is set if this stack has none. Trouble says why the hub could not be read.
	NoHub   bool
	Trouble string
}

// Slots is who is updating in a cluster.
type Slots struct {
	Claims  int           // how many slots were ever claimed, read before Holders
	Holders []Holder      // groups with an update under way, whoever started it, by name
	Trials  []state.Trial // the last ones of each group
}

// Holder is a group that holds a slot. That is zero unless nodetend has started the update.
type Holder struct {
	Name string
	Slot state.Slot
}

// JoinFailure is a group's last try at a release, which failed because its new nodes did not join the cluster.
type JoinFailure struct {
	Group group.Ref
	Build string
	At    time.Time
}
