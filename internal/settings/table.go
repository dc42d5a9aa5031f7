// Package settings turns the parameters under the root into typed settings. Its
// table is the one place that names them and gives their defaults and help.
package settings

import (
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/release"
)

// Name is the last level of a parameter's name.
type Name string

// The settings.
const (
	Min                 Name = "min"
	Desired             Name = "desired"
	Max                 Name = "max"
	Schedule            Name = "schedule"
	Override            Name = "override"
	Enroll              Name = "enroll"
	Drift               Name = "drift"
	Release             Name = "release"
	MinAge              Name = "min-age"
	Deny                Name = "deny"
	Rollback            Name = "rollback"
	Window              Name = "window"
	Freeze              Name = "freeze"
	After               Name = "after"
	Soak                Name = "soak"
	Alarms              Name = "alarms"
	Bake                Name = "bake"
	OnAlarm             Name = "on-alarm"
	Expedite            Name = "expedite"
	Approval            Name = "approval"
	Approved            Name = "approved"
	Kubernetes          Name = "kubernetes"
	Concurrency         Name = "concurrency"
	Pace                Name = "pace"
	MaxUnavailable      Name = "max-unavailable"
	Strategy            Name = "strategy"
	Shrink              Name = "shrink"
	Drain               Name = "drain"
	DrainVia            Name = "drain-via"
	DrainTimeout        Name = "drain-timeout"
	DeregistrationDelay Name = "deregistration-delay"
	EvictAnyway         Name = "evict-anyway"
	Image               Name = "image"
	ImageSource         Name = "image-source"
	InstanceType        Name = "instance-type"
	ASG                 Name = "asg"
	Recycle             Name = "recycle"
	MaxAge              Name = "max-age"
	Restart             Name = "restart"
	Paused              Name = "paused"
	DryRun              Name = "dry-run"
	Retry               Name = "retry"
)

// Keywords, for the settings that are more than on or off.
const (
	// PausedUpdates holds changes of nodes, and lets size edits through.
	PausedUpdates = "updates"
	// PausedApplying is on. nodetend apply writes it for a level whose other settings are on their way.
	PausedApplying = "applying"
	// PausedApplyingOverUpdates is PausedApplying in place of updates, which an apply that was cut off must not lose.
	PausedApplyingOverUpdates = "applying+updates"

	RetryNow       = "now"
	RetryKeepNodes = "keep-nodes"

	RestartAll = "all"

	ReleaseOff    = "off"
	ReleaseLatest = "latest"

	OnAlarmNotify   = "notify"
	OnAlarmHalt     = "halt"
	OnAlarmRollback = "rollback"

	PaceGroup = "group"
	PaceFast  = "fast"

	StrategyDefault = "default"
	StrategyMinimal = "minimal"
	StrategyReplace = "replace"
	StrategyPair    = "pair"

	ShrinkOwn         = "own"
	ShrinkOn          = "on"
	ShrinkAfterUpdate = "after-update"
	ShrinkOff         = "off"
)

// Values are the settings in force for one group. The zero value of a setting
// with no default means that nodetend leaves the matter alone.
type Values struct {
	Min, Desired, Max *int
	Exact             bool // desired was written as =N
	Schedule          []Entry
	Override          []Entry
	Enroll            bool
	RevertDrift       bool

	Release             string
	MinAge              time.Duration
	Deny                []string
	Rollback            []string
	Windows             Times
	Freezes             Times
	After               []group.Ref
	Soak                time.Duration
	Alarms              []string
	Bake                time.Duration
	OnAlarm             string
	FollowCluster       bool // kubernetes is cluster
	Concurrency         int
	Pace                string
	MaxUnavailable      *group.Unavailable
	Strategy            string
	Shrink              string
	Drain               bool
	DrainVia            string // "" for the stack's own function
	DrainTimeout        time.Duration
	DeregistrationDelay time.Duration
	EvictAnyway         []string

	Image         string
	ImageSource   release.Source
	InstanceTypes []string
	ASG           string
	Recycle       bool

	MaxAge time.Duration // zero for no limit
	// RestartsAll is set if restart is all, and otherwise RestartNodes has its instance ids.
	RestartsAll  bool
	RestartNodes []string

	// Paused holds all work, and UpdatesPaused only changes of nodes.
	Paused, UpdatesPaused, DryRun bool
	Retry                         string
}

// Levels says where a setting may be written, and how the levels combine.
type Levels int

// The nearest level wins, except for AddsUp.
const (
	AnyLevel     Levels = iota
	GroupOnly           // not in _defaults
	DefaultsOnly        // only in _defaults
	AddsUp              // every level counts, so a group can't opt out of a fleet-wide stop
)

// Definition describes one setting.
type Definition struct {
	Name    Name
	Levels  Levels
	Default string // empty: left alone, or none
	Expects string // completes "expected ..."
	Help    string

	// read stores a cleaned value, and reports whether it is valid.
	read func(v *Values, text string) bool
}

