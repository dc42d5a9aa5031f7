package condition

import "github.com/nodetend/nodetend/internal/model/notice"

// How a change of nodes begins and ends.
var (
	UpdateStarted = event(Entry{
		Code: "update-started", Notice: notice.UpdateStarted,
		Says: "Updating {change}[, {standby}].[ The build is expedited.{?expedited}]" +
			"[ It has not soaked on {passedOver}, for want of nodes there.]" +
			"[ {batch}][ Its name is {replacement}.][ It takes about {overrun}, so it may outlast its window.]" +
			"[ EKS will evict pods that should stay: {unsafe}.][ These have one replica, which is down while it moves: {singles}.]",
	})
	OthersUpdateStarted = event(Entry{
		Code: "others-update-started", Notice: notice.UpdateStarted,
		Says: "Someone else started an update[ to {to}].",
	})
	OthersUpdateFinished = event(Entry{
		Code: "others-update-finished", Notice: notice.UpdateFinished,
		Says: "Someone else has updated the group to {to}.",
	})
	UpdateFinished = event(Entry{
		Code: "update-finished", Notice: notice.UpdateFinished,
		Says: "The update[ to {to}] finished after {took}.[ {left}]",
		Then: "[The group no longer has a node in {lostZones}, so a pod with a volume there can't run on it.]",
	})
	RenewalGaveWay = event(Entry{
		Code: "renewal-gave-way", Notice: notice.UpdateFinished,
		Says: "The update to {to} ends after {took}, to make way for {other}.[ {left}]",
		Then: "Any node that is still due afterwards is replaced then.",
	})
	RestartWaits = lasting(Entry{
		Code: "restart-waits", Notice: notice.UpdateBlocked, Cause: "{edit}", Stays: true,
		Says: "The restart of {nodes} waits until the update to {to}, which is held half way, has finished.",
		Then: "To be rid of such a node now, drain it and terminate its instance.",
		Run:  "nodetend status {group}",
	})
	UpdateFailed = event(Entry{
		Code: "update-failed", Notice: notice.UpdateFailed,
		Says: failedSays,
		Run:  "nodetend status {group}",
	})
	TryFailed = event(Entry{
		Code: "try-failed", Notice: notice.UpdateFailed,
		Says: failedSays,
		Then: "That was try {try} of {tries}. The next is after {next}[, once the extra nodes are gone or desired is written{?extraNodes}].",
		Run:  "nodetend status {group}",
	})
	LastTryFailed = event(Entry{
		Code: "last-try-failed", Notice: notice.UpdateFailed,
		Says: failedSays,
		Then: "[That try left the group with {nodesLeft}.][That was try {try} of {tries}.] There is no other until [a newer release, " +
			"or until {setting}][the setting{?shape}] is written again. You can also ask for one now.",
		Run: "nodetend retry {group}",
	})
	ReleaseRefused = event(Entry{
		Code: "release-refused", Notice: notice.UpdateBlocked,
		Says: "{failure}",
		Then: "That costs no try. If EKS does not have the release in this Region yet, " +
			"it is taken once it does: it is offered again every hour.",
	})
	GroupDeleted = event(Entry{
		Code: "group-deleted", Notice: notice.UpdateFailed,
		Says: "The node group {name} was deleted during its update. Nothing is left to clean up.",
	})
	ASGDeleted = event(Entry{
		Code: "asg-deleted", Notice: notice.UpdateFailed,
		Says: "The update is over, because {why}.",
		Run:  "nodetend status {group}",
	})
	BatchHeld = event(Entry{
		Code: "batch-held", Notice: notice.UpdateBlocked,
		Says: "The update to {to} stops before its next batch, because {why}.",
		Then: "It goes on [after {until}][by itself once it may{?noEnd}].[ Until then {replacement} runs beside {old}.]" +
			"[ To go back, ask for {from} again.{?undoable}]",
	})
	BatchNotDrained = event(Entry{
		Code: "batch-not-drained", Notice: notice.DrainBlocked,
		Says: "The outdated nodes were not drained: {why}.",
		Then: "None of them is removed, and nodetend's cordons come off.",
		Run:  "nodetend status {group}",
	})
	OldGroupNotDrained = event(Entry{
		Code: "old-group-not-drained", Notice: notice.DrainBlocked,
		Says: "{old} was not drained: {why}.",
		Then: "The replacement is being undone.",
		Run:  "nodetend status {group}",
	})
)

const failedSays = "{failure}[ It replaced {fastBatch} at a time, which may be the cause. max-unavailable sets a smaller batch.][ {left}]"

