//go:build conformance

package kubernetes_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"

	admissionv1 "k8s.io/api/admission/v1"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
)

func testPodSecurity(t *testing.T, p *pool) {
	chosen := p.addNodes(3, 1)
	p.addDeployment("api", 3)
	p.settle()
	p.addNodes(1, 30)
	p.enforcePodSecurity()

	err := p.remove(p.function(entitled), chosen, p.rest, "max-unavailable=1")
	gaveUp(t, err, "Deployment security/api has 2 of its 3 pods", "violates PodSecurity")
	same(t, "pods serving", serving(p.pods()), map[string]int{"api": 2})
}

func testWebhook(t *testing.T, p *pool) {
	chosen := p.addNodes(1, 30)
	p.addDeployment("api", 1)
	p.addDeployment("hook", 1)
	p.settle()
	p.addNodes(1, 30)
	p.addWebhook("hook")

	err := p.remove(p.function(entitled), chosen, p.rest)
	gaveUp(t, err, "Deployment webhook/hook has 0 of its 1 pod", "failed calling webhook")
}

func testMidRollout(t *testing.T, p *pool) {
	chosen := p.addNodes(1, 30)
	p.addDeployment("api", 2)
	p.settle()
	// The rollout stops half way, since its first new pod is Ready but not yet available.
	p.patchDeployment("api", `{"spec": {"minReadySeconds": 500, "strategy": {"rollingUpdate": {"maxSurge": 0, "maxUnavailable": 1}},
		"template": {"metadata": {"labels": {"version": "2"}}}}}`)
	eventually(t, "there is one pod of each version", func() error {
		p.settle()
		if pods := p.pods(); len(pods) != 2 || pods[0].Labels["version"] == pods[1].Labels["version"] {
			return errors.New("there is not")
		}
		return nil
	})
	p.patchDeployment("api", `{"spec": {"paused": true}}`)
	p.settle()
	p.addNodes(1, 30)

	fewest := 2
	check(t, p.remove(p.function(entitled), chosen, func() {
		fewest = min(fewest, serving(p.pods())["api"])
		p.settle()
	}))
	same(t, "the fewest pods serving", fewest, 1)
	same(t, "pods left", p.on(chosen), map[string]int{})
}

func testQuota(t *testing.T, p *pool) {
	chosen := p.addNodes(1, 30)
	p.addStatefulSet("db", 1)
	p.settle()
	p.addNodes(1, 30)
	none, quotas := corev1.ResourceList{"pods": resource.MustParse("0")}, p.Core.ResourceQuotas(p.name)
	quota, err := quotas.Create(t.Context(), &corev1.ResourceQuota{
		ObjectMeta: metav1.ObjectMeta{Name: "none"}, Spec: corev1.ResourceQuotaSpec{Hard: none},
	}, metav1.CreateOptions{})
	check(t, err)
	quota.Status = corev1.ResourceQuotaStatus{Hard: none, Used: none} // The quota controller is not running.
	_, err = quotas.UpdateStatus(t.Context(), quota, metav1.UpdateOptions{})
	check(t, err)
	p.awaitRefusal("exceeded quota")

	gaveUp(t, p.remove(p.function(entitled), chosen, p.rest), "StatefulSet quota/db has 0 of its 1 pod")
}

func testRefusedJob(t *testing.T, p *pool) {
	chosen := p.addNodes(1, 30)
	p.addJob("report")
	p.settle()
	p.addNodes(1, 30)
	p.enforcePodSecurity()

	gaveUp(t, p.remove(p.function(entitled), chosen, p.rest), "Job job/report has 0 of its 1 pod")
}

