package kube

import (
	"fmt"
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/nodetend/nodetend/internal/model/group"
)

func TestWhichWorkloadAPodBelongsTo(t *testing.T) {
	for _, test := range []struct {
		apiVersion, kind, labels, restart string
		want                              Workload
	}{
		{"apps/v1", "ReplicaSet", "pod-template-hash: x1", "Always", builtIn(group.Deployment, "api")},
		{"apps/v1", "ReplicaSet", "rollouts-pod-template-hash: x1", "Always", builtIn(group.ArgoRollout, "api")},
		{"apps/v1", "ReplicaSet", "pod-template-hash: other", "Always", builtIn(group.ReplicaSet, "api-x1")},
		{"apps/v1", "ReplicaSet", "", "Always", builtIn(group.ReplicaSet, "api-x1")},
		{"apps/v1", "StatefulSet", "", "Always", builtIn(group.StatefulSet, "api-x1")},
		{"batch/v1", "Job", "", "Never", builtIn(group.Job, "api-x1")},
		{
			"apps.kruise.io/v1beta1", "StatefulSet", "", "Always",
			Workload{group.Custom, Controller{"StatefulSet", "api-x1"}, "apps.kruise.io/v1beta1"},
		},
		{"argoproj.io/v1alpha1", "Workflow", "", "Never", Workload{group.CustomTask, Controller{"Workflow", "api-x1"}, ""}},
	} {
		text := fmt.Sprintf(`{metadata: {labels: {%s}, ownerReferences: [{apiVersion: %s, kind: %s, name: api-x1, uid: a, controller: true}]},
 spec: {restartPolicy: %s}}`, test.labels, test.apiVersion, test.kind, test.restart)
		same(t, text, read(parse[corev1.Pod](t, text)).Workload, test.want)
	}
}

func TestHowManyPodsAJobWants(t *testing.T) {
	for text, want := range map[string]int{
		`{spec: {parallelism: 3, completions: 9}}`:                                             3,
		`{spec: {parallelism: 3, completions: 9}, status: {succeeded: 8}}`:                     1,
		`{spec: {parallelism: 3, completions: 3}, status: {active: 1, failedIndexes: "0,1"}}`:  1,
		`{spec: {parallelism: 3}, status: {succeeded: 1, active: 2}}`:                          2,
		`{spec: {parallelism: 3}, status: {conditions: [{type: Complete, status: "True"}]}}`:   0,
		`{spec: {parallelism: 3}, status: {conditions: [{type: Failed, status: "True"}]}}`:     0,
		`{spec: {parallelism: 3}, status: {conditions: [{type: Suspended, status: "True"}]}}`:  0,
		`{spec: {parallelism: 3}, status: {conditions: [{type: Suspended, status: "False"}]}}`: 3,
		`{spec: {parallelism: 3}, metadata: {deletionTimestamp: "2100-01-01T00:00:00Z"}}`:      0,
	} {
		same(t, text, jobOf(parse[batchv1.Job](t, text)).Wanted, want)
	}
}
