package condition

import (
	"time"

	"github.com/nodetend/nodetend/internal/model/notice"
)

// ReportLife is how long a site's report to the hub counts. ShortFor is how long a group may lack nodes before that needs a person.
const (
	ReportLife = 15 * time.Minute
	ShortFor   = 10 * time.Minute
)

const (
	goesOn = "The nodes stay as they are. Once that is put right, the update starts by itself."
	// retryThen and retryRun take the nodes that an earlier try left: drainTo if they can be drained, and otherwise keptOver.
	retryThen = "[ A retry drains the group back to {drainTo}.][ The last try's extra nodes hold the next, and this command keeps them. " +
		"To remove them with no regard to budgets, run nodetend scale {group} --desired {keptOver}.]"
	retryRun = "nodetend retry {group}[ --keep-nodes{?keptOver}]"
)

// The holds that the settings ask for.
var (
	Denied         = hold(Entry{Code: "deny", Says: "it is denied"})
	TooYoung       = hold(Entry{Code: "min-age", Says: "it is younger than min-age, {age}"})
	Stopped        = hold(Entry{Code: "stopped", Says: "{why}"})
	Frozen         = hold(Entry{Code: "freeze", Says: "a freeze is on"})
	WindowClosed   = hold(Entry{Code: "window", Says: "the window is closed"})
	TooLate        = hold(Entry{Code: "window-too-late", Says: "it takes about {takes}, and the window closes or a freeze begins before that"})
	WindowTooShort = hold(Entry{Code: "window-too-short", Says: "it takes about {takes}, and waits for a longer window"})
	NeverOpens     = hold(Entry{
		Code: "never-opens", Severity: Blocked, Notice: notice.UpdateBlocked,
		Says: "window and freeze leave no time for it in the next two years",
		Then: "The nodes stay as they are. Add a window or shorten a freeze, and the update starts by itself.",
		Run:  "nodetend get {group} window freeze",
	})
	NoFreeSlot = hold(Entry{Code: "concurrency", Says: "concurrency is {concurrency}, and the cluster is updating {others}"})
	RunsAlone  = hold(Entry{
		Code: "runs-alone", Says: "its workloads or the quotas are not known, so it waits while the cluster is updating {others}",
	})
	OtherRunsAlone = hold(Entry{
		Code: "other-runs-alone", Says: "the cluster is updating {others}, and no other group may go at the same time",
	})
	NotTried = hold(Entry{
		Code: "not-tried", Says: "groups go one at a time until it has proved good, and the cluster is updating {others}",
	})
	SharedWorkload = hold(Entry{
		Code: "shared-workload", Says: "the cluster is updating {others}, with which it shares a workload or a budget",
	})
	SharedQuota = hold(Entry{
		Code: "shared-quota", Says: "the vCPU quota or a subnet has too little room while the cluster is updating {others}",
	})
	DryRunUpdate = hold(Entry{
		Code: "dry-run", Notice: notice.DryRun, Cause: "{to}",
		Says: "this is a dry run",
		Then: "The group would be updated {change}.",
	})
	Unapproved = hold(Entry{
		Code: "approval", Severity: Blocked,
		Says: "it needs approval; run `nodetend approve {build} {level}`",
		Run:  "nodetend approve {build} {level}",
	})
	ApprovalNeeded = lasting(Entry{
		Code: "approval-needed", Notice: notice.ApprovalNeeded, Topic: RolloutArea + "approval/{build}", Cause: once,
		Says: "Only approval holds the update {change}.",
		Run:  "nodetend approve {build} {level}",
	})
)

// What is said of a hold that has no notice of its own, and of a default that holds nothing.
var (
	HeldLong = lasting(Entry{
		Code: "held-long", Severity: Blocked, After: 24 * time.Hour, Notice: notice.UpdateBlocked, Topic: RolloutArea + "held", Cause: "{hold}",
		Says: "The update[ to {to}] has waited since {since}, with no end in sight: {why}.",
		Then: "The nodes stay as they are until that is put right.",
		Run:  "nodetend plan {group}",
	})
	ExpediteLapsed = lasting(Entry{
		Code: "expedite-lapsed", Severity: Blocked, Notice: notice.UpdateBlocked, Topic: RolloutArea + "lapsed", Cause: "{build} {at}",
		Says: "The expedite of {build} lapsed at {at}, and the group has not taken it: {why}.",
		Then: "The build now waits for windows, ages and soaks like any other. You can hurry it again.",
		Run:  "nodetend expedite {build} {group}",
	})
	RenewalAhead = lasting(Entry{
		Code: "renewal-ahead",
		Says: "With a max-age of {age}, no node is due before {at}.",
	})
	DefaultSkipped = lasting(Entry{
		Code: "default-skipped",
		Says: "The default {setting} at {parameter} is skipped, because {why}.",
	})
)

