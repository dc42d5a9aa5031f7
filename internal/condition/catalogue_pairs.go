package condition

import (
	"time"

	"github.com/nodetend/nodetend/internal/model/notice"
)

const (
	switchWaits = "The nodes stay as they are, and size edits go on. "
	// All that is wrong with a standby's nodes has one topic.
	standbyNodes = "standby-nodes"
)

// The holds of a pair's switch.
var (
	NoStandby = hold(Entry{
		Code: "no-standby", Severity: Blocked, Notice: notice.UpdateBlocked, Cause: once,
		Says: "strategy is pair, and the group does not have exactly one standby",
		Then: switchWaits + "Create a second node group at min and desired 0, with the tag {tag}={name}.",
		Run:  "nodetend status {group}",
	})
	PairUndrained = hold(Entry{
		Code: "pair-undrained", Severity: Rejected, Notice: notice.SettingRejected, AlwaysAsked: true,
		Says: "strategy is pair, and {why}",
		Then: switchWaits + "Let nodetend drain the cluster's nodes.",
		Run:  "nodetend connect {cluster}",
	})
	StandbyUnusable = hold(Entry{
		Code: "standby-unusable", Severity: Blocked, Notice: notice.UpdateBlocked, Cause: "{standby} {status}",
		Says: "the standby {standby} can't be used: {why}",
		Then: switchWaits + "Put the standby right, or create it again.",
		Run:  "nodetend status {group}",
	})
	StandbyDiffers = hold(Entry{
		Code: "standby-differs", Severity: Blocked, Notice: notice.UpdateBlocked,
		Says: "the standby {standby} has {theirs} in place of {ours}",
		Then: switchWaits + "Make the standby like the half in use. Or, to move the group to the standby as it is, restart it.",
		Run:  "nodetend restart {group}",
	})
	StandbyBusy     = hold(Entry{Code: "standby-busy", Says: "the standby {standby} is {status}"})
	StandbyNotEmpty = hold(Entry{Code: "standby-not-empty", Says: "the standby {standby} still has {nodes}"})
	StandbyKept     = hold(Entry{Code: "standby-kept", Says: "the standby {standby} keeps {previous} through the bake"})
	StandbyFirst    = hold(Entry{Code: "standby-first", Says: "the standby {standby} must take it first"})
)

// What becomes of a standby between switches.
var (
	StandbyHasNodes = event(Entry{
		Code: "standby-has-nodes", Notice: notice.DriftDetected,
		Says: "The standby {standby} has {nodes}, and should have none.",
		Then: "nodetend drains them away. If Cluster Autoscaler added them, give it auto-discovery in place of a list of groups.",
	})
	StandbyAwaitsPods = lasting(Entry{
		Code: "standby-awaits-pods", Severity: Blocked, After: 24 * time.Hour, Notice: notice.DrainBlocked,
		Topic: standbyNodes, Cause: "{standby}",
		Says: "The standby {standby} keeps {nodes}: {why}.",
		Then: "Each goes once its pods have ended, and the next switch waits for that. The setting evict-anyway lets such a pod go.",
		Run:  "nodetend get {group} evict-anyway",
	})
	StandbyNotDrained = lasting(Entry{
		Code: "standby-not-drained", Severity: Blocked, Notice: notice.DrainBlocked, Topic: standbyNodes, Cause: "{standby}",
		Says: "The standby {standby} keeps {nodes}: {why}.",
		Then: "nodetend tries again every 15 minutes, and the next switch waits for that.",
		Run:  "nodetend status {group}",
	})
	StandbyLeftAlone = lasting(Entry{
		Code: "standby-left-alone", Severity: Drifted, Notice: notice.DriftDetected, Topic: standbyNodes, Cause: "{standby}",
		Says: "The standby {standby} runs {nodes}, which nodetend leaves alone because {why}.",
		Then: "The next switch waits until it has none. With a min of 0 and drain on, they are drained away.",
		Run:  "nodetend status {group}",
	})
	TagsRefused = lasting(Entry{
		Code: "tags-refused", Severity: Blocked, Notice: notice.UpdateBlocked, Cause: "{nodegroup}",
		Says: "AWS refused to change the tags of the Auto Scaling group of {nodegroup}: {error}.",
		Then: "Cluster Autoscaler may size the wrong half of the pair. Allow nodetend those tags; it tries again every hour.",
		Run:  "nodetend status {group}",
	})
)
