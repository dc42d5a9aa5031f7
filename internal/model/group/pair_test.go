package group

import (
	"maps"
	"testing"
)

func retagged(asg ASG, r Retag) ASG {
	asg.Tags = maps.Clone(asg.Tags)
	maps.Copy(asg.Tags, r.Set)
	for _, key := range r.Delete {
		delete(asg.Tags, key)
	}
	return asg
}

var discovered = ASG{Tags: map[string]string{
	ClusterTag: "prod", "k8s.io/cluster-autoscaler/enabled": "true", "k8s.io/cluster-autoscaler/prod": "owned",
	"k8s.io/cluster-autoscaler/node-template/label/tier": "web",
}}

func TestAStandbyIsHiddenAndGetsJustItsOwnTagsBack(t *testing.T) {
	hidden := retagged(discovered, discovered.AsStandby())
	want := map[string]string{
		ClusterTag: "prod", "nodetend:autoscaler/enabled": "true", "nodetend:autoscaler/prod": "owned", StandbyTag: "true",
		"k8s.io/cluster-autoscaler/node-template/label/tier": "web",
	}
	if !maps.Equal(hidden.Tags, want) || !hidden.AsStandby().IsZero() {
		t.Errorf("the standby has %v, and still needs %v", hidden.Tags, hidden.AsStandby())
	}
	cutOff := retagged(discovered, Retag{Set: discovered.AsStandby().Set})
	for _, asg := range []ASG{hidden, cutOff, discovered} {
		if back := retagged(asg, asg.AsInUse(asg)); !maps.Equal(back.Tags, discovered.Tags) {
			t.Errorf("%v becomes %v", asg.Tags, back.Tags)
		}
	}
}

func TestTheAutoscalerFindsTheNewHalfOnlyIfItFoundOneBefore(t *testing.T) {
	bare := ASG{Tags: map[string]string{ClusterTag: "prod", StandbyTag: "true"}}
	if got := bare.AsInUse(discovered).Set; len(got) != 2 || got["k8s.io/cluster-autoscaler/prod"] != "owned" {
		t.Errorf("beside a half that it found, it gets %v", got)
	}
	if got := bare.AsInUse(bare).Set; len(got) > 0 {
		t.Errorf("beside a half that it did not find, it gets %v", got)
	}
}
