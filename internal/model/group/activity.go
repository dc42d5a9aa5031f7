package group

import (
	"slices"
	"time"
)

// Activity is one entry of an ASG's activity history.
type Activity struct {
	Started  time.Time
	Ended    time.Time // zero while it is in progress
	Launched string    // the instance, if this was a launch
	Failure  string    // the ASG's reason, if it failed
	// Replaced is the instance, if someone terminated one and left desired as it was.
	Replaced string
	// Changes are the requests that its cause cites. Every activity that one request set off cites it.
	Changes []SizeChange
}

// SizeCall is an Auto Scaling call that changes desired.
type SizeCall string

// The calls. EKS's role may make the first and the third, and Cluster Autoscaler makes the second and the third.
// https://docs.aws.amazon.com/aws-managed-policy/latest/reference/AWSServiceRoleForAmazonEKSNodegroup.html
const (
	UpdateGroup       SizeCall = "UpdateAutoScalingGroup"
	SetDesired        SizeCall = "SetDesiredCapacity"
	TerminateInstance SizeCall = "TerminateInstanceInAutoScalingGroup"
	// ExecutePolicy is what an alarm does to a scaling policy of the ASG's own.
	ExecutePolicy SizeCall = "ExecutePolicy"
)

// SizeChange is one request that changed desired.
type SizeChange struct {
	At   time.Time // to the second
	Call SizeCall
	From int
	// To has bounds only for UpdateGroup.
	To Sizes
	// Instance is the one that TerminateInstance named.
	Instance string
}

// ByAutoscaler reports whether the change is a raise of the kind that only an autoscaler makes.
func (c SizeChange) ByAutoscaler() bool { return c.Call != UpdateGroup && c.To.Desired > c.From }

// Autoscaled is the size that an autoscaler last raised a group to, or 0. The changes are oldest first.
// A later cut does not count, since whoever made it may have put the nodes back.
func Autoscaled(changes []SizeChange) int {
	for _, change := range slices.Backward(changes) {
		if change.ByAutoscaler() {
			return change.To.Desired
		}
	}
	return 0
}

// SizeChanges lists, oldest first, the distinct changes since a time in a history that is newest first.
func SizeChanges(activities []Activity, since time.Time) []SizeChange {
	var changes []SizeChange
	seen := map[SizeChange]bool{}
	for _, a := range slices.Backward(activities) {
		for _, change := range a.Changes {
			if !seen[change] && !change.At.Before(since.Truncate(time.Second)) {
				changes, seen[change] = append(changes, change), true
			}
		}
	}
	slices.SortStableFunc(changes, func(a, b SizeChange) int { return a.At.Compare(b.At) })
	return changes
}

// Failures gives the first few distinct reasons why activities failed since a time.
func Failures(activities []Activity, since time.Time) []string {
	const enough = 3
	var reasons []string
	for _, a := range activities {
		if a.Failure != "" && !a.Started.Before(since) && !slices.Contains(reasons, a.Failure) && len(reasons) < enough {
			reasons = append(reasons, a.Failure)
		}
	}
	return reasons
}

// LaunchFailures gives the reasons for which an ASG that lacks nodes is failing to launch them. A later launch that worked ends a failure.
func LaunchFailures(activities []Activity, asg ASG) []string {
	// An instance that dies as it starts is listed for a while, so the ASG can seem to be filling up.
	const dying = 3 * time.Minute
	if asg.InService() >= asg.Sizes.Desired {
		return nil
	}
	var since time.Time
	if len(asg.Members()) >= asg.Sizes.Desired {
		since = asg.ReadAt.Add(-dying)
	}
	serving := IDs(asg.Where(Instance.InService))
	if i := slices.IndexFunc(activities, func(a Activity) bool { return slices.Contains(serving, a.Launched) }); i >= 0 {
		// The launches of one request start within seconds of each other, and some may fail while others work.
		if worked := activities[i].Started.Add(-10 * time.Second); worked.After(since) {
			since = worked
		}
	}
	return Failures(activities, since)
}

// ShortSince is when an ASG was asked for nodes that it has not had since, or zero if its history does not show that.
func ShortSince(activities []Activity, asg ASG) (since time.Time) {
	desired := asg.Sizes.Desired
	for _, change := range slices.Backward(SizeChanges(activities, time.Time{})) {
		most := change.From
		for _, a := range activities {
			pending := slices.ContainsFunc(asg.Instances, func(i Instance) bool { return i.ID == a.Launched && i.Counts() && !i.InService() })
			if a.Launched != "" && a.Failure == "" && !pending && !a.Started.Before(change.At) {
				most++
			}
		}
		// A change that launched nothing is in no activity, so a gap may hide a time when the group was full.
		if change.To.Desired != desired || max(most, asg.InService()) >= desired {
			break
		}
		since, desired = change.At, change.From
	}
	return since
}