func testScaledDown(t *testing.T, p *pool) {
	chosen := p.addNodes(2, 30)
	p.addDeployment("fewer", 9)
	p.addDeployment("idle", 2)
	p.addDeployment("deleted", 2)
	p.addStatefulSet("db", 3)
	p.addJob("report")
	p.settle()
	p.addNodes(1, 30)

	shrink := sync.OnceFunc(func() {
		p.scale("fewer", 2)
		p.scale("idle", 0)
		p.scale("deleted", 0) // No garbage collector is running.
		scaleDown := []byte(`{"spec": {"replicas": 1}}`)
		_, err := p.Apps.StatefulSets(p.name).Patch(t.Context(), "db", types.MergePatchType, scaleDown, metav1.PatchOptions{})
		check(t, err)
		check(t, p.Core.RESTClient().Patch(types.MergePatchType).AbsPath(p.jobs(), "report").
			Body([]byte(`{"spec": {"activeDeadlineSeconds": 1}}`)).Do(t.Context()).Error())
		p.replicas["db"], p.replicas["report"] = 1, 0
		p.settle()
		check(t, p.Apps.Deployments(p.name).Delete(t.Context(), "deleted", metav1.DeleteOptions{}))
	})
	check(t, p.remove(p.function(entitled), chosen, func() { shrink(); p.settle() }, "max-unavailable=1"))
	same(t, "pods serving", serving(p.pods()), map[string]int{"fewer": 2, "db": 1})
	same(t, "pods left", p.on(chosen), map[string]int{})
}

func testCustomResource(t *testing.T, p *pool) {
	p.post("/apis/apiextensions.k8s.io/v1/customresourcedefinitions", json.RawMessage(`{
		"metadata": {"name": "databases.example.com"},
		"spec": {"group": "example.com", "scope": "Namespaced", "names": {"kind": "Database", "plural": "databases"}, "versions": [{
			"name": "v1", "served": true, "storage": true,
			"schema": {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}},
			"subresources": {"scale": {"specReplicasPath": ".spec.instances", "statusReplicasPath": ".status.instances"}}}]}}`))
	databases := "/apis/example.com/v1/namespaces/" + p.name + "/databases"
	eventually(t, "the kind is served", func() error {
		return p.Core.RESTClient().Get().AbsPath(databases).SetHeader("Accept", runtime.ContentTypeJSON).Do(t.Context()).Error()
	})
	database := json.RawMessage(`{"apiVersion": "example.com/v1", "kind": "Database", "metadata": {"name": "db"}, "spec": {"instances": 2}}`)
	p.post(databases, database)
	nodes, template := p.addNodes(1, 30), p.template("db")
	template.Name = "db-1"
	template.OwnerReferences = []metav1.OwnerReference{
		{APIVersion: "example.com/v1", Kind: "Database", Name: "db", UID: "db", Controller: new(true)},
	}
	p.post("/api/v1/namespaces/"+p.name+"/pods", corev1.Pod{ObjectMeta: template.ObjectMeta, Spec: template.Spec})
	p.replicas["db"] = 1
	p.settle()

	f := p.function(entitled)
	workloads := f.do(machine.Inspect, nodes...).Inspection.Workloads
	workloads[0].Ready = 5
	same(t, "the inspection", f.carryOut(execution, machine.Inspect, machine.Order{Workloads: workloads}).Inspection, group.Inspection{
		Unready: 1, Waiting: []string{"Database custom/db has 1 of its 2 pods, and has created no more; its events may say why"},
	})
}

func testEarlierManifest(t *testing.T, p *pool) {
	first := p.addNodes(1, 30)
	p.addDeployment("api", 2)
	p.settle()
	second, f := p.addNodes(1, 30), p.function(withoutOwners)

	check(t, p.remove(f, first, p.settle))
	p.addNodes(1, 30)
	p.enforcePodSecurity()
	gaveUp(t, p.remove(f, second, p.rest), "Deployment manifest/api has 1 of its 2 pods", "run nodetend connect prod")
	same(t, "pods serving", serving(p.pods()), map[string]int{"api": 1})
}

