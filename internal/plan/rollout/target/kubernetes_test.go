package target

import (
	"cmp"
	"testing"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/plan/decision/decisiontest"
	"github.com/nodetend/nodetend/internal/plan/rollout/gate"
	"github.com/nodetend/nodetend/internal/state"
)

func TestFollowingTheControlPlane(t *testing.T) {
	const ripe, fresh, suffix = "1.35.1-20260201", "1.35.2-20260304", " on Kubernetes 1.35"
	upgraded := func(_ *gate.Request, f *decisiontest.Facts) {
		f.Version, f.Known[0].Name, f.Known[1].Name = "1.35", fresh, ripe
	}
	amiType := func(name string) setup {
		return func(r *gate.Request, _ *decisiontest.Facts) { r.Group.AMIType = name }
	}
	selfManaged := func(seen string) setup {
		return func(r *gate.Request, _ *decisiontest.Facts) {
			r.Group.SelfManaged, r.Group.AMIType, r.Group.Kubernetes = true, release.Custom, ""
			r.Baseline.OwnImage = state.OwnImage{Template: r.ASG.Template, Kubernetes: seen}
		}
	}
	for name, test := range map[string]struct {
		set   string
		setup setup
		next  string
		code  condition.Code
		told  string
	}{
		"two behind, with release off": {next: fresh + suffix},
		"the newest that is ripe":      {set: "min-age=2d", next: ripe + suffix},
		"not what is denied":           {set: "deny=20260304", next: ripe + suffix},
		"a pin for the new version":    {set: "release=" + ripe, next: ripe + suffix},
		"not by an expedite":           {set: "release=off min-age=9d expedite=20260304", next: ripe + suffix, code: "min-age"},
		"with approval":                {set: "approval=required", next: fresh + suffix, code: "approval", told: "Approval Needed"},
		"release can't be read":        {set: "release=?", next: "Kubernetes 1.35", code: "unreadable"},
		"kubernetes can't be read":     {set: "kubernetes=?", code: "unreadable"},
		"off":                          {set: "kubernetes=off"},
		"in step":                      {setup: func(_ *gate.Request, f *decisiontest.Facts) { f.Version = "1.33" }},
		"a pin for the old version":    {set: "release=" + running, next: "Kubernetes 1.35", code: "kubernetes-pinned", told: "Set release to latest"},
		"AL2": {
			setup: amiType("AL2_x86_64"), next: "Kubernetes 1.35", code: "kubernetes-end-of-life", told: "ends with Kubernetes 1.32",
		},
		"a custom AMI":          {setup: amiType(release.Custom), next: "Kubernetes 1.35", code: "kubernetes-custom-ami", told: "setting image"},
		"self-managed":          {setup: selfManaged("1.33"), next: "Kubernetes 1.35", code: "kubernetes-self-managed", told: "self-managed"},
		"self-managed, and new": {setup: selfManaged("")},
		"a custom AMI, changed since": {setup: func(r *gate.Request, _ *decisiontest.Facts) {
			r.Group.AMIType, r.Baseline.OwnImage = release.Custom, state.OwnImage{Kubernetes: "1.33"}
		}},
		"no older build than it runs": {
			set: "min-age=2d", setup: func(r *gate.Request, _ *decisiontest.Facts) { r.Group.Release = newest },
			next: fresh + suffix, code: "min-age",
		},
		"someone rolled it back": {
			set: "release=latest", next: "Kubernetes 1.35", code: "release-moved", told: "Drift Detected",
			setup: func(r *gate.Request, _ *decisiontest.Facts) {
				r.Baseline.Periods = state.ReleasePeriods{{Release: newest}, {Release: running, Began: r.Now, Outside: true}}
			},
		},
		"no release yet": {
			setup: func(_ *gate.Request, f *decisiontest.Facts) { f.Known = nil },
			next:  "Kubernetes 1.35", code: "kubernetes-no-release", told: "once there is one",
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := request("cluster:kubernetes=cluster enroll=on "+test.set, upgraded, test.setup)
			for range 2 {
				if p := Next(r); p.Next != test.next || p.Code != test.code || p.Ready() && p.Change.Kubernetes != "1.35" {
					t.Errorf("got %q with the code %q, for %+v", p, p.Code, p.Change)
				}
			}
			decisiontest.Told(t, r.Input, test.told)
		})
	}
}

func TestAReplacementWaitsUntilEKSWouldCreateIt(t *testing.T) {
	for name, test := range map[string]struct {
		controlPlane, set string
		code              condition.Code
		told              string
	}{
		"in step":               {controlPlane: "1.33"},
		"behind":                {controlPlane: "1.34", code: "other-version", told: "Set kubernetes to cluster"},
		"ahead":                 {controlPlane: "1.32", code: "other-version", told: "control plane's Kubernetes 1.32"},
		"behind, and in place":  {controlPlane: "1.34", set: "strategy=default"},
		"behind, and following": {controlPlane: "1.34", set: "strategy=replace cluster:kubernetes=cluster"},
	} {
		t.Run(name, func(t *testing.T) {
			r := request("release=latest drain=on "+cmp.Or(test.set, "strategy=replace"),
				func(r *gate.Request, f *decisiontest.Facts) { r.Rights.Replace, f.Version = true, test.controlPlane })
			p := Next(r)
			if p.Next == "" || p.Code != test.code {
				t.Errorf("got %q with the code %q", p, p.Code)
			}
			decisiontest.Told(t, r.Input, test.told)
		})
	}
}
