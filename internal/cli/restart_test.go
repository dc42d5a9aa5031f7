package cli

import (
	"strings"
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/plan/decision/decisiontest"
	"github.com/nodetend/nodetend/internal/settings"
)

func TestWhatRestartWrites(t *testing.T) {
	const a, b, young = "i-0aaaaaaaaaaaaaaaa", "i-0bbbbbbbbbbbbbbbb", "i-0cccccccccccccccc"
	old := decisiontest.Now.Add(-time.Hour)
	machines := []group.Machine{
		{ID: a, Launched: old, Name: "ip-10-0-1-7.eu-west-1.compute.internal", Address: "10.0.1.7"},
		{ID: b, Launched: old, Name: "ip-10-0-1-70.eu-west-1.compute.internal", Address: "10.0.1.70"},
		{ID: young, Launched: decisiontest.Now},
	}
	for name, test := range map[string]struct{ set, typed, value, asks, fault string }{
		"no name":                 {value: "all", asks: "every node"},
		"all":                     {typed: "All", value: "all", asks: "every node"},
		"an id":                   {typed: strings.ToUpper(a), value: a},
		"a private DNS name":      {typed: "ip-10-0-1-70.eu-west-1.compute.internal", value: b},
		"another domain":          {typed: "node/IP-10-0-1-7.corp.example", value: a},
		"a resource name":         {typed: b + ".ec2.internal", value: b},
		"a provider ID":           {typed: `"aws:///eu-west-1a/` + a + `"`, value: a},
		"a list, with a repeat":   {typed: "10.0.1.70,\r\nip-10-0-1-7 " + b, value: a + "," + b},
		"an earlier name stays":   {set: "restart=i-0dddddddddddddddd," + b, typed: a, value: a + "," + b},
		"all are being restarted": {set: "restart=all", typed: a, value: a, asks: "2 to go"},
		"an unknown node":         {typed: a + " ip-10-0-1-8", fault: `no node "ip-10-0-1-8"`},
		"all among names":         {typed: "all " + a, fault: `no node "all"`},
		"only a domain":           {typed: ".ec2.internal", fault: "no node"},
		"not enrolled":            {set: "enroll=off", fault: "not enrolled"},
	} {
		t.Run(name, func(t *testing.T) {
			s := decisiontest.Settings(decisiontest.Web, strings.Fields("drain=on "+test.set)...)
			r, err := planRestart(decisiontest.Web, s, machines, settings.NodeNames(test.typed))
			var fault string
			if err != nil {
				fault = err.Error()
			}
			decisiontest.Mentions(t, fault, test.fault)
			decisiontest.Mentions(t, r.question, test.asks)
			if r.value != test.value {
				t.Errorf("it writes %q; want %q", r.value, test.value)
			}
		})
	}
}
