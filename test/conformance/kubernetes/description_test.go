//go:build conformance

package kubernetes_test

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// A cluster is described by a line for each node, workload and budget: its kind, its name, and its traits.
//
//	Node a1 cpu=2 cordoned
//	Node b1
//	StatefulSet db on=a1,b1 cpu=1 volume=zonal
//	Budget db min=1
//
// The letter in a node's name is its zone. A workload has a pod on each node of "on", where "-" is a Pending one.
// A budget covers the workload of its name, or the one that "of" names.
type line struct {
	kind, name string
	traits     map[string]string
}

const (
	region = "us-east-1"
	gpu    = "nvidia.com/gpu"
)

// otherTraits are those that do not shape a pod's template, by kind.
var otherTraits = map[string][]string{
	"Node":   {"cpu", "pods", "disk", "gpus", "attachments", "group", "ssd", "tainted", "cordoned", "dead"},
	"Budget": {"of", "role", "min", "max", "owner", "unhealthy"},
	"":       {"on", "volume", "single-writer", "crashing"},
}

func parse(tb testing.TB, description string) (nodes, workloads, budgets []line) {
	for text := range strings.Lines(description) {
		words := strings.Fields(text)
		if len(words) == 0 {
			continue
		}
		l := line{kind: words[0], name: words[1], traits: map[string]string{}}
		for _, word := range words[2:] {
			trait, value, _ := strings.Cut(word, "=")
			if !l.admits(trait) {
				tb.Fatalf("a %s has no trait %q", l.kind, trait)
			}
			l.traits[trait] = cmp.Or(value, "true")
		}
		switch l.kind {
		case "Node":
			nodes = append(nodes, l)
		case "Budget":
			budgets = append(budgets, l)
		default:
			workloads = append(workloads, l)
		}
	}
	return nodes, workloads, budgets
}

func (l line) admits(trait string) bool {
	if traits := otherTraits[l.kind]; traits != nil {
		return slices.Contains(traits, trait)
	}
	return podTraits[trait] != nil || slices.Contains(otherTraits[""], trait)
}

func (l line) has(trait string) bool { return l.traits[trait] != "" }

func (l line) on() []string {
	return strings.FieldsFunc(l.traits["on"], func(r rune) bool { return r == ',' })
}

func (l line) quantity(trait, usual string) resource.Quantity {
	return resource.MustParse(cmp.Or(l.traits[trait], usual))
}

// taints include those that the node lifecycle controller would add a moment later.
func (l line) taints() []corev1.Taint {
	var taints []corev1.Taint
	for trait, key := range map[string]string{
		"tainted": "dedicated", "cordoned": corev1.TaintNodeUnschedulable, "dead": corev1.TaintNodeUnreachable,
	} {
		if l.has(trait) {
			taints = append(taints, corev1.Taint{Key: key, Effect: corev1.TaintEffectNoSchedule})
		}
	}
	return taints
}

func zoneOf(node string) string { return region + node[:1] }

func number(value string) int64 {
	n, err := strconv.ParseInt(value, 10, 32)
	if err != nil {
		panic(err)
	}
	return n
}

type podTrait func(t *corev1.PodTemplateSpec, value string)

var topologies = map[string]string{"node": corev1.LabelHostname, "zone": corev1.LabelTopologyZone}

