package autoscaling

import (
	"fmt"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/sim/ec2"
)

// State is an instance's lifecycle state.
type State string

// The lifecycle states, in order. Only groups with hooks use the Wait and Proceed states.
const (
	Pending            State = "Pending"
	PendingWait        State = "Pending:Wait"
	InService          State = "InService"
	Terminating        State = "Terminating"
	TerminatingWait    State = "Terminating:Wait"
	TerminatingProceed State = "Terminating:Proceed"
	Terminated         State = "Terminated"
)

// Instance is an EC2 instance in a group. Its fields are for reading.
type Instance struct {
	ID         string
	Group      *Group
	Zone       string
	Template   Template
	State      State
	Protected  bool
	LaunchedAt time.Time
	// ProtectedAtLaunch is set while it has the protection that its group gave it.
	ProtectedAtLaunch bool
	// RemovedBy is who caused its termination. It is zero for a rebalancing.
	RemovedBy Actor

	zone   int       // Zone's index in the group's zones
	launch *activity // nil for a seeded instance
}

// NodeName returns its private DNS name, which is its name in Kubernetes too.
func (i *Instance) NodeName() string { return i.ID + ".ec2.internal" }

// described lists every group's instances, for EC2.
func (s *Service) described() (all []ec2.Instance) {
	for _, g := range s.sorted {
		for _, i := range g.instances {
			all = append(all, ec2.Instance{ID: i.ID, Name: i.NodeName(), Launched: i.LaunchedAt})
		}
	}
	return all
}

// Pending reports whether the instance is still starting.
func (i *Instance) Pending() bool { return i.State == Pending || i.State == PendingWait }

// Live reports whether the instance counts towards desired capacity.
func (i *Instance) Live() bool { return i.State == InService || i.Pending() }

func (g *Group) newInstance() *Instance {
	e, zone := g.service.engine, g.thinnestZone()
	i := &Instance{
		ID:         fmt.Sprintf("i-0%016x", e.ID("instance")),
		Group:      g,
		Zone:       g.Zones[zone],
		Template:   g.nextTemplate(),
		State:      Pending,
		LaunchedAt: e.Now(),
		zone:       zone,
	}
	i.Protected, i.ProtectedAtLaunch = g.settings.ProtectsNew, g.settings.ProtectsNew
	g.keepPast()
	g.instances = append(g.instances, i)
	return i
}

func (i *Instance) enter(state State) {
	i.Group.keepPast()
	i.State = state
	for _, observe := range i.Group.service.instanceObservers {
		observe(i)
	}
}

func (i *Instance) start(cause string) {
	g, s := i.Group, i.Group.service
	description := "Launching a new EC2 instance: "
	if len(g.warm) > 0 {
		description = "Launching a new EC2 instance from warm pool: "
	}
	i.launch = g.begin(description+i.ID, cause, i.zone)
	i.launch.status = "PreInService"
	if g.managed {
		s.engine.After(s.options.Launch/2, func() {
			if i.State == Pending {
				i.launch.status = "MidLifecycleAction"
				i.enter(PendingWait)
			}
		})
	}
	s.engine.After(s.options.Launch, func() {
		if !i.Pending() {
			return
		}
		g.announce("EC2 Instance Launch Successful", i.launch, i.ID, "EC2", "AutoScalingGroup")
		g.finish(i.launch, "Successful", "")
		i.enter(InService)
		g.reconcile()
	})
	i.enter(Pending)
}

func (i *Instance) terminate(by Actor, cause string) {
	if !i.Live() {
		return
	}
	g, s := i.Group, i.Group.service
	i.RemovedBy = by
	if i.Pending() && i.launch.end.IsZero() {
		g.finish(i.launch, "Cancelled", "The instance was terminated before it came into service.")
	}
	a := g.begin("Terminating EC2 instance: "+i.ID, cause, i.zone)
	if !g.managed {
		s.engine.After(s.options.Terminate, func() { i.vanish(a) })
		i.enter(Terminating)
		return
	}

	// The hook takes the first half of an ordinary termination, or longer if
	// the drain is slow; shutting down takes the second.
	hook := s.options.Terminate / 2
	earliest := s.engine.Now().Add(hook)
	proceed := func() {
		if i.State != TerminatingWait {
			return
		}
		a.status = "InProgress"
		s.engine.After(s.options.Terminate-hook, func() { i.vanish(a) })
		i.enter(TerminatingProceed)
	}
	done := func() { s.engine.After(max(0, earliest.Sub(s.engine.Now())), proceed) }

	a.status = "MidTerminatingLifecycleAction"
	i.enter(TerminatingWait)
	if s.TerminateHook == nil {
		done()
		return
	}
	s.engine.After(s.options.DrainDeadline, proceed)
	s.TerminateHook(i, done)
}

func (i *Instance) vanish(a *activity) {
	g := i.Group
	g.keepPast()
	g.instances = slices.DeleteFunc(g.instances, func(other *Instance) bool { return other == i })
	g.announce("EC2 Instance Terminate Successful", a, i.ID, "AutoScalingGroup", "EC2")
	g.finish(a, "Successful", "")
	i.enter(Terminated)
	g.reconcile()
}
