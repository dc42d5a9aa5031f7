package group

import (
	"slices"
	"time"
)

// Activity is one entry of an ASG's activity history.
type Activity struct {
	Started  time.Time
	Launched string // the instance, if this was a launch
	Failure  string // the ASG's reason, if it failed
	// Changes are the requests that its cause cites. Every activity that one request set off cites it.
	Changes []SizeChange
}

// SizeCall is an Auto Scaling call that changes desired.
type SizeCall string

// The calls. EKS's role may make the first and the last, and Cluster Autoscaler makes the last two.
// https://docs.aws.amazon.com/aws-managed-policy/latest/reference/AWSServiceRoleForAmazonEKSNodegroup.html
const (
	UpdateGroup       SizeCall = "UpdateAutoScalingGroup"
	SetDesired        SizeCall = "SetDesiredCapacity"
	TerminateInstance SizeCall = "TerminateInstanceInAutoScalingGroup"
)

// SizeChange is one request that changed desired.
type SizeChange struct {
	At   time.Time // to the second
	Call SizeCall
	From int
	// To has bounds only for UpdateGroup.
	To Sizes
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