var podTraits = map[string]podTrait{
	"cpu": requesting("cpu"), "disk": requesting("ephemeral-storage"), "gpus": requesting(gpu),
	"safe-to-evict":  annotating("cluster-autoscaler.kubernetes.io/safe-to-evict"),
	"do-not-disrupt": annotating("karpenter.sh/do-not-disrupt"),

	"apart": func(t *corev1.PodTemplateSpec, topology string) {
		t.Spec.Affinity.PodAntiAffinity = &corev1.PodAntiAffinity{RequiredDuringSchedulingIgnoredDuringExecution: []corev1.PodAffinityTerm{
			{LabelSelector: selecting(t.Labels["app"]), TopologyKey: topologies[topology]},
		}}
	},
	"beside": func(t *corev1.PodTemplateSpec, workload string) {
		t.Spec.Affinity.PodAffinity = &corev1.PodAffinity{RequiredDuringSchedulingIgnoredDuringExecution: []corev1.PodAffinityTerm{
			{LabelSelector: selecting(workload), TopologyKey: corev1.LabelHostname},
		}}
	},
	// The value is a topology, and then perhaps a nodeTaintsPolicy, as in "zone,Honor".
	"spread": func(t *corev1.PodTemplateSpec, value string) {
		topology, taints, _ := strings.Cut(value, ",")
		t.Spec.TopologySpreadConstraints = []corev1.TopologySpreadConstraint{{
			MaxSkew: 1, TopologyKey: topologies[topology], WhenUnsatisfiable: corev1.DoNotSchedule, LabelSelector: selecting(t.Labels["app"]),
			NodeTaintsPolicy: new(corev1.NodeInclusionPolicy(cmp.Or(taints, "Ignore"))),
		}}
	},
	"port": func(t *corev1.PodTemplateSpec, port string) {
		t.Spec.Containers[0].Ports = []corev1.ContainerPort{{ContainerPort: 8080, HostPort: int32(number(port))}}
	},
	"ssd": func(t *corev1.PodTemplateSpec, value string) { t.Spec.NodeSelector["ssd"] = value },
	"tolerant": func(t *corev1.PodTemplateSpec, _ string) {
		t.Spec.Tolerations = []corev1.Toleration{{Key: "dedicated", Operator: corev1.TolerationOpExists}}
	},
	"priority": func(t *corev1.PodTemplateSpec, class string) { t.Spec.PriorityClassName = class },
	"grace": func(t *corev1.PodTemplateSpec, seconds string) {
		t.Spec.TerminationGracePeriodSeconds = new(number(seconds))
	},
	"scratch": func(t *corev1.PodTemplateSpec, _ string) {
		t.Spec.Volumes = []corev1.Volume{{Name: "scratch", VolumeSource: corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}}}
	},
	"sidecar": func(t *corev1.PodTemplateSpec, cpu string) {
		t.Spec.InitContainers = []corev1.Container{{
			Name: "sidecar", Image: "never-pulled", RestartPolicy: new(corev1.ContainerRestartPolicyAlways),
			Resources: corev1.ResourceRequirements{Requests: corev1.ResourceList{"cpu": resource.MustParse(cpu)}},
		}}
	},
	"runtime": func(t *corev1.PodTemplateSpec, class string) { t.Spec.RuntimeClassName = &class },
}

func requesting(name corev1.ResourceName) podTrait {
	return func(t *corev1.PodTemplateSpec, amount string) {
		resources := t.Spec.Containers[0].Resources
		resources.Requests[name], resources.Limits[name] = resource.MustParse(amount), resource.MustParse(amount)
	}
}

func annotating(key string) podTrait {
	return func(t *corev1.PodTemplateSpec, value string) { metav1.SetMetaDataAnnotation(&t.ObjectMeta, key, value) }
}

// template is that of a workload whose pods run only in a pool.
func (l line) template(pool string) corev1.PodTemplateSpec {
	t := corev1.PodTemplateSpec{
		ObjectMeta: metav1.ObjectMeta{Labels: selecting(l.name).MatchLabels},
		Spec: corev1.PodSpec{
			NodeSelector: map[string]string{"pool": pool}, Affinity: &corev1.Affinity{},
			Containers: []corev1.Container{{Name: "main", Image: "never-pulled", Resources: corev1.ResourceRequirements{
				Requests: corev1.ResourceList{"cpu": resource.MustParse("100m")}, Limits: corev1.ResourceList{},
			}}},
		},
	}
	if slices.Contains([]string{"Job", "Workflow", "SparkApplication"}, l.kind) {
		t.Spec.RestartPolicy = corev1.RestartPolicyNever
	}
	for trait, value := range l.traits {
		if apply := podTraits[trait]; apply != nil {
			apply(&t, value)
		}
	}
	return t
}
