package scheduler

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/util/workqueue"
	fwk "k8s.io/kube-scheduler/framework"
	"k8s.io/kubernetes/pkg/scheduler/apis/config"
	"k8s.io/kubernetes/pkg/scheduler/framework/plugins/feature"
	"k8s.io/kubernetes/pkg/scheduler/framework/plugins/interpodaffinity"
	"k8s.io/kubernetes/pkg/scheduler/framework/plugins/nodeaffinity"
	"k8s.io/kubernetes/pkg/scheduler/framework/plugins/nodename"
	"k8s.io/kubernetes/pkg/scheduler/framework/plugins/nodeports"
	"k8s.io/kubernetes/pkg/scheduler/framework/plugins/noderesources"
	"k8s.io/kubernetes/pkg/scheduler/framework/plugins/nodeunschedulable"
	"k8s.io/kubernetes/pkg/scheduler/framework/plugins/nodevolumelimits"
	"k8s.io/kubernetes/pkg/scheduler/framework/plugins/podtopologyspread"
	"k8s.io/kubernetes/pkg/scheduler/framework/plugins/tainttoleration"
	"k8s.io/kubernetes/pkg/scheduler/framework/plugins/volumebinding"
	"k8s.io/kubernetes/pkg/scheduler/framework/plugins/volumerestrictions"
	"k8s.io/kubernetes/pkg/scheduler/framework/plugins/volumezone"
)

// features has the gates that make a filter read a field. An API server drops or refuses the field while its gate is off,
// so they are right for every version. DRAExtendedResource is left off, since no devices are read: a resource that no node
// lists is then insufficient.
var features = feature.Features{
	EnableMatchLabelKeysInPodTopologySpread:      true,
	EnableNodeInclusionPolicyInPodTopologySpread: true,
	EnablePodLevelResources:                      true,
	EnableTaintTolerationComparisonOperators:     true,
	EnableVolumeAttributesClass:                  true,
	EnableVolumeLimitScaling:                     true,
}

// profile has the filters of kube-scheduler's default profile. The first to refuse a node gives the reason.
var profile = []struct {
	build func(context.Context, runtime.Object, fwk.Handle, feature.Features) (fwk.Plugin, error)
	args  runtime.Object
}{
	{nodeunschedulable.New, nil},
	{nodename.New, nil},
	{tainttoleration.New, nil},
	{nodeaffinity.New, &config.NodeAffinityArgs{}},
	{nodeports.New, nil},
	// The plugin is not asked for scores, but insists on a strategy.
	{noderesources.NewFit, &config.NodeResourcesFitArgs{ScoringStrategy: &config.ScoringStrategy{
		Type: config.LeastAllocated, Resources: []config.ResourceSpec{{Name: string(corev1.ResourceCPU), Weight: 1}},
	}}},
	{volumerestrictions.New, nil},
	{nodevolumelimits.NewCSI, nil},
	{volumebinding.New, &config.VolumeBindingArgs{}},
	{volumezone.New, nil},
	// The default constraints are left out, since they only score.
	{podtopologyspread.New, &config.PodTopologySpreadArgs{DefaultingType: config.ListDefaulting}},
	{interpodaffinity.New, &config.InterPodAffinityArgs{}},
}

func newFilters(ctx context.Context, h handle) ([]fwk.FilterPlugin, error) {
	var filters []fwk.FilterPlugin
	for _, p := range profile {
		plugin, err := p.build(ctx, p.args, h, features)
		if err != nil {
			return nil, fmt.Errorf("starting the scheduler's plugins: %w", err)
		}
		filters = append(filters, plugin.(fwk.FilterPlugin))
	}
	return filters, nil
}

// handle is what the filters ask of a scheduler. The embedded interface is nil, so the tests panic if a new version asks for more.
type handle struct {
	fwk.Handle
	nodes   *nodes
	objects informers.SharedInformerFactory
}

func (h handle) SnapshotSharedLister() fwk.SharedLister                 { return h.nodes }
func (h handle) SharedInformerFactory() informers.SharedInformerFactory { return h.objects }
func (handle) Parallelizer() fwk.Parallelizer                           { return serial{} }

// ClientSet is nil, since only binding a volume needs it.
func (handle) ClientSet() kubernetes.Interface { return nil }

func (h handle) SharedCSIManager() fwk.CSIManager {
	return nodevolumelimits.NewCSIManager(h.objects.Storage().V1().CSINodes().Lister())
}

// serial starts no goroutine, since the function has one core. Nor does it stop early, which would leave pods uncounted.
type serial struct{}

func (serial) Until(_ context.Context, pieces int, do workqueue.DoWorkPieceFunc, _ string) {
	for i := range pieces {
		do(i)
	}
}
