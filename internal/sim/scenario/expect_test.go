package scenario

import (
	"fmt"
	"strings"
	"testing"
)

func TestACountReadsAsItIsWritten(t *testing.T) {
	for text, valid := range map[string]bool{
		"0": true, "3": true, "at least 3": true, "at most 3": true, "2 to 4": true,
		"-1": false, "4 to 2": false, "at least": false, "about 3": false, "": false,
	} {
		var c Count
		if err := c.UnmarshalText([]byte(text)); (err == nil) != valid || valid && c.String() != text {
			t.Errorf("%q gives %v, %v", text, c, err)
		}
	}
}

func TestAnExpectationNamesAKnownWorkload(t *testing.T) {
	for _, text := range []string{"ready: {x: 1}", "any-of: [{lowest-ready: {x: 1}}]", "notice-text: {type: Scaled, before-loss-of: x}"} {
		_, err := Read(strings.NewReader("groups: {prod/web: {size: 1/1/1}}\nexpect: {prod/web: {" + text + "}}"))
		if err == nil || !strings.Contains(err.Error(), "one of the scenario's workloads") {
			t.Errorf("%s gives %v; want the workload refused", text, err)
		}
	}
}

func TestAnExpectationNamesANoticeThatCanCome(t *testing.T) {
	for item, want := range map[string]string{
		"{code: Edit-Lapsed}":                     "",
		"{code: edit-lapsed, type: Edit Skipped}": "",
		"{code: edit lapse}":                      "the nearest is edit-lapsed",
		"{code: window}":                          "shows only in status",
		"{code: edit-lapsed, type: Scaled}":       "expected Edit Skipped, the type of edit-lapsed",
		"{contains: web}":                         `the key "code" or "type"`,
	} {
		_, err := Read(strings.NewReader("groups: {prod/web: {size: 1/1/1}}\nexpect: {prod/web: {any-of: [{notice-text: " + item + "}]}}"))
		if (err == nil) != (want == "") || !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s gives %v; want %q", item, err, want)
		}
	}
}