// What becomes of an update's surplus.
var (
	SurplusRemoved = event(Entry{
		Code: "surplus-removed", Notice: notice.SurplusRemoved,
		Says: "Removed {nodes} in one step[: {before} to {after}].[ That is within the group's max-unavailable.{?undrained}]" + drained,
	})
	SurplusPaced = event(Entry{
		Code: "surplus-paced", Notice: notice.SurplusRemoved,
		Says: "Removing {nodes} in batches[: {before} to {after}]. That is more than the group's max-unavailable of {batch}, " +
			"and drain is off, so those with pods go one at a time, at least {gap} apart. Disruption budgets are not consulted.",
		Then: "A surplus that is drained first goes in one step.",
		Run:  "nodetend connect {cluster}",
	})
	NoSurplus = event(Entry{
		Code: "no-surplus", Notice: notice.ShrinkSkipped,
		Says: "No node was surplus: [EKS has left the group its {nodes}][the group wants all {wanted}].",
	})
	ShrinkSkipped = event(Entry{
		Code: "shrink-skipped", Notice: notice.ShrinkSkipped,
		Says: "There is no shrink: {why}.",
		Then: "EKS removes any surplus itself, one node at a time.",
	})
	DryRunShrink = event(Entry{
		Code: "dry-run-shrink", Notice: notice.DryRun,
		Says: "The shrink would take the group from {before} to {after} in one step.",
	})
	SurplusStays = event(Entry{
		Code: "surplus-stays", Notice: notice.DrainBlocked,
		Says: "The surplus was not drained: {why}.",
		Then: "The surplus nodes stay, and nodetend's cordons come off.",
		Run:  "nodetend status {group}",
	})
	SurplusPartlyStays = event(Entry{
		Code: "surplus-partly-stays", Notice: notice.DrainBlocked,
		Says: "Only a part of the surplus was drained: {why}.",
		Then: "The other surplus nodes stay.",
		Run:  "nodetend status {group}",
	})
	ShrinkDisturbed = event(Entry{
		Code: "shrink-disturbed", Notice: notice.CapacityRepaired,
		Says: "After the shrink to {target}, EKS moved the sizes to {sizes}.",
		Then: "The nodes that stay are protected, and the sizes are being put right. Until `nodetend unblock --shrink`, " +
			"shrink is treated as after-update for every group.",
	})
	RepairRefused = event(Entry{
		Code: "repair-refused", Notice: notice.CapacityShort,
		Says: "{error}.",
		Then: "Write the sizes that the group should have.",
		Run:  "nodetend scale {group} --min MIN --desired DESIRED --max MAX",
	})
)

// Work that can't get on.
var (
	UndoPutOff     = undoPutOff("undo-put-off", notice.UpdateFailed)
	UndoNotDrained = undoPutOff("undo-not-drained", notice.DrainBlocked)
	CannotResume   = lasting(Entry{
		Code: "cannot-resume", Notice: notice.UpdateBlocked, Topic: "resume", Cause: "{began} {why}",
		Says: "The update to {to} can't go on: {why}.",
		Then: "Its nodes stay as they are, old and new.",
		Run:  "nodetend status {group}",
	})
	OldGroupResized = lasting(Entry{
		Code: "old-group-resized", Notice: notice.DriftDetected, Topic: "old-group", Cause: "{update}", Stays: true,
		Says: "Someone set {sizes} on {old}, which is being replaced.",
		Then: "{replacement} stays at {kept}. Write the sizes to change that.",
	})
	OldGroupNotDeleted = lasting(Entry{
		Code: "old-group-not-deleted", Severity: Blocked, Notice: notice.UpdateFailed, Topic: "old-group", Cause: "{replacement}", Stays: true,
		Says: "EKS could not delete {old}, which is empty. {replacement} has taken over.",
		Then: "Delete the old group by hand, and nodetend carries on.",
		Run:  "aws eks delete-nodegroup --cluster-name {cluster} --nodegroup-name {old}",
	})
	CordonsLeft = lasting(Entry{
		Code: "cordons-left", Severity: Blocked, Notice: notice.DrainBlocked, Topic: "cordons", Cause: once,
		Says: "nodetend can't reach the cluster, so nodes that it cordoned may still be cordoned[: {error}].",
		Then: "nodetend tries again every few minutes, and the other nodes stay protected from scale-in until then.",
		Run:  "nodetend doctor",
	})
	ProtectionLeft = lasting(Entry{
		Code: "protection-left", Severity: Blocked, Notice: notice.DrainBlocked, Topic: "protection", Cause: once,
		Says: "{error}.",
		Then: "nodetend tries again every few minutes, and {nodes} can't be scaled in until then.",
		Run:  "nodetend doctor",
	})
	DrainStuck = lasting(Entry{
		Code: "drain-stuck", Severity: Blocked,
		Says:   "The drain has made no progress since {since}.",
		Detail: clusterSays,
		Then:   "The pods that can't be evicted keep running. Fix what it names, or the drain is given up on {deadline}.",
		Run:    lookAtPods,
	})
	EvictionsStuck = lasting(Entry{
		Code: "evictions-stuck", Severity: Blocked,
		Says:   "The update can't finish, because EKS can't evict the pods of its old nodes.",
		Detail: clusterSays,
		Then:   "Fix what it names. EKS then goes on, unless it has waited 15 minutes for one node and failed the update.",
		Run:    lookAtPods,
	})
	LaunchesStuck = lasting(Entry{
		Code: "launches-stuck", Severity: Blocked,
		Says:   "The update is stuck, because its new nodes do not launch.",
		Detail: launchDetail,
		Then:   "Fix what it names. The update goes on if they come in time, and otherwise fails.",
		Run:    "nodetend watch {group}",
	})
	NewNodesNotReady = lasting(Entry{
		Code: "new-nodes-not-ready", Severity: Blocked,
		Says: "The update is stuck, because its new nodes are not Ready: {instances}.",
		Then: "Check the AMI, the user data, the node role and the network. Meanwhile keep other groups from following.",
		Run:  "nodetend set {cluster} paused=updates",
	})
)

