package scenario

import (
	"errors"
	"regexp"
	"time"

	"github.com/nodetend/nodetend/internal/sim/kubernetes"
	"github.com/nodetend/nodetend/internal/text/yamlfile"
)

// Workload is a set of like pods, which start on one group's nodes.
type Workload struct {
	Group        string                `key:"group" required:"true"`
	Replicas     int                   `key:"replicas" range:"0..10000"`
	Controller   kubernetes.Controller `key:"controller" oneof:"Deployment|DaemonSet|Job|none"`
	Budget       *int                  `key:"budget" range:"0..10000"`
	SecondBudget *int                  `key:"second-budget" range:"0..10000"`
	CPU          Quantity              `key:"cpu"`
	Memory       Quantity              `key:"memory"`
	SafeToEvict  bool                  `key:"safe-to-evict"`
	DoNotDisrupt bool                  `key:"do-not-disrupt"`
	NodeSelector Map[Setting]          `key:"node-selector"`
	Startup      Duration              `key:"startup"`
	Grace        Duration              `key:"grace"`
	ToleratesAll bool                  `key:"tolerates-all"`
	// Tolerates has taints beyond those of the workload's own group.
	Tolerates []Taint `key:"tolerates"`
	// EndsAt is the time since the start at which the pods have done their work.
	EndsAt *Duration `key:"ends-at"`
	// LoadBalancer is how long the workload's load balancer takes to deregister a node, if it has one.
	LoadBalancer *Duration `key:"load-balancer"`
}

// NewWorkload returns a Deployment with no budget and every other default.
func NewWorkload(group string, replicas int) Workload {
	var w Workload
	w.setDefaults()
	w.Group, w.Replicas = group, replicas
	return w
}

func (w *Workload) setDefaults() {
	*w = Workload{
		Replicas: 1, Controller: kubernetes.Deployment, CPU: "50m", Memory: "16Mi", SafeToEvict: true,
		Startup: Duration(30 * time.Second), Grace: Duration(10 * time.Second),
	}
}

// Quantity is an amount of CPU or memory, as Kubernetes writes it.
type Quantity string

var quantitySyntax = regexp.MustCompile(`^\d{1,6}(\.\d{1,3})?(m|Ki|Mi|Gi|M|G)?$`)

// UnmarshalText reads 2, 500m, 256Mi and the like.
func (q *Quantity) UnmarshalText(text []byte) error {
	*q = Quantity(text)
	if !quantitySyntax.Match(text) {
		return errors.New("a quantity such as 2, 500m or 256Mi")
	}
	return nil
}

// Nodes names a group's oldest nodes in service.
type Nodes struct {
	Group string `key:"group" required:"true"`
	Nodes int    `key:"nodes" required:"true" range:"1..20000"`
}

// Budget gives a workload one budget, in place of any that it had.
type Budget struct {
	Workload       string `key:"workload" required:"true"`
	MaxUnavailable int    `key:"max-unavailable" required:"true" range:"0..10000"`
}

// Pods names a Deployment's pods.
type Pods struct {
	Workload string `key:"workload" required:"true"`
}

// Access decides what becomes of nodetend's calls to a cluster's API from now on.
type Access struct {
	Cluster string            `key:"cluster" required:"true"`
	State   kubernetes.Access `key:"state" required:"true"`
}

var workloadName = regexp.MustCompile(`^[a-z0-9]([a-z0-9-]{0,48}[a-z0-9])?$`)

// workloads adds the site's pods to those of the sites before it.
func (c checker) workloads(pods *int) error {
	for _, entry := range c.Workloads {
		path, w := yamlfile.Join("workloads", entry.Key), entry.Value
		g, exists := c.Groups.Get(w.Group)
		if w.Controller == kubernetes.DaemonSet {
			w.Replicas = g.Size.Desired
		}
		*pods += w.Replicas
		switch {
		case !workloadName.MatchString(entry.Key):
			return c.Errorf(path, "found %s; expected up to 50 small letters, digits and hyphens", yamlfile.Quote(entry.Key))
		case !exists:
			return c.Errorf(yamlfile.Join(path, "group"), "found %s; expected a group that exists at the start, such as %s",
				yamlfile.Quote(w.Group), c.Groups[0].Key)
		case w.Controller != kubernetes.Deployment && (w.Budget != nil || w.SecondBudget != nil):
			return c.Errorf(path, "found a budget; expected one only for a Deployment")
		case w.EndsAt != nil && w.Controller != kubernetes.Job && w.Controller != kubernetes.NoController:
			return c.Errorf(yamlfile.Join(path, "ends-at"), "expected only with the controller Job or none")
		case *pods > MaxPods:
			return c.Errorf(path, "found over %d pods; expected at most that many in all", MaxPods)
		}
	}
	for name, e := range c.Expect.All() {
		if err := c.expectation(yamlfile.Join("expect", Qualify(c.site, name)), e); err != nil {
			return err
		}
	}
	return nil
}

func (c checker) deployment(path, name string) error {
	if w, _ := c.Workloads.Get(name); w.Controller != kubernetes.Deployment {
		return c.Errorf(yamlfile.Join(path, "workload"), "found %s; expected one of the scenario's Deployments", yamlfile.Quote(name))
	}
	return nil
}
