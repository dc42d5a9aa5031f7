// Package autoscaling simulates EC2 Auto Scaling: groups that launch and
// terminate instances to match their sizes, and the API that reads and changes them.
package autoscaling

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/sim/ec2"
	"github.com/nodetend/nodetend/internal/sim/engine"
	"github.com/nodetend/nodetend/internal/sim/wire"
)

// Options are the timings that AWS does not document.
type Options struct {
	Launch        time.Duration // from a launch until the instance is in service
	Terminate     time.Duration // how long a terminating instance stays listed, unless its hook holds it
	DrainDeadline time.Duration // how long a terminate hook may hold an instance: users report 15 and 30 minutes
	Rebalance     time.Duration // how long zones stay uneven before AZRebalance acts
}

// Defaults returns the options that fit users' reports.
func Defaults() Options {
	return Options{
		Launch:        90 * time.Second,
		Terminate:     time.Minute,
		DrainDeadline: 15 * time.Minute,
		Rebalance:     2 * time.Minute,
	}
}

// Service is EC2 Auto Scaling in one Region of one account.
type Service struct {
	// TerminateHook, if set, is told of each instance that enters
	// Terminating:Wait. The instance stays there until done is called or the
	// drain deadline passes.
	TerminateHook func(i *Instance, done func())
	// RefuseLaunch, if set, is asked before each launch, and may give the reason why it fails.
	RefuseLaunch func(*Group) string
	// EC2 holds the launch templates and images.
	EC2 *ec2.Service

	engine  *engine.Engine
	network *wire.Network
	emit    wire.Sink
	options Options

	groups map[string]*Group
	sorted []*Group // by name

	resizeObservers   []func(Resize)
	instanceObservers []func(*Instance)
}

// New returns a service with no groups, which sends its events to emit.
func New(network *wire.Network, emit wire.Sink, options Options) *Service {
	s := &Service{
		EC2: ec2.New(network), network: network, engine: network.Engine(), emit: emit, options: options, groups: map[string]*Group{},
	}
	s.EC2.Instances = s.described
	return s
}

// Options returns the timings in use.
func (s *Service) Options() Options { return s.options }

// OnResize calls f after every accepted write of a group's sizes, before the
// group launches or terminates anything for it.
func (s *Service) OnResize(f func(Resize)) { s.resizeObservers = append(s.resizeObservers, f) }

// OnInstance calls f after an instance appears or changes state. The last
// state is Terminated, by when the group no longer lists it.
func (s *Service) OnInstance(f func(*Instance)) { s.instanceObservers = append(s.instanceObservers, f) }

// Group returns the group of that name, or nil.
func (s *Service) Group(name string) *Group { return s.groups[name] }

// Groups returns every group, in name order.
func (s *Service) Groups() []*Group { return slices.Clone(s.sorted) }

// Spec describes a new group.
type Spec struct {
	Name     string
	Sizes    Sizes
	Zones    int // 1 to MaxZones
	Template Template
	Source   *Source // if set, it takes the place of Template
	Tags     map[string]string
	Settings Settings
	// Managed sets the group up as EKS does: the launch template inside a
	// MixedInstancesPolicy, and lifecycle hooks on launch and termination.
	Managed bool
	// Operator, if set, is the only service principal that may change the group.
	Operator string
}

// MaxZones is the number of Availability Zones in the simulated Region.
const MaxZones = 6

// Create adds a group, which starts launching its instances.
func (s *Service) Create(spec Spec) (*Group, error) {
	g, err := s.add(spec, s.engine.Now())
	if err != nil {
		return nil, err
	}
	g.cause = g.stamp("a user request created an AutoScalingGroup changing the desired capacity from 0 to %d.", spec.Sizes.Desired)
	g.reconcile()
	return g, nil
}

// SeedAge is how long a seeded group has existed.
const SeedAge = 45 * 24 * time.Hour

// Seed adds a group that has long been running: its instances are in service,
// spread evenly. Observers hear of each one; no event is sent.
func (s *Service) Seed(spec Spec) (*Group, error) {
	g, err := s.add(spec, s.engine.Now().Add(-SeedAge))
	if err != nil {
		return nil, err
	}
	for n := range spec.Sizes.Desired {
		i := g.newInstance()
		i.LaunchedAt = g.createdAt.Add(time.Duration(n) * time.Second)
		i.enter(InService)
	}
	return g, nil
}

func (s *Service) add(spec Spec, createdAt time.Time) (*Group, error) {
	at, exists := s.position(spec.Name)
	if exists {
		return nil, wire.Errorf("AlreadyExists",
			"AutoScalingGroup by this name already exists - A group with the name %s already exists", spec.Name)
	}
	if spec.Zones < 1 || spec.Zones > MaxZones {
		return nil, invalid("A group needs 1 to %d Availability Zones, not %d", MaxZones, spec.Zones)
	}
	if err := spec.Sizes.validate(); err != nil {
		return nil, err
	}
	g := &Group{
		Name:      spec.Name,
		ARN:       s.groupARN(s.engine.UUIDOf("asg"), spec.Name),
		Tags:      map[string]string{},
		Source:    spec.Source,
		Operator:  spec.Operator,
		service:   s,
		managed:   spec.Managed,
		sizes:     spec.Sizes,
		settings:  spec.Settings,
		template:  spec.Template,
		createdAt: createdAt,

		unpropagated: map[string]bool{},
	}
	maps.Copy(g.Tags, spec.Tags)
	g.RenewWarmPool()
	for z := range spec.Zones {
		g.Zones = append(g.Zones, fmt.Sprintf("%s%c", s.network.Home.Region, 'a'+z))
	}
	s.groups[g.Name] = g
	s.sorted = slices.Insert(s.sorted, at, g)
	return g, nil
}

func (s *Service) remove(g *Group) {
	if s.groups[g.Name] != g {
		return
	}
	at, _ := s.position(g.Name)
	s.sorted = slices.Delete(s.sorted, at, at+1)
	delete(s.groups, g.Name)
}

func (s *Service) position(name string) (int, bool) {
	return slices.BinarySearchFunc(s.sorted, name, func(g *Group, name string) int { return cmp.Compare(g.Name, name) })
}

func (s *Service) groupARN(id, name string) string {
	return s.network.Home.ARN("autoscaling", "autoScalingGroup:"+id+":autoScalingGroupName/"+name)
}
