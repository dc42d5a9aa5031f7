package decision

import (
	"time"

	"github.com/nodetend/nodetend/internal/group"
	"github.com/nodetend/nodetend/internal/release"
	"github.com/nodetend/nodetend/internal/rules/baseline"
	"github.com/nodetend/nodetend/internal/settings"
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
	// Refreshing reports whether an instance refresh is under way.
	Refreshing(asg string) bool

	// Releases is what the poll has seen of a channel.
	Releases(release.Channel) release.History
	// RecommendedRelease is read from AWS now. Its Name is empty if there is none.
	RecommendedRelease(release.Channel) release.Release
	// Blocks are all the blocks, cleared ones too.
	Blocks() []release.Block
	// ShrinkDisabled is nil unless the shrink has been switched off everywhere.
	ShrinkDisabled() *ShrinkDisabled

	Alarm(name string) group.Alarm
	// AlarmHistory is an alarm's changes of state since a time, oldest first.
	AlarmHistory(name string, since time.Time) []group.AlarmChange

	// SettingsOf and Peer look at another group.
	SettingsOf(group.Ref) settings.Settings
	Peer(group.Ref) Peer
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
	Record   baseline.Record
	Releases []string  // what EKS says that it runs, its replacement group's too
	Updating time.Time // when its running update began, if one is being followed
}

// Slots is who is updating in a cluster.
type Slots struct {
	Claims  int      // how many slots were ever claimed, read before Holders
	Holders []string // groups with an update under way, whoever started it
}

// JoinFailure is a group's last try at a release, which failed because its new nodes did not join the cluster.
type JoinFailure struct {
	Group group.Ref
	Build string
	At    time.Time
}