// The holds of a setting that can't be used, or that someone has gone against.
var (
	SettingUnreadable = hold(Entry{
		Code: "unreadable", Severity: Rejected,
		Says: "the setting {setting} can't be read",
		Then: goesOn,
		Run:  "nodetend get {group} {setting}",
	})
	SettingUnsuitable = hold(Entry{
		Code: "rejected", Severity: Rejected,
		Says: "{why}",
		Then: goesOn,
		Run:  "nodetend plan {group}",
	})
	Unrecyclable = hold(Entry{
		Code: "unrecyclable", Severity: Blocked,
		Says: "{why}",
		Then: goesOn,
		Run:  "nodetend plan {group}",
	})
	LaunchUnwanted = hold(Entry{
		Code: "launch-unwanted", Severity: Blocked, Notice: notice.UpdateBlocked,
		Says: "the group launches {what}",
		Then: "The nodes stay as they are. Finish that update, roll it back or choose another release, which replaces them too.",
		Run:  "nodetend status {group}",
	})
	ReleaseMoved = hold(Entry{
		Code: "release-moved", Severity: Drifted, Notice: notice.DriftDetected, Topic: RolloutArea + "conflict", AlwaysAsked: true,
		Says: "someone else moved the group from {was} to {is}, and it stays there until {parameter} is written again",
		Then: "The command writes the setting again, which undoes their change. To accept it, write what the group has instead.",
		Run:  "nodetend set {level} release={value}",
	})
	VersionTakenBack = hold(Entry{
		Code: "kubernetes-taken-back", Severity: Drifted, Notice: notice.DriftDetected, AlwaysAsked: true,
		Says: "someone took the group back to Kubernetes {is}, and it stays there until {parameter} is written again",
		Then: "If the control plane is to go back too, there is nothing to do. The command has the group follow it again.",
		Run:  "nodetend set {level} kubernetes=cluster",
	})
	ShapeChanged = hold(Entry{
		Code: "shape-changed", Severity: Drifted, Notice: notice.DriftDetected,
		Topic: RolloutArea + "{setting}", Cause: "{edit}", AlwaysAsked: true,
		Says: "someone else has changed the group's {setting}, and it stays so until {parameter} is written again",
		Then: "The command writes the setting again, which undoes their change. To accept it, write what the group has instead.",
		Run:  "nodetend set {level} {setting}={value}",
	})
)

