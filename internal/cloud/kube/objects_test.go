package kube

import (
	"fmt"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"

	"github.com/nodetend/nodetend/internal/model/group"
)

func TestInstanceOf(t *testing.T) {
	for providerID, want := range map[string]string{
		"aws:///us-east-1a/i-0abc": "i-0abc", "aws:////i-0abc": "i-0abc", "": "",
		"aws:///us-east-1a/7f3/fargate-ip-10-0-0-1": "", "eks-hybrid:///us-east-1/prod/i-am-on-premises": "",
	} {
		same(t, providerID, instanceOf(providerID), want)
	}
}

func TestWhichPodsStayAndWhichArePinned(t *testing.T) {
	const (
		replica = `ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: a, uid: a, controller: true}]`
		daemon  = `ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: a, uid: a, controller: true}]`
	)
	for _, test := range []struct {
		pod                 string
		stays, bare, unsafe bool
	}{
		{pod: `{metadata: {` + replica + `}}`},
		{pod: `{metadata: {` + replica + `}, spec: {volumes: [{name: scratch, emptyDir: {}}]}}`},
		{pod: `{metadata: {` + daemon + `}}`, stays: true},
		{pod: `{metadata: {` + strings.Replace(daemon, "apps/v1", "apps.kruise.io/v1alpha1", 1) + `}}`, stays: true},
		{pod: `{metadata: {` + replica + `, annotations: {kubernetes.io/config.mirror: hash}}}`, stays: true},
		{pod: `{metadata: {ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: a, uid: a}]}}`, bare: true},
		{pod: `{}`, bare: true},
		{pod: `{metadata: {ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: a, uid: a}]}}`, bare: true},
		{pod: `{metadata: {` + replica + `, annotations: {` + safeToEvict + `: "false"}}}`, unsafe: true},
		{pod: `{metadata: {` + replica + `, annotations: {` + safeToEvict + `: "False "}}}`, unsafe: true},
		{pod: `{metadata: {` + replica + `, annotations: {` + safeToEvict + `: "true"}}}`},
	} {
		pod := read(parse[corev1.Pod](t, test.pod))
		same(t, "whether "+test.pod+" stays", pod.Stays, test.stays)
		same(t, "whether "+test.pod+" is bare", pod.Bare, test.bare)
		same(t, "whether "+test.pod+" is unsafe", pod.Mark == Unsafe, test.unsafe)
	}
}

func TestRequestsAreTheSchedulers(t *testing.T) {
	pod := parse[corev1.Pod](t, `
spec:
  initContainers:
    - {name: migrate, resources: {requests: {cpu: "2"}}}
    - {name: sidecar, restartPolicy: Always, resources: {requests: {cpu: 50m, memory: 1M}}}
  containers:
    - {name: main, resources: {requests: {cpu: 250m, memory: 1Gi}}}`)
	same(t, "requests", read(pod).Requests, group.Resources{MilliCPU: 2000, MemoryMiB: 1025, Pods: 1})
}

func TestPlacement(t *testing.T) {
	const affinity = `{affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution:
  {nodeSelectorTerms: [{matchExpressions: [{key: arch, operator: NotIn, values: [arm64]}]}]}}}}`
	node := func(text string) Node { return nodeOf(parse[corev1.Node](t, text)) }
	nodes := []Node{
		node(`{metadata: {name: amd, labels: {arch: amd64}}, spec: {taints: [{key: spot, effect: PreferNoSchedule}]}}`),
		node(`{metadata: {name: arm, labels: {arch: arm64}}}`),
		node(`{metadata: {name: gpu}, spec: {taints: [{key: gpu, effect: NoSchedule}]}}`),
	}
	keys := map[string]bool{}
	tests := map[string][]string{
		`{}`:                            {"amd", "arm"},
		`{nodeSelector: {arch: arm64}}`: {"arm"},
		affinity:                        {"amd"},
		`{tolerations: [{key: gpu, operator: Exists, tolerationSeconds: 5}]}`: {"amd", "arm", "gpu"},
	}
	for spec, want := range tests {
		placement := placementOf(parse[corev1.PodSpec](t, spec))
		var accepted []string
		for _, node := range nodes {
			if placement.Accepts(node) {
				accepted = append(accepted, node.Name)
			}
		}
		same(t, "the nodes for "+spec, accepted, want)
		same(t, "the key of a twin", placementOf(parse[corev1.PodSpec](t, spec)).Key(), placement.Key())
		keys[placement.Key()] = true
	}
	same(t, "different keys", len(keys), len(tests))
}

