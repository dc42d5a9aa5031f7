package kubernetes

import (
	"fmt"
	"net/http"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/nodetend/nodetend/internal/sim/wire"
)

// Controller is the kind of object that owns a workload's pods.
type Controller string

// The controllers.
const (
	Deployment   Controller = "Deployment"
	DaemonSet    Controller = "DaemonSet"
	Job          Controller = "Job"
	NoController Controller = "none" // a pod that goes is not replaced
)

// Workload is a set of like pods.
type Workload struct {
	Name, Pool string
	Controller Controller
	Replicas   int // a DaemonSet has a pod on each node of the pool instead
	// Budgets holds the maxUnavailable of each PodDisruptionBudget over the pods. It may be changed.
	Budgets      []int
	Requests     Resources
	Annotations  map[string]string
	NodeSelector map[string]string
	Tolerates    []corev1.Taint
	// ToleratesAll gives the pods a toleration with no key, which a cordon does not stop.
	ToleratesAll bool
	LoadBalancer *LoadBalancer
	// Startup is how long a pod takes to become Ready, and Grace how long to go once evicted.
	Startup, Grace time.Duration

	cluster              *Cluster
	ready, made, dropped int
	// refusing is set while the API server admits no new pod, and owed counts those that the controller could not create.
	refusing bool
	owed     int
	complete bool
}

// Pod is one of a workload's pods.
type Pod struct {
	name      string
	workload  *Workload
	node      *Node // nil until it is scheduled
	ready     bool
	graceEnds time.Time
	// These are when the pod was made, got its node, and last became Ready or stopped being so.
	created, scheduled, readyChanged time.Time
	gone                             bool
}

// seededAge is how long the pods that a cluster starts with have been Ready.
const seededAge = 24 * time.Hour

// Seed adds a workload that has long been running, spread over its pool's nodes.
func (c *Cluster) Seed(w *Workload) error {
	w.cluster = c
	c.workloads = append(c.workloads, w)
	pool := slices.DeleteFunc(slices.Clone(c.nodes), func(n *Node) bool { return n.Pool != w.Pool })
	replicas := w.Replicas
	if w.Controller == DaemonSet {
		replicas = len(pool)
	}
	for placed := range replicas {
		n := w.bestOf(pool)
		if n == nil || w.Controller == DaemonSet && n.runs(w) > 0 {
			return fmt.Errorf("the group's nodes have room for %d of %d pods", placed, replicas)
		}
		p := w.newPod()
		p.node, n.pods = n, append(n.pods, p)
		p.setReady(true)
		p.created = p.created.Add(-seededAge - w.Startup)
		p.scheduled, p.readyChanged = p.created, p.created.Add(w.Startup)
	}
	return nil
}

// Ready counts the pods that are Ready and not terminating.
func (w *Workload) Ready() int { return w.ready }

func (w *Workload) newPod() *Pod {
	w.made++
	return &Pod{name: fmt.Sprintf("%s-%d", w.Name, w.made), workload: w, created: w.cluster.engine.Now()}
}

// desiredHealthy and allowed are the disruption controller's arithmetic.
func (w *Workload) desiredHealthy(maxUnavailable int) int { return max(w.Replicas-maxUnavailable, 0) }

func (w *Workload) allowed(maxUnavailable int) int {
	return max(w.ready-w.desiredHealthy(maxUnavailable), 0)
}

// overdrawn reports whether the loss of one more Ready pod would break a budget.
func (w *Workload) overdrawn() bool {
	return slices.ContainsFunc(w.Budgets, func(budget int) bool { return w.allowed(budget) == 0 })
}

func (w *Workload) budgetName(i int) string {
	if i == 0 {
		return w.Name
	}
	return fmt.Sprintf("%s-%d", w.Name, i+1)
}

func (w *Workload) changed() {
	if w.cluster.OnPods != nil {
		w.cluster.OnPods(w)
	}
}

func (p *Pod) movable() bool     { return p.workload.Controller != DaemonSet }
func (p *Pod) terminating() bool { return !p.graceEnds.IsZero() }
func (p *Pod) uid() string       { return "uid-" + p.name }

func (p *Pod) pins() bool {
	return p.workload.Controller == NoController || p.marked()
}

