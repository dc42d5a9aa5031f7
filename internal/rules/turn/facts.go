package turn

import (
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/group"
	"github.com/nodetend/nodetend/internal/release"
	"github.com/nodetend/nodetend/internal/rules/baseline"
	"github.com/nodetend/nodetend/internal/settings"
)

// Subject is a kind of fact that is read only when a rule needs it.
type Subject string

// The subjects. Each has one method below, which gives the type of its answer.
const (
	AboutTable        Subject = "the table"
	AboutUpdate       Subject = "an update"
	AboutUpdates      Subject = "the group's updates"
	AboutActivities   Subject = "scaling activities"
	AboutRefresh      Subject = "an instance refresh"
	AboutReleases     Subject = "known releases"
	AboutPointer      Subject = "the recommended release"
	AboutBlocks       Subject = "blocked releases"
	AboutFallback     Subject = "the shrink's fall-back"
	AboutAlarm        Subject = "an alarm"
	AboutAlarmHistory Subject = "an alarm's history"
	AboutSettings     Subject = "another group's settings"
	AboutPeer         Subject = "another group"
	AboutLaunch       Subject = "a launch template"
	AboutImage        Subject = "an image"
	AboutType         Subject = "an instance type"
	AboutClaims       Subject = "who names an Auto Scaling group"
	AboutSlots        Subject = "the cluster's updates"
)

// Question asks for one fact.
type Question struct {
	About    Subject
	Name     string
	Ref      group.Ref
	Channel  release.Channel
	Template group.Template
	Since    int64 // Unix seconds
}

// Facts are the answers so far.
type Facts map[Question]any

func ask[T any](t *Turn, q Question) T {
	answer, known := t.Facts[q].(T)
	if !known && t.Question == nil {
		t.Question = &q
	}
	return answer
}

// TableCreated is when nodetend's memory begins.
func (t *Turn) TableCreated() time.Time { return ask[time.Time](t, Question{About: AboutTable}) }

// Update describes one of the group's updates.
func (t *Turn) Update(id string) group.Update {
	return ask[group.Update](t, Question{About: AboutUpdate, Name: t.Group.Name + "/" + id})
}

// Unseen are the group's updates that its Ledger does not list.
type Unseen struct {
	Updates []group.Update
	More    bool     // there were too many to describe in one look
	Listed  []string // the ids of all the group's updates, seen or not
}

// Activities is the ASG's recent history, newest first.
func (t *Turn) Activities() []group.Activity {
	return ask[[]group.Activity](t, Question{About: AboutActivities, Name: t.ASG.Name})
}

// SizeChanges are the requests that have changed the ASG's desired since a time, oldest first.
func (t *Turn) SizeChanges(since time.Time) []group.SizeChange {
	return group.SizeChanges(ask[[]group.Activity](t, Question{About: AboutActivities, Name: t.ASG.Name, Since: since.Unix()}), since)
}

// Refreshing reports whether an instance refresh is replacing the ASG's instances.
func (t *Turn) Refreshing() bool {
	if t.Group.SelfManaged {
		return ask[bool](t, Question{About: AboutRefresh, Name: t.ASG.Name})
	}
	return slices.ContainsFunc(t.Group.Issues, func(i group.Issue) bool { return i.Code == "AutoScalingGroupInstanceRefreshActive" })
}

// Releases is what the poll has seen of a channel.
func (t *Turn) Releases(channel release.Channel) release.History {
	return ask[release.History](t, Question{About: AboutReleases, Channel: channel})
}

// Pointer is the release that AWS recommends right now. Its Name is empty if there is none.
func (t *Turn) Pointer(channel release.Channel) release.Release {
	return ask[release.Release](t, Question{About: AboutPointer, Channel: channel})
}

// Blocks are all the blocks, cleared ones too.
func (t *Turn) Blocks() []release.Block { return ask[[]release.Block](t, Question{About: AboutBlocks}) }

// Fallback is nil unless the shrink has been switched off everywhere.
func (t *Turn) Fallback() *Fallback { return ask[*Fallback](t, Question{About: AboutFallback}) }

// Alarm is an alarm's present state.
func (t *Turn) Alarm(name string) group.Alarm {
	return ask[group.Alarm](t, Question{About: AboutAlarm, Name: name})
}

// AlarmHistory is an alarm's changes of state since a time, oldest first.
func (t *Turn) AlarmHistory(name string, since time.Time) []group.AlarmChange {
	return ask[[]group.AlarmChange](t, Question{About: AboutAlarmHistory, Name: name, Since: since.Unix()})
}

// SettingsOf are another group's settings.
func (t *Turn) SettingsOf(ref group.Ref) settings.Settings {
	return ask[settings.Settings](t, Question{About: AboutSettings, Ref: ref})
}

// Peer is what is known of another group.
type Peer struct {
	Exists   bool
	Channel  release.Channel
	Record   baseline.Record
	Releases []string  // what EKS says that it runs, a twin's too
	Updating time.Time // when its running update began, if one is being followed
}

// Peer looks at another group.
func (t *Turn) Peer(ref group.Ref) Peer { return ask[Peer](t, Question{About: AboutPeer, Ref: ref}) }

// Slots is who is updating in a cluster.
type Slots struct {
	Claims  int      // how many slots were ever claimed, read before Holders
	Holders []string // groups with an update under way, whoever started it
}

// Slots looks at the group's cluster.
func (t *Turn) Slots() Slots { return ask[Slots](t, Question{About: AboutSlots, Name: t.Ref.Cluster}) }

// Launch reads a launch template version, and gives the number of $Latest or $Default.
func (t *Turn) Launch(template group.Template) group.Launch {
	return ask[group.Launch](t, Question{About: AboutLaunch, Template: template})
}

// Image describes an AMI.
func (t *Turn) Image(id string) group.Image {
	return ask[group.Image](t, Question{About: AboutImage, Name: id})
}

// Architectures are those of an instance type. There are none if the Region has no such type.
func (t *Turn) Architectures(instanceType string) []string {
	return ask[[]string](t, Question{About: AboutType, Name: instanceType})
}

// Claims are the cluster's groups whose asg setting names the same ASG as this group's.
func (t *Turn) Claims() []string {
	return ask[[]string](t, Question{About: AboutClaims, Ref: group.ClusterScope(t.Ref.Cluster), Name: t.Settings.ASG})
}