func TestBudgetOf(t *testing.T) {
	for name, test := range map[string]struct {
		budget string
		want   Budget
	}{
		"open": {
			`status: {expectedPods: 5, desiredHealthy: 3, currentHealthy: 5, disruptionsAllowed: 2}`,
			Budget{Allowed: 2, AtOnce: 2, FreesUnready: true},
		},
		"spent": {`status: {expectedPods: 5, desiredHealthy: 3, currentHealthy: 3}`, Budget{AtOnce: 2, FreesUnready: true}},
		"sick":  {`status: {expectedPods: 5, desiredHealthy: 3, currentHealthy: 2}`, Budget{AtOnce: 2}},
		"sick, and lets the sick go": {
			`{spec: {unhealthyPodEvictionPolicy: AlwaysAllow}, status: {expectedPods: 5, desiredHealthy: 3}}`,
			Budget{AtOnce: 2, FreesUnready: true},
		},
		"wants all": {
			`status: {expectedPods: 2, desiredHealthy: 2, currentHealthy: 1}`, Budget{Never: "it requires 2 of 2 pods to be healthy"},
		},
		"wants more": {
			`status: {expectedPods: 1, desiredHealthy: 3, currentHealthy: 1}`, Budget{Never: "it requires 3 of 1 pods to be healthy"},
		},
		"not yet observed": {`metadata: {generation: 1}`, Budget{}},
		"just edited":      {`{metadata: {generation: 2}, status: {observedGeneration: 1, disruptionsAllowed: 2}}`, Budget{}},
		"cannot be counted": {
			`{metadata: {generation: 1}, status: {conditions: [{type: DisruptionAllowed, status: "False", reason: SyncFailed}]}}`,
			Budget{Never: "Kubernetes cannot work out how many pods it should have"},
		},
	} {
		got := *budgetOf(parse[policyv1.PodDisruptionBudget](t, test.budget))
		got.Name, got.Selector = "", nil
		same(t, name, got, test.want)
	}
}

func TestWhichBudgetsCoverAPod(t *testing.T) {
	budgets := Budgets{}
	for _, text := range []string{
		`{metadata: {namespace: shop, name: api}, spec: {selector: {matchLabels: {app: api}}}}`,
		`{metadata: {namespace: shop, name: db}, spec: {selector: {matchLabels: {app: db}}}}`,
		`{metadata: {namespace: shop, name: all}, spec: {selector: {}}}`,
		`{metadata: {namespace: shop, name: none}}`,
		`{metadata: {namespace: other, name: all}, spec: {selector: {}}}`,
	} {
		budget := parse[policyv1.PodDisruptionBudget](t, text)
		budgets[budget.Namespace] = append(budgets[budget.Namespace], budgetOf(budget))
	}
	var names []string
	for _, budget := range budgets.Over(Pod{ID: PodID{Namespace: "shop"}, Labels: map[string]string{"app": "api"}}) {
		names = append(names, budget.Name)
	}
	same(t, "budgets", names, []string{"shop/api", "shop/all"})
}

func TestStartupLeavesOutWhatIsNotTheStart(t *testing.T) {
	for name, test := range map[string]struct {
		scheduled, ready string
		restarts         int
		want             *time.Duration
	}{
		"scheduled at once":         {scheduled: "12:00:00", ready: "12:00:40", want: new(40 * time.Second)},
		"waited an hour for a node": {scheduled: "13:00:00", ready: "13:00:40", want: new(40 * time.Second)},
		"the node's clock is slow":  {scheduled: "12:00:05", ready: "12:00:04", want: new(time.Duration(0))},
		"failed a probe much later": {scheduled: "12:00:00", ready: "15:00:00"},
		"restarted":                 {scheduled: "12:00:00", ready: "12:09:00", restarts: 1},
	} {
		pod := parse[corev1.Pod](t, fmt.Sprintf(`
metadata: {creationTimestamp: "2026-03-04T12:00:00Z"}
status:
  containerStatuses: [{restartCount: %d}]
  conditions:
    - {type: PodScheduled, status: "True", lastTransitionTime: "2026-03-04T%sZ"}
    - {type: Ready, status: "True", lastTransitionTime: "2026-03-04T%sZ"}`, test.restarts, test.scheduled, test.ready))
		same(t, name, read(pod).Startup, test.want)
	}
}

