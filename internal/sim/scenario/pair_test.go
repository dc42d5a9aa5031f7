package scenario

import (
	"strings"
	"testing"
)

func TestAStandbyIsItsGroupButForItsOwnKeys(t *testing.T) {
	s, err := Read(strings.NewReader(`
groups:
  prod/web: {standby: {labels: {b: c}}, size: 2/4/8, zones: 2, release: 1.33.8-20260201, labels: {a: b}, status: DEGRADED, real-name: blue}
  prod/api: {size: 1/1/1, release: 1.33.8-20260201, standby: {ami-type: BOTTLEROCKET_x86_64}}`))
	if err != nil {
		t.Fatal(err)
	}
	web, api := s.Groups[0].Value, s.Groups[1].Value
	other := web.OtherHalf("prod/web")
	like := other.Zones == 2 && other.Release == web.Release
	own := other.Size.String() == "0/0/8" && other.Status == "ACTIVE" && other.RealName == "blue-standby"
	if !like || !own || len(other.Labels) != 1 || other.Labels[0].Key != "b" || web.Labels[0].Key != "a" {
		t.Errorf("the group is %+v, and its standby %+v", web, other)
	}
	if release := api.OtherHalf("prod/api").Release; release != "" {
		t.Errorf("a standby of another family has the release %s", release)
	}
}

func TestAStandbyThatCannotBeIsRefused(t *testing.T) {
	const web = "groups: {prod/web: {size: 1/1/2"
	for text, want := range map[string]string{
		web + ", standby: {standby: {}}}}":                                 "a standby of a standby",
		web + ", self-managed: true, standby: {}}}":                        "two managed groups",
		web + ", standby: {instance-type: m7g.large}}}":                    "standby.instance-type",
		web + ", standby: true}}":                                          "keys from size",
		web + ", standby: {}}, prod/web-standby: {size: 1/1/2}}":           "the same name in EKS",
		web + "}}\nsteps: [{at: 1m, standby: true, delete-asg: prod/web}]": "a group that has a standby",
		web + "}}\nsteps: [{at: 1m, standby: true, lose-table: true}]":     "only with an action on a node group",
		web + "}}\nworkloads: {api: {group: prod/web, ends-at: 1h}}":       "the controller Job or none",
	} {
		if _, err := Read(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v; want an error with %q", text, err, want)
		}
	}
}
