package eks

import "time"

// Reaction is what EKS does at its next scale-down step when someone else has
// shrunk the Auto Scaling group. AWS does not say; each of these fits the evidence.
type Reaction string

// The reactions to an outside shrink.
const (
	Stops       Reaction = "stops"       // steps only while max is above its pre-update value
	Undershoots Reaction = "undershoots" // makes all its planned steps, as far as min allows
	Relaunches  Reaction = "relaunches"  // writes the sizes that it remembers
	Exits       Reaction = "exits"       // ends the update and leaves the sizes
	Idles       Reaction = "idles"       // sits through its planned steps and writes nothing
)

// OldNodes is how an update terminates the nodes that it has drained.
type OldNodes string

// The ways to terminate old nodes.
const (
	Replaced    OldNodes = "replaced"    // the Auto Scaling group launches another for each
	Decremented OldNodes = "decremented" // each batch lowers desired, and EKS raises it again for the next
	// ReplacedIfNeeded lowers desired with each batch, and raises it only as far as the next batch
	// needs. The surge thus takes the old nodes' places, and max comes back after desired.
	ReplacedIfNeeded OldNodes = "replaced-if-needed"
)

// Surge is how many nodes an update adds. AWS documents only the ceiling.
type Surge string

// The sizes of a surge.
const (
	SurgeCeiling Surge = "ceiling" // twice the zones, or maxUnavailable if that is more
	SurgeLeast   Surge = "least"   // one for each zone that has nodes, or maxUnavailable
	SurgeRandom  Surge = "random"  // anywhere between the two, drawn for each update
	SurgeZones   Surge = "zones"   // one for each zone, with nodes or without, or maxUnavailable
)

// NoChange is what becomes of a version update to what the group runs already.
type NoChange string

// The answers to an update that changes nothing.
const (
	NoChangeReplaces NoChange = "replaces" // every node is replaced
	NoChangeIgnored  NoChange = "ignored"  // the update succeeds and touches nothing
	NoChangeRefused  NoChange = "refused"
)

// Options are the timings and behaviours that AWS does not document. The times
// to launch and terminate an instance are autoscaling.Options.
type Options struct {
	Setup         time.Duration // from the call until the Auto Scaling group has the new launch template version
	SurgeGap      time.Duration // between surge launches; 0 adds the surge in one step
	Replace       time.Duration // one batch, from its drain until its replacements are in service
	ScaleDownStep time.Duration // before each lowering of max and desired by one
	Tail          time.Duration // from the last step until the update is Successful
	ShrinkTail    time.Duration // added to the end of an update that met an outside shrink
	ConfigUpdate  time.Duration // how long UpdateNodegroupConfig keeps a group UPDATING; the change lands halfway
	CreateGroup   time.Duration // until a new group is ACTIVE
	DeleteGroup   time.Duration // until a deleted group is gone
	ConfigLag     time.Duration // how far scalingConfig trails the Auto Scaling group

	OutsideShrink Reaction
	OldNodes      OldNodes
	Surge         Surge
	NoChange      NoChange

	RestoresMax        bool // max goes back, as far as desired allows, after an early exit or PodEvictionFailure
	RestoresSize       bool // after PodEvictionFailure the surge is removed, and old and new nodes stay mixed
	EarlyScaleDown     bool // scale-down begins while old instances are still terminating
	AnyRaiseExits      bool // any outside rise of desired ends scale-down, not only SetDesiredCapacity
	HidesSurge         bool // scalingConfig stands still during a version update
	RoundsDown         bool // maxUnavailablePercentage is rounded down, not up
	FollowsCluster     bool // an update without a version moves to the cluster's
	WritesStaleDesired bool // a size call without desired writes scalingConfig's to the Auto Scaling group
	CloudTrail         bool // a trail is on, so update calls reach EventBridge
}

// Defaults returns the options that fit users' reports.
func Defaults() Options {
	return Options{
		Setup:         30 * time.Second,
		SurgeGap:      30 * time.Second,
		Replace:       5 * time.Minute,
		ScaleDownStep: 90 * time.Second,
		Tail:          30 * time.Second,
		ConfigUpdate:  20 * time.Second,
		CreateGroup:   3 * time.Minute,
		DeleteGroup:   8 * time.Minute,
		ConfigLag:     time.Minute,
		OutsideShrink: Stops,
		OldNodes:      Replaced,
		Surge:         SurgeCeiling,
		NoChange:      NoChangeReplaces,
	}
}

// Limits that AWS documents.
const (
	joinDeadline     = 15 * time.Minute
	evictionDeadline = 15 * time.Minute
	mostUnavailable  = 100
)
