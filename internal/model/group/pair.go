package group

import (
	"maps"
	"slices"
	"strings"
)

// StandbyTag is on the ASG of the half of a pair that is not in use.
const StandbyTag = "nodetend:standby"

// Cluster Autoscaler finds an ASG by two tags with the first prefix. A standby has them under the second.
// https://github.com/kubernetes/autoscaler/blob/master/cluster-autoscaler/cloudprovider/aws/README.md#auto-discovery-setup
const (
	discoveryPrefix = "k8s.io/cluster-autoscaler/"
	hiddenPrefix    = "nodetend:autoscaler/"
)

// Retag is a change of an ASG's tags. Set comes first, so that no value is lost if the rest is cut off.
type Retag struct {
	Set    map[string]string `json:"set,omitempty"`
	Delete []string          `json:"delete,omitempty"`
}

// IsZero reports whether there is nothing to change.
func (r Retag) IsZero() bool { return len(r.Set)+len(r.Delete) == 0 }

// IsStandby reports whether the ASG is tagged as a pair's standby.
func (a ASG) IsStandby() bool { return a.Tags[StandbyTag] != "" }

// AsStandby marks the ASG as the standby, and hides it from Cluster Autoscaler.
func (a ASG) AsStandby() Retag {
	tags := a.discovery(hiddenPrefix)
	tags[StandbyTag] = "true"
	return a.retag(tags)
}

// AsInUse undoes AsStandby. The autoscaler also finds the ASG if it found the one that this takes over from.
func (a ASG) AsInUse(from ASG) Retag {
	tags := from.discovery(discoveryPrefix)
	maps.Copy(tags, a.discovery(discoveryPrefix))
	return a.retag(tags)
}

func (a ASG) discoveryKeys() []string {
	cluster := a.Tags[ClusterTag]
	return []string{hiddenPrefix + "enabled", hiddenPrefix + cluster, discoveryPrefix + "enabled", discoveryPrefix + cluster}
}

// discovery has the ASG's discovery tags, hidden or not, under a prefix.
func (a ASG) discovery(prefix string) map[string]string {
	tags := map[string]string{}
	for _, key := range a.discoveryKeys() {
		if value, tagged := a.Tags[key]; tagged {
			tags[prefix+key[strings.LastIndexByte(key, '/')+1:]] = value
		}
	}
	return tags
}

// retag leaves the ASG with these of the tags that a pair uses, and with no other of them.
func (a ASG) retag(wanted map[string]string) (r Retag) {
	for _, key := range append(a.discoveryKeys(), StandbyTag) {
		_, has := a.Tags[key]
		_, wants := wanted[key]
		if has && !wants {
			r.Delete = append(r.Delete, key)
		} else if has {
			delete(wanted, key)
		}
	}
	slices.Sort(r.Delete)
	if len(wanted) > 0 {
		r.Set = wanted
	}
	return r
}

// HasNodes reports whether the ASG has a member, or is about to launch one.
func (a ASG) HasNodes() bool { return a.Sizes.Desired > 0 || len(a.Members()) > 0 }

// Taint is one of a node group's, spelt as in Kubernetes.
type Taint struct {
	Key    string `json:"key"`
	Value  string `json:"value,omitempty"`
	Effect string `json:"effect"`
}
