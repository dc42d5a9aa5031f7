package standby

import (
	"testing"

	"github.com/nodetend/nodetend/internal/model/change"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/notice"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/plan/decision/decisiontest"
)

func TestWhatTheStandbyNeedsAndWhatStillDiffers(t *testing.T) {
	const old, newer, older, image, other = decisiontest.OldRelease, decisiontest.NewRelease, "1.33.8-20251201", "ami-0a1b2c3d", "ami-0e5f6a7b"
	restart, aged := change.Change{Cause: notice.ByRestart}, change.Change{Cause: notice.ByMaxAge}
	type half = group.Nodegroup
	on := func(name string) func(used, standby *half) { return func(_, s *half) { s.Release = name } }
	template := group.Template{ID: "lt-standby", Version: "4"}
	custom := func(u, s *half) {
		u.AMIType, s.AMIType, u.Release, s.Release, s.Template = release.Custom, release.Custom, image, other, template
	}
	takes := func(name string) Update { return Update{Release: name, Kubernetes: "1.33"} }
	for name, test := range map[string]struct {
		change  change.Change
		set     string
		edit    func(used, standby *half)
		needs   Update
		differs string
	}{
		"a release":                    {change: change.Change{Release: newer}, edit: on(old), needs: takes(newer)},
		"it has that":                  {change: change.Change{Release: newer}, edit: on(newer)},
		"a restart loses no release":   {change: restart, edit: on(older), needs: takes(old)},
		"nor takes one before its day": {change: restart, set: "release=latest", edit: on(newer), needs: takes(old)},
		"unless its owner chose it":    {change: restart, edit: on(newer), differs: newer},
		"max-age never does":           {change: aged, edit: on(newer), needs: takes(old)},
		"an earlier version":           {change: aged, edit: func(_, s *half) { s.Kubernetes = "1.32" }, needs: takes(old)},
		"a later version":              {change: restart, edit: func(_, s *half) { s.Kubernetes = "1.34" }, differs: "Kubernetes 1.34"},
		"another AMI type":             {change: restart, edit: func(_, s *half) { s.AMIType, s.Release = "BR", "1.52.0" }, differs: "BR"},
		"Spot":                         {change: aged, edit: func(_, s *half) { s.Spot = true }, differs: "SPOT"},
		"back to it as it is":          {change: change.Change{Backward: true, Leaves: "web"}, edit: on(older)},
		"its owner's image":            {change: aged, edit: custom, differs: other},
		"nodetend's image": {
			change: aged, set: "image=" + image, edit: custom, needs: Update{NewVersion: change.NewVersion{Source: template, Image: image}},
		},
	} {
		t.Run(name, func(t *testing.T) {
			assignments := []string{"strategy=pair"}
			if test.set != "" {
				assignments = append(assignments, test.set)
			}
			in := pairWith(assignments...)
			test.edit(&in.Group, &in.Standby.Nodegroup)
			_, differs := Differences(in, test.change)
			if needs := Needs(in, test.change); needs != test.needs || differs != test.differs {
				t.Errorf("it needs %+v, and has %q; want %+v and %q", needs, differs, test.needs, test.differs)
			}
		})
	}
}

func pairWith(assignments ...string) decision.Input {
	in := decisiontest.Input(&decisiontest.Facts{}, decisiontest.Sizes(2, 3, 6), assignments...)
	in.Standby = decisiontest.Standby(0)
	return in
}

func TestATaintThatBothHalvesHaveIsNotNew(t *testing.T) {
	startup, gpu := group.Taint{Key: "node.cilium.io/agent-not-ready"}, group.Taint{Key: "gpu"}
	in := pairWith()
	in.Group.Taints, in.Standby.Nodegroup.Taints = []group.Taint{startup}, []group.Taint{startup, gpu}
	if got := NewTaints(in); len(got) != 1 || got[0] != gpu {
		t.Errorf("the new taints are %v", got)
	}
}
