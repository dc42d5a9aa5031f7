package scheduler_test

import (
	"reflect"
	"runtime"
	"strings"
	"testing"

	"github.com/go-logr/logr"
	"github.com/go-logr/logr/funcr"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"

	"github.com/nodetend/nodetend/functions/drain/scheduler"
	"github.com/nodetend/nodetend/internal/drain/scheduling"
)

const (
	noSlot     = "1 node(s) exceed max volume count"
	noPort     = "1 node(s) didn't have free ports for the requested pod ports"
	noVolume   = "1 node(s) didn't find available persistent volumes to bind"
	wrongZone  = "1 node(s) didn't match PersistentVolume's node affinity"
	skewed     = "1 node(s) didn't match pod topology spread constraints"
	shunned    = "1 node(s) didn't satisfy existing pods anti-affinity rules"
	claimInUse = "1 node(s) unavailable due to PersistentVolumeClaim with ReadWriteOncePod access mode already in-use by another pod"
)

type placement struct {
	name    string
	nodes   nodes // If there are none, there is the node a.
	pods    pods
	objects objects
	spec    string
	want    string
}

func (p placement) cluster() scheduling.Cluster {
	if p.nodes == nil {
		p.nodes = nodes{node("a")}
	}
	return scheduling.Cluster{Nodes: p.nodes, Pods: p.pods, Objects: p.objects}
}