// The holds of earlier stages.
var (
	Soaking       = hold(Entry{Code: "soak", Says: "{what} is soaking on {leader}[, whose next report should end that{?overdue}]"})
	NotSoakingYet = hold(Entry{Code: "soak-not-begun", Says: "{leader} has not run {what} yet"})
	SoakUnsure    = hold(Entry{
		Code: "soak-unsure",
		Says: "{leader} has changed its release, and nodetend has yet to read it again",
	})
	SoakCutShort     = hold(Entry{Code: "soak-cut-short", Says: "{leader} moved on before it had run {what} for {soak}"})
	LeaderRolledBack = hold(Entry{Code: "leader-rolled-back", Says: "{leader} was rolled back from it"})
	LeaderAlarmed    = hold(Entry{Code: "leader-alarmed", Says: "{cause}"})
	FollowersSoaking = hold(Entry{Code: "followers", Says: "its followers in {cluster} need it to run {running} for {soak}"})
	EmptyLeader      = hold(Entry{
		Code: "empty-leader", Severity: Blocked, Notice: notice.UpdateBlocked, AlwaysAsked: true,
		Says: "{leader} has no node, so nothing is soaking {what}",
		Then: "Give that group a node, or take it out of the setting after.",
		Run:  "nodetend get {group} after",
	})
	SleepingLeader = hold(Entry{Code: "sleeping-leader", Says: "{leader} has no node, and soaks {what} once its schedule gives it some"})
	SilentLeader   = hold(Entry{
		Code: "no-data", Severity: Blocked, After: time.Hour, Notice: notice.UpdateBlocked, AlwaysAsked: true, Cause: "{leader} {alarm}",
		Says: "the alarm {alarm} of {leader} has no data, so nothing vouches for {what}",
		Then: "The soak goes on once it has. If silence is good news, let the alarm treat missing data as notBreaching.",
		Run:  "nodetend get {group} after",
	})
	IdleLeader = hold(Entry{
		Code: "idle-leader", Severity: Blocked, Notice: notice.UpdateBlocked, AlwaysAsked: true,
		Says: "{leader} has not run it yet, and takes no new release by itself",
		Then: "Update that group, or list only the others in the setting after.",
		Run:  "nodetend get {group} after",
	})
	StagesUnusable = hold(Entry{
		Code: "after", Severity: Blocked,
		Says: "{why}",
		Then: "Put that group right, or take it out of the setting after.",
		Run:  "nodetend get {group} after",
	})
	NoReport = hold(Entry{
		Code: "no-report", Severity: Blocked, After: ReportLife, Notice: notice.UpdateBlocked, Topic: RolloutArea + "unheard", Cause: once,
		Says: "{why}",
		Then: "It goes on by itself once there is a fresh report.",
		Run:  "nodetend doctor",
	})
	BuildBlocked = hold(Entry{
		Code: "blocked", Severity: Blocked, Notice: notice.ReleaseBlocked, Topic: RolloutArea + "blocked/{blockedBuild}", AlwaysAsked: true,
		Says: "{cause}, so the build is blocked",
		Then: "The group stays on what it runs. If the build is not to blame, [pin it or{?unpinned}]" +
			"[write the setting again or{?pinned}] run nodetend unblock {name}[ at {site}]. Otherwise roll it back.",
		Run: "nodetend rollback {build}",
	})
	ShapeBlocked = hold(Entry{
		Code: "shape-blocked", Severity: Blocked, Notice: notice.ReleaseBlocked,
		Topic: RolloutArea + "blocked/{blockedBuild}", AlwaysAsked: true,
		Says: "{cause}, so the build is blocked",
		Then: "Ask for something else. If the alarm had another cause, write the setting again, or clear the block.",
		Run:  "nodetend unblock {build}",
	})
	VersionHalted = hold(Entry{
		Code: "version-halted", Severity: Blocked, Notice: notice.ReleaseBlocked,
		Topic: RolloutArea + "blocked/{blockedBuild}", Cause: "{cause}", AnyCode: true, AlwaysAsked: true,
		Says: "{cause}, so every build of Kubernetes {version} is halted",
		Then: "The group stays on its version, since EKS has no way back. Lift the halt once the cause is mended.",
		Run:  "nodetend unblock {name}",
	})
	OtherStateUnreadable = hold(Entry{
		Code: "unreadable-state", Severity: Blocked, Notice: notice.UpdateBlocked,
		Says: "the stored state of {other} can't be read, and may hold it",
		Then: goesOn,
		Run:  "nodetend doctor",
	})
)

// The holds of earlier tries.
var (
	TryLater   = hold(Entry{Code: "try-later", Says: "try {try} of {tries} failed"})
	TriesSpent = hold(Entry{
		Code: "tries-spent", Severity: Failed,
		Says: "it failed {try} times",
		Then: fixFirst + retryThen,
		Run:  retryRun,
	})
	TryCostNodes = hold(Entry{
		Code: "try-cost-nodes", Severity: Failed,
		Says: "its last try cost nodes",
		Then: fixFirst + retryThen,
		Run:  retryRun,
	})
	NotOffered = hold(Entry{Code: "not-offered", Says: "EKS does not have it yet"})
	// A pin that EKS refuses is more likely misspelt than late.
	PinNotOffered = hold(Entry{
		Code: "pin-not-offered", Severity: Blocked,
		Says: "EKS does not have it yet",
		Then: "If the release is new, EKS may yet get it in this Region. Otherwise pin one that it has.",
		Run:  "nodetend set {level} release=RELEASE",
	})
	NotUndone = hold(Entry{
		Code: "undo", Severity: Blocked,
		Says: "nodetend could not yet undo its last try",
		Then: fixFirst + retryThen,
		Run:  retryRun,
	})
	ExtraNodes = hold(Entry{
		Code: "leftover", Severity: Blocked, Notice: notice.UpdateBlocked, Cause: "{wanted}",
		Says: "an earlier update's extra nodes are still there, and this one would add more",
		Then: "Let the autoscaler take the group back to {wanted}, write desired, or retry." + retryThen,
		Run:  retryRun,
	})
	JoinFailure = hold(Entry{
		Code: "join-failure", Severity: Blocked, Notice: notice.UpdateBlocked,
		Says: "new nodes of {other} did not join the cluster",
		Then: "It waits until a try there succeeds, or release is written again.",
		Run:  "nodetend status {cluster}",
	})
)

const fixFirst = "Fix the cause before you retry."

