package scheduler_test

import (
	"cmp"
	"testing"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/yaml"

	"github.com/nodetend/nodetend/functions/drain/scheduler"
	"github.com/nodetend/nodetend/internal/drain/scheduling"
)

// This file writes clusters briefly, in YAML.

// parse reads each text in turn into one object.
func parse[T any](texts ...string) *T {
	object := new(T)
	for _, text := range texts {
		if err := yaml.UnmarshalStrict([]byte(text), object); err != nil {
			panic(err)
		}
	}
	return object
}

// node has 4 cores, and is alone in the zone of its name.
func node(name string, more ...string) *corev1.Node {
	base := `{metadata: {name: ` + name + `, labels: {kubernetes.io/hostname: ` + name + `, topology.kubernetes.io/zone: ` + name + `}},
		status: {allocatable: {cpu: "4", memory: 4Gi, ephemeral-storage: 1Gi, pods: "9"}}}`
	return parse[corev1.Node](append([]string{base}, more...)...)
}

func cordoned(name string) *corev1.Node {
	return node(name, `spec: {unschedulable: true, taints: [{key: node.kubernetes.io/unschedulable, effect: NoSchedule}]}`)
}

// pod has the label app=web. Its spec lacks the braces.
func pod(name, node, spec string) *corev1.Pod {
	p := parse[corev1.Pod](`{metadata: {namespace: shop, labels: {app: web}}, spec: {containers: [{name: main}]}}`, `spec: {`+spec+`}`)
	p.Name, p.UID, p.Spec.NodeName = name, types.UID(name), cmp.Or(node, p.Spec.NodeName)
	return p
}

func requests(list string) string { return `containers: [{resources: {requests: {` + list + `}}}]` }

func mounts(claim string) string {
	return `volumes: [{name: data, persistentVolumeClaim: {claimName: ` + claim + `}}]`
}

const (
	port      = `containers: [{ports: [{hostPort: 80}]}]`
	webOnHost = `{requiredDuringSchedulingIgnoredDuringExecution: [
		{topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: web}}}]}`
	apart    = `affinity: {podAntiAffinity: ` + webOnHost + `}`
	together = `affinity: {podAffinity: ` + webOnHost + `}`
	scratch  = `volumes: [{name: scratch, ephemeral: {}}]`
)

func spread(more string) string {
	return `topologySpreadConstraints: [{topologyKey: topology.kubernetes.io/zone, maxSkew: 1, whenUnsatisfiable: DoNotSchedule,
		labelSelector: {matchLabels: {app: web}}, ` + more + `}]`
}

func volume(name string, more ...string) *corev1.PersistentVolume {
	base := `{metadata: {name: ` + name + `}, spec: {csi: {driver: ebs, volumeHandle: ` + name + `}}}`
	return parse[corev1.PersistentVolume](append([]string{base}, more...)...)
}

const inZoneB = `spec: {nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [
	{key: topology.kubernetes.io/zone, operator: In, values: [b]}]}]}}}`

// claim is bound to the volume of its name.
func claim(name string, more ...string) *corev1.PersistentVolumeClaim {
	base := `{metadata: {namespace: shop, name: ` + name + `, annotations: {pv.kubernetes.io/bind-completed: "yes"}},
		spec: {volumeName: ` + name + `, storageClassName: gp3, resources: {requests: {storage: 2Gi}}}}`
	return parse[corev1.PersistentVolumeClaim](append([]string{base}, more...)...)
}

const (
	unbound  = `spec: {volumeName: ""}`
	onePod   = `spec: {accessModes: [ReadWriteOncePod]}`
	ownedByP = `metadata: {ownerReferences: [{kind: Pod, name: p, uid: p, controller: true}]}`
)

func class(more ...string) *storagev1.StorageClass {
	base := `{metadata: {name: gp3}, provisioner: ebs, volumeBindingMode: WaitForFirstConsumer}`
	return parse[storagev1.StorageClass](append([]string{base}, more...)...)
}

func driver(spec string) *storagev1.CSIDriver {
	return parse[storagev1.CSIDriver](`{metadata: {name: ebs}, spec: {` + spec + `}}`)
}

func oneSlot(node string) *storagev1.CSINode {
	return parse[storagev1.CSINode](`{metadata: {name: ` + node + `}, spec: {drivers: [{name: ebs, allocatable: {count: 1}}]}}`)
}

func attachment(volume, node string) *storagev1.VolumeAttachment {
	return parse[storagev1.VolumeAttachment](`{metadata: {name: ` + volume + `},
		spec: {attacher: ebs, nodeName: ` + node + `, source: {persistentVolumeName: ` + volume + `}}}`)
}

type (
	nodes   = []*corev1.Node
	pods    = []*corev1.Pod
	objects = []runtime.Object
)

func start(t *testing.T, cluster scheduling.Cluster) scheduling.Trial {
	t.Helper()
	trial, err := scheduler.New(t.Context(), cluster)
	if err != nil {
		t.Fatal(err)
	}
	return trial
}

// expect takes the name of a node, or the reason why there is none.
func expect(t *testing.T, trial scheduling.Trial, p *corev1.Pod, want string) {
	t.Helper()
	node, whyNot := trial.Place(p)
	if node+whyNot != want {
		t.Errorf("got the node %q and the reason %q, and want %q", node, whyNot, want)
	}
}