func placements() []placement {
	tainted := `spec: {taints: [{key: gpu, value: "8", effect: NoSchedule}]}`
	named := `affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [
		{matchFields: [{key: metadata.name, operator: In, values: [b]}]}]}}}`
	apartInTeam := `affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [
		{topologyKey: kubernetes.io/hostname, labelSelector: {}, namespaceSelector: {matchLabels: {team: red}}}]}}`
	disk := `volumes: [{name: data, awsElasticBlockStore: {volumeID: vol-1}}]`
	capacity := func(size string) *storagev1.CSIStorageCapacity {
		return parse[storagev1.CSIStorageCapacity](`{metadata: {name: all}, storageClassName: gp3, nodeTopology: {}, capacity: ` + size + `}`)
	}
	return []placement{
		{name: "a tie", nodes: nodes{node("c"), node("a"), node("b")}, want: "a"},
		{name: "the least CPU in use", nodes: nodes{node("a"), node("b"), node("c")}, want: "b",
			pods: pods{pod("q", "a", requests("cpu: 2")), pod("r", "b", requests("cpu: 1")), pod("s", "c", requests("cpu: 3"))}},
		{name: "the least memory in use", nodes: nodes{node("a"), node("b")}, want: "b",
			pods: pods{pod("q", "a", requests("memory: 2Gi")), pod("r", "b", requests("memory: 1Gi"))}},
		{name: "the larger of two empty nodes", nodes: nodes{node("a"), node("b", `status: {allocatable: {cpu: "8"}}`)}, want: "b"},
		{name: "the emptiest refuses", nodes: nodes{node("a"), node("b", tainted)}, pods: pods{pod("q", "a", "")}, want: "a"},
		{name: "a pod on an unknown node", pods: pods{pod("q", "gone", port)}, spec: port, want: "a"},
		{name: "no nodes", nodes: nodes{}, want: "the cluster has no nodes"},

		{name: "only cordons", nodes: nodes{cordoned("a"), cordoned("b")}, want: "2 node(s) were unschedulable"},
		{name: "several reasons", nodes: nodes{cordoned("a"), node("b", tainted), node("c"), node("d")}, spec: requests("cpu: 5, memory: 5Gi"),
			want: "2 Insufficient cpu, 2 Insufficient memory, 1 node(s) had untolerated taint(s)"},
		{name: "a node's name", nodes: nodes{node("a"), node("b")}, spec: "nodeName: b", want: "b"},
		{name: "a toleration", nodes: nodes{node("a", tainted)}, spec: `tolerations: [{key: gpu, operator: Exists}]`, want: "a"},
		{name: "a toleration that compares", nodes: nodes{node("a", tainted)}, want: "a",
			spec: `tolerations: [{key: gpu, operator: Gt, value: "4"}]`},
		{name: "a selector", spec: `nodeSelector: {disk: ssd}`, want: "1 node(s) didn't match Pod's node affinity/selector"},
		{name: "affinity to a name", nodes: nodes{node("a"), node("b")}, spec: named, want: "b"},
		{name: "affinity to a cordoned node", nodes: nodes{node("a"), cordoned("b")}, spec: named,
			want: "1 node(s) didn't match Pod's node affinity/selector"},
		{name: "a port", pods: pods{pod("q", "a", port)}, spec: port, want: noPort},
		{name: "ephemeral storage", spec: requests("ephemeral-storage: 2Gi"), want: "1 Insufficient ephemeral-storage"},
		{name: "a device", spec: requests("nvidia.com/gpu: 1"), want: "1 Insufficient nvidia.com/gpu"},
		{name: "requests of the whole pod", spec: `resources: {requests: {cpu: 5}}`, want: "1 Insufficient cpu"},
		{name: "pods a node", nodes: nodes{node("a", `status: {allocatable: {pods: "1"}}`)}, pods: pods{pod("q", "a", "")},
			want: "1 Too many pods"},

		{name: "a missing claim", spec: mounts("db"), want: `persistentvolumeclaim "db" not found`},
		{name: "a missing volume", objects: objects{claim("db")}, spec: mounts("db"), want: `persistentvolume "db" not found`},
		{name: "a disk in use", pods: pods{pod("q", "a", disk)}, spec: disk, want: "1 node(s) had no available disk"},
		{name: "a volume's zone", nodes: nodes{node("a"), node("b")}, objects: objects{claim("db"), volume("db", inZoneB)},
			spec: mounts("db"), want: "b"},
		{name: "a volume in another zone", objects: objects{claim("db"), volume("db", inZoneB)}, spec: mounts("db"), want: wrongZone},
		{name: "a volume labelled with another zone", spec: mounts("db"), want: "1 node(s) had no available volume zone",
			objects: objects{claim("db"), volume("db", `metadata: {labels: {topology.kubernetes.io/zone: b}}`)}},
		{name: "an attachment that no pod uses", spec: mounts("db"), want: noSlot,
			objects: objects{claim("db"), volume("db"), oneSlot("a"), volume("old"), attachment("old", "a")}},
		{name: "an attachment whose pod has moved", pods: pods{pod("q", "b", mounts("old"))}, spec: mounts("db"), want: noSlot,
			nodes:   nodes{node("a"), cordoned("b")},
			objects: objects{claim("db"), volume("db"), oneSlot("a"), claim("old"), volume("old"), attachment("old", "a")}},
		{name: "a driver that must be there", spec: mounts("db"), want: "1 ebs CSI driver is not installed on the node",
			objects: objects{claim("db"), volume("db"), driver("preventPodSchedulingIfMissing: true")}},
		{name: "a driver that need not", objects: objects{claim("db"), volume("db"), driver("")}, spec: mounts("db"), want: "a"},
		{name: "a volume to be made", spec: mounts("db"), want: "a",
			objects: objects{claim("db", unbound), class(), driver("storageCapacity: true"), capacity("3Gi")}},
		{name: "too little storage", spec: mounts("db"), want: "1 node(s) did not have enough free storage",
			objects: objects{claim("db", unbound), class(), driver("storageCapacity: true"), capacity("1Gi")}},
		{name: "an ephemeral volume is made again", spec: scratch, want: "a",
			objects: objects{claim("p-scratch", ownedByP), volume("p-scratch", inZoneB), class()}},
		{name: "but only where its class allows", spec: scratch, want: noVolume,
			objects: objects{claim("p-scratch", ownedByP), volume("p-scratch"), class(
				`allowedTopologies: [{matchLabelExpressions: [{key: topology.kubernetes.io/zone, values: [b]}]}]`)}},
		{name: "and not if it binds at once", spec: scratch, want: wrongZone,
			objects: objects{claim("p-scratch", ownedByP), volume("p-scratch", inZoneB), class("volumeBindingMode: Immediate")}},
		{name: "or nothing makes it", spec: scratch, want: wrongZone,
			objects: objects{claim("p-scratch", ownedByP), volume("p-scratch", inZoneB), class("provisioner: kubernetes.io/no-provisioner")}},

		{name: "a cordoned zone counts in a spread", nodes: nodes{node("a"), cordoned("b")}, pods: pods{pod("q", "a", "")},
			spec: spread(""), want: skewed},
		{name: "unless the spread honours taints", nodes: nodes{node("a"), cordoned("b")}, pods: pods{pod("q", "a", "")},
			spec: spread("nodeTaintsPolicy: Honor"), want: "a"},
		{name: "a pod that two selectors match counts once", nodes: nodes{node("a"), node("b", tainted)},
			pods: pods{pod("q", "a", ""), pod("r", "a", ""), pod("s", "b", "")}, want: "a",
			spec: strings.Replace(spread(""), "maxSkew: 1", "maxSkew: 2", 1) + ", " + together},
		{name: "anti-affinity", pods: pods{pod("q", "a", "")}, spec: apart, want: "1 node(s) didn't match pod anti-affinity rules"},
		{name: "anti-affinity by a namespace's label", pods: pods{pod("q", "a", apartInTeam)}, want: shunned,
			objects: objects{parse[corev1.Namespace](`metadata: {name: shop, labels: {team: red}}`)}},
		{name: "affinity", nodes: nodes{node("a"), cordoned("b")}, pods: pods{pod("q", "b", "")}, spec: together,
			want: "1 node(s) didn't match pod affinity rules"},
		{name: "the same pod is still there", pods: pods{pod("p", "a", port)}, spec: port, want: noPort},
		{name: "a plugin's error", spec: `topologySpreadConstraints: [
			{whenUnsatisfiable: DoNotSchedule, labelSelector: {matchExpressions: [{key: app, operator: Near}]}}]`,
			want: `get constraints from pod: obtaining pod's hard topology spread constraints: "Near" is not a valid label selector operator`},
	}
}

