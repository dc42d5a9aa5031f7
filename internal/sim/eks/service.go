// Package eks simulates Amazon EKS managed node groups: their API, and the
// phases in which an update works on the Auto Scaling group beneath.
package eks

import (
	"maps"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/sim/autoscaling"
	"github.com/nodetend/nodetend/internal/sim/engine"
	"github.com/nodetend/nodetend/internal/sim/wire"
)

// Service is EKS in one Region of one account.
type Service struct {
	// Drain, if set, is asked to empty each node that an update has picked. The
	// update fails with PodEvictionFailure unless done is called within 15
	// minutes or the update is forced.
	Drain func(u *Update, node *autoscaling.Instance, done func())
	// Admit, if set, is told of each new node group before it has an Auto Scaling group or a node.
	Admit func(Spec, *Nodegroup)
	// OnCluster, if set, is told of each new cluster.
	OnCluster func(*Cluster)

	engine  *engine.Engine
	network *wire.Network
	emit    wire.Sink
	scaling *autoscaling.Service
	options Options

	clusters map[string]*Cluster
	owners   map[*autoscaling.Group]*Nodegroup
	latest   map[string]string // public parameter name to release
	refused  map[string]bool   // releases

	phaseObservers  []func(*Update, Phase)
	statusObservers []func(*Nodegroup)
}

// New returns a service with no clusters. It keeps its groups' nodes in
// scaling and sends its events to emit.
func New(network *wire.Network, emit wire.Sink, scaling *autoscaling.Service, options Options) *Service {
	s := &Service{
		network: network, engine: network.Engine(), emit: emit, scaling: scaling, options: options,
		clusters: map[string]*Cluster{},
		owners:   map[*autoscaling.Group]*Nodegroup{},
		latest:   map[string]string{},
		refused:  map[string]bool{},
	}
	scaling.OnResize(func(change autoscaling.Resize) {
		if g := s.owners[change.Group]; g != nil {
			g.resized(change)
		}
	})
	scaling.OnInstance(func(i *autoscaling.Instance) {
		if g := s.owners[i.Group]; g != nil && g.rollout != nil {
			g.rollout.instancesChanged()
		}
	})
	return s
}

// OnPhase calls f as a version update enters each phase. f may act on the world.
func (s *Service) OnPhase(f func(*Update, Phase)) { s.phaseObservers = append(s.phaseObservers, f) }

// OnStatus calls f when a node group appears, and when an update, its creation
// or its deletion begins or ends.
func (s *Service) OnStatus(f func(*Nodegroup)) { s.statusObservers = append(s.statusObservers, f) }

// Cluster is an EKS control plane.
type Cluster struct {
	Name, ARN  string
	Kubernetes string
	Access     Access

	createdAt time.Time
	upgraded  bool
	engine    *engine.Engine
	// upgradedAt is when the control plane took its version, or zero if it was created with it or went back to it.
	upgradedAt  time.Time
	rollingBack bool
	groups      map[string]*Nodegroup
}

// Cluster returns the cluster of that name, or nil.
func (s *Service) Cluster(name string) *Cluster { return s.clusters[name] }

// AddCluster makes sure that a cluster exists and runs at least that Kubernetes version.
func (s *Service) AddCluster(name, kubernetes string) *Cluster {
	c := s.clusters[name]
	if c == nil {
		c = &Cluster{
			Name: name, ARN: s.network.Home.ARN("eks", "cluster/"+name), Kubernetes: kubernetes,
			createdAt: s.engine.Now().Add(-autoscaling.SeedAge),
			groups:    map[string]*Nodegroup{},
			engine:    s.engine,
		}
		s.clusters[name] = c
		if s.OnCluster != nil {
			s.OnCluster(c)
		}
	}
	if Newer(kubernetes, c.Kubernetes) {
		c.Kubernetes = kubernetes
	}
	return c
}

// Upgrade moves the control plane at once. Unlike UpdateClusterVersion, it may skip minor versions.
func (c *Cluster) Upgrade(kubernetes string) error {
	if Newer(c.Kubernetes, kubernetes) {
		return invalidParameter("Unsupported Kubernetes minor version update from %s to %s", c.Kubernetes, kubernetes)
	}
	if c.rollingBack {
		return errClusterBusy
	}
	if kubernetes != c.Kubernetes {
		c.upgradedAt = c.engine.Now()
	}
	c.Kubernetes, c.upgraded = kubernetes, true
	return nil
}

// admits refuses a new node group unless it has the cluster's version.
func (c *Cluster) admits(spec Spec) error {
	if spec.Kubernetes != c.Kubernetes {
		return invalidParameter("Nodegroup Kubernetes version should be equal to Cluster kubernetes version %s", c.Kubernetes)
	}
	t, _ := FindAMIType(spec.AMIType)
	return t.CheckVersion(spec.Kubernetes)
}

// Nodegroups returns the cluster's node groups, in name order.
func (c *Cluster) Nodegroups() []*Nodegroup {
	var groups []*Nodegroup
	for _, name := range slices.Sorted(maps.Keys(c.groups)) {
		groups = append(groups, c.groups[name])
	}
	return groups
}

// Nodegroup returns the node group that has that name now, or nil.
func (s *Service) Nodegroup(cluster, name string) *Nodegroup {
	if c := s.clusters[cluster]; c != nil {
		return c.groups[name]
	}
	return nil
}

// Owner returns the node group that an Auto Scaling group was made for, or nil.
func (s *Service) Owner(g *autoscaling.Group) *Nodegroup { return s.owners[g] }

// Publish makes release the one that an update gets when it names none. It
// starts as the release of the first such group. The public parameter is the
// caller's to write: the two have been known to disagree.
func (s *Service) Publish(t AMIType, kubernetes, release string) {
	s.latest[t.Parameter(kubernetes)] = release
}

// RefuseRelease makes EKS refuse, or accept again, updates to a well-formed release.
func (s *Service) RefuseRelease(release string, refuse bool) { s.refused[release] = refuse }

func (s *Service) latestRelease(t AMIType, kubernetes string) string {
	if release, ok := s.latest[t.Parameter(kubernetes)]; ok {
		return release
	}
	return t.SampleRelease(kubernetes)
}

// Newer reports whether the Kubernetes version a, such as 1.33, comes after b, such as 1.9.
func Newer(a, b string) bool { return len(a) > len(b) || len(a) == len(b) && a > b }
