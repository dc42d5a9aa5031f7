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

// remove has the removal rules drive the function until the chosen nodes may go, or until the rules give up.
// In place of each of their waits, their clock moves on and between is called.
func (p *pool) remove(f *function, chosen []string, between func(), settings ...string) error {
	p.tb.Helper()
	nodes := len(p.instances)
	in := decisiontest.Input(&decisiontest.Facts{}, decisiontest.Sizes(0, nodes, nodes), append(settings, "drain-timeout=1m")...)
	in.Now = time.Now()
	for i, id := range p.instances {
		in.ASG.Instances[i].ID = id
	}
	goal := removal.Goal{
		For: state.ForCut, Target: decisiontest.Sizes(0, nodes-len(chosen), nodes), Drain: true,
		Only: func(i group.Instance) bool { return slices.Contains(chosen, i.ID) },
	}
	remover := removal.Remover{Removal: &state.Removal{}}
	for {
		result, err := remover.Prepare(in, goal)
		if !result.HasStep() {
			return err
		}
		switch result.Step {
		case machine.Protect, machine.Unprotect:
			for _, id := range result.Order.Instances {
				in.ASG.Instances[slices.Index(p.instances, id)].Protected = result.Step == machine.Protect
			}
			in.Answer = decisiontest.Accepted(result, machine.Outcome{})
		case machine.Inspect, machine.Drain:
			outcome := f.carryOut(execution, result.Step, result.Order)
			if outcome.Result != machine.Accepted {
				p.tb.Fatalf("%s was %s: %s", result.Step, outcome.Result, outcome.Message)
			}
			in.Answer = decisiontest.Accepted(result, outcome)
		default:
			between()
			in.Now, in.Answer = in.Now.Add(result.Wait), decision.Answer{}
		}
	}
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
		deployments, err := p.apps.Deployments(p.name).List(p.tb.Context(), metav1.ListOptions{})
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