func TestWhichPodsTolerateACordon(t *testing.T) {
	for tolerations, want := range map[string]bool{
		`[]`: false, `[{operator: Exists}]`: true, `[{operator: Exists, effect: NoExecute}]`: false,
		`[{key: node.kubernetes.io/unschedulable, operator: Exists}]`: true, `[{key: gpu, operator: Exists}]`: false,
	} {
		spec := parse[corev1.PodSpec](t, `{nodeSelector: {disk: ssd}, tolerations: `+tolerations+`}`)
		same(t, tolerations, placementOf(spec).ToleratesCordon(), want)
	}
}

func read(p *corev1.Pod) Pod { return podOf(p, time.Date(2026, 3, 4, 13, 0, 0, 0, time.UTC)) }

func TestMarks(t *testing.T) {
	for annotation, want := range map[string]Mark{
		safeToEvict + `: on-completion`: OnCompletion, safeToEvict + `: "true"`: "",
		doNotDisrupt + `: "true"`: DoNotDisrupt, doNotDisrupt + `: "false"`: "",
		doNotDisrupt + `: 2h`: DoNotDisrupt, doNotDisrupt + `: 30m`: "",
	} {
		pod := parse[corev1.Pod](t, `{metadata: {annotations: {`+annotation+`}}, status: {startTime: "2026-03-04T12:00:00Z"}}`)
		same(t, annotation, read(pod).Mark, want)
	}
}

func TestWhichVolumesLoseData(t *testing.T) {
	for volume, want := range map[string]bool{
		`{name: data, emptyDir: {}}`: true, `{name: data, emptyDir: {medium: Memory}}`: false,
		`{name: cache, emptyDir: {}}`: false, `{name: data, configMap: {}}`: false,
	} {
		pod := parse[corev1.Pod](t, `{metadata: {annotations: {`+safeVolumes+`: "logs, cache"}}, spec: {volumes: [`+volume+`]}}`)
		same(t, volume, read(pod).LosesData, want)
	}
}

func TestASuccessorKeepsWhatASchedulerReads(t *testing.T) {
	pod := parse[corev1.Pod](t, `
metadata: {name: db-0, annotations: {long: text}, deletionTimestamp: "2026-03-04T12:00:00Z"}
spec:
  nodeName: a
  initContainers:
    - {name: once, ports: [{hostPort: 1}]}
    - {name: sidecar, restartPolicy: Always, ports: [{hostPort: 2}]}
  containers:
    - {name: main, image: db, ports: [{containerPort: 3}, {hostPort: 4}], resources: {requests: {nvidia.com/gpu: "2"}}}
  volumes:
    - {name: data, persistentVolumeClaim: {claimName: data}}
    - {name: scratch, ephemeral: {}}
    - {name: config, configMap: {}}`)
	same(t, "the successor", Successor(read(pod).Object), parse[corev1.Pod](t, `
metadata: {name: db-0}
spec:
  containers: [{name: all, ports: [{hostPort: 4}, {hostPort: 2}], resources: {requests: {nvidia.com/gpu: "2"}}}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}, {name: scratch, ephemeral: {}}]`))
}

func TestWhichPodsCountBeyondTheirNode(t *testing.T) {
	const avoids = `affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [%s]}}`
	const term = `{topologyKey: %s, labelSelector: {matchLabels: {app: %s}}}`
	other := parse[corev1.Pod](t, `metadata: {labels: {app: db}}`)
	for spec, want := range map[string]bool{
		fmt.Sprintf(avoids, fmt.Sprintf(term, corev1.LabelTopologyZone, "db")):  true,
		fmt.Sprintf(avoids, fmt.Sprintf(term, corev1.LabelTopologyZone, "web")): false,
		fmt.Sprintf(avoids, fmt.Sprintf(term, corev1.LabelHostname, "db")):      false,
	} {
		same(t, spec, CountsBeyondItsNode(parse[corev1.Pod](t, "spec: {"+spec+"}"), other), want)
	}
}
