package autoscaling

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

// Template is one version of a launch template, or a launch configuration, and what it launches.
type Template struct {
	ID, Name      string
	Version       int
	InstanceType  string
	Image         string // an AMI id, or the EKS release that stands for one
	Architecture  string // of an EKS release
	Configuration string // the launch configuration's name, in place of an id, a name and a version
	Weight        string // from a policy's override
}

// Group is an Auto Scaling group. It stays readable after its deletion.
type Group struct {
	Name, ARN string
	Zones     []string
	Tags      map[string]string
	Operator  string  // see Spec
	Source    *Source // see Spec; it may be changed

	service   *Service
	managed   bool
	createdAt time.Time
	deleting  bool
	sizes     Sizes
	template  Template
	settings  Settings
	instances []*Instance // oldest first
	warm      []Template  // the warm pool, oldest first

	unpropagated map[string]bool // by the key of a tag

	past []pastState // oldest first

	activities []*activity // oldest first
	refreshes  []*refresh  // oldest first
	cause      string      // the latest change of desired, until the activities that it sets off have cited it
	shrunkBy   Actor       // who last lowered the desired size

	launchFailure string // why launches fail, if they do
	failing       string // why the latest launch failed, until one works or none is needed
	failingSince  time.Time
	backoff       time.Duration // the pause after the latest failed launch
	backingOff    bool
	rebalanceDue  bool
	rebalancing   *Instance // launched beyond desired, to even the zones
}

// Sizes returns the live sizes.
func (g *Group) Sizes() Sizes { return g.sizes }

// Template returns what new instances are launched from.
func (g *Group) Template() Template {
	if g.Source != nil {
		return g.Source.resolve()
	}
	return g.template
}

// SetTemplate changes what new instances are launched from. Running ones stay.
func (g *Group) SetTemplate(t Template) {
	g.keepPast()
	g.template = t
}

// Instances returns the listed instances, oldest first, terminating ones too.
func (g *Group) Instances() []*Instance { return slices.Clone(g.instances) }

// Listed counts the instances in every state.
func (g *Group) Listed() int { return len(g.instances) }

// InService counts the instances in service.
func (g *Group) InService() int {
	return g.Count(func(i *Instance) bool { return i.State == InService })
}

// Capacity counts the instances that are not terminating.
func (g *Group) Capacity() int { return g.Count((*Instance).Live) }

// Count counts the listed instances that match.
func (g *Group) Count(match func(*Instance) bool) int {
	n := 0
	for _, i := range g.instances {
		if match(i) {
			n++
		}
	}
	return n
}

// Update is UpdateAutoScalingGroup. A desired capacity that is left out moves
// to fit the new bounds.
func (g *Group) Update(by Actor, edit Edit) error { return g.update(by, edit, nil) }

func (g *Group) update(by Actor, edit Edit, source *Source) error {
	if err := g.writable(by); err != nil {
		return err
	}
	to := edit.Over(g.sizes)
	if edit.Desired == nil {
		to.Desired = min(max(to.Desired, to.Min), to.Max)
	}
	if err := to.validate(); err != nil {
		return err
	}
	g.keepPast()
	g.Source = cmp.Or(source, g.Source)
	g.request(to.Desired, fmt.Sprintf("update of AutoScalingGroup constraints to min: %d, max: %d, desired: %d", to.Min, to.Max, to.Desired))
	g.resize(by, UpdateGroup, to)
	g.reconcile()
	return nil
}

// SetDesiredCapacity is the call with which an autoscaler grows a group.
func (g *Group) SetDesiredCapacity(by Actor, desired int) error {
	if err := g.writable(by); err != nil {
		return err
	}
	switch {
	case desired > g.sizes.Max:
		return invalid("New SetDesiredCapacity value %d is above max value %d for the AutoScalingGroup.", desired, g.sizes.Max)
	case desired < g.sizes.Min:
		return invalid("New SetDesiredCapacity value %d is below min value %d for the AutoScalingGroup.", desired, g.sizes.Min)
	}
	g.request(desired, "explicitly set group desired capacity")
	g.resize(by, SetDesired, Edit{Desired: &desired}.Over(g.sizes))
	g.reconcile()
	return nil
}

