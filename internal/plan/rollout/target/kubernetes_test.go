package target

import (
	"cmp"
	"fmt"
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/plan/decision/decisiontest"
	"github.com/nodetend/nodetend/internal/plan/rollout/gate"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/state"
)

const ripe, fresh, version, onVersion = "1.35.1-20260201", "1.35.2-20260304", "Kubernetes 1.35", " on Kubernetes 1.35"

func controlPlane(version string) setup {
	return func(_ *gate.Request, f *decisiontest.Facts) { f.Version = version }
}

func noControlPlane(_ *gate.Request, f *decisiontest.Facts) {
	f.Version, f.NoVersion = "", condition.ControlPlaneUnknown.With("error", "denied")
}

func amiType(name string) setup {
	return func(r *gate.Request, _ *decisiontest.Facts) { r.Group.AMIType = name }
}

func selfManaged(seen string) setup {
	return func(r *gate.Request, _ *decisiontest.Facts) {
		r.Group.SelfManaged, r.Group.AMIType, r.Group.Kubernetes = true, release.Custom, ""
		r.Baseline.OwnImage = state.OwnImage{Template: r.ASG.Template, Kubernetes: seen}
	}
}

// takenBack has someone take the group back a version, some time after kubernetes was written. Many releases have come since.
func takenBack(after time.Duration) setup {
	return func(r *gate.Request, _ *decisiontest.Facts) {
		at := r.Settings.Source(settings.Kubernetes).Modified.Add(after)
		r.Baseline.Ran(state.ReleasePeriod{Release: ripe, Kubernetes: "1.34"}, at)
		for i := range 20 {
			r.Baseline.Ran(state.ReleasePeriod{Release: fmt.Sprintf("1.33.8-202501%02d", i+1), Kubernetes: "1.33", Began: at}, at)
		}
	}
}

func clusterUpdating(_ *gate.Request, f *decisiontest.Facts) { f.Cluster = "UPDATING" }

var versionCases = map[string]nextCase{
	"two behind, with release off": {next: fresh + onVersion},
	"the newest that is ripe":      {set: "min-age=2d", next: ripe + onVersion},
	"not what is denied":           {set: "deny=20260304", next: ripe + onVersion},
	"a pin for the new version":    {set: "release=" + ripe, next: ripe + onVersion},
	"not by an expedite":           {set: "release=off min-age=9d expedite=20260304", next: ripe + onVersion, hold: condition.TooYoung},
	"with approval": {
		set: "approval=required", next: fresh + onVersion, hold: condition.Unapproved, told: condition.ApprovalNeeded.With(),
	},
	"release can't be read":     {set: "release=?", next: version, hold: condition.SettingUnreadable},
	"kubernetes can't be read":  {set: "kubernetes=?", hold: condition.SettingUnreadable},
	"nor can the control plane": {setup: noControlPlane, hold: condition.ControlPlaneUnknown},
	"off":                       {set: "kubernetes=off"},
	"in step":                   {setup: controlPlane("1.33")},
	"a pin for the old version": {set: "release=" + running, next: version, hold: condition.VersionPinned},
	"AL2":                       {setup: amiType("AL2_x86_64"), next: version, hold: condition.VersionEndOfLife},
	"an unknown AMI type":       {setup: amiType("AL2031_x86_64"), next: version, hold: condition.VersionUnknownType},
	"a custom AMI":              {setup: amiType(release.Custom), next: version, hold: condition.VersionCustomAMI},
	"self-managed":              {setup: selfManaged("1.33"), next: version, hold: condition.VersionSelfManaged},
	"a source with no image for it": {
		set: "image-source=self/eks-{kubernetes}-*", setup: nothingInSource, next: version, hold: condition.VersionNoImage,
	},
	"a source with an image for it": {set: "image-source=self/eks-{kubernetes}-*", setup: sourced, next: imageB + onVersion},
	"a source for one version only": {set: source, setup: sourced, next: version, hold: condition.VersionCustomAMI},
	"self-managed, and new":         {setup: selfManaged("")},
	"someone rolled it back":        {set: "release=latest", setup: movedByAnother, next: version, hold: condition.ReleaseMoved},
	"no release yet":                {setup: unpublished, next: version, hold: condition.VersionNoRelease},
	"taken back a version":          {setup: takenBack(time.Minute), next: version, hold: condition.VersionTakenBack},
	"written again since":           {setup: takenBack(-time.Minute), next: fresh + onVersion},
	"the cluster is updating":       {setup: clusterUpdating, next: version, hold: condition.ClusterBusy},
	"a custom AMI, changed since": {setup: func(r *gate.Request, _ *decisiontest.Facts) {
		r.Group.AMIType, r.Baseline.OwnImage = release.Custom, state.OwnImage{Kubernetes: "1.33"}
	}},
	"no older build than it runs": {
		set: "min-age=2d", setup: func(r *gate.Request, _ *decisiontest.Facts) { r.Group.Release = newest },
		next: fresh + onVersion, hold: condition.TooYoung,
	},
}

func TestFollowingTheControlPlane(t *testing.T) {
	upgraded := func(_ *gate.Request, f *decisiontest.Facts) {
		f.Version, f.Known[0].Name, f.Known[1].Name = "1.35", fresh, ripe
	}
	for name, test := range versionCases {
		t.Run(name, func(t *testing.T) {
			p := test.check(t, request("cluster:kubernetes=cluster enroll=on "+test.set, upgraded, test.setup))
			if p.Ready() && p.Change.Kubernetes != "1.35" {
				t.Errorf("the change is %+v", p.Change)
			}
		})
	}
}

var replacementCases = map[string]nextCase{
	"in step":               {setup: controlPlane("1.33"), next: newest},
	"behind":                {setup: controlPlane("1.34"), next: newest, hold: condition.OtherVersion},
	"ahead":                 {setup: controlPlane("1.32"), next: newest, hold: condition.OtherVersion},
	"not known":             {setup: noControlPlane, next: newest, hold: condition.ControlPlaneUnknown},
	"behind, and in place":  {setup: controlPlane("1.34"), set: "strategy=default", next: newest},
	"a pair with drain off": {set: "strategy=pair drain=off", next: newest, hold: condition.PairUndrained},
	"behind, and following": {
		setup: controlPlane("1.34"), set: "strategy=replace cluster:kubernetes=cluster", next: newest + " on Kubernetes 1.34",
	},
}

func TestAReplacementWaitsUntilEKSWouldCreateIt(t *testing.T) {
	for name, test := range replacementCases {
		t.Run(name, func(t *testing.T) {
			test.check(t, request("release=latest cluster:drain=on "+cmp.Or(test.set, "strategy=replace"), test.setup))
		})
	}
}