func TestPlace(t *testing.T) {
	for _, p := range placements() {
		t.Run(p.name, func(t *testing.T) {
			trial := start(t, p.cluster())
			expect(t, trial, pod("p", "", p.spec), p.want)
			expect(t, trial, pod("p", "", p.spec), p.want)
		})
	}
}

func TestAMoveCanBeUndone(t *testing.T) {
	for _, test := range []placement{
		{name: "CPU", pods: pods{pod("q", "a", requests("cpu: 3"))}, spec: requests("cpu: 3"), want: "1 Insufficient cpu"},
		{name: "a port", pods: pods{pod("q", "a", port)}, spec: port, want: noPort},
		{name: "another's anti-affinity", pods: pods{pod("q", "a", apart)}, want: shunned},
		{name: "a spread", nodes: nodes{node("a"), cordoned("b")}, pods: pods{pod("q", "a", "")}, spec: spread(""), want: skewed},
		{name: "a claim for one pod", pods: pods{pod("q", "a", mounts("db"))}, spec: mounts("db"), want: claimInUse,
			objects: objects{claim("db", onePod), volume("db")}},
		{name: "an attached volume", pods: pods{pod("q", "a", mounts("old"))}, spec: mounts("db"), want: noSlot,
			objects: objects{claim("db"), volume("db"), oneSlot("a"), claim("old"), volume("old"), attachment("old", "a")}},
	} {
		t.Run(test.name, func(t *testing.T) {
			trial, p, inTheWay := start(t, test.cluster()), pod("p", "", test.spec), test.pods[0]
			for range 3 {
				trial.SetNode(cordoned("a"))
				trial.SetNode(node("a"))
				expect(t, trial, p, test.want)
				trial.Remove(inTheWay.DeepCopy())
				expect(t, trial, p, "a")
				trial.Add(inTheWay)
			}
		})
	}
}

func TestASelectorFindsEveryPodThatItMatches(t *testing.T) {
	const avoided = "1 node(s) didn't match pod anti-affinity rules"
	for selectors, want := range map[string]string{
		`{}`:                                    avoided,
		`{matchLabels: {app: web}}`:             avoided,
		`{matchLabels: {app: db}}`:              "a",
		`{matchLabels: {app: web, tier: back}}`: "a",
		`{matchExpressions: [{key: app, operator: In, values: [db, web]}]}`:                            avoided,
		`{matchExpressions: [{key: app, operator: NotIn, values: [db]}]}`:                              avoided,
		`{matchExpressions: [{key: app, operator: Exists}]}`:                                           avoided,
		`{matchLabels: {app: web}, matchExpressions: [{key: tier, operator: DoesNotExist}]}`:           avoided,
		`{matchLabels: {app: db}} and {matchLabels: {app: web}}`:                                       avoided,
		`{matchLabels: {app: db}} and {matchExpressions: [{key: tier, operator: NotIn, values: [x]}]}`: avoided,
	} {
		t.Run(selectors, func(t *testing.T) {
			terms := ""
			for selector := range strings.SplitSeq(selectors, " and ") {
				terms += `{topologyKey: topology.kubernetes.io/zone, labelSelector: ` + selector + `},`
			}
			trial := start(t, scheduling.Cluster{Nodes: nodes{node("a")}, Pods: pods{pod("q", "a", "")}})
			expect(t, trial, pod("p", "", `affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [`+terms+`]}}`), want)
		})
	}
}

func TestSetNodeReplacesANode(t *testing.T) {
	trial := start(t, scheduling.Cluster{Nodes: nodes{node("a"), node("b")}})
	trial.SetNode(cordoned("a"))
	expect(t, trial, pod("p", "", ""), "b")
	trial.SetNode(node("a"))
	expect(t, trial, pod("p", "", ""), "a")
}

func TestATrialLeavesNoTrace(t *testing.T) {
	// At this verbosity the plugins would tell of most refusals.
	logger := funcr.New(func(_, line string) { t.Errorf("a plugin logged %s", line) }, funcr.Options{Verbosity: 10})
	goroutines := runtime.NumGoroutine()
	used := placements()
	for _, p := range used {
		trial, err := scheduler.New(logr.NewContext(t.Context(), logger), p.cluster())
		if err != nil {
			t.Fatal(err)
		}
		placed := pod("p", "", p.spec)
		trial.Place(placed)
		if !reflect.DeepEqual(placed, pod("p", "", p.spec)) {
			t.Errorf("%s: the pod was changed", p.name)
		}
	}
	if !reflect.DeepEqual(used, placements()) {
		t.Error("a cluster's objects were changed")
	}
	if now := runtime.NumGoroutine(); now > goroutines {
		t.Errorf("%d goroutines were started", now-goroutines)
	}
}

func TestAnObjectOfAnotherKindIsAnError(t *testing.T) {
	_, err := scheduler.New(t.Context(), scheduling.Cluster{Objects: objects{&corev1.Secret{}}})
	if err == nil || err.Error() != "the scheduler's plugins have no use for a *v1.Secret" {
		t.Errorf("got the error %v", err)
	}
}
