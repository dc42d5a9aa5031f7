//go:build conformance

package kubernetes_test

import (
	"errors"
	"fmt"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/plan/decision/decisiontest"
	"github.com/nodetend/nodetend/internal/plan/operation/removal"
	"github.com/nodetend/nodetend/internal/state"
)

// rules has nodetend's rules drive the function. In place of each of their waits, their clock moves on and between is called.
type rules struct {
	in      decision.Input
	f       *function
	between func(wait time.Duration)
	remover removal.Remover
}

func newRules(f *function, instances []group.Instance, between func(time.Duration), settings ...string) *rules {
	sizes := decisiontest.Sizes(0, len(instances), len(instances))
	in := decisiontest.Input(&decisiontest.Facts{}, sizes, append([]string{"drain=on", "drain-timeout=1m"}, settings...)...)
	in.Now = time.Now()
	for i, instance := range instances {
		in.ASG.Instances[i].ID, in.ASG.Instances[i].Zone = instance.ID, instance.Zone
	}
	return &rules{in: in, f: f, between: between, remover: removal.Remover{Removal: &state.Removal{}}}
}

// follow takes a rule's steps until it has no more.
func (r *rules) follow(rule func(decision.Input) decision.Result) {
	r.f.tb.Helper()
	for result := rule(r.in); result.HasStep(); result = rule(r.in) {
		switch result.Step {
		case machine.Protect, machine.Unprotect:
			for i, instance := range r.in.ASG.Instances {
				if slices.Contains(result.Order.Instances, instance.ID) {
					r.in.ASG.Instances[i].Protected = result.Step == machine.Protect
				}
			}
			r.in.Answer = decisiontest.Accepted(result, machine.Outcome{})
		case machine.Inspect, machine.Drain, machine.Uncordon:
			outcome := r.f.carryOut(execution, result.Step, result.Order)
			if outcome.Result != machine.Accepted {
				r.f.tb.Fatalf("%s was %s: %s", result.Step, outcome.Result, outcome.Message)
			}
			r.in.Answer = decisiontest.Accepted(result, outcome)
		default:
			r.between(result.Wait)
			r.in.Now, r.in.Answer = r.in.Now.Add(result.Wait), decision.Answer{}
		}
	}
}

// prepare returns once the chosen nodes may go, or the rules have given up.
func (r *rules) prepare(goal removal.Goal) (err error) {
	r.f.tb.Helper()
	r.follow(func(in decision.Input) (result decision.Result) {
		result, err = r.remover.Prepare(in, goal)
		return result
	})
	return err
}

// remove prepares the removal of nodes that the test has chosen.
func (p *pool) remove(f *function, chosen []string, between func(), settings ...string) error {
	p.tb.Helper()
	var instances []group.Instance
	for _, id := range p.instances {
		instances = append(instances, group.Instance{ID: id, Zone: region + "a"})
	}
	return newRules(f, instances, func(time.Duration) { between() }, settings...).prepare(removal.Goal{
		For: state.ForCut, Target: decisiontest.Sizes(0, len(instances)-len(chosen), len(instances)), Drain: true,
		Only: func(i group.Instance) bool { return slices.Contains(chosen, i.ID) },
	})
}

// rest is settle for a pool that refuses pods. It plays the kubelets until each Deployment is whole, or has been refused a pod.
func (p *pool) rest() {
	p.tb.Helper()
	eventually(p.tb, "the pool "+p.name+" is at rest", func() error {
		pods := p.pods()
		for _, pod := range pods {
			p.playKubelet(pod)
		}
		if slices.ContainsFunc(pods, func(pod corev1.Pod) bool {
			return pod.DeletionTimestamp != nil || pod.Status.Phase == corev1.PodPending
		}) {
			return errors.New("pods are starting or terminating")
		}
		deployments, err := p.Apps.Deployments(p.name).List(p.tb.Context(), metav1.ListOptions{})
		check(p.tb, err)
		for _, d := range deployments.Items {
			refused := slices.ContainsFunc(d.Status.Conditions, func(c appsv1.DeploymentCondition) bool {
				return c.Type == appsv1.DeploymentReplicaFailure
			})
			if serving(pods)[d.Name] != int(*d.Spec.Replicas) && !refused {
				return fmt.Errorf("%s is neither whole nor refused", d.Name)
			}
		}
		return nil
	})
}
