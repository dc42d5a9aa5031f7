package condition

import (
	"time"

	"github.com/nodetend/nodetend/internal/model/notice"
)

// Parameters that can't be used.
var (
	SettingRejected = lasting(Entry{
		Code: "setting-rejected", Severity: Rejected, Notice: notice.SettingRejected, Topic: "{area}{parameter}", Cause: "{edit} {why}",
		Says: "{rejection}.",
		Run: "[nodetend set {setAt} {setting}=VALUE][nodetend unset {unsetAt} {setting}]" +
			"[aws ssm delete-parameter --name {parameter}{?misplaced}]",
	})
	StrayParameters = lasting(Entry{
		Code: "stray-parameters", Notice: notice.SettingRejected, Topic: SettingsArea, Cause: once,
		Says: "{count} parameters are no settings, and are ignored: {names}.",
		Then: "Move them out of nodetend's root.",
	})
	ParametersWithoutGroup = lasting(Entry{
		Code: "parameters-without-group", Notice: notice.SettingRejected, Topic: NameArea + "unknown", Cause: "{why}",
		Says: "{rejection}.",
		Run:  "nodetend status {cluster}",
	})
	ApplyCutOff = lasting(Entry{
		Code: "apply-cut-off", Severity: Blocked, After: 15 * time.Minute,
		Says: "An apply was cut off, and has left {parameter} holding all work.",
		Run:  "nodetend apply FILE",
	})
	EndOfLife = lasting(Entry{
		Code: "end-of-life", Severity: Blocked, Notice: notice.UpdateBlocked, Stays: true,
		Says: "AWS publishes no more releases of {amiType}, so release=latest will not keep this group patched.",
		Then: newGroup + " Or accept that it stays as it is.",
		Run:  "nodetend set {group} release=off",
	})
)

// Groups that can't be worked on.
var (
	NoSuchGroup = lasting(Entry{
		Code: "no-such-group", Severity: Missing,
		Says: "{why}",
		Then: "Delete its parameters with nodetend unset. If the name is misspelt, the command lists the right ones.",
		Run:  "nodetend status {cluster}",
	})
	NameShared = lasting(Entry{
		Code: "name-shared", Severity: Blocked, Notice: notice.EditWaiting, Topic: NameArea + "shared",
		Says: "All work waits, because the name means {count} node groups: {names}.",
		Then: "Delete all but one, or change their tag {tag}. If two are meant as a pair, set strategy=pair. The work then goes on by itself.",
		Run:  "nodetend status {group}",
	})
	Unhealthy = lasting(Entry{
		Code: "unhealthy", Severity: Degraded, Notice: notice.GroupUnhealthy, Topic: NameArea + "health", Cause: "{issues}",
		Says: "{trouble}",
		Then: "{remedy}",
		Run:  describeGroup,
	})
	GroupFailed = lasting(Entry{
		Code: "group-failed", Severity: Degraded,
		Says: "The group is {status}.",
		Then: "The command shows what EKS found. Put that right, and delete the node group.",
		Run:  describeGroup,
	})
	GroupUnread = lasting(Entry{
		Code: "group-unread", Severity: Unreadable,
		Says: "{error}",
		Run:  "nodetend status {group}",
	})
	ReportStale = lasting(Entry{
		Code: "report-stale", Severity: Stale,
		Says: "It was {state} at its last report, on {at}.",
		Then: "Look at the group's own site.",
		Run:  "nodetend doctor",
	})
	StepFailed = lasting(Entry{
		Code: "step-failed", Severity: Failed, Notice: notice.StepFailed, Topic: "failure", Cause: "{name}",
		Says: "[Execution {execution} failed][: {error}][ (error {name}).][The last execution failed.{?earlier}]",
		Then: "The nodes stay as they are, and each sweep takes the work up again. If it keeps failing, " +
			"look for a right that a boundary or an organisation policy denies.",
		Run: "nodetend history {group} --type step-failed",
	})
)

const describeGroup = "aws eks describe-nodegroup --cluster-name {cluster} --nodegroup-name {nodegroup}"

// The stack as a whole.
var (
	ReleasePublished = event(Entry{Code: "release-published", Notice: notice.ReleasePublished, Says: "{news}"})
	FleetTooLarge    = lasting(Entry{
		Code: "fleet-too-large", Notice: notice.StepFailed, Topic: "fleet-size", Cause: once,
		Says: "This stack looks after {groups} groups, and a sweep is sure to reach only {most}.",
		Then: "None is dropped, but lost events are made up for later. Raise the stack's SweepCallsPerSecond, " +
			"or move some clusters to a second stack with its own root.",
	})
	HubRefuses = lasting(Entry{
		Code: "hub-refuses", Notice: notice.StepFailed, Topic: "hub", Cause: once,
		Says: "This site can't report to the hub, so groups that follow it from other sites wait: {error}.",
		Then: "Check that the hub's parameters Accounts and Sites list it.",
	})
)
