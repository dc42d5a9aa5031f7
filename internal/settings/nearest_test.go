package settings

import "testing"

func TestAMisspeltNameIsTakenForTheNearestSetting(t *testing.T) {
	for typed, want := range map[Name]Name{"mxa": Max, "mni": Min, "Max": Max, "windows": Window, "dryrun": DryRun, "colour": ""} {
		if got := nearest(typed); got != want {
			t.Errorf("%s is taken for %q; want %q", typed, got, want)
		}
	}
}
