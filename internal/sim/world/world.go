// Package world assembles a scenario into a running simulation: the services,
// the stack with its real handlers, and the people and tools outside it.
package world

import (
	"cmp"
	"io"
	"time"

	"github.com/nodetend/nodetend/internal/sim/autoscaling"
	"github.com/nodetend/nodetend/internal/sim/cloudwatch"
	"github.com/nodetend/nodetend/internal/sim/dynamodb"
	"github.com/nodetend/nodetend/internal/sim/ec2"
	"github.com/nodetend/nodetend/internal/sim/eks"
	"github.com/nodetend/nodetend/internal/sim/engine"
	"github.com/nodetend/nodetend/internal/sim/events"
	"github.com/nodetend/nodetend/internal/sim/kubernetes"
	"github.com/nodetend/nodetend/internal/sim/lambda"
	"github.com/nodetend/nodetend/internal/sim/report"
	"github.com/nodetend/nodetend/internal/sim/scenario"
	"github.com/nodetend/nodetend/internal/sim/sns"
	"github.com/nodetend/nodetend/internal/sim/sqs"
	"github.com/nodetend/nodetend/internal/sim/ssm"
	"github.com/nodetend/nodetend/internal/sim/stack"
	"github.com/nodetend/nodetend/internal/sim/states"
	"github.com/nodetend/nodetend/internal/sim/wire"
)

// How long before the scenario's start things were put in place.
const (
	installedAgo = 30 * time.Minute
	writtenAgo   = 30 * 24 * time.Hour
)

// Options vary a run. The zero value runs the scenario against nodetend as it is.
type Options struct {
	// Without leaves the stack out. Someone then applies each new release to the groups that ask for it.
	Without bool
	// ByHand, with Without, has that someone make the EKS calls among these writes of another run instead.
	ByHand []report.Write
	// Template, HubTemplate, Definition and RBAC, if set, replace the project's own.
	Template, HubTemplate, Definition, RBAC []byte
	// NumberedIDs gives resources the same ids in any two runs that make them in the same order.
	NumberedIDs bool
	// Log, if set, gets the handlers' log lines.
	Log io.Writer
}

// World is one site of a run. Its services are there for tests and servers to reach
// between calls of RunUntil. RunUntil, Do, Report, Moments and Close are of the whole
// run, whichever site is asked. It is not safe for concurrent use.
type World struct {
	Engine      *engine.Engine
	Network     *wire.Network
	Stack       *stack.Stack
	DrainStacks []*stack.Stack
	AutoScaling *autoscaling.Service
	CloudWatch  *cloudwatch.Service
	DynamoDB    *dynamodb.Service
	EC2         *ec2.Service
	Kubernetes  *kubernetes.Service
	EKS         *eks.Service
	Events      *events.Bus
	Lambda      *lambda.Service
	SNS         *sns.Service
	SQS         *sqs.Service
	SSM         *ssm.Service
	States      *states.Service
	// Hub is shared by all sites. It is nil without sites, or without the stack.
	Hub *Hub

	company  *company
	scenario *scenario.Scenario // this site's part
	options  Options
	fleet    fleet
	aborts   []scenario.Abort // each waits for an execution to enter its state
	journal  journal
}

// Run plays a scenario to its end. An error means that it could not begin.
func Run(s *scenario.Scenario, options Options) (*report.Report, error) {
	w, err := New(s, options)
	if err != nil {
		return nil, err
	}
	defer w.Close()
	_ = w.RunUntil(time.Duration(s.Run)) // the report tells of a failure
	return w.Report(), nil
}

// New returns the world at the moment of the stack's installation, half an hour before the start. With sites, it is the first one's.
func New(s *scenario.Scenario, options Options) (*World, error) {
	layout, err := s.Layout()
	if err != nil {
		return nil, err
	}
	e := engine.New(s.Start.Add(-installedAgo), s.Seed)
	if options.NumberedIDs {
		e.NumberIDs()
	}
	c := &company{engine: e, start: s.Start.Time, layout: layout}
	if len(s.Sites) > 0 {
		if err := c.startHub(options); err != nil {
			return nil, err
		}
	}
	for i, part := range layout.Sites {
		w := &World{Engine: e, company: c, scenario: part, options: options}
		c.sites = append(c.sites, w)
		home := siteHome(i)
		site, _ := s.Sites.Get(part.SiteName())
		home.Region = cmp.Or(site.Region, home.Region)
		if err := w.start(home); err != nil {
			return nil, err
		}
	}
	c.schedule()
	for _, w := range c.sites {
		w.scheduleByHand()
	}
	return c.sites[0], nil
}

func (w *World) start(home wire.Home) error {
	w.startServices(home)
	w.watchFleet()
	w.watchStack()
	w.setEvents(w.scenario.Events)
	w.setFaults(w.scenario.Faults)
	for _, prepare := range []func() error{
		w.loadStack, w.loadDrainStacks, w.startClusters, w.seedImages, w.seedGroups, w.seedWorkloads, w.seedParameters, w.install,
	} {
		if err := prepare(); err != nil {
			return err
		}
	}
	w.seedAlarms()
	return nil
}

func (w *World) startServices(home wire.Home) {
	eksOptions, scalingOptions := w.scenario.EKS.Options()
	w.Network = wire.New(w.Engine)
	w.Network.Home = home
	w.Lambda = lambda.New(w.Engine)
	w.Events = events.New(w.Engine, w.Lambda)
	w.States = states.New(w.Engine, w.Lambda, w.Events.Emit)
	w.SSM = ssm.New(w.Network, w.Events.Emit)
	w.SNS = sns.New(w.Engine)
	w.SQS = sqs.New(w.Engine, w.Lambda)
	w.DynamoDB = dynamodb.New(w.Engine)
	w.CloudWatch = cloudwatch.New(w.Network)
	w.AutoScaling = autoscaling.New(w.Network, w.Events.Emit, scalingOptions)
	w.EKS = eks.New(w.Network, w.Events.Emit, w.AutoScaling, eksOptions)
	w.Events.Home, w.DynamoDB.Home = home, home
	w.EC2 = w.AutoScaling.EC2
	w.EC2.Subnets, w.CloudWatch.VCPUs = w.subnets, w.vcpuUse
	w.Network.Register(w.EC2, w.Events, w.States, w.SSM, w.SNS, w.SQS, w.DynamoDB, w.CloudWatch, w.AutoScaling, w.EKS)
}

// RunUntil advances to a time since the scenario's start, which may be past its
// end. An error means that the simulator met something that it does not implement.
func (w *World) RunUntil(sinceStart time.Duration) error {
	return w.Engine.RunUntil(w.scenario.Start.Add(sinceStart))
}

// Close frees the invocations that are still running.
func (w *World) Close() { w.Engine.Close() }

func (w *World) now() report.Seconds { return w.since(w.Engine.Now()) }

func (w *World) since(t time.Time) report.Seconds {
	return report.Seconds(t.Sub(w.scenario.Start.Time))
}
