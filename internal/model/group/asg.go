package group

import (
	"slices"
	"strings"
	"time"
)

// The tags by which EKS marks a managed group's ASG.
const (
	ClusterTag   = "eks:cluster-name"
	NodegroupTag = "eks:nodegroup-name"
)

// ASG is an Auto Scaling group: the truth about a node group's sizes and instances.
type ASG struct {
	Name      string
	Sizes     Sizes
	Template  Template
	Zones     int
	Subnets   []string
	Instances []Instance // in order of ID
	Operator  string     // the AWS service that alone may change the group, if any
	Attached  bool       // to a load balancer, target group or other traffic source
	Tags      map[string]string
	ReadAt    time.Time // just before the read
	Created   time.Time

	// Suspended are the scaling processes that someone has stopped, such as Launch.
	Suspended []string
	// ProtectsNew is set if every instance is protected from scale-in as it launches.
	ProtectsNew bool
	WarmPool    bool

	// These come from a mixed-instances policy.
	Types    []string
	Weighted bool // sizes count units and not instances
	Varied   bool // it picks types by their attributes, or has other templates for some
	// OwnImages is set if the policy names images, which win over the template's.
	OwnImages bool
}

// Suspends returns the first of the processes that is suspended, or "".
func (a ASG) Suspends(processes ...string) string {
	for _, process := range processes {
		if slices.Contains(a.Suspended, process) {
			return process
		}
	}
	return ""
}

// Template is one version of a launch template. With no ID, Version names a launch configuration.
type Template struct {
	ID      string `json:"id"`
	Version string `json:"version"`
}

func (t Template) String() string {
	if t.ID == "" {
		return "launch configuration " + t.Version
	}
	return "launch template version " + t.Version
}

// Instance is one member of an ASG.
type Instance struct {
	ID        string
	Zone      string
	Lifecycle string
	Type      string
	Template  Template
	Protected bool
	Unhealthy bool // by the ASG's health checks
}

// InService reports whether the instance has finished launching and is not leaving.
func (i Instance) InService() bool { return i.Lifecycle == "InService" }

// Protectable reports whether the ASG lets the instance's scale-in protection be changed.
func (i Instance) Protectable() bool {
	return i.InService() || strings.HasSuffix(i.Lifecycle, "Standby")
}

// Counts reports whether the instance counts towards desired.
func (i Instance) Counts() bool {
	return !i.Leaving() && !strings.HasPrefix(i.Lifecycle, "Detach") && !strings.HasSuffix(i.Lifecycle, "Standby")
}

// Leaving reports whether the instance is being terminated, or is on its way into a warm pool.
func (i Instance) Leaving() bool {
	return strings.HasPrefix(i.Lifecycle, "Terminat") || strings.HasPrefix(i.Lifecycle, "Warmed:Pending")
}

// Where returns the instances for which keep holds.
func (a ASG) Where(keep func(Instance) bool) []Instance {
	return slices.DeleteFunc(slices.Clone(a.Instances), func(i Instance) bool { return !keep(i) })
}

// Members are the instances that count towards desired.
func (a ASG) Members() []Instance { return a.Where(Instance.Counts) }

// InService is the number of instances in service.
func (a ASG) InService() int { return len(a.Where(Instance.InService)) }

// Pending is the number of members that are not yet in service.
func (a ASG) Pending() int { return len(a.Members()) - a.InService() }

// Outdated are the instances, in any state, that the current template did not launch.
func (a ASG) Outdated() []Instance {
	return a.Where(func(i Instance) bool { return i.Template != a.Template })
}

// MembersAmong returns those of ids that count towards desired.
func (a ASG) MembersAmong(ids []string) []string {
	return IDs(a.Where(func(i Instance) bool { return i.Counts() && slices.Contains(ids, i.ID) }))
}

// Occupied lists the zones that hold a member, in order.
func (a ASG) Occupied() []string {
	var zones []string
	for _, instance := range a.Members() {
		zones = append(zones, instance.Zone)
	}
	slices.Sort(zones)
	return slices.Compact(zones)
}

// MembersHash changes whenever a member comes, goes, or changes its state or protection.
func (a ASG) MembersHash() string { return ShortHash(a.Members()) }

// IDs lists the instances' ids.
func IDs(instances []Instance) []string {
	var ids []string
	for _, instance := range instances {
		ids = append(ids, instance.ID)
	}
	return ids
}

// SameTypes reports whether two lists have the same instance types, in any order.
func SameTypes(a, b []string) bool {
	return slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b)))
}

// Machine is what EC2 knows of an instance, and its ASG's listing lacks.
type Machine struct {
	ID       string
	Launched time.Time
	// Name is the private DNS name, which is the node's name unless its kubelet was given another.
	Name, Address string
}