const (
	clusterSays = "The cluster says: {findings}."
	lookAtPods  = "kubectl get poddisruptionbudgets,pods --all-namespaces --output wide"
)

func undoPutOff(code Code, kind notice.Type) *Entry {
	return lasting(Entry{
		Code: code, Notice: kind, Topic: "undo", Cause: "{began}", Stays: true,
		Says: "{error}.",
		Then: "It is tried every hour. Until then the group takes size edits, and no update.",
		Run:  "nodetend status {group}",
	})
}

// What failed updates have left.
var (
	TriesFailed = lasting(Entry{
		Code: "tries-failed", Severity: Failed,
		Says: "The update to {to} failed [on try {try} of {tries}][{spent} times, and is not tried again][and cost nodes, " +
			"so it is not tried again{?costNodes}].",
		Detail: "{why}",
		Then:   "[If the release is to blame, run nodetend rollback {suspect} instead. ]" + fixFirst + retryThen,
		Run:    retryRun,
	})
	OthersUpdateFailed = lasting(Entry{
		Code: "others-update-failed", Severity: Failed,
		Says:   "Someone else's update failed, and nodetend does not repeat it.",
		Detail: "{why}",
		Then:   "Fix the cause, and start that update again. To do without it, dismiss the failure.",
		Run:    "nodetend retry {group}",
	})
	OthersUpdateHalfDone = lasting(Entry{
		Code: "others-update-half-done", Severity: Failed,
		Says: "Someone else's update to {to} failed, and has left {nodes} on it.",
		Then: "Fix the cause, and start that update again.",
		Run:  "nodetend history {group} --type update-failed",
	})
	NodesNotTakenBack = lasting(Entry{
		Code: "nodes-not-taken-back", Severity: Drifted, Notice: notice.UpdateBlocked, Topic: RolloutArea + "partial", Cause: "{goal}",
		Says: "EKS did not take {nodes} back from {to}: {instances}.",
		Then: "Update the group to another release or launch template version, or use strategy=replace.",
		Run:  "nodetend set {group} release=RELEASE",
	})
	DeniedNodesLeft = lasting(Entry{
		Code: "denied-nodes-left", Severity: Drifted, Notice: notice.UpdateBlocked, Topic: RolloutArea + "partial", Cause: "{to}",
		Says:   "A failed update has left {nodes} on {to}, which is denied: {instances}.",
		Detail: "{held}",
		Then:   deniedThen + "[ To replace them, set release to {back}.]",
		Run:    deniedRun,
	})
	LaunchesDenied = lasting(Entry{
		Code: "launches-denied", Severity: Drifted,
		Says:   "A failed update has left the group to launch new nodes on {to}, which is denied.",
		Detail: "{held}",
		Then:   deniedThen,
		Run:    deniedRun,
	})
	RunsDenied = lasting(Entry{
		Code: "runs-denied", Severity: Drifted,
		Says:   "The group runs {to}, which is denied.",
		Detail: "{held}",
		Then:   deniedThen,
		Run:    deniedRun,
	})
)

