package condition

import "github.com/nodetend/nodetend/internal/model/notice"

const (
	// byEntry names the starts and ends of a schedule that are behind an edit.
	byEntry = "[ This is {entries}.]"
	// editHeld comes before the advice of a command that is a size edit.
	editHeld = "[A pause holds size edits. To let them through and still hold updates, run nodetend set {pausedAt} paused=updates. ]" +
		"[No size edit is applied while dry-run is on. {?dryRun}]"
	drained = "[ The nodes were drained first.{?drained}][ Disruption budgets were not consulted, because drain is off.{?undrained}]" +
		"[ These have one replica, which was down while it moved: {singles}.]"
	triedAgain = "[It is tried again for as long as the entry is in force. {?scheduled}]To try again[ now{?scheduled}], {how}." +
		"[ `nodetend retry {group}` does so too.{?retries}]"
	toApply   = "To apply it, {how}."
	editTopic = "edits"
)

// What has become of an edit.
var (
	Scaled = event(Entry{
		Code: "scaled", Notice: notice.Scaled,
		Says: "Scaled from {before} to {after} (min/desired/max)." + byEntry + drained + "[ The extra nodes of the work under way come " +
			"on top.{?withExtra}]",
	})
	NoChangeNeeded = event(Entry{
		Code: "edit-changes-nothing", Notice: notice.EditSkipped,
		Says: "The edit of {edit} needs no change: the group is already {sizes}." + byEntry,
	})
	EditTooOld = event(Entry{
		Code: "edit-too-old", Notice: notice.EditSkipped, Pages: true,
		Says: "{edit} was over an hour old when nodetend first saw it, so it was not applied.",
		Then: toApply,
	})
	EditLapsed = event(Entry{
		Code: "edit-lapsed", Notice: notice.EditSkipped, Pages: true,
		Says: "{edit} was held back for {held} and has lapsed.",
		Then: toApply,
	})
	EditBeforeInstall = event(Entry{
		Code: "edit-before-install", Notice: notice.EditSkipped,
		Says: "{edit} was written before nodetend's table was made, so it lowers nothing and the group stays {sizes}.",
		Then: toApply,
	})
	FirstValueSkipped = event(Entry{
		Code: "first-value-skipped", Notice: notice.EditSkipped, Pages: true,
		Says: "{edit} is the first that was written for this group, and[ it would remove nodes that an autoscaler added{?autoscaled}]" +
			"[ the Auto Scaling group's history, which would show an autoscaler's nodes, can't be read ({error})]" +
			"[ the history that would show an autoscaler's nodes went with the group that this one replaced{?replaced}].",
		Then: "The group keeps its {nodes}. " + toApply,
	})
	MaxIsNoCut = event(Entry{
		Code: "max-is-no-cut", Notice: notice.EditSkipped, Pages: true,
		Says: "max went from {was} to {is}, which does not lower it, so it removes none of the {nodes}.",
		Then: toApply,
	})
	DesiredIsNoCut = event(Entry{
		Code: "desired-is-no-cut", Notice: notice.EditSkipped,
		Says: "desired went from {was} to {is}, which does not lower it, so the group keeps its {nodes}.",
		Then: "Write ={is} for exactly {is}.",
	})
	EditSuperseded = event(Entry{
		Code: "edit-superseded", Notice: notice.EditSkipped,
		Says: "{edit} was still waiting when [{raise} was written][{entry} started], so it is not applied.",
	})
	CutAbandoned = event(Entry{
		Code: "cut-abandoned", Notice: notice.DrainBlocked,
		Says: "The edit of {edit} was not applied: {why}.",
		Then: "No node is removed, and nodetend's cordons come off. " + triedAgain,
	})
	CutPartlyMade = event(Entry{
		Code: "cut-partly-made", Notice: notice.DrainBlocked,
		Says: "The edit of {edit} was applied only in part: {why}.",
		Then: "The other nodes stay. " + triedAgain,
	})
	MaxFollows = event(Entry{
		Code: "max-follows", Notice: notice.EditWaiting,
		Says: "With {entries}, max should go back to {want}, but desired is {nodes}.",
		Then: "No node is removed. Max follows desired down, until it is {want}.",
	})
	NodesNotCome = event(Entry{
		Code: "nodes-have-not-come", Notice: notice.CapacityShort,
		Says:   "Only {serving} of {nodes} are in service {waited} after the edit.",
		Detail: launchDetail,
		Then:   "Pods that need those nodes stay Pending. Raise the quota that it names, or use other instance types or zones.",
		Run:    "nodetend status {group}",
	})
	DesiredNotPutBack = event(Entry{
		Code: "desired-not-put-back", Notice: notice.CapacityShort,
		Says: "AWS refused to put desired back to {desired}: {error}.",
		Then: "The group has fewer nodes than it had.",
		Run:  "nodetend scale {group} --desired {desired}",
	})
	DesiredPutBack = lasting(Entry{
		Code: "desired-put-back", Notice: notice.CapacityRepaired, Topic: "lag", Cause: "{update}", Stays: true,
		Says: "With the edit of {edit}, desired fell from {was} to {is}, because[ EKS wrote its outdated copy of it{?lagged}]" +
			"[ it had been raised while EKS was applying the edit{?overwritten}].",
		Then: "It is being put back. Any node that left meanwhile was not drained.",
	})
)

