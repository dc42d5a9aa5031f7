package scheduler

import (
	"cmp"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	fwk "k8s.io/kube-scheduler/framework"
	"k8s.io/kubernetes/pkg/scheduler/framework"
)

// nodes shows the plugins each node with its pods. It works out every list when asked, so a move can leave none stale.
type nodes struct {
	fwk.SharedLister // It is nil. The filters don't ask for pod groups.

	sorted []fwk.NodeInfo
	byName map[string]*framework.NodeInfo
}

func newNodes(all []*corev1.Node) *nodes {
	n := &nodes{byName: make(map[string]*framework.NodeInfo, len(all))}
	for _, node := range all {
		info := framework.NewNodeInfo()
		info.SetNode(node)
		n.byName[node.Name] = info
		n.sorted = append(n.sorted, info)
	}
	slices.SortFunc(n.sorted, func(a, b fwk.NodeInfo) int { return cmp.Compare(a.Node().Name, b.Node().Name) })
	return n
}

func (n *nodes) NodeInfos() fwk.NodeInfoLister       { return n }
func (n *nodes) StorageInfos() fwk.StorageInfoLister { return n }
func (n *nodes) List() ([]fwk.NodeInfo, error)       { return n.sorted, nil }

func (n *nodes) Get(name string) (fwk.NodeInfo, error) {
	info, found := n.byName[name]
	if !found {
		return nil, fmt.Errorf("there is no node %s", name)
	}
	return info, nil
}

func (n *nodes) HavePodsWithAffinityList() ([]fwk.NodeInfo, error) {
	return n.having(fwk.NodeInfo.GetPodsWithAffinity), nil
}

func (n *nodes) HavePodsWithRequiredAntiAffinityList() ([]fwk.NodeInfo, error) {
	return n.having(fwk.NodeInfo.GetPodsWithRequiredAntiAffinity), nil
}

func (n *nodes) HavePodsWithRequiredNonHostScopedAntiAffinityList() ([]fwk.NodeInfo, error) {
	return n.having(fwk.NodeInfo.GetPodsWithRequiredNonHostScopedAntiAffinity), nil
}

func (n *nodes) having(pods func(fwk.NodeInfo) []fwk.PodInfo) []fwk.NodeInfo {
	return slices.DeleteFunc(slices.Clone(n.sorted), func(info fwk.NodeInfo) bool { return len(pods(info)) == 0 })
}

func (n *nodes) IsPVCUsedByPods(key string) bool {
	return slices.ContainsFunc(n.sorted, func(info fwk.NodeInfo) bool { return info.GetPVCRefCounts()[key] > 0 })
}