// A denied release has one next step: the mark choose, or else the argument rollback, resume, stuck or underway.
const (
	deniedThen = "[No earlier release of this group is known, so choose one that is not denied.{?choose}]" +
		"[A pause holds a rollback too. The denied release is not taken again.{?resume}]"
	deniedRun = "[nodetend set {group} release=RELEASE{?choose}][nodetend rollback {rollback}][nodetend set {resume} paused=off]" +
		"[nodetend plan {group}{?stuck}][nodetend watch {cluster}{?underway}]"
)

// Alarms and rollbacks.
var (
	AlarmAfterUpdate = event(Entry{
		Code: "alarm-after-update", Notice: notice.AlarmAfterUpdate,
		Says: "The alarm {alarm} fired at {at}, [{after} after][during{?during}] the update to {to}.",
		Then: "[{build} is blocked for {halts}, until `nodetend unblock {build}`.][A recycle or replacement stops while an alarm is " +
			"firing.{?stops}][Nothing is undone.{?stays}][Nothing is undone, and groups that follow this one do not take the build. " +
			"To go back, run `nodetend rollback {build}`.{?followersWait}][ The replacement is undone, " +
			"unless the old group is being deleted already. After that it can't be undone.{?undone}][ The group is not rolled back, " +
			"because {noRollback}.][ The group goes back to {back}][ as soon as that update has ended{?afterUpdate}][, although {although}]" +
			"[.{?back}]",
	})
	RolledBack = event(Entry{
		Code: "rolled-back", Notice: notice.RolledBack,
		Says: "The group is back on {back}, because the alarm {alarm} fired on {to}.",
		Then: "It stays there until [a newer build comes{?release}][the setting is written again{?shape}], or until `nodetend unblock {build}`.",
	})
	RolledBackAsAsked = event(Entry{
		Code: "rolled-back-as-asked", Notice: notice.RolledBack,
		Says: "The group is back on {back}, because the setting rollback lists {to}.",
		Then: "[It takes the next good build by itself.{?latest}]",
	})
	NothingToGoBackTo = lasting(Entry{
		Code: "nothing-to-go-back-to", Notice: notice.UpdateBlocked, Pages: true, Topic: RolloutArea + "no-way-back",
		Says: "The setting rollback lists {to}, but nodetend knows of no earlier release that this group ran and could run again.",
		Then: "The nodes stay as they are. Choose what the group is to run.",
		Run:  "nodetend set {group} {setting}=VALUE",
	})
	RollbackUndone = lasting(Entry{
		Code: "rollback-undone", Notice: notice.DriftDetected, Topic: RolloutArea + "undone", Cause: "{began}",
		Says: "Someone else has put the group on {to} again, which the setting rollback lists.",
		Then: "nodetend takes it back each time. Stop the tool that does this, or take the build off the list.",
		Run:  "nodetend get {group} rollback",
	})
	RollbackGivenUp = event(Entry{
		Code: "rollback-given-up", Notice: notice.UpdateBlocked,
		Says: "The group was not rolled back to {back}, because {why}.",
		Then: "{build} stays blocked.",
		Run:  "nodetend status {group}",
	})
	RollbackHeld = lasting(Entry{
		Code: "rollback-held", Notice: notice.UpdateBlocked, Topic: RolloutArea + "way-back", Cause: "{goal} {hold}",
		Says: "The rollback to {to} waits[ until {until}]: {why}.",
		Then: "The nodes stay on what they run until then.",
		Run:  "nodetend status {group}",
	})
	RollbackAfterWork = lasting(Entry{
		Code: "rollback-after-work", Notice: notice.UpdateBlocked, Topic: "way-back", Cause: "{goal}", Stays: true,
		Says: "The rollback waits, because [EKS can't stop the update to {updating}][EKS is deleting the old group{?deleting}]" +
			"[nodetend could not yet undo the update to {undoing}].",
		Then: "It starts when that ends.",
	})
	AlarmUnanswered = notGoneBack("alarm-unanswered", Degraded)
	PodsUnanswered  = notGoneBack("pods-not-ready", Failed)
)

func notGoneBack(code Code, severity Severity) *Entry {
	return lasting(Entry{
		Code: code, Severity: severity,
		Says: "The group has not been rolled back, although {cause}.",
		Then: deniedThen + "[To go back, write the image or instance-type that the group had. {?shape}][If {blamed} is not to blame, " +
			"run nodetend unblock {build}.]",
		Run: deniedRun + "[nodetend history {group}{?shape}]",
	})
}
