package settings

import (
	"archive/zip"
	"errors"
	"go/build"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/nodetend/nodetend/internal/model/group"
)

func TestOnlyASettingEnrollsAGroup(t *testing.T) {
	for name, want := range map[string]bool{
		"min": true, "window": true, "enrolled": false, "mni": false, "owner": false, "scaling/min": false, "concurrency": false,
		"retry": false,
	} {
		if got := (tree{"prod/web/" + name: "1"}).resolve(web).Enroll; got != want {
			t.Errorf("%s enrolls the group: %t; want %t", name, got, want)
		}
	}
}

func TestAWrongNameHoldsWhatTheRealOneWould(t *testing.T) {
	for name, test := range map[string]struct {
		tree tree
		want Name
	}{
		"a misspelt release":            {tree{"_defaults/release": "latest", "prod/web/relase": "off"}, Release},
		"a misspelt enroll":             {tree{"_defaults/enroll": "on", "prod/web/enrolled": "off"}, Enroll},
		"a misspelt shrink":             {tree{"prod/_defaults/shrnk": "off"}, Shrink},
		"beside the real one":           {tree{"prod/web/relase": "off", "prod/web/release": "latest"}, Release},
		"overridden by the group":       {tree{"_defaults/relase": "off", "prod/web/release": "latest"}, ""},
		"a stop is never overridden":    {tree{"_defaults/pause": "on", "prod/web/paused": "off"}, Paused},
		"short, for the cluster":        {tree{"prod/paused": "on"}, Paused},
		"short, for the fleet":          {tree{"paused": "on"}, Paused},
		"short, and no switch":          {tree{"prod/window": "Sat 02:00-06:00"}, Window},
		"short, and overridden":         {tree{"window": "Sat 02:00-06:00", "prod/_defaults/window": "always"}, ""},
		"short, and off":                {tree{"prod/paused": "off"}, ""},
		"short, for another cluster":    {tree{"lab/paused": "on"}, ""},
		"short, and only like the name": {tree{"env": "prod"}, ""},
		"short, and no safeguard":       {tree{"prod/min": "1"}, ""},
	} {
		if got := test.tree.resolve(web).Unreadable(append([]Name{Min}, safeguards...)...); got != test.want {
			t.Errorf("%s makes %q unreadable; want %q", name, got, test.want)
		}
	}
}

func TestANameThatHoldsSomethingSaysSo(t *testing.T) {
	for name, holds := range map[string]bool{"prod/paused": true, "prod/_defaults/relase": true, "prod/min": false} {
		got := tree{name: "on"}.resolve(group.ClusterScope("prod")).Rejections
		if len(got) != 1 || got[0].Stray == holds || strings.HasSuffix(got[0].Why, heldUntilDeleted) != holds {
			t.Errorf("%s has the rejections %+v", name, got)
		}
	}
}

func TestARefusedValueSaysWhy(t *testing.T) {
	for _, test := range []struct {
		name        Name
		value, want string
	}{
		{MinAge, "1M", "M could mean months or minutes"},
		{Soak, "1.5 M", "M could mean months or minutes"},
		{Soak, "1M15d", "M could mean months or minutes"},
		{Soak, "1w", "expected a duration"},
		{Window, "Sat 02:00-06:00 UTC; Sun 02:00-06:00 Europe/Berln", `there is no time zone "Europe/Berln"`},
		{Window, "Sat 02:00-06:00 Berlin", `there is no time zone "Berlin"`},
		{Window, "Sat 02:00-06:00 UTC+2", `there is no time zone "UTC+2"`},
		{Window, "Sat 02:00-06:00 local", `there is no time zone "local"`},
		{Window, "Sat 02:00-26:00 europe/berlin", "expected times such as"},
	} {
		rejection, _ := errors.AsType[Rejection](Check(root, written(test.name, test.value)))
		if !strings.HasPrefix(rejection.Why, test.want) {
			t.Errorf("%s=%s is refused with %q; want %q", test.name, test.value, rejection.Why, test.want)
		}
	}
}

func TestEveryTimeZoneIsFoundInAnyLetterCase(t *testing.T) {
	zones, err := zip.OpenReader(filepath.Join(build.Default.GOROOT, "lib", "time", "zoneinfo.zip"))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = zones.Close() }()
	for _, file := range zones.File {
		refused := slices.Contains([]string{"EST", "MST"}, file.Name)
		for _, typed := range []string{strings.ToLower(file.Name), strings.ToUpper(file.Name)} {
			zone, err := findZone(typed)
			if (err != nil) != refused {
				t.Errorf("%s: got the error %v", typed, err)
			} else if !refused && zone.String() != file.Name {
				t.Errorf("%s is not taken for %s", typed, file.Name)
			}
		}
	}
}