const (
	expectsSize     = "a whole number from 0 to 10000"
	expectsSwitch   = "on or off"
	expectsDuration = "a duration of up to 365d, such as 90m, 12h or 3d"
	expectsMaxAge   = "off, or a duration from 1h to 365d, such as 30d"
)

// Table lists every setting, in the order of the manual.
var Table = []Definition{
	{Min, GroupOnly, "", expectsSize, "The fewest nodes.",
		func(v *Values, text string) bool { return readSize(&v.Min, text) }},
	{Desired, GroupOnly, "", expectsSize + ", or =N for exactly that many", "The number of nodes, applied once for each edit.",
		readDesired},
	{Max, GroupOnly, "", expectsSize, "The most nodes.",
		func(v *Values, text string) bool { return readSize(&v.Max, text) }},
	{Schedule, AnyLevel, "", expectsSchedule, "Sizes for certain hours or days.",
		func(v *Values, text string) bool { return readSchedule(&v.Schedule, text) }},
	{Override, GroupOnly, "", expectsSchedule, "Entries that win over those of schedule. nodetend scale --for writes one.",
		func(v *Values, text string) bool { return readSchedule(&v.Override, text) }},
	{Enroll, AnyLevel, "", expectsSwitch, "Whether nodetend looks after the group. On for a group with a setting of its own.",
		func(v *Values, text string) bool { return readSwitch(&v.Enroll, text) }},
	{Drift, AnyLevel, "report", "report or revert", "What to do when someone else changes min or max.",
		readDrift},
	{Release, AnyLevel, ReleaseOff, "off, latest, or a release such as 1.33.8-20260304; with image-source, an AMI id or a build",
		"The AMI release to run.",
		readRelease},
	{MinAge, AnyLevel, "0", expectsDuration, "How long a release must have been published.",
		func(v *Values, text string) bool { return readDuration(&v.MinAge, text) }},
	{Deny, AddsUp, "", "releases such as 1.33.8-20260304, separated by commas, or builds such as 20260304, or images",
		"Releases, builds and images never to take.", readDeny},
	{Rollback, AddsUp, "", "releases, builds such as 20260304 or images, separated by commas",
		"As deny, and a group that runs one goes back to what it ran before.", readRollback},
	{Window, AnyLevel, "always", "times such as Sat 02:00-06:00 Europe/Berlin, Sun#3 02:00-06:00 or Fri 20:00-Mon 07:00; " +
		"several separated by semicolons; or always",
		"When updates may start.", readWindows},
	{Freeze, AddsUp, "", "times such as 2026-12-20..2027-01-03 or Fri 15:00-Mon 07:00 Europe/Berlin; several separated by semicolons",
		"When no update may start.", readFreezes},
	{After, AnyLevel, "", "up to 100 names of the form cluster/group, separated by commas; also cluster/* and SITE:cluster/group",
		"Groups that take a release first.", readAfter},
	{Soak, AnyLevel, "1h", expectsDuration, "How long the after groups must have run a release.",
		func(v *Values, text string) bool { return readDuration(&v.Soak, text) }},
	{Alarms, AnyLevel, "", "up to 100 CloudWatch alarm names, separated by commas",
		"Alarms that hold the group's updates, and block a release for its followers.",
		readAlarms},
	{Bake, AnyLevel, "1h", expectsDuration, "How long after its update the group's alarms count against the build.",
		func(v *Values, text string) bool { return readDuration(&v.Bake, text) }},
	{OnAlarm, AnyLevel, OnAlarmNotify, "notify, halt or rollback", "What to do when an alarm fires during an update or its bake.",
		func(v *Values, text string) bool {
			return readKeyword(&v.OnAlarm, text, OnAlarmNotify, OnAlarmHalt, OnAlarmRollback)
		}},
	{Expedite, AddsUp, "", "one build and an optional duration, such as 20260304 or 1.52.0 for 12h, or off",
		"A build that skips min-age, window and most of soak, for 24 hours unless it says otherwise.",
		func(_ *Values, text string) bool { _, _, ok := parseExpedite(text); return ok }},
	{Approval, AddsUp, "off", "off or required", "Whether a build must be listed in approved.",
		func(_ *Values, text string) bool { return readKeyword(new(string), text, "off", approvalRequired) }},
	{Approved, AddsUp, "", "builds such as 20260304 or 1.52.0, or images, separated by commas",
		"Builds that may be taken where approval is required.",
		func(_ *Values, text string) bool { _, ok := Builds(text); return ok }},
	{Kubernetes, AnyLevel, "off", "off or cluster", "With cluster, the group follows its control plane to a new Kubernetes version.",
		readKubernetes},
	{Concurrency, DefaultsOnly, "1", "a whole number from 1 to 100",
		"Updates at a time in one cluster. Unless it is written, groups with pace=fast and drain=on go together once one has gone first.",
		func(v *Values, text string) bool { return readBetween(&v.Concurrency, text, 1, 100) }},
	{Pace, AnyLevel, PaceGroup, "group or fast", "With fast, each update takes the largest safe batch, and not the group's own.",
		func(v *Values, text string) bool { return readKeyword(&v.Pace, text, PaceGroup, PaceFast) }},
	{MaxUnavailable, AnyLevel, "", "a number from 1 to 100, or a percentage such as 33%",
		"Nodes replaced or drained at once; set on the group before an update.",
		readUnavailable},
	{Strategy, AnyLevel, "", "default, minimal, pair, or for one group replace",
		"How nodes are replaced: one of EKS's strategies, set before an update; by a switch to a standby; or by a replacement group.",
		func(v *Values, text string) bool {
			return readKeyword(&v.Strategy, text, StrategyDefault, StrategyMinimal, StrategyPair, StrategyReplace)
		}},
	{Shrink, AnyLevel, ShrinkOwn, "own, on, after-update or off", "Whose updates have their surplus taken out of the sizes in one step.",
		func(v *Values, text string) bool {
			return readKeyword(&v.Shrink, text, ShrinkOwn, ShrinkOn, ShrinkAfterUpdate, ShrinkOff)
		}},
	{Drain, AnyLevel, "off", expectsSwitch, "Drain nodes through the Kubernetes API before removing them.",
		func(v *Values, text string) bool { return readSwitch(&v.Drain, text) }},
	{DrainVia, DefaultsOnly, drainViaDefault, "default, or the Name of a stack made from drain.yaml, such as vpc-b",
		"The drain function that reaches the cluster.", readDrainVia},
	{DrainTimeout, AnyLevel, "15m", expectsDuration, "How long a drain may make no progress before it is undone.",
		func(v *Values, text string) bool { return readDuration(&v.DrainTimeout, text) }},
	{DeregistrationDelay, AnyLevel, "0", expectsDuration, "How long a node is out of its load balancers before its pods are evicted.",
		func(v *Values, text string) bool { return readDuration(&v.DeregistrationDelay, text) }},
	{EvictAnyway, AnyLevel, "", "up to 100 pods as namespace/name, with * for any text, such as kube-system/cluster-autoscaler-*",
		"Pods that may be evicted although they are marked or have no controller, and that hold no update.", readEvictAnyway},
	{Image, GroupOnly, "", "an AMI id such as ami-0a1b2c3d4e5f60718", "The image of a custom-AMI or self-managed group.",
		readImage},
	{ImageSource, AnyLevel, "", "ssm:PARAMETER, or an owner and a name such as 111122223333/eks-node-{kubernetes}-* or self/golden-*; " +
		"the placeholders are {kubernetes} and {arch}; or none",
		"Where the releases of a group with a custom AMI are published.", readImageSource},
	{InstanceType, GroupOnly, "", "up to 20 instance types such as m6i.large, separated by commas", "The group's instance types.",
		readInstanceTypes},
	{ASG, GroupOnly, "", "the name of an Auto Scaling group", "Marks a self-managed group, and names its Auto Scaling group.",
		readASG},
	{Recycle, AnyLevel, "off", expectsSwitch, "Replace a self-managed group's outdated instances.",
		func(v *Values, text string) bool { return readSwitch(&v.Recycle, text) }},
	{MaxAge, AnyLevel, "off", expectsMaxAge, "The age that no node is to reach. It is replaced in the last window before.",
		readMaxAge},
	{Restart, GroupOnly, "", "all, or up to 100 instance ids such as i-0a1b2c3d4e5f60718, separated by commas",
		"Each write replaces these nodes once, if they were launched before it. nodetend restart writes it.", readRestart},
	{Paused, AddsUp, "off", expectsSwitch + ", or updates",
		"Start nothing new, and stop running work before its next batch. With updates, size edits go through.",
		readPaused},
	{DryRun, AddsUp, "off", expectsSwitch, "Decide and notify, but change nothing.",
		func(v *Values, text string) bool { return readStop(&v.DryRun, text) }},
	{Retry, GroupOnly, "", "now or keep-nodes",
		"Each write asks once for fresh tries at what has failed. nodetend retry writes and deletes it.",
		func(v *Values, text string) bool { return readKeyword(&v.Retry, text, RetryNow, RetryKeepNodes) }},
}

// Lookup finds a setting by name.
func Lookup(name Name) (Definition, bool) {
	i := slices.IndexFunc(Table, func(d Definition) bool { return d.Name == name })
	if i < 0 {
		return Definition{}, false
	}
	return Table[i], true
}

// IsRequest reports whether each write of the setting asks for something once, so that its value says nothing of how a group is run.
func (n Name) IsRequest() bool { return n == Retry || n == Restart }