// Why an edit waits.
var (
	EditStopped = lasting(Entry{
		Code: "edit-stopped", Notice: notice.EditWaiting, Topic: editTopic, Cause: "{id}",
		Says: "The edit of {edit} waits, because {why}." + byEntry,
	})
	EditDeferred = lasting(Entry{
		Code: "edit-deferred", Notice: notice.EditWaiting, Topic: editTopic, Cause: "{id} {why}",
		Says: "The edit of {edit} waits, because {why}. The latest values are applied afterwards." + byEntry,
	})
	EditConflict = lasting(Entry{
		Code: "edit-conflict", Severity: Blocked, Notice: notice.EditWaiting, Pages: true, Topic: editTopic, Cause: "{id}",
		Says: "The edit of {edit} waits for the rest of the change: {conflict}." + byEntry,
		Then: editHeld + "The group stays {sizes}. Give sizes that fit together.",
		Run:  "nodetend scale {group} --min MIN --desired DESIRED --max MAX",
	})
	EditCannotRemove = lasting(Entry{
		Code: "edit-cannot-remove", Notice: notice.EditWaiting, Topic: editTopic, Cause: "{id}",
		Says: "The edit of {edit} waits, because it removes nodes and {why}." + byEntry,
	})
	DryRunEdit = lasting(Entry{
		Code: "dry-run-edit", Notice: notice.DryRun, Topic: editTopic, Cause: "{id}",
		Says: "The edit of {edit} would take the group from {before} to {after}." + byEntry,
	})
	EditOverridden = lasting(Entry{
		Code: "edit-overridden", Notice: notice.EditWaiting, Topic: ScheduleArea + "{size}", Cause: "{id}", Stays: true,
		Says: "The edit of {edit} takes effect at the end of {entry}, on {end}. Until then {size} is {value}.",
	})
	EditRefused = lasting(Entry{
		Code: "edit-refused", Severity: Blocked, Notice: notice.EditWaiting, Pages: true, Topic: "refusal", Cause: "{id}", Stays: true,
		Says:   "AWS did not apply the edit of {edit}. It is tried again after {retry}.",
		Detail: "{error}",
		Then:   "Fix what AWS names.",
		Run:    "nodetend history {group}",
	})
	SizesRejected = lasting(Entry{
		Code: "sizes-rejected", Notice: notice.SettingRejected, Topic: "refusal", Cause: "{id}", Stays: true,
		Says: "AWS rejected {edit}: {error}.",
		Then: "Write sizes that it accepts.",
		Run:  "nodetend scale {group} --min MIN --desired DESIRED --max MAX",
	})
	CutGivenUp = lasting(Entry{
		Code: "cut-given-up", Severity: Blocked,
		Says:   "The scale-in to {nodes} was given up on {at}.",
		Detail: "{why}",
		Then:   "[It is tried again for as long as the entry is in force. {?scheduled}]First clear what held the drain.",
		Run:    "nodetend retry {group}",
	})
)

const launchDetail = "[The Auto Scaling group's Launch process is suspended.{?suspended}][The Auto Scaling group says: {failures}]" +
	"[The Auto Scaling group reports no failed launch.{?noFailure}][EKS reports {issue}.]"

// Sizes that are not as they should be.
var (
	SizeDrifted = lasting(Entry{
		Code: "size-drifted", Severity: Drifted, Notice: notice.DriftDetected, Topic: driftTopic, Cause: driftCause, AnyCode: true,
		Says: driftSays,
		Then: editHeld + "[It is left so, because {why}. ][To accept {is}, give that instead.{?ownParameter}]",
		Run:  "nodetend scale {group} --{size} {want}[ --for DURATION{?scheduled}]",
	})
	SizeReverted = lasting(Entry{
		Code: "size-reverted", Notice: notice.DriftDetected, Topic: driftTopic, Cause: driftCause, AnyCode: true,
		Says: driftSays,
		Then: "It is being put back.",
	})
	MaxNotRestored = lasting(Entry{
		Code: "max-not-restored", Notice: notice.DriftDetected, Topic: "leftover", Cause: "{error}", Stays: true,
		Says: "Max was left at {is}, and AWS refused to put it back to {want}: {error}.",
		Then: "It is tried again every {every}.",
	})
	BatchNotRestored = lasting(Entry{
		Code: "max-unavailable-not-restored", Notice: notice.DriftDetected, Topic: "leftover-unavailable", Cause: "{error}",
		Says: "A fast update left the group's max-unavailable at {is}, and EKS did not put it back to {want}: {error}.",
		Then: "It is tried again every {every}.",
	})
	NodesLacking = lasting(Entry{
		Code: "nodes-lacking", Severity: Short, After: ShortFor,
		Says:   lackingSays,
		Detail: launchDetail,
		Then:   editHeld + lackingThen + " Only if the nodes that there are will do, ask for no more.",
		Run:    "nodetend scale {group}[ --min {serving}{?belowMin}] --desired {serving}[ --for DURATION{?scheduled}]",
	})
	// An edit would enroll a group that is not, and no nodes at all will not do.
	LaunchesFailing = lasting(Entry{
		Code: "launches-failing", Severity: Short, After: ShortFor,
		Says:   lackingSays,
		Detail: launchDetail,
		Then:   lackingThen,
		Run:    "aws autoscaling describe-scaling-activities --max-items 5 --auto-scaling-group-name {asg}",
	})
	ExtraNodesLeft = lasting(Entry{
		Code: "extra-nodes-left", Severity: Blocked,
		Says: "An update has left extra nodes, and the group wants only {wanted}.",
		Then: retryThen,
		Run:  retryRun,
	})
)

const (
	driftSays   = "The group's {size} is {is}, but {source} says {want}."
	driftTopic  = DriftArea + "{size}"
	driftCause  = "{id} {is}"
	lackingSays = "Only {serving} of {nodes} have been in service since {since}."
	lackingThen = "[Resume it.{?suspended}][Fix what keeps nodes from launching. The Auto Scaling group keeps trying.{?launching}]"
)
