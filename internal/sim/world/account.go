package world

import (
	"cmp"
	"fmt"
	"math/bits"
	"path"

	"github.com/nodetend/nodetend/internal/sim/autoscaling"
	"github.com/nodetend/nodetend/internal/sim/ec2"
	"github.com/nodetend/nodetend/internal/sim/wire"
)

// These stand for the limits that a scenario does not set.
const (
	manyVCPUs     = 1_000_000
	manyAddresses = 1<<16 - reservedAddresses

	reservedAddresses = 5
)

var errUnreadable = wire.Errorf("AccessDenied", "The request was denied by a service control policy")

// needs is what a node takes. The VPC CNI fills its first interface with addresses, and keeps a second one spare.
func needs(instanceType string) (vcpus, addresses int) {
	t, _ := ec2.FindInstanceType(instanceType)
	_, each := t.Network()
	return t.VCPUs, 2 * each
}

// inUse adds up the vCPUs by quota class, and the addresses by zone. Spot and On-Demand share a quota here.
func (w *World) inUse() (vcpus, addresses map[string]int) {
	vcpus, addresses = map[string]int{}, map[string]int{}
	for _, g := range w.AutoScaling.Groups() {
		for _, i := range g.Instances() {
			if i.Live() {
				cpus, ips := needs(i.Template.InstanceType)
				vcpus[ec2.QuotaClass(i.Template.InstanceType)] += cpus
				addresses[i.Zone] += ips
			}
		}
	}
	return vcpus, addresses
}

// overLimit says why the account can't hold a group's next instance, or returns "".
func (w *World) overLimit(g *autoscaling.Group) string {
	limits := w.scenario.Account
	if limits.VCPUs == 0 && limits.Addresses == 0 {
		return ""
	}
	zone, instanceType := g.Next()
	vcpus, addresses := w.inUse()
	switch cpus, ips := needs(instanceType); {
	case vcpus[ec2.QuotaClass(instanceType)]+cpus > cmp.Or(limits.VCPUs, manyVCPUs):
		return autoscaling.QuotaExceeded
	case addresses[zone]+ips > cmp.Or(limits.Addresses, manyAddresses):
		return "There are not enough free addresses in the subnet to satisfy the requested number of instances. Launching EC2 instance failed."
	}
	return ""
}

func (w *World) vcpuUse(class string) (used, quota int, err error) {
	if w.scenario.Account.Unreadable {
		return 0, 0, errUnreadable
	}
	vcpus, _ := w.inUse()
	return vcpus[path.Dir(class)], cmp.Or(w.scenario.Account.VCPUs, manyVCPUs), nil
}

func (w *World) subnets() ([]ec2.Subnet, error) {
	if w.scenario.Account.Unreadable {
		return nil, errUnreadable
	}
	_, used := w.inUse()
	size := cmp.Or(w.scenario.Account.Addresses, manyAddresses)
	var subnets []ec2.Subnet
	for i, id := range autoscaling.Subnets(autoscaling.MaxZones) {
		zone, prefix := fmt.Sprintf("%s%c", w.Network.Home.Region, 'a'+i), 32-bits.Len(uint(size+reservedAddresses-1))
		subnets = append(subnets, ec2.Subnet{ID: id, Zone: zone, Block: fmt.Sprintf("10.%d.0.0/%d", i, prefix), Free: max(size-used[zone], 0)})
	}
	return subnets, nil
}