// testEarlierCount gives an update's last check a workload as 917697a stored it: a hash of the ReplicaSet, and no more.
func testEarlierCount(t *testing.T, p *pool) {
	p.addNodes(1, 30)
	p.addDeployment("api", 2)
	p.settle()
	replicaSet, f := p.pods()[0].OwnerReferences[0].Name, p.function(entitled)
	var order machine.Order
	stored := fmt.Sprintf(`{"workloads": [{"ns": %q, "id": %q, "ready": 2}]}`, p.name, group.ShortHash("ReplicaSet", replicaSet))
	check(t, json.Unmarshal([]byte(stored), &order))
	inspect := func() group.Inspection {
		outcome := f.carryOut(execution, machine.Inspect, order)
		same(t, "the result", outcome.Result, machine.Accepted)
		return outcome.Inspection
	}
	same(t, "the inspection while it is whole", inspect(), group.Inspection{})

	p.enforcePodSecurity()
	check(t, p.Core.Pods(p.name).DeleteCollection(t.Context(), *metav1.NewDeleteOptions(0), metav1.ListOptions{}))
	p.rest()
	lost := inspect()
	same(t, "the pods that it lacks", lost.Unready, 2)
	mentions(t, lost.Waiting, "ReplicaSet counted/"+replicaSet+" has 0 of its 2 pods", "violates PodSecurity")

	p.scale("api", 0)
	eventually(t, "it lacks no pod, being scaled down", func() error {
		if waiting := inspect().Waiting; len(waiting) > 0 {
			return fmt.Errorf("%q", waiting)
		}
		return nil
	})
}

func gaveUp(t *testing.T, err error, phrases ...string) {
	t.Helper()
	if err == nil {
		t.Error("the drain succeeded, so its nodes would be removed")
		return
	}
	t.Log(err)
	mentions(t, []string{err.Error()}, phrases...)
}

func (p *pool) patchDeployment(name, patch string) {
	_, err := p.Apps.Deployments(p.name).Patch(p.tb.Context(), name, types.MergePatchType, []byte(patch), metav1.PatchOptions{})
	check(p.tb, err)
}

func (p *pool) scale(deployment string, replicas int) {
	p.patchDeployment(deployment, fmt.Sprintf(`{"spec": {"replicas": %d}}`, replicas))
	p.replicas[deployment] = replicas
}

func (p *pool) addStatefulSet(name string, replicas int) {
	_, err := p.Apps.StatefulSets(p.name).Create(p.tb.Context(), &appsv1.StatefulSet{
		ObjectMeta: metav1.ObjectMeta{Name: name},
		Spec:       appsv1.StatefulSetSpec{Replicas: new(int32(replicas)), Selector: selecting(name), Template: p.template(name)},
	}, metav1.CreateOptions{})
	check(p.tb, err)
	p.replicas[name] = replicas
}

func (p *pool) jobs() string { return "/apis/batch/v1/namespaces/" + p.name + "/jobs" }

func (p *pool) addJob(name string) {
	template := p.template(name)
	template.Spec.RestartPolicy = corev1.RestartPolicyNever
	p.post(p.jobs(), batchv1.Job{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: batchv1.JobSpec{Template: template}})
	p.replicas[name] = 1
}

// post creates an object of a kind that has no client here.
func (p *pool) post(path string, object any) {
	body, err := json.Marshal(object)
	check(p.tb, err)
	request := p.Core.RESTClient().Post().AbsPath(path).SetHeader("Content-Type", runtime.ContentTypeJSON).Body(body)
	check(p.tb, request.Do(p.tb.Context()).Error())
}

func (p *pool) enforcePodSecurity() {
	const restricted = `{"metadata": {"labels": {"pod-security.kubernetes.io/enforce": "restricted"}}}`
	_, err := p.Core.Namespaces().Patch(p.tb.Context(), p.name, types.MergePatchType, []byte(restricted), metav1.PatchOptions{})
	check(p.tb, err)
	p.awaitRefusal("violates PodSecurity")
}

// addWebhook has a workload admit the pool's new pods. Like a Service, it fails while the workload has no pod serving.
func (p *pool) addWebhook(workload string) {
	p.admit("pods", func(ctx context.Context, _ *admissionv1.AdmissionRequest) (bool, error) {
		pods, err := p.Core.Pods(p.name).List(ctx, metav1.ListOptions{})
		if err != nil || serving(pods.Items)[workload] == 0 {
			return false, errors.New("no endpoints")
		}
		return true, nil
	})
	p.awaitRefusal("denied the request")
}

// awaitRefusal waits until a rule of admission is in force, since the API server learns of one a moment later.
func (p *pool) awaitRefusal(words string) {
	pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: probe}, Spec: p.template(probe).Spec}
	eventually(p.tb, "pods are refused", func() error {
		_, err := p.Core.Pods(p.name).Create(p.tb.Context(), pod, metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}})
		if !strings.Contains(fmt.Sprint(err), words) {
			return fmt.Errorf("the answer is %w", err)
		}
		return nil
	})
}