func (p *Pod) marked() bool {
	return p.unsafeToEvict() || p.movable() && p.workload.Annotations[DoNotDisrupt] == "true"
}

func (p *Pod) unsafeToEvict() bool {
	return p.movable() && p.workload.Annotations[SafeToEvict] == "false"
}

// UnsafeToEvict reports whether the node has a pod marked safe-to-evict=false, for which Cluster Autoscaler spares it.
func (n *Node) UnsafeToEvict() bool { return slices.ContainsFunc(n.pods, (*Pod).unsafeToEvict) }

func (p *Pod) setReady(ready bool) {
	if p.ready == ready {
		return
	}
	p.readyChanged = p.workload.cluster.engine.Now()
	p.ready = ready
	if ready {
		p.workload.ready++
	} else {
		p.workload.ready--
	}
	p.workload.changed()
}

func (p *Pod) start(n *Node) {
	p.node, n.pods, p.scheduled = n, append(n.pods, p), n.cluster.engine.Now()
	n.cluster.engine.After(p.workload.Startup, func() { p.setReady(!p.gone && !p.terminating() && !n.stopped) })
}

// evict decides as the Eviction API does.
func (p *Pod) evict() *wire.Error {
	w := p.workload
	switch {
	case p.terminating():
		return nil
	case p.node == nil, len(w.Budgets) == 0:
	case len(w.Budgets) > 1:
		return refusal(http.StatusInternalServerError, "",
			"This pod has more than one PodDisruptionBudget, which the eviction subresource does not support.")
	case !p.ready && w.desiredHealthy(w.Budgets[0]) > 0 && w.ready >= w.desiredHealthy(w.Budgets[0]):
	case w.overdrawn():
		e := refusal(http.StatusTooManyRequests, metav1.StatusReasonTooManyRequests,
			"Cannot evict pod as it would violate the pod's disruption budget.")
		e.Fields = map[string]any{"details": metav1.StatusDetails{Causes: []metav1.StatusCause{{
			Type: policyv1.DisruptionBudgetCause,
			Message: fmt.Sprintf("The disruption budget %s needs %d healthy pods and has %d currently",
				w.Name, w.desiredHealthy(w.Budgets[0]), w.ready),
		}}}}
		return e
	}
	if p.node == nil {
		p.remove()
		return nil
	}
	if p.ready && w.cluster.OnEviction != nil {
		w.cluster.OnEviction(w, p.node, p.scheduled)
	}
	p.terminate()
	return nil
}

// terminate deletes a pod that has a node. Only that node's kubelet can finish it.
func (p *Pod) terminate() {
	w := p.workload
	p.leaveBalancer()
	p.graceEnds = w.cluster.engine.Now().Add(w.Grace)
	p.replace()
	if !p.node.stopped {
		w.cluster.engine.After(w.Grace, p.remove)
	}
}

// replace takes the pod out of service, and has its controller make another.
func (p *Pod) replace() {
	p.setReady(false)
	if w := p.workload; w.Replaces() {
		w.owed++
		w.createPods()
	}
}

// Replaces reports whether a controller makes a new pod for each that goes.
func (w *Workload) Replaces() bool {
	return !w.complete && (w.Controller == Deployment || w.Controller == Job)
}

// Complete ends the workload's pods, which have done their work.
func (w *Workload) Complete() {
	w.complete, w.owed = true, 0
	for _, p := range w.cluster.pods() {
		if p.workload == w {
			p.remove()
		}
	}
}

// RefusePods decides whether the API server refuses the workload's new pods, as a quota, a webhook or Pod Security can.
func (w *Workload) RefusePods(refuse bool) {
	w.refusing = refuse
	w.createPods()
}

func (w *Workload) createPods() {
	for ; w.owed > 0 && !w.refusing; w.owed-- {
		w.cluster.unplaced = append(w.cluster.unplaced, w.newPod())
	}
	w.cluster.placeSoon()
}

func (p *Pod) remove() {
	if p.gone {
		return
	}
	p.gone = true
	if !p.terminating() {
		p.replace()
	}
	c := p.workload.cluster
	if p.node == nil {
		c.unplaced = without(c.unplaced, p)
	} else {
		p.node.pods = without(p.node.pods, p)
	}
	c.placeSoon()
	p.workload.changed()
}
