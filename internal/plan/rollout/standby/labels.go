package standby

import (
	"slices"
	"strings"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/plan/decision"
)

// NewLabels are the labels that the standby's nodes have differently, with the values that they may take.
func NewLabels(in decision.Input) map[string][]string {
	used, half := in.Group, in.Standby.Nodegroup
	labels := map[string][]string{group.NodegroupLabel: {half.Name}}
	for label := range used.Labels {
		if _, kept := half.Labels[label]; !kept {
			labels[label] = nil
		}
	}
	for label, value := range half.Labels {
		if was, had := used.Labels[label]; !had || was != value {
			labels[label] = []string{value}
		}
	}
	if types := Types(in, in.Standby); len(types) > 0 && !slices.Equal(types, Types(in, in.Live())) {
		labels[group.InstanceTypeLabel] = types
	}
	if Capacity(half) != Capacity(used) {
		labels[group.CapacityTypeLabel] = []string{Capacity(half)}
	}
	if half.AMIType != used.AMIType && half.AMIType != release.Custom {
		labels[group.ArchitectureLabel] = []string{"amd64"}
		if strings.Contains(half.AMIType, "ARM_64") {
			labels[group.ArchitectureLabel] = []string{"arm64"}
		}
	}
	return labels
}

// NewTaints are the standby's alone. One that both halves have is tolerated already, or is taken off each node as it starts.
func NewTaints(in decision.Input) []group.Taint {
	shared := func(t group.Taint) bool { return slices.Contains(in.Group.Taints, t) }
	return slices.DeleteFunc(slices.Clone(in.Standby.Nodegroup.Taints), shared)
}
