package quotas

import "testing"

func TestClass(t *testing.T) {
	for name, want := range map[string]string{
		"m5.large": "Standard/OnDemand", "im4gn.large": "Standard/OnDemand", "c7i-flex.large": "Standard/OnDemand",
		"g5.xlarge": "G/OnDemand", "vt1.3xlarge": "G/OnDemand", "p4d.24xlarge": "P/OnDemand", "inf2.xlarge": "Inf/OnDemand",
		"trn1.2xlarge": "", "hpc7a.12xlarge": "", "mac2.metal": "", "u-6tb1.metal": "", "": "",
	} {
		if got := Class(name, false); got != want {
			t.Errorf("%s counts against %q; expected %q", name, got, want)
		}
	}
	if got := Class("r6g.large", true); got != "Standard/Spot" {
		t.Errorf("a Spot instance counts against %q", got)
	}
}