// Terminate is TerminateInstanceInAutoScalingGroup: all of the instances or
// none, protected or not. Without decrement they are replaced. An instance
// that is terminating already is passed over, as Cluster Autoscaler does.
func (g *Group) Terminate(by Actor, decrement bool, ids ...string) error {
	if err := g.writable(by); err != nil {
		return err
	}
	var chosen []*Instance
	for _, id := range ids {
		i := g.instance(id)
		if i == nil {
			return invalid("Instance %s is not part of Auto Scaling group %s.", id, g.Name)
		}
		if i.Live() && !slices.Contains(chosen, i) {
			chosen = append(chosen, i)
		}
	}
	to := g.sizes
	if decrement {
		to.Desired -= len(chosen)
	}
	if to.Desired < to.Min {
		return invalid("Currently, desiredSize equals minSize (%d). "+
			"Terminating instance without replacement will violate group's min size constraint. "+
			"Either set shouldDecrementDesiredCapacity flag to false or lower group's min size.", to.Min)
	}
	if decrement {
		g.resize(by, TerminateInstance, to)
	}
	g.cause = ""
	for n, i := range chosen {
		var effect string
		if decrement {
			from := to.Desired + len(chosen) - n
			effect = fmt.Sprintf(", shrinking the capacity from %d to %d", from, from-1)
		}
		i.terminate(by, g.stamp("instance %s was taken out of service in response to a user request%s.", i.ID, effect))
	}
	g.reconcile()
	return nil
}

const maxProtectionIDs = 50

// Protect is SetInstanceProtection: all of the instances or none.
func (g *Group) Protect(by Actor, protected bool, ids ...string) error {
	if err := g.writable(by); err != nil {
		return err
	}
	if len(ids) == 0 || len(ids) > maxProtectionIDs {
		return invalid("The number of instance ids that may be passed in is limited to between 1 and %d", maxProtectionIDs)
	}
	chosen := make([]*Instance, len(ids))
	for n, id := range ids {
		chosen[n] = g.instance(id)
		if chosen[n] == nil {
			return invalid("The instance %s is not part of Auto Scaling group %s.", id, g.Name)
		}
		if chosen[n].State != InService {
			return invalid("The instance %s is not in InService or EnteringStandby or Standby.", id)
		}
	}
	g.keepPast()
	for _, i := range chosen {
		i.Protected, i.ProtectedAtLaunch = protected, i.ProtectedAtLaunch && protected
	}
	if !protected {
		g.reconcile()
	}
	return nil
}

// Delete terminates every instance, protected or not, and removes the group
// when the last is gone.
func (g *Group) Delete(by Actor) {
	if g.deleting {
		return
	}
	g.keepPast()
	g.deleting, g.failing = true, ""
	g.resize(by, DeleteGroup, Sizes{})
	for _, i := range g.Instances() {
		i.terminate(by, g.stamp("a user request force deleted AutoScaling group."))
	}
	g.reconcile()
}

func (g *Group) writable(by Actor) error {
	switch {
	case g.service.groups[g.Name] != g:
		return notFound(g.Name)
	case g.deleting:
		return invalid("AutoScalingGroup %s is pending delete.", g.Name)
	case g.Operator != "" && by.Party != EKS:
		return invalid("Auto Scaling group %s is managed by %s, and only that operator can change it.", g.Name, g.Operator)
	}
	return nil
}

func (g *Group) resize(by Actor, operation Operation, to Sizes) {
	change := Resize{Group: g, By: by, Operation: operation, From: g.sizes, To: to}
	if to.Desired < g.sizes.Desired {
		g.shrunkBy = by
	}
	g.keepPast()
	g.sizes = to
	for _, observe := range g.service.resizeObservers {
		observe(change)
	}
}

func (g *Group) instance(id string) *Instance {
	at := slices.IndexFunc(g.instances, func(i *Instance) bool { return i.ID == id })
	if at < 0 {
		return nil
	}
	return g.instances[at]
}

// request notes a call for the next activities to cite. One that leaves desired alone is in no history.
func (g *Group) request(desired int, call string) {
	if desired != g.sizes.Desired {
		g.cause = g.stamp("a user request %s changing the desired capacity from %d to %d.", call, g.sizes.Desired, desired)
	}
}

// stamp writes one sentence of an activity's cause.
func (g *Group) stamp(format string, args ...any) string {
	return "At " + g.service.engine.Now().UTC().Format(time.RFC3339) + " " + fmt.Sprintf(format, args...)
}