// The holds of the group's own state.
var (
	AlarmFiring  = hold(Entry{Code: "alarms", Says: "the alarm {alarm} is firing"})
	AlarmMissing = hold(Entry{
		Code: "alarm-missing", Severity: Rejected,
		Says: "the alarm {alarm} does not exist",
		Then: "Create the alarm, or correct the setting.",
		Run:  "nodetend get {group} alarms",
	})
	LacksNodes = hold(Entry{
		Code: "short", After: ShortFor, Notice: notice.UpdateBlocked, Cause: once,
		Says: "only {serving} of the group's {nodes} are in service",
		Then: "It starts once they are, or desired is lowered.",
		Run:  "nodetend status {group}",
	})
	Undrainable = hold(Entry{
		Code: "drain", Severity: Blocked, Notice: notice.DrainBlocked, Cause: "{to} {findings}",
		Says: "{findings}",
		Then: "No pod has been evicted. " + fixFirst + retryThen,
		Run:  retryRun,
	})

	ProcessSuspended = obstacle("process-suspended", "the Auto Scaling group's {process} process is suspended; resume it")
	CapacityBlock    = obstacle("capacity-block", "EKS updates a Capacity Block group only while it is empty; set desired to 0")
	Refreshing       = obstacle("instance-refresh", "an instance refresh is replacing the group's instances; let it end, or cancel it")
	ProtectsNew      = obstacle("protects-new-instances",
		"the Auto Scaling group protects new instances from scale-in, so none could be removed; turn NewInstancesProtectedFromScaleIn off")
	WarmPool = obstacle("warm-pool",
		"the Auto Scaling group has a warm pool, whose old instances would come back as new nodes; delete the pool")
	Protected = obstacle("protected", "someone has protected {instances} from scale-in; remove the protection")
)

// obstacle is something about the group itself that would fail a change half way.
func obstacle(code Code, says string) *Entry {
	return hold(Entry{
		Code: code, Severity: Blocked, Notice: notice.UpdateBlocked, Topic: RolloutArea + "obstacle",
		Says: says,
		Then: goesOn,
		Run:  "nodetend plan {group}",
	})
}

// The holds of releases and Kubernetes versions.
var (
	NoRelease = hold(Entry{
		Code: "no-release", Severity: Blocked,
		Says: "AWS recommends no release at {parameter}",
		Then: goesOn,
		Run:  "nodetend plan {group}",
	})
	NoImage = hold(Entry{
		Code: "no-image", Severity: Blocked,
		Says: "{why}",
		Then: goesOn,
		Run:  "nodetend plan {group}",
	})
	ImageUnusable       = hold(Entry{Code: "image-unusable", Says: "{why}"})
	NotPolledYet        = hold(Entry{Code: "not-polled", Says: "nodetend's poll, every 15 minutes, has yet to see it"})
	ControlPlaneUnknown = hold(Entry{Code: "control-plane", Says: "the control plane's version can't be read: {error}"})
	ClusterBusy         = hold(Entry{Code: "cluster-busy", Says: "the cluster is {status}, so its version may yet change"})
	OtherVersion        = hold(Entry{
		Code: "other-version", Severity: Blocked, Notice: notice.UpdateBlocked, AlwaysAsked: true,
		Says: "EKS creates a node group only on the control plane's Kubernetes {controlPlane}, and this one runs {version}",
		Then: "Set kubernetes to cluster, or strategy to default for an update in place.",
		Run:  "nodetend plan {group}",
	})

	VersionSelfManaged = cannotFollow("kubernetes-self-managed", "the group is self-managed", writeImage)
	VersionCustomAMI   = cannotFollow("kubernetes-custom-ami", "the group has a custom AMI", writeImage)
	VersionUnknownType = cannotFollow("kubernetes-unknown-type", "nodetend does not know where releases of {amiType} are published",
		"Update it with aws eks update-nodegroup-version.")
	VersionEndOfLife = cannotFollow("kubernetes-end-of-life", "{amiType} ends with Kubernetes {last}", newGroup)
	VersionPinned    = cannotFollow("kubernetes-pinned", "the group is pinned to {pin}",
		"Set release to latest, to off, or to a release for {version}.")
	VersionNoImage   = cannotFollow("kubernetes-no-image", "{source} has no image", "It follows once there is one.")
	VersionNoRelease = cannotFollow("kubernetes-no-release", "AWS publishes no release of {amiType} for that version",
		"It follows once there is one. If none will come: "+newGroup)
)

const (
	writeImage = "Write the id of an AMI for {version} to its setting image."
	newGroup   = "Make it half of a pair whose standby has AL2023 or Bottlerocket, and restart it."
)

// cannotFollow is a reason for which only a person can bring a group to its control plane's version.
func cannotFollow(code Code, says, then string) *Entry {
	return hold(Entry{
		Code: code, Severity: Blocked, Notice: notice.UpdateBlocked,
		Topic: RolloutArea + "kubernetes", Cause: "{version} {pin}", AlwaysAsked: true,
		Says: says,
		Then: "The nodes stay behind the control plane. " + then,
		Run:  "nodetend plan {group}",
	})
}
